//! Scoring games: any form has stops and sums, and the guaranteed ones have an order and reduced forms.

mod classes;
mod facts;
mod order;
mod reduce;
mod separate;
mod shape;
mod stops;
mod sum;

use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::integer::bit_length;
use mexly_numbers::{Int, Rational};
use smallvec::smallvec;

use crate::store::{Comparison, Placed, Side, Sides, Slack, Universe};
use crate::{Name, Scoring, ScoringForm, ScoringForms};
pub use classes::Class;
use facts::{Score, ScoringFacts};
use shape::Translates;

/// What a store of scoring games remembers besides the games.
#[derive(Default)]
pub struct ScoringCache {
    shapes: Translates,
    /// The numbers that moves score, by their last byte.
    small_integers: Vec<Option<ScoringForm>>,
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

    #[inline]
    fn placed(forms: &ScoringForms, game: ScoringForm) -> Option<Placed<Self>> {
        forms.placed(game)
    }

    #[inline]
    fn at_sight(forms: &ScoringForms, question: Comparison<Self>) -> Option<bool> {
        forms.at_sight(question)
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

    #[inline]
    fn atom_of(&self, game: ScoringForm, player: Player) -> Option<ScoringForm> {
        self.atom_among(self.side(game, player))
    }

    #[inline]
    fn atom_among(&self, side: &[ScoringForm]) -> Option<ScoringForm> {
        match *side {
            [only] if self.leaf(only).is_some() => Some(only),
            _ => None,
        }
    }
}
