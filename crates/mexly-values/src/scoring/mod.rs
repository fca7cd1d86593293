//! Scoring games: any form has stops and sums, and the guaranteed ones have an order and reduced forms.

mod classes;
mod order;
mod reduce;
mod separate;
mod stops;
mod sum;

use std::cmp::Ordering;

use foldhash::HashMap;
use mexly_context::{ByPlayer, Player, Result};
use mexly_numbers::integer::bit_length;
use mexly_numbers::{Int, Rational};
use smallvec::smallvec;

use crate::store::{Id, Options, Question, Slack, Store, Theory};
use crate::{Style, as_seen_by};
pub use classes::Class;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scoring;

/// A scoring game as it was given, or an atom: the one "option" of a player who cannot move.
pub type Form = Id<Scoring>;
pub type Forms = Store<Scoring>;

/// An atom, in a shape that is quick to compare.
#[derive(Clone, Copy, Default)]
struct Score {
    /// Never decreases as the score grows.
    rank: i32,
    atom: Form,
}

#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// By starter. An atom has its own score here and below.
    stops: ByPlayer<Score>,
    /// By the player who may not pass, while the opponent may; then by starter.
    guarded_stops: ByPlayer<ByPlayer<Score>>,
    /// The atom that each player likes least in the whole game.
    worst: ByPlayer<Score>,
    guaranteed: bool,
}

impl Theory for Scoring {
    type Leaf = Rational;
    type Facts = Facts;
    /// The numbers that moves score.
    type Cache = HashMap<i16, Form>;

    fn facts(forms: &Forms, options: &Options<Self>) -> Facts {
        let below = |player: Player| options[player].iter().map(|&option| forms.facts(option));
        let all = || Player::BOTH.into_iter().flat_map(below);
        let atom = |player: Player| forms.atom_among(&options[player]);
        let worst = ByPlayer::from_fn(|player| forms.best(player.opponent(), all().map(|facts| facts.worst[player])));
        let guarded_stops = ByPlayer::from_fn(|player| {
            let opponent = player.opponent();
            let starting = forms.best(player, below(player).map(|facts| facts.guarded_stops[player][opponent]));
            let after_reply = below(opponent).map(|facts| facts.guarded_stops[player][player]);
            let waiting = forms.best(opponent, after_reply.chain([starting]));
            ByPlayer::from_fn(|starter| if starter == player { starting } else { waiting })
        });
        Facts {
            stops: ByPlayer::from_fn(|player| forms.best(player, below(player).map(|f| f.stops[player.opponent()]))),
            guarded_stops,
            worst,
            guaranteed: all().all(|facts| facts.guaranteed)
                && Player::BOTH.into_iter().all(|player| atom(player).is_none_or(|atom| atom == worst[player].atom)),
        }
    }

    #[inline]
    fn at_sight(forms: &Forms, question: Question<Self>) -> Option<bool> {
        forms.at_sight(question)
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
        self.intern_leaf(score, |score, atom| {
            let scaled = (score * Int::from(1024)).floor();
            let rank = i32::try_from(&scaled).unwrap_or(if scaled > Int::ZERO { i32::MAX } else { i32::MIN });
            let both = ByPlayer::both(Score { rank, atom });
            Facts { stops: both, guarded_stops: ByPlayer::both(both), worst: both, guaranteed: true }
        })
    }

    /// The game that is over, with this score whoever is to move.
    pub fn number(&mut self, score: Rational) -> Result<Form> {
        let atom = self.atom(score)?;
        self.intern(ByPlayer::both(smallvec![atom]))
    }

    /// [`Forms::number`], quickly for the small integers that a search meets at every move.
    pub fn integer(&mut self, score: Int) -> Result<Form> {
        let small = i16::try_from(&score).ok();
        if let Some(&known) = small.and_then(|small| self.cache.get(&small)) {
            return Ok(known);
        }
        self.number(score.into()).inspect(|&number| self.cache.extend(small.map(|small| (small, number))))
    }

    /// The form with these sides. Each must be one atom, or one or more games.
    pub fn form(&mut self, sides: Options<Scoring>) -> Result<Form> {
        self.intern(sides)
    }

    pub fn as_number(&self, game: Form) -> Option<&Rational> {
        let [left, right] = Player::BOTH.map(|player| self.atom_of(game, player));
        self.leaf(left.filter(|_| left == right)?)
    }

    /// The games that `player` can move to.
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

    fn score(&self, score: Score) -> &Rational {
        self.leaf(score.atom).expect("a score is an atom")
    }

    /// How `player` ranks `a` against `b`.
    #[inline]
    fn preference(&self, player: Player, a: Score, b: Score) -> Ordering {
        let (a, b) = as_seen_by(player, a, b);
        if a.rank != b.rank || a.atom == b.atom { a.rank.cmp(&b.rank) } else { self.score(a).cmp(self.score(b)) }
    }

    fn best(&self, player: Player, scores: impl Iterator<Item = Score>) -> Score {
        scores.max_by(|&a, &b| self.preference(player, a, b)).expect("a side is never empty")
    }
}
