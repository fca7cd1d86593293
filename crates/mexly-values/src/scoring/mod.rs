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

use crate::Style;
use crate::store::{Id, Options, Placed, Question, Side, Slack, Store, Theory};
pub use classes::Class;
use facts::{Facts, Score};
use shape::Shapes;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scoring;

/// A scoring game as it was given, or an atom: the one "option" of a player who cannot move.
pub type Form = Id<Scoring>;
pub type Forms = Store<Scoring>;

#[derive(Default)]
pub struct Cache {
    shapes: Shapes,
    /// The numbers that moves score, by their last byte.
    small_integers: Vec<Option<Form>>,
}

impl Theory for Scoring {
    type Leaf = Rational;
    type Facts = Facts;
    type Cache = Cache;

    fn facts(forms: &Forms, options: &Options<Self>) -> Facts {
        Facts::new(forms, options)
    }

    fn welcome(forms: &mut Forms, game: Form) -> Result<()> {
        forms.find_shape(game)
    }

    #[inline]
    fn placed(forms: &Forms, game: Form) -> Option<Placed<Self>> {
        forms.placed(game)
    }

    #[inline]
    fn at_sight(forms: &Forms, question: Question<Self>) -> Option<bool> {
        forms.at_sight(question)
    }

    /// A wide lead is likely to hold, and soon leads to shapes that have been compared at a narrower one.
    #[inline]
    fn promise(forms: &Forms, question: Question<Self>) -> i64 {
        forms.facts(question.first).standing() - forms.facts(question.second).standing()
    }

    #[inline]
    fn before_play(_: &mut Forms, question: Question<Self>) -> Result<Question<Self>> {
        Ok(Question { slack: if question.slack == Slack::None { Slack::Unscored } else { Slack::None }, ..question })
    }

    fn leaf_bytes(score: &Rational) -> usize {
        (bit_length(score.numerator()) + bit_length(score.denominator().as_ibig())) / 8
    }

    fn name(forms: &Forms, game: Form, style: Style) -> Option<String> {
        match forms.leaf(game).map(|score| style.number(score)) {
            Some(score) => Some(style.pick(format!("E^{score}"), format!("\\emptyset^{{{score}}}"))),
            None => forms.as_number(game).map(|score| style.number(score)),
        }
    }

    fn brackets(style: Style) -> [&'static str; 2] {
        style.pick(["<", ">"], ["\\langle ", "\\rangle "])
    }
}

impl Forms {
    /// What stands for the options of a player who has none: the game ends with `score` on their turn.
    pub fn atom(&mut self, score: Rational) -> Result<Form> {
        self.intern_leaf(score, |score, atom| Facts::of_atom(Score::new(score, atom)))
    }

    /// The game that is over, with this score whoever is to move.
    pub fn number(&mut self, score: Rational) -> Result<Form> {
        let atom = self.atom(score)?;
        self.intern(ByPlayer::both(smallvec![atom]))
    }

    /// [`Forms::number`], quickly for the small integers that a search meets at every move.
    #[inline]
    pub fn integer(&mut self, score: Int) -> Result<Form> {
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

    /// [`Forms::atom`], as quickly.
    #[inline]
    pub fn integer_atom(&mut self, score: Int) -> Result<Form> {
        self.integer(score).map(|number| self.side(number, Player::Left)[0])
    }

    /// The form with these sides. Each must be one atom, or one or more games.
    pub fn form(&mut self, sides: Options<Scoring>) -> Result<Form> {
        let is_side = |side: &Side<Scoring>| {
            side.len() == 1 || side.len() > 1 && side.iter().all(|&game| self.leaf(game).is_none())
        };
        if !sides.0.iter().all(is_side) {
            return Err(Error::input("each side of a scoring game must be one atom, or one or more games"));
        }
        self.intern(sides)
    }

    pub fn as_number(&self, game: Form) -> Option<&Rational> {
        let [left, right] = Player::BOTH.map(|player| self.atom_of(game, player));
        self.leaf(left.filter(|_| left == right)?)
    }

    /// The games that `player` can move to.
    #[inline]
    pub fn moves(&self, game: Form, player: Player) -> &[Form] {
        if self.atom_of(game, player).is_some() { &[] } else { self.side(game, player) }
    }

    /// The final score under best play, if `starter` moves first.
    pub fn stop(&self, game: Form, starter: Player) -> &Rational {
        self.score(self.facts(game).stops[starter])
    }

    /// The stop of a guaranteed game in which `passer` may pass, any finite number of times.
    pub fn pass_allowed_stop(&self, game: Form, starter: Player, passer: Player) -> &Rational {
        self.score(self.facts(game).guarded_stops[passer.opponent()][starter])
    }

    /// Whether no player can ever gain by having no move.
    pub fn is_guaranteed(&self, game: Form) -> bool {
        self.facts(game).guaranteed
    }

    /// The height of the form.
    pub fn birthday(&self, game: Form) -> u32 {
        self.height(game).saturating_sub(1)
    }

    #[inline]
    fn atom_of(&self, game: Form, player: Player) -> Option<Form> {
        self.atom_among(self.side(game, player))
    }

    #[inline]
    fn atom_among(&self, side: &[Form]) -> Option<Form> {
        match *side {
            [only] if self.leaf(only).is_some() => Some(only),
            _ => None,
        }
    }
}
