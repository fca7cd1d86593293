//! Comparison, exact or up to infinitesimals, without forming a difference.

use std::cmp::Ordering;

use mexly_context::Player::{Left, Right};
use mexly_context::Result;
use smallvec::SmallVec;

use super::{Normal, Value, Values};
use crate::store::{Question, Slack};

/// A question that its stops do not settle, so neither game is a number.
struct Open {
    asked: Question<Normal>,
    /// The same question, or one with the same answer and a smaller nimber.
    played: Question<Normal>,
    /// How many of Right's moves in the difference are known to lose.
    refuted: usize,
}

impl Values {
    pub fn at_least(&mut self, first: Value, second: Value) -> Result<bool> {
        self.answer(Question { first, second, slack: Slack::None })
    }

    /// `None` if the games are confused with each other.
    pub fn compare(&mut self, first: Value, second: Value) -> Result<Option<Ordering>> {
        self.compare_by(first, second, Self::at_least)
    }

    #[inline]
    pub(super) fn answer(&mut self, question: Question<Normal>) -> Result<bool> {
        self.known(question).map_or_else(|| self.play_out(question), Ok)
    }

    #[inline]
    fn known(&self, question: Question<Normal>) -> Option<bool> {
        let Question { first, second, slack } = question;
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
        self.recall(question).or_else(|| {
            // Two leaves that get this far have the same number.
            let (first, second) = (self.leaf(first)?, self.leaf(second)?);
            Some(first.plus(&second.negative()).infinitesimal_suits(Left))
        })
    }

    /// The first game is at least the second unless Right has a winning move in their difference.
    fn play_out(&mut self, question: Question<Normal>) -> Result<bool> {
        let mut stack: SmallVec<[Open; 16]> = SmallVec::new();
        stack.push(self.open(question)?);
        let mut answer = true;
        while let Some(top) = stack.last_mut() {
            let Question { first, second, slack } = top.played;
            let slack = match slack {
                Slack::None => Slack::None,
                Slack::Positive => Slack::Negative,
                Slack::Negative => Slack::Positive,
            };
            let (in_first, in_second) = (self.side(first, Right), self.side(second, Left));
            let moves = in_first.len() + in_second.len();
            let mut unknown = None;
            answer = true;
            while answer && unknown.is_none() && top.refuted < moves {
                let right_wins = match in_first.get(top.refuted) {
                    Some(&option) => Question { first: second, second: option, slack },
                    None => Question { first: in_second[top.refuted - in_first.len()], second: first, slack },
                };
                match self.known(right_wins) {
                    Some(true) => answer = false,
                    Some(false) => top.refuted += 1,
                    None => unknown = Some(right_wins),
                }
            }
            match unknown {
                Some(question) => stack.push(self.open(question)?),
                None => {
                    self.remember(top.asked, answer);
                    self.spend(top.refuted as u64 + 2)?;
                    stack.pop();
                }
            }
        }
        Ok(answer)
    }

    #[inline]
    fn open(&mut self, asked: Question<Normal>) -> Result<Open> {
        let first = self.stand_in(asked.first, asked.second)?;
        let second = self.stand_in(asked.second, asked.first)?;
        Ok(Open { asked, played: Question { first, second, slack: asked.slack }, refuted: 0 })
    }

    /// A game with stored options that compares with `other` as `game` does.
    #[inline]
    fn stand_in(&mut self, game: Value, other: Value) -> Result<Value> {
        let Some(simple) = self.leaf(game) else { return Ok(game) };
        // The margin is for a draft, which may turn out to be the nimber next above its options.
        let remote = self.facts(other).remote_star.saturating_add(2);
        let is_remote = remote < u32::MAX && simple.star > remote.into();
        let game = if is_remote { self.simple(simple.with(simple.ups.clone(), remote))? } else { game };
        self.unfold(game)?;
        Ok(game)
    }
}
