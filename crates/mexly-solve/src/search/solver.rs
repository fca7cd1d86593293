//! Chooses the theory that fits a game's conventions, and remembers what it has found.

use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Play, Ruleset, Sum};

use super::algebras::{Grundy, Stops, Wins};
use super::effort::Effort;
use super::findings::Findings;
use super::retrograde::Retrograde;
use super::space::Space;
use super::{Algebra, Fold, by_fates, by_stops, by_values};
use crate::{Fate, Solution};

const LEAST_EFFORT_FOR_MOVES: u64 = 1 << 20;

/// Solves one position from the rules alone.
pub fn solve(ruleset: &dyn Ruleset, sum: &Sum, context: &Context) -> Result<Solution> {
    Solver::new(ruleset).solve(sum, context)
}

/// Solves many positions of one game, and keeps only those that play reaches.
pub struct Solver<'a> {
    ruleset: &'a dyn Ruleset,
    grundy: Fold<Grundy>,
    /// For single components, and for whole sums.
    searches: [Searches<'a>; 2],
}

struct Searches<'a> {
    space: Space<'a>,
    wins: Fold<Wins>,
    stops: Fold<Stops<'a>>,
    loopy: Retrograde<'a>,
}

impl<'a> Solver<'a> {
    pub fn new(ruleset: &'a dyn Ruleset) -> Self {
        let searches = [false, true].map(|of_wholes| {
            let space = Space { ruleset, of_wholes };
            let (wins, stops) = (Wins(ruleset.conventions()), Stops { space, context: Context::default() });
            Searches { space, wins: Fold::new(wins), stops: Fold::new(stops), loopy: Retrograde::new(space) }
        });
        Self { ruleset, grundy: Fold::new(Grundy), searches }
    }

    /// Makes each search fail as too large once it has looked at this many more options.
    /// What it has found by then is kept.
    pub fn limit_effort(&mut self, options: u64) {
        self.efforts().for_each(|(effort, _)| effort.limit(options));
    }

    /// Whether a search has reached that limit.
    pub(super) fn is_effort_used_up(&mut self) -> bool {
        self.efforts().any(|(effort, _)| effort.is_used_up())
    }

    /// How many options all searches have looked at.
    pub(super) fn effort_spent(&mut self) -> u64 {
        self.efforts().map(|(effort, _)| effort.spent).sum()
    }

    pub(super) fn bytes(&mut self) -> usize {
        self.efforts().map(|(_, bytes)| bytes).sum()
    }

    /// In the order in which they are saved.
    pub(super) fn findings(&self) -> [&dyn Findings; 7] {
        let [one, whole] = &self.searches;
        [&self.grundy, &one.wins, &one.stops, &one.loopy, &whole.wins, &whole.stops, &whole.loopy]
    }

    pub(super) fn findings_mut(&mut self) -> [&mut dyn Findings; 7] {
        let Self { grundy, searches: [one, whole], .. } = self;
        [grundy, &mut one.wins, &mut one.stops, &mut one.loopy, &mut whole.wins, &mut whole.stops, &mut whole.loopy]
    }

    fn efforts(&mut self) -> impl Iterator<Item = (&mut Effort, usize)> {
        fn of<A: Algebra>(fold: &mut Fold<A>) -> (&mut Effort, usize) {
            let bytes = fold.bytes();
            (&mut fold.effort, bytes)
        }
        let searches = self.searches.iter_mut().flat_map(|Searches { wins, stops, loopy, .. }| {
            let bytes = loopy.bytes();
            [of(wins), of(stops), (&mut loopy.effort, bytes)]
        });
        searches.chain([of(&mut self.grundy)])
    }

    /// Tells each search how much memory the others hold.
    fn share_memory(&mut self) {
        let total = self.bytes();
        self.efforts().for_each(|(effort, bytes)| effort.other_bytes = total - bytes);
    }

