//! Stops that remember who moved last. They place a game exactly among the numbers.

use std::cmp::Ordering;
use std::ops::Bound;

use mexly_context::{ByPlayer, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::dyadic::Dyadic;

use super::{Value, Values};
use crate::store::Slack;
use crate::{as_seen_by, favouring};

/// The gap just above or just below a number. The numbers above a game's Left cut are those that are at least
/// the game, and the numbers below its Right cut are those that are at most the game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    /// Never decreases as the stop grows, so it settles most comparisons without big numbers.
    rank: i64,
    pub stop: Value,
    pub above: bool,
}

impl Cut {
    pub fn new(number: &Dyadic, stop: Value, above: bool) -> Self {
        let scaled = number.scaled(32);
        let rank = i64::try_from(&scaled).unwrap_or(if scaled > Int::ZERO { i64::MAX } else { i64::MIN });
        Self { rank, stop, above }
    }

    /// Whether `player`, who starts and is left at this cut, is the one who moved last.
    pub fn favours(self, player: Player) -> bool {
        self.above == (player == Player::Left)
    }
}

/// What is worked out once for each value.
#[derive(Clone, Copy, Default)]
pub struct NormalFacts {
    pub(super) cuts: ByPlayer<Cut>,
    /// From this nimber up, all compare alike with the game, whatever numbers and ups they carry. It is even, or
    /// `u32::MAX` where it would be more.
    pub(super) remote_star: u32,
}

impl Values {
    /// The number at which play stops if `player` starts.
    pub fn stop(&self, game: Value, player: Player) -> &Dyadic {
        self.number_at(self.facts(game).cuts[player])
    }

    /// Whether `player` wins by moving first.
    pub fn wins_first(&self, game: Value, player: Player) -> bool {
        let cut = self.facts(game).cuts[player];
        let lead = favouring(player, self.number_at(cut).numerator().signum());
        lead.is_one() || lead.is_zero() && cut.favours(player)
    }

    pub fn is_hot(&self, game: Value) -> bool {
        let [left, right] = self.facts(game).cuts.0;
        left.stop != right.stop
    }

    pub(super) fn number_at(&self, cut: Cut) -> &Dyadic {
        &self.leaf(cut.stop).expect("a stop is a number").number
    }

    /// Compares `a`, moved by the slack, with `b`.
    #[inline]
    pub(super) fn compare_cuts(&self, a: Cut, b: Cut, slack: Slack) -> Ordering {
        if a.rank != b.rank {
            a.rank.cmp(&b.rank)
        } else if a.stop != b.stop {
            self.number_at(a).cmp(self.number_at(b))
        } else {
            match slack {
                Slack::Positive => Ordering::Greater,
                Slack::Negative => Ordering::Less,
                _ => a.above.cmp(&b.above),
            }
        }
    }

    /// Whether `player` likes the stop of `a` more than that of `b`.
    pub(super) fn stops_better(&self, player: Player, a: Cut, b: Cut) -> bool {
        let (high, low) = as_seen_by(player, a, b);
        self.compare_cuts(high, low, Slack::Negative).is_gt()
    }

    /// The best that `player` can get by moving to an option with such cuts.
    #[inline]
    pub(super) fn best_cut(&self, player: Player, options: impl Iterator<Item = ByPlayer<Cut>>) -> Option<Cut> {
        options.map(|cuts| cuts[player.opponent()]).max_by(|&a, &b| {
            let (a, b) = as_seen_by(player, a, b);
            self.compare_cuts(a, b, Slack::None)
        })
    }

    /// Applies the simplicity rule to each player's best cut. `None` if the game is no number.
    pub(super) fn number_between(&mut self, best: ByPlayer<Option<Cut>>) -> Result<Option<Value>> {
        if let [Some(low), Some(high)] = best.0
            && self.compare_cuts(low, high, Slack::None).is_ge()
        {
            return Ok(None);
        }
        let [low, high] = Player::BOTH.map(|player| match best[player] {
            Some(cut) if cut.favours(player) => Bound::Excluded(self.number_at(cut)),
            Some(cut) => Bound::Included(self.number_at(cut)),
            None => Bound::Unbounded,
        });
        self.number(Dyadic::simplest_between(low, high)).map(Some)
    }
}
