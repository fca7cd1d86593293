//! Comparison, exact or up to infinitesimals, without forming a difference.

use std::cmp::{Ordering, Reverse};

use mexly_context::Player::{Left, Right};
use mexly_context::Result;
use smallvec::SmallVec;

use super::{Normal, Value, Values};
use crate::store::{Question, Slack};

/// A question that its stops do not settle, so neither game is a number.
struct Open {
    asked: Question<Normal>,
    /// Where its untried moves start on the stack of moves.
    first_move: usize,
}

/// Right's moves, each as the question whether it wins.
type Moves = SmallVec<[Question<Normal>; 32]>;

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
        let (mut stack, mut moves) = (SmallVec::<[Open; 16]>::new(), Moves::new());
        let mut next = Some(question);
        let mut right_wins = false;
        loop {
            if let Some(asked) = next {
                stack.push(Open { asked, first_move: moves.len() });
                right_wins = self.list_moves(asked, &mut moves)?;
            }
            let top = stack.last().expect("the loop ends with the last question");
            next = None;
            while !right_wins && next.is_none() && moves.len() > top.first_move {
                let wins = moves.pop().expect("there are moves left");
                match self.recall(wins) {
                    Some(answer) => right_wins = answer,
                    None => next = Some(wins),
                }
            }
            if next.is_none() {
                // The question holds if no move wins, and then the move that led to it wins in turn.
                right_wins = !right_wins;
                self.remember(top.asked, right_wins);
                moves.truncate(top.first_move);
                stack.pop();
                if stack.is_empty() {
                    return Ok(right_wins);
                }
            }
        }
    }

    /// Whether Right has a move that is known to win. If not, lists those that may, the most promising last.
    #[inline]
    fn list_moves(&mut self, asked: Question<Normal>, moves: &mut Moves) -> Result<bool> {
        let first = self.stand_in(asked.first, asked.second)?;
        let second = self.stand_in(asked.second, asked.first)?;
        let slack = match asked.slack {
            Slack::None => Slack::None,
            Slack::Positive => Slack::Negative,
            Slack::Negative => Slack::Positive,
        };
        self.spend((2 + self.side(first, Right).len() + self.side(second, Left).len()) as u64)?;
        let in_first = self.side(first, Right).iter().map(|&option| Question { first: second, second: option, slack });
        let in_second = self.side(second, Left).iter().map(|&option| Question { first: option, second: first, slack });
        let start = moves.len();
        for wins in in_first.chain(in_second) {
            match self.known(wins) {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => moves.push(wins),
            }
        }
        // Games of like height have few subpositions to compare, since their options have been compared before.
        let imbalance =
            |wins: &Question<Normal>| self.facts(wins.first).height.abs_diff(self.facts(wins.second).height);
        moves[start..].sort_unstable_by_key(|wins| Reverse(imbalance(wins)));
        Ok(false)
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