    fn searches_for(&mut self, sum: &Sum) -> &mut Searches<'a> {
        self.share_memory();
        &mut self.searches[usize::from(self.ruleset.conventions().splits || sum.single().is_none())]
    }

    /// `None` where there is no Grundy value: the conventions allow none, or play may not end.
    pub fn grundy(&mut self, position: &[Int], context: &Context) -> Result<Option<u64>> {
        if !self.ruleset.conventions().has_grundy_values() {
            return Ok(None);
        }
        self.grundy.value(self.ruleset, position, context)
    }

    pub fn grundy_of_sum(&mut self, sum: &Sum, context: &Context) -> Result<Option<u64>> {
        let mut parts = Vec::new();
        for part in &sum.parts {
            let Some(value) = self.grundy(&part.position, context)? else { return Ok(None) };
            parts.push((value, part.copies));
        }
        self.ruleset.conventions().has_grundy_values().then(|| Grundy.of_sum(&parts)).transpose()
    }

    /// How each player fares when they start.
    pub fn fates(&mut self, sum: &Sum, context: &Context) -> Result<ByPlayer<Fate>> {
        match self.ruleset.conventions().players() {
            [only] => self.fate(sum, *only, context).map(ByPlayer::both),
            _ => ByPlayer::try_from_fn(|mover| self.fate(sum, mover, context)),
        }
    }

    pub fn fate(&mut self, sum: &Sum, mover: Player, context: &Context) -> Result<Fate> {
        let conventions = self.ruleset.conventions();
        if conventions.play == Play::Scoring {
            return Ok(Fate::from_lead(mover, &self.stops(sum, context)?[mover]));
        } else if let Some(value) = self.grundy_of_sum(sum, context)? {
            return Ok(Fate::from_win(value != 0));
        }
        let Searches { space, wins, loopy, .. } = self.searches_for(sum);
        let position = space.encode(sum.clone(), context)?;
        if !conventions.has_grundy_values()
            && let Some(wins) = wins.value_in(*space, &position, context)?
        {
            return Ok(Fate::from_win(wins[mover]));
        }
        loopy.fate(&position, mover, context)
    }

    /// Left's final lead when each player starts.
    pub fn stops(&mut self, sum: &Sum, context: &Context) -> Result<ByPlayer<Int>> {
        let Searches { space, stops, .. } = self.searches_for(sum);
        stops.algebra.context = context.clone();
        let found = stops.value_in(*space, &space.encode(sum.clone(), context)?, context)?;
        found.ok_or_else(|| {
            Error::too_large("play may go on for ever from here, and scores are computed only where it ends")
        })
    }

    pub fn solve(&mut self, sum: &Sum, context: &Context) -> Result<Solution> {
        let ruleset = self.ruleset;
        if ruleset.conventions().play == Play::Scoring {
            return by_stops(ruleset, sum, context, |sum| self.stops(sum, context));
        } else if self.grundy_of_sum(sum, context)?.is_none() {
            return self.solve_by_fates(sum, context);
        }
        by_values(ruleset, sum, context, |position| {
            let value = self.grundy(position, context)?;
            value.map(Int::from).ok_or_else(|| Error::input("the game's moves changed between two looks at a position"))
        })
    }

    /// Where play may not end, a win can be certain long before every option is settled. The other
    /// options then get a bounded effort, and those that it leaves open count as unknown.
    fn solve_by_fates(&mut self, sum: &Sum, context: &Context) -> Result<Solution> {
        self.fates(sum, context)?;
        let spent = self.effort_spent();
        let limits: Vec<u64> = self.efforts().map(|(effort, _)| effort.most).collect();
        self.limit_effort(LEAST_EFFORT_FOR_MOVES.max(2 * spent));
        let solution = by_fates(self.ruleset, sum, context, |sum, mover| match self.fate(sum, mover, context) {
            Err(error) if error.is_out_of_reach() => {
                let Searches { space, loopy, .. } = self.searches_for(sum);
                loopy.settled(&space.encode(sum.clone(), context)?, mover, context)
            }
            result => result,
        });
        self.efforts().zip(limits).for_each(|((effort, _), most)| effort.most = most);
        solution
    }
}
