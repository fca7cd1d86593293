//! Remoteness where play may go on for ever.
//!
//! The graph of turns is explored only in part, so it may be infinite. What follows from the explored turns bounds a
//! remoteness from above. What would follow if each other turn were at once both won and lost bounds it from below.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use mexly_context::{ByPlayer, Cause, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::check_option_count;

use super::Remoteness;
use crate::Fate;
use crate::search::position_ids::{PositionIds, horizon, magnitude};
use crate::search::space::{PositionSpace, undeclared_split};
use crate::search::usage::Usage;
use crate::search::{Quota, Retrograde};

/// How many options beyond the horizon are looked at before a question is left unknown, and how many more for each.
const ALLOWANCE: u64 = 1 << 23;
const ALLOWANCE_PER_ROOT: u64 = 64;
/// With what the searches backward take.
const BYTES_PER_TURN: usize = 128;
const BYTES_PER_OPTION: usize = 40;

enum Turn {
    Unexplored,
    /// Its options are too many, or too large, to list.
    Impossible,
    Over {
        is_won: bool,
    },
    Options(Box<[u32]>),
}

/// Positions with a player to move. In a partizan game, Left's turn at a position is even and Right's follows it.
pub(super) struct TurnGraph<'a> {
    space: PositionSpace<'a>,
    sides: u32,
    positions: PositionIds,
    turns: Vec<Turn>,
    edges: usize,
    usage: Usage,
}

impl<'a> TurnGraph<'a> {
    pub fn new(space: PositionSpace<'a>) -> Self {
        let (sides, (positions, turns, usage)) =
            (space.ruleset.conventions().players().len() as u32, Default::default());
        Self { space, sides, positions, turns, edges: 0, usage }
    }

    pub fn turns_at(&mut self, position: &[Int]) -> Result<ByPlayer<u32>> {
        let first = self.positions.intern(position)? * self.sides;
        if first as usize == self.turns.len() {
            let (ending, play) = (self.space.ending(position), self.space.ruleset.conventions().play);
            self.turns.extend(Player::BOTH[..self.sides as usize].iter().map(|&mover| match ending {
                Ok(Some(ending)) => Turn::Over { is_won: ending.is_win_for(mover, play) },
                Ok(None) => Turn::Unexplored,
                Err(_) => Turn::Impossible,
            }));
            ending?;
        }
        if self.turns.len() > (u32::MAX / 4) as usize {
            return Err(Error::too_large("a search for remoteness holds at most 2^30 positions"));
        }
        Ok(ByPlayer([first, first + self.sides - 1]))
    }

    /// Of every turn, once the roots are settled or nothing more may be explored.
    pub fn solve(&mut self, roots: &[u32]) -> Result<Vec<Remoteness>> {
        let horizon = roots.iter().map(|root| horizon(&self.positions.position(root / self.sides))).max().unwrap_or(0);
        let is_patient = self.space.context.is_patient();
        let mut allowance = if is_patient { u64::MAX } else { ALLOWANCE + ALLOWANCE_PER_ROOT * roots.len() as u64 };
        let mut round = 0;
        loop {
            let known = self.known()?;
            if !self.explore(roots, &known, (horizon, &mut allowance), round)? {
                return Ok(known);
            }
            round += 1;
        }
    }

