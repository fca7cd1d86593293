//! Chooses the theory that fits a game's conventions, and remembers what it has found.

use std::io::{self, Write};

use mexly_context::saved::Saved;
use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Rules, Ruleset, Sum};

use super::loopy::LoopySearch;
use super::memo_table::MemoTable;
use super::space::{Grain, PositionSpace};
use super::theories::{Grundy, Stops, Wins};
use super::usage::WORK_PER_OPTION;
use super::{DepthFirst, Resumable, Theory, by_fates, by_stops, by_values, moves_changed};
use crate::{Fate, Solution, ValueKind};

const LEAST_OPTIONS_FOR_MOVES: u64 = 1 << 20;

/// Solves one position from the rules alone.
pub fn solve(ruleset: &dyn Ruleset, sum: &Sum, context: &Context) -> Result<Solution> {
    Solver::new(ruleset).solve(sum, context)
}

/// Solves many positions of one game, and keeps only those that play reaches. When a limit stops it, it keeps what it
/// has found by then.
pub struct Solver<'a> {
    pub ruleset: &'a dyn Ruleset,
    pub memory: SolverMemory,
}

/// What a [`Solver`] has found. It may be kept for a later solver of the same game.
#[derive(Default)]
pub struct SolverMemory {
    grundy: DepthFirst<Grundy>,
    /// For single components, and for whole sums.
    by_grain: [OutcomeSearches; 2],
}

/// The searches for values that do not add.
#[derive(Default)]
struct OutcomeSearches {
    wins: DepthFirst<Wins>,
    stops: DepthFirst<Stops>,
    loopy: LoopySearch,
}

impl SolverMemory {
    pub fn bytes(&self) -> usize {
        self.tables().iter().map(|table| table.bytes()).sum()
    }

    /// Whether it has given up on play that seemed endless. It then gives up sooner than a new solver would.
    pub fn has_given_up(&self) -> bool {
        let gave_up =
            |own: &OutcomeSearches| own.wins.has_given_up() || own.stops.has_given_up() || own.loopy.has_given_up();
        self.grundy.has_given_up() || self.by_grain.iter().any(gave_up)
    }

    /// In the order in which they are saved.
    fn tables(&self) -> [&dyn MemoTable; 7] {
        let [one, whole] = &self.by_grain;
        [&self.grundy, &one.wins, &one.stops, &one.loopy, &whole.wins, &whole.stops, &whole.loopy]
    }
}

impl<'a> Solver<'a> {
    pub fn new(ruleset: &'a dyn Ruleset) -> Self {
        Self { ruleset, memory: SolverMemory::default() }
    }

