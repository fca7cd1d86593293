//! Comparison by playing out a difference. The theories differ only in what they can tell without play.

use std::cmp::Ordering;

use mexly_context::Player::{Left, Right};
use mexly_context::Result;
use smallvec::SmallVec;

use super::{Id, Question, Store, Theory};

/// A question that is being played out.
struct Open<T> {
    asked: Question<T>,
    /// Where its untried moves start on the stack of moves.
    first_move: usize,
}

/// Right's moves, each as the question whether it wins.
type Moves<T> = SmallVec<[Question<T>; 32]>;

impl<T: Theory> Store<T> {
    #[inline]
    pub(crate) fn answer(&mut self, question: Question<T>) -> Result<bool> {
        self.known(question).map_or_else(|| self.play_out(question), Ok)
    }

    /// Places two games of which neither can equal the other unless it is the same form.
    pub(crate) fn compare_simplest(&mut self, first: Id<T>, second: Id<T>) -> Result<Option<Ordering>> {
        Ok(if first == second {
            Some(Ordering::Equal)
        } else if self.answer(Question::exact(first, second))? {
            Some(Ordering::Greater)
        } else {
            self.answer(Question::exact(second, first))?.then_some(Ordering::Less)
        })
    }

    #[inline]
    fn known(&self, question: Question<T>) -> Option<bool> {
        T::at_sight(self, question).or_else(|| self.recall(question))
    }

    /// The first game is at least the second unless Right has a winning move in their difference.
    fn play_out(&mut self, question: Question<T>) -> Result<bool> {
        let (mut stack, mut moves) = (SmallVec::<[Open<T>; 16]>::new(), Moves::new());
        let (mut next, mut right_wins) = (Some(question), false);
        loop {
            if let Some(asked) = next.take() {
                stack.push(Open { asked, first_move: moves.len() });
                right_wins = self.list_moves(asked, &mut moves)?;
            }
            let top = stack.last().expect("the loop ends with the last question");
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

    /// How many moves Right has in the difference.
    #[inline]
    pub(super) fn move_count(&self, question: Question<T>) -> usize {
        self.side(question.first, Right).len() + self.side(question.second, Left).len()
    }

    /// Whether Right has a move that is known to win. If not, lists those that may, the most promising last.
    #[inline]
    fn list_moves(&mut self, asked: Question<T>, moves: &mut Moves<T>) -> Result<bool> {
        let played @ Question { first, second, slack } = T::before_play(self, asked)?;
        self.spend(2 + self.move_count(played) as u64)?;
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
        moves[start..].sort_unstable_by_key(|&wins| T::promise(self, wins));
        Ok(false)
    }
}
