//! Canonical forms and reduced canonical forms. They differ only in the slack of their comparisons.

use mexly_context::{ByPlayer, Player, Result};

use super::cuts::Cut;
use super::{Normal, Value, Values};
use crate::store::{Comparison, Operation, Side, Sides, Slack};

/// A game's reduced canonical form, with the little else that the reduced forms of its parents depend on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reduction {
    pub form: Value,
    /// On which side of its stops the game itself lies.
    above: [bool; 2],
}

impl Reduction {
    /// Small and dense, for tables that are indexed by reduction.
    pub fn index(self) -> usize {
        self.form.index() * 4 + usize::from(self.above[0]) * 2 + usize::from(self.above[1])
    }

    /// The reduction with this [`Reduction::index`], if `values` has its form.
    pub fn at(index: usize, values: &Values) -> Option<Self> {
        Some(Self { form: values.game_at(&(index / 4).into())?, above: [index & 2 != 0, index & 1 != 0] })
    }
}

impl Values {
    /// The value of the game with these options.
    pub fn game(&mut self, options: ByPlayer<&[Value]>) -> Result<Value> {
        let best = |player| self.best_cut(player, options[player].iter().map(|&option| self.facts(option).cuts));
        self.number_between(ByPlayer::from_fn(best))?.map_or_else(|| self.simplify(options, Slack::None), Ok)
    }

    pub(crate) fn game_of(&mut self, options: &Sides<Normal>) -> Result<Value> {
        self.game(ByPlayer::from_fn(|player| options[player].as_slice()))
    }

    /// The simplest game that differs from `game` by an infinitesimal.
    pub fn reduced(&mut self, game: Value) -> Result<Value> {
        let if_cold = |values: &mut Self, game| Ok((!values.is_hot(game)).then(|| values.facts(game).cuts.0[0].stop));
        self.fold_kept(Operation::Reduced, game, if_cold, |values, _, options| {
            values.simplify(ByPlayer::from_fn(|player| &*options[player]), Slack::Positive)
        })
    }

    /// The reduced form of the game with these options, with no canonical form in between.
    pub fn reduction(&mut self, options: ByPlayer<&[Reduction]>) -> Result<Reduction> {
        let best = |player| self.best_cut(player, options[player].iter().map(|&option| self.cuts_of(option)));
        let best = ByPlayer::from_fn(best);
        let number = self.number_between(best)?;
        let [left, right] = number.map_or(best.0.map(Option::unwrap_or_default), |number| self.facts(number).cuts.0);
        let form = if left.stop == right.stop {
            left.stop
        } else {
            let forms = options.0.map(|side| Vec::from_iter(side.iter().map(|option| option.form)));
            self.simplify(ByPlayer([&forms[0], &forms[1]]), Slack::Positive)?
        };
        Ok(Reduction { form, above: [left.above, right.above] })
    }

    fn cuts_of(&self, reduction: Reduction) -> ByPlayer<Cut> {
        let mut cuts = self.facts(reduction.form).cuts;
        [cuts[Player::Left].above, cuts[Player::Right].above] = reduction.above;
        cuts
    }

    /// The game must not be a number, and with slack it must be hot.
    fn simplify(&mut self, options: ByPlayer<&[Value]>, slack: Slack) -> Result<Value> {
        let mut options = ByPlayer::try_from_fn(|player| self.undominated(options[player], player, slack))?;
        if let Some(simple) = self.recognize(&options) {
            return self.simple(simple);
        }
        self.set_draft(&options);
        for player in Player::BOTH {
            let bypass = |values: &mut Self, option| values.bypass(player, option, slack);
            self.bypass_reversible(&mut options[player], player, slack, bypass)?;
        }
        match self.recognize(&options) {
            Some(simple) => self.simple(simple),
            None => self.intern(options),
        }
    }

    /// What replaces `option` in the draft, if it is reversible. A game that is not a number has an option as
    /// good as any number that it is as good as, so the options of numbers need never be looked at.
    fn bypass(&mut self, player: Player, option: Value, slack: Slack) -> Result<Option<Side<Normal>>> {
        let opponent = player.opponent();
        if let Some(simple) = self.leaf(option) {
            let [own, drafted] = [option, Value::DRAFT].map(|game| self.facts(game).cuts[opponent]);
            if simple.is_number() || self.stops_better(player, own, drafted) {
                return Ok(None);
            }
            self.unfold(option)?;
        }
        for place in 0..self.side(option, opponent).len() {
            let reply = self.side(option, opponent)[place];
            if self.answer(Comparison::by(player, Value::DRAFT, reply, slack))? {
                if self.as_number(reply).is_some() {
                    return Ok(Some(Side::new()));
                }
                self.unfold(reply)?;
                return Ok(Some(Side::from_slice(self.side(reply, player))));
            }
        }
        Ok(None)
    }
}
