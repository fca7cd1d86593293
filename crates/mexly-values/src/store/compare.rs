//! Comparison by playing out a difference. The universes differ only in what they can tell without play.

use std::cmp::Ordering;

use mexly_context::Player::{self, Left, Right};
use mexly_context::Result;
use smallvec::SmallVec;

use super::{Comparison, GameStore, Id, Slack, Universe};

/// A [`Slack::Unscored`] question with at most this many moves is not remembered. The answers to its moves are, so
/// asking again costs a few look-ups, and the table is a third of the size.
const MOST_REPLAYED_MOVES: usize = 12;

/// Where an answer is remembered.
enum Slot {
    Nowhere,
    Tile { key: u64, shift: u32 },
    Draft { other: usize, shift: u32 },
    Shapes { key: u64, lead: i32 },
}

/// A question that is being played out, and where its untried moves start on the stack of moves.
type OpenQuestion<T> = (Comparison<T>, usize);

/// Right's moves, each as the question whether it wins.
type RightMoves<T> = SmallVec<[Comparison<T>; 32]>;

impl<T: Universe> GameStore<T> {
    #[inline]
    pub(crate) fn answer(&mut self, question: Comparison<T>) -> Result<bool> {
        self.known(question).map_or_else(|| self.play_out(question), Ok)
    }

    /// Whether `player` likes `a` at least as much as `b`. Scoring games must be guaranteed.
    #[inline]
    pub(crate) fn as_good(&mut self, player: Player, a: Id<T>, b: Id<T>) -> Result<bool> {
        self.answer(Comparison::by(player, a, b, Slack::None))
    }

    /// Places two games of which neither can equal the other unless it is the same form.
    pub(crate) fn compare_simplest(&mut self, first: Id<T>, second: Id<T>) -> Result<Option<Ordering>> {
        Ok(if first == second {
            Some(Ordering::Equal)
        } else if self.as_good(Left, first, second)? {
            Some(Ordering::Greater)
        } else {
            self.as_good(Right, first, second)?.then_some(Ordering::Less)
        })
    }

    #[inline]
    fn known(&self, question: Comparison<T>) -> Option<bool> {
        T::at_sight(self, question).or_else(|| self.recall(question))
    }

    /// The first game is at least the second unless Right has a winning move in their difference.
    fn play_out(&mut self, question: Comparison<T>) -> Result<bool> {
        let (mut stack, mut moves) = (SmallVec::<[OpenQuestion<T>; 16]>::new(), RightMoves::new());
        let (mut next, mut right_wins) = (Some(question), false);
        loop {
            if let Some(asked) = next.take() {
                stack.push((asked, moves.len()));
                right_wins = self.list_moves(asked, &mut moves)?;
            }
            let &(asked, first_move) = stack.last().expect("the loop ends with the last question");
            while !right_wins && next.is_none() && moves.len() > first_move {
                let wins = moves.pop().expect("there are moves left");
                match self.recall(wins) {
                    Some(answer) => right_wins = answer,
                    None => next = Some(wins),
                }
            }
            if next.is_none() {
                // The question holds if no move wins, and then the move that led to it wins in turn.
                right_wins = !right_wins;
                self.remember(asked, right_wins);
                moves.truncate(first_move);
                stack.pop();
                if stack.is_empty() {
                    return Ok(right_wins);
                }
            }
        }
    }

    /// How many moves Right has in the difference.
    #[inline]
    fn move_count(&self, question: Comparison<T>) -> usize {
        self.side(question.first, Right).len() + self.side(question.second, Left).len()
    }

    /// Whether Right has a move that is known to win. If not, lists those that may, the most promising last.
    #[inline]
    fn list_moves(&mut self, asked: Comparison<T>, moves: &mut RightMoves<T>) -> Result<bool> {
        let played @ Comparison { first, second, slack } = T::before_play(self, asked)?;
        self.count_steps(2 + self.move_count(played) as u64)?;
        let ask = |first, second| Comparison { first, second, slack };
        let in_first = self.side(first, Right).iter().map(|&option| ask(second, option));
        let in_second = self.side(second, Left).iter().map(|&option| ask(option, first));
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

    #[inline]
    fn slot(&self, question: Comparison<T>) -> Slot {
        if question.slack == Slack::Unscored && self.move_count(question) <= MOST_REPLAYED_MOVES {
            return Slot::Nowhere;
        }
        let (first, second, slack) = (question.first.0, question.second.0, question.slack as u32);
        if question.first == Id::DRAFT || question.second == Id::DRAFT {
            return Slot::Draft { other: (first | second) as usize, shift: slack * 4 + u32::from(first == 0) * 2 };
        }
        let placed = (T::placed(self, question.first), T::placed(self, question.second));
        if let (Some((first, high)), Some((second, low))) = placed {
            let key = u64::from(first.0) << 33 | u64::from(second.0) << 2 | u64::from(slack);
            return Slot::Shapes { key, lead: high - low };
        }
        let key = u64::from(first >> 2) << 32 | u64::from(second >> 3 << 2 | slack);
        Slot::Tile { key, shift: (first & 3) * 16 + (second & 7) * 2 }
    }

    #[inline]
    fn recall(&self, question: Comparison<T>) -> Option<bool> {
        let bits = match self.slot(question) {
            Slot::Nowhere => return None,
            Slot::Tile { key, shift } => self.comparisons.tiles.get(&key)? >> shift,
            Slot::Draft { other, shift } => u64::from(self.comparisons.with_draft.get(other)? >> shift),
            Slot::Shapes { key, lead } => {
                let &[greatest_failing, least_holding] = self.comparisons.leads.get(&key)?;
                return (lead >= least_holding || lead <= greatest_failing).then_some(lead >= least_holding);
            }
        };
        (bits & 1 == 1).then_some(bits & 2 == 2)
    }

    #[inline]
    fn remember(&mut self, question: Comparison<T>, answer: bool) {
        let bits = 1 | u16::from(answer) << 1;
        let (slot, known) = (self.slot(question), &mut self.comparisons);
        match slot {
            Slot::Nowhere => {}
            Slot::Shapes { key, lead } => {
                known.leads.entry(key).or_insert([i32::MIN, i32::MAX])[usize::from(answer)] = lead;
            }
            Slot::Tile { key, shift } => *known.tiles.entry(key).or_default() |= u64::from(bits) << shift,
            Slot::Draft { other, shift } => {
                if other >= known.with_draft.len() {
                    known.with_draft.resize(self.nodes.len(), 0);
                }
                known.with_draft[other] |= bits << shift;
                known.touched_by_draft.push(other);
            }
        }
    }
}
