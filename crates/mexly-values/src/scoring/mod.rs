//! Scoring games: any form has stops and sums, and the guaranteed ones have an order and reduced forms.

mod facts;
mod order;
mod reduce;
mod separate;
mod shape;
mod stops;
mod sum;

use foldhash::HashMap;
use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::integer::bit_length;
use mexly_numbers::{Int, Rational};
use smallvec::smallvec;

use crate::store::{Comparison, Placed, Side, Sides, Slack, Universe};
use crate::{Name, Scoring, ScoringForm, ScoringForms};
use facts::{Score, ScoringFacts};
use shape::ScoringCache;

/// The older universes of scoring games. Membership is a property of the form, not of the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Every subposition is a number, or has moves for both players.
    Ettinger,
    /// Ettinger, and no subposition is a zugzwang.
    Milnor,
    /// Ettinger, with integer scores, and the lengths of all lines of play have one parity.
    Johnson,
}

impl Universe for Scoring {
    type Leaf = Rational;
    type Facts = ScoringFacts;
    type Cache = ScoringCache;

    fn facts(forms: &ScoringForms, options: &Sides<Self>) -> ScoringFacts {
        ScoringFacts::new(forms, options)
    }

    fn welcome(forms: &mut ScoringForms, game: ScoringForm) -> Result<()> {
        forms.find_shape(game)
    }

    /// The offset is the rank of the least atom.
    #[inline]
    fn placed(forms: &ScoringForms, game: ScoringForm) -> Option<Placed<Self>> {
        let facts = forms.facts(game);
        Some((facts.shape?, facts.worst[Player::Left].rank))
    }

    /// G >= H when the pass-allowed stops allow it, every Left option of H is answered by a Left option of G that is
    /// as good or by a reply that G is as good as, and likewise for Right. That is the recursion of normal play, with
    /// the stops tested after every second move.
    #[inline]
    fn at_sight(forms: &ScoringForms, Comparison { first, second, slack }: Comparison<Self>) -> Option<bool> {
        // An atom is no move, so it never wins.
        if forms.height(first) == 0 || forms.height(second) == 0 {
            return Some(false);
        }
        if first == second {
            return Some(true);
        }
        if slack != Slack::None {
            return None;
        }
        let (high, low) = (forms.facts(first), forms.facts(second));
        // The theorem needs only two of these stops, but all follow from the order, and they prune early.
        let falls_short = |&starter: &Player| {
            let less = |high, low| forms.preference(Player::Left, high, low).is_lt();
            less(high.stops[starter], low.stops[starter])
                || Player::BOTH.iter().any(|&p| less(high.guarded_stops[p][starter], low.guarded_stops[p][starter]))
        };
        if high.probes.falls_short_of(&low.probes) || Player::BOTH.iter().any(falls_short) {
            return Some(false);
        }
        // These two differ by a number, and the stops have shown that it is positive.
        (high.shape.is_some() && high.shape == low.shape).then_some(true)
    }

    /// A wide lead is likely to hold, and soon leads to shapes that have been compared at a narrower one.
    #[inline]
    fn promise(forms: &ScoringForms, question: Comparison<Self>) -> i64 {
        forms.facts(question.first).standing() - forms.facts(question.second).standing()
    }

    #[inline]
    fn before_play(_: &mut ScoringForms, question: Comparison<Self>) -> Result<Comparison<Self>> {
        Ok(Comparison { slack: if question.slack == Slack::None { Slack::Unscored } else { Slack::None }, ..question })
    }

    fn leaf_bytes(score: &Rational) -> usize {
        (bit_length(score.numerator()) + bit_length(score.denominator().as_ibig())) / 8
    }

    fn name(forms: &ScoringForms, game: ScoringForm) -> Option<Name> {
        forms.leaf(game).cloned().map(Name::Atom).or_else(|| forms.as_number(game).cloned().map(Name::Score))
    }

    fn named(forms: &mut ScoringForms, name: &Name) -> Result<Option<ScoringForm>> {
        match name {
            Name::Atom(score) => forms.atom(score.clone()).map(Some),
            Name::Score(score) => forms.number(score.clone()).map(Some),
            _ => Ok(None),
        }
    }

    fn admits(forms: &ScoringForms, options: &Sides<Self>) -> bool {
        let are_games = |side: &Side<Self>| side.iter().all(|&game| !forms.is_atom(game));
        options.0.iter().all(|side| side.len() == 1 || side.len() > 1 && are_games(side))
    }
}