    /// The searches for a sum, each of which is told how much memory the others hold.
    fn searches_for<'s>(&'s mut self, sum: &Sum, context: &'s Context) -> (PositionSpace<'s>, &'s mut OutcomeSearches) {
        let (is_whole, bytes) = (self.ruleset.conventions().splits || sum.single().is_none(), self.memory.bytes());
        let own = &mut self.memory.by_grain[usize::from(is_whole)];
        own.wins.usage.other_bytes = bytes - own.wins.bytes();
        own.stops.usage.other_bytes = bytes - own.stops.bytes();
        own.loopy.usage.other_bytes = bytes - own.loopy.bytes();
        self.memory.grundy.usage.other_bytes = bytes - self.memory.grundy.bytes();
        let grain = if is_whole { Grain::WholeSum } else { Grain::Component };
        (PositionSpace { ruleset: self.ruleset, grain, context }, own)
    }

    /// `None` where there is no Grundy value: the conventions allow none, or play may not end.
    pub fn grundy(&mut self, position: &[Int], context: &Context) -> Result<Option<u64>> {
        if !self.ruleset.conventions().has_grundy_values() {
            return Ok(None);
        }
        self.memory.grundy.value(self.ruleset, position, &mut (), context)
    }

    pub fn grundy_of_sum(&mut self, sum: &Sum, context: &Context) -> Result<Option<u64>> {
        let mut parts = Vec::new();
        for part in &sum.parts {
            let Some(value) = self.grundy(&part.position, context)? else { return Ok(None) };
            parts.push((value, part.copies));
        }
        self.ruleset.conventions().has_grundy_values().then(|| Grundy::of_sum(&mut (), parts.into_iter())).transpose()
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
        if ValueKind::of(conventions) == ValueKind::Score {
            return Ok(Fate::from_lead(mover, &self.stops(sum, context)?[mover]));
        } else if let Some(value) = self.grundy_of_sum(sum, context)? {
            return Ok(Fate::from_win(value != 0));
        }
        let (space, OutcomeSearches { wins, loopy, .. }) = self.searches_for(sum, context);
        let position = space.encode(sum.clone())?;
        if !conventions.has_grundy_values()
            && let Some(wins) = wins.value_of_encoded(space, &position)?
        {
            return Ok(Fate::from_win(wins[mover]));
        }
        loopy.fate(space, &position, mover)
    }

    /// Left's final lead when each player starts.
    pub fn stops(&mut self, sum: &Sum, context: &Context) -> Result<ByPlayer<Int>> {
        let (space, OutcomeSearches { stops, .. }) = self.searches_for(sum, context);
        let endless = "play may go on for ever from here, and scores are computed only where it ends";
        stops.value_of_encoded(space, &space.encode(sum.clone())?)?.ok_or_else(|| Error::too_large(endless))
    }

    pub fn solve(&mut self, sum: &Sum, context: &Context) -> Result<Solution> {
        let ruleset = self.ruleset;
        if ValueKind::of(ruleset.conventions()) == ValueKind::Score {
            return by_stops(ruleset, sum, context, |sum| self.stops(sum, context));
        } else if self.grundy_of_sum(sum, context)?.is_none() {
            return self.solve_by_fates(sum, context);
        }
        by_values(ruleset, sum, context, |part| self.grundy(part, context)?.map(Int::from).ok_or_else(moves_changed))
    }

    /// Where play may not end, a win can be certain long before every option is settled. The other
    /// options then get a bounded effort, and those that it leaves open count as unknown.
    fn solve_by_fates(&mut self, sum: &Sum, context: &Context) -> Result<Solution> {
        self.fates(sum, context)?;
        // The bound is the same whatever work the caller has left, so that it cannot change the answer.
        let (options, free) = (LEAST_OPTIONS_FOR_MOVES.max(2 * self.progress()), context.clone().unmetered());
        let bounded = free.clone().with_work_limit(WORK_PER_OPTION * options);
        let solution = by_fates(self.ruleset, sum, &free, |sum, mover| match self.fate(sum, mover, &bounded) {
            Err(error) if error.is_out_of_reach() => {
                let (space, OutcomeSearches { loopy, .. }) = self.searches_for(sum, &free);
                loopy.settled(space, &space.encode(sum.clone())?, mover)
            }
            result => result,
        });
        context.count(bounded.work_spent());
        solution
    }
}

impl Resumable for Solver<'_> {
    fn subject(&self) -> &'static str {
        // For these games, a part named "search" counts reordered options as one, so it must not be taken up.
        let counts_orders = |rules: &Rules| rules.block > 0 && rules.row.as_ref().is_some_and(|row| row.sorted);
        if self.ruleset.rules().is_some_and(counts_orders) { "search in every order" } else { "search" }
    }

    /// How many options it has looked at.
    fn progress(&self) -> u64 {
        let options =
            |own: &OutcomeSearches| own.wins.usage.options + own.stops.usage.options + own.loopy.usage.options;
        self.memory.grundy.usage.options + self.memory.by_grain.iter().map(options).sum::<u64>()
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.memory.tables().iter().try_for_each(|table| table.write_table(out))
    }

    fn read(&mut self, saved: &mut Saved<'_>, context: &Context) -> Result<()> {
        let (SolverMemory { grundy, by_grain }, held) = (&mut self.memory, &mut 0);
        grundy.read_table(&(), saved, held, context)?;
        by_grain.iter_mut().try_for_each(|own| {
            let tables: [&mut dyn MemoTable; 3] = [&mut own.wins, &mut own.stops, &mut own.loopy];
            tables.into_iter().try_for_each(|table| table.read_table(&(), saved, held, context))
        })
    }
}
