//! Comparison, exact or up to infinitesimals, without forming a difference.

use std::cmp::Ordering;

use mexly_context::Player::{Left, Right};
use mexly_context::Result;

use super::{Normal, Value, Values};
use crate::store::{Comparison, Slack};

impl Values {
    pub fn at_least(&mut self, first: Value, second: Value) -> Result<bool> {
        self.answer(Comparison::exact(first, second))
    }

    /// `None` if the games are confused with each other.
    pub fn compare(&mut self, first: Value, second: Value) -> Result<Option<Ordering>> {
        self.compare_simplest(first, second)
    }

    /// The cuts settle every question about a number, so those are never played out.
    #[inline]
    pub(super) fn at_sight(&self, question: Comparison<Normal>) -> Option<bool> {
        let Comparison { first, second, slack } = question;
        if first == second {
            return Some(slack != Slack::Negative);
        }
        let (high, low) = (&self.facts(first).cuts, &self.facts(second).cuts);
        if self.compare_cuts(high[Right], low[Left], slack).is_gt() {
            return Some(true);
        }
        if self.compare_cuts(high[Left], low[Left], slack).is_lt()
            || self.compare_cuts(high[Right], low[Right], slack).is_lt()
        {
            return Some(false);
        }
        // Two leaves that get this far have the same number.
        let (first, second) = (self.leaf(first)?, self.leaf(second)?);
        Some(first.plus(&second.negative()).infinitesimal_suits(Left))
    }

    /// A game with stored options that compares with `other` as `game` does.
    #[inline]
    pub(super) fn stand_in(&mut self, game: Value, other: Value) -> Result<Value> {
        let Some(simple) = self.leaf(game) else { return Ok(game) };
        // The margin is for a draft, which may turn out to be the nimber next above its options.
        let remote = self.facts(other).remote_star.saturating_add(2);
        let is_remote = remote < u32::MAX && simple.star > remote.into();
        let game = if is_remote { self.simple(simple.with(simple.ups.clone(), remote))? } else { game };
        self.unfold(game)?;
        Ok(game)
    }
}