impl ScoringForms {
    /// What stands for the options of a player who has none: the game ends with `score` on their turn.
    pub fn atom(&mut self, score: Rational) -> Result<ScoringForm> {
        self.intern_leaf(score, |score, atom| ScoringFacts::of_atom(Score::new(score, atom)))
    }

    /// The game that is over, with this score whoever is to move.
    pub fn number(&mut self, score: Rational) -> Result<ScoringForm> {
        let atom = self.atom(score)?;
        self.intern(ByPlayer::both(smallvec![atom]))
    }

    /// [`ScoringForms::number`], quickly for the small integers that a search meets at every move.
    #[inline]
    pub fn integer(&mut self, score: Int) -> Result<ScoringForm> {
        let small = i8::try_from(&score).ok().map(|small| usize::from(small.cast_unsigned()));
        if let Some(&Some(known)) = small.and_then(|small| self.cache.small_integers.get(small)) {
            return Ok(known);
        }
        let number = self.number(score.into())?;
        if let Some(small) = small {
            self.cache.small_integers.resize(256, None);
            self.cache.small_integers[small] = Some(number);
        }
        Ok(number)
    }

    /// [`ScoringForms::atom`], as quickly.
    #[inline]
    pub fn integer_atom(&mut self, score: Int) -> Result<ScoringForm> {
        self.integer(score).map(|number| self.side(number, Player::Left)[0])
    }

    /// The form with these sides. Each must be one atom, or one or more games.
    pub fn form(&mut self, sides: Sides<Scoring>) -> Result<ScoringForm> {
        if !Scoring::admits(self, &sides) {
            return Err(Error::input("each side of a scoring game must be one atom, or one or more games"));
        }
        self.intern(sides)
    }

    pub fn is_atom(&self, form: ScoringForm) -> bool {
        self.leaf(form).is_some()
    }

    pub fn as_number(&self, game: ScoringForm) -> Option<&Rational> {
        let [left, right] = Player::BOTH.map(|player| self.atom_of(game, player));
        self.leaf(left.filter(|_| left == right)?)
    }

    /// The games that `player` can move to.
    #[inline]
    pub fn moves(&self, game: ScoringForm, player: Player) -> &[ScoringForm] {
        if self.atom_of(game, player).is_some() { &[] } else { self.side(game, player) }
    }

    /// The final score under best play, if `starter` moves first.
    pub fn stop(&self, game: ScoringForm, starter: Player) -> &Rational {
        self.score(self.facts(game).stops[starter])
    }

    /// The stop of a guaranteed game in which `passer` may pass, any finite number of times.
    pub fn pass_allowed_stop(&self, game: ScoringForm, starter: Player, passer: Player) -> &Rational {
        self.score(self.facts(game).guarded_stops[passer.opponent()][starter])
    }

    /// Whether no player can ever gain by having no move.
    pub fn is_guaranteed(&self, game: ScoringForm) -> bool {
        self.facts(game).guaranteed
    }

    /// The height of the form.
    pub fn birthday(&self, game: ScoringForm) -> u32 {
        self.height(game).saturating_sub(1)
    }

    pub fn is_in_class(&mut self, game: ScoringForm, class: Class) -> Result<bool> {
        let fits = |forms: &mut Self, game| {
            let is_even = |game| forms.birthday(game).is_multiple_of(2);
            let mut options = Player::BOTH.into_iter().flat_map(|player| forms.side(game, player));
            match class {
                Class::Ettinger => true,
                Class::Milnor => forms.stop(game, Player::Left) >= forms.stop(game, Player::Right),
                Class::Johnson => options.all(|&option| is_even(option) != is_even(game)),
            }
        };
        let at_an_end = |forms: &mut Self, game| match forms.as_number(game) {
            Some(score) => Ok(Some(class != Class::Johnson || score.is_int())),
            None => Ok(Player::BOTH.iter().any(|&player| forms.atom_of(game, player).is_some()).then_some(false)),
        };
        self.fold(&mut HashMap::default(), game, at_an_end, |forms, game, below| {
            Ok(below.0.iter().flatten().all(|&member| member) && fits(forms, game))
        })
    }

    #[inline]
    fn atom_of(&self, game: ScoringForm, player: Player) -> Option<ScoringForm> {
        self.atom_among(self.side(game, player))
    }

    #[inline]
    fn atom_among(&self, side: &[ScoringForm]) -> Option<ScoringForm> {
        if let [only] = *side { self.is_atom(only).then_some(only) } else { None }
    }
}