    /// Lists more of the turns that the unsettled roots reach through unsettled turns, and says whether there were any.
    /// Each round has twice the budget of the last, and the other of two orders: a short win needs the nearest turns,
    /// and a draw often the smallest.
    fn explore(&mut self, roots: &[u32], known: &[Remoteness], far: (u64, &mut u64), round: u32) -> Result<bool> {
        let ((horizon, allowance), mut is_seen) =
            (far, Vec::from_iter(known.iter().map(|&it| it != Remoteness::Unknown)));
        let first_sight = |is_seen: &mut Vec<bool>, turn: u32| !std::mem::replace(&mut is_seen[turn as usize], true);
        let open = roots.iter().filter(|&&root| first_sight(&mut is_seen, root));
        let mut queue = BinaryHeap::from_iter(open.map(|&root| Reverse((0, root))));
        let (mut budget, mut has_grown) = ((queue.len() as u64).saturating_mul(2u64.saturating_pow(round + 3)), false);
        while let Some(Reverse((rank, turn))) = queue.pop().filter(|_| budget > 0) {
            if let Turn::Unexplored = self.turns[turn as usize] {
                let (position, before) = (self.positions.position(turn / self.sides), self.usage.options);
                let is_far = magnitude(&position) > horizon;
                if is_far && *allowance == 0 {
                    continue;
                }
                self.turns[turn as usize] = match self.options(&position, Player::BOTH[(turn % self.sides) as usize]) {
                    Err(error) if is_far && matches!(error.cause(), Some(Cause::Size(_))) => Turn::Impossible,
                    options => Turn::Options(options?),
                };
                let spent = self.usage.options - before;
                *allowance = allowance.saturating_sub(if is_far { spent } else { 0 });
                (budget, has_grown) = (budget.saturating_sub(spent), true);
                is_seen.resize(self.turns.len(), false);
            }
            let Turn::Options(options) = &self.turns[turn as usize] else { continue };
            for &option in options.iter().filter(|&&option| first_sight(&mut is_seen, option)) {
                let size = || magnitude(&self.positions.position(option / self.sides));
                queue.push(Reverse((if round.is_multiple_of(2) { rank + 1 } else { size() }, option)));
            }
            self.space.context.check()?;
        }
        Ok(has_grown)
    }

    fn options(&mut self, position: &[Int], mover: Player) -> Result<Box<[u32]>> {
        let (space, mut options) = (self.space, Vec::new());
        space.for_each_move(position, mover, |option| {
            options.push(self.turns_at(option.to.single().ok_or_else(undeclared_split)?)?[mover.opponent()]);
            check_option_count(options.len())?;
            // Large numbers are slow.
            if self.usage.count(1 + option.to.bytes() as u64 / 256, space.context)? {
                let graph = self.turns.len() * BYTES_PER_TURN + (self.edges + options.len()) * BYTES_PER_OPTION;
                self.usage.check(self.positions.len(), self.positions.bytes() + graph, space.context)?;
            }
            Ok(())
        })?;
        options.sort_unstable();
        options.dedup();
        self.edges += options.len();
        Ok(options.into())
    }

    /// What the bounds from both sides agree on.
    fn known(&self) -> Result<Vec<Remoteness>> {
        let [sure, hoped] = [self.soonest(false)?, self.soonest(true)?];
        let agreed = |(sure, hoped): ([Option<u32>; 2], _)| match sure {
            _ if sure != hoped => Remoteness::Unknown,
            [Some(moves), _] => Remoteness::Win(moves),
            [_, Some(moves)] => Remoteness::Loss(moves),
            [None, None] => Remoteness::Draw,
        };
        Ok(sure.into_iter().zip(hoped).map(agreed).collect())
    }

    /// How soon each turn is won, and how soon it is lost. The search takes those as two turns, 2t and 2t + 1.
    fn soonest(&self, hopes: bool) -> Result<Vec<[Option<u32>; 2]>> {
        let (conventions, context) = (self.space.ruleset.conventions(), self.space.context);
        let (mut search, mut ticker, mut replies) = (Retrograde::default(), context.ticker(), Vec::new());
        for (own, turn) in self.turns.iter().zip(0..) {
            ticker.tick()?;
            for (side, fate) in [(0, Fate::Win), (1, Fate::Lose)] {
                match own {
                    Turn::Unexplored | Turn::Impossible if hopes => search.add_end(2 * turn + side, fate),
                    Turn::Over { is_won } if Fate::from_win(*is_won) == fate => search.add_end(2 * turn + side, fate),
                    Turn::Options(options) => {
                        let (both, never) = (Quota::new(conventions, options.len()), u64::MAX);
                        let quota = [Quota { to_lose: never, ..both }, Quota { to_win: never, ..both }][side as usize];
                        replies.clear();
                        replies.extend(options.iter().map(|option| 2 * option + 1 - side));
                        search.add_options(2 * turn + side, &replies, quota)?;
                    }
                    _ => {}
                }
            }
        }
        search.settle(context)?;
        Ok((0..self.turns.len() as u32).map(|turn| [0, 1].map(|side| search.remoteness(2 * turn + side))).collect())
    }
}
