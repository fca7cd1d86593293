//! Outcomes where play may go on for ever.
//!
//! The graph of turns is explored only as far as a question needs, so it may be infinite. A win or a
//! loss is certain once it follows from explored turns. A draw is certain once neither could follow
//! even if every unexplored turn went the way that it needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};
use mexly_context::{Cause, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::check_option_count;

use super::memo_table::{MemoTable, VisitEntry};
use super::position_ids::{PositionIds, horizon, magnitude};
use super::space::{PositionSpace, undeclared_split};
use super::usage::Usage;
use super::{Quota, Retrograde};
use crate::Fate;

/// How many options beyond the horizon are looked at before a question is left unknown.
const FIRST_ALLOWANCE: u64 = 1 << 23;
const LEAST_ALLOWANCE: u64 = 1 << 12;

/// A position with a player to move: twice the position's id, plus 1 for Right.
type TurnId = u32;

/// A fate's number in a checkpoint is its place here.
const FATES: [Fate; 4] = [Fate::Lose, Fate::Win, Fate::Draw, Fate::Unknown];

/// How far a turn has been looked into.
#[derive(Clone, PartialEq, Eq)]
enum Exploration {
    /// Not even whether play is over there.
    Unseen,
    Pending,
    /// With the options that were undecided then, until it is decided itself.
    Done(Box<[TurnId]>),
    /// Its options are too many, or too large, to list.
    Impossible,
}

/// Chooses the turns that a [`Retrograde`] search is told of, and finds the draws among them.
#[derive(Default)]
pub(super) struct LoopySearch {
    positions: PositionIds,
    turns: Vec<Exploration>,
    retrograde: Retrograde,
    /// How many options `turns` lists.
    edges: usize,
    pub usage: Usage,
    /// The allowance shrinks each time it runs out, so that a table of an open-ended game does not pay it per cell.
    times_run_out: u32,
    has_impossible_turns: bool,
}

impl LoopySearch {
    pub fn fate(&mut self, space: PositionSpace, position: &[Int], mover: Player) -> Result<Fate> {
        let root = self.turn(space, position, mover)?;
        let mut round = 0;
        while self.is_open(root) {
            let (seen, is_exhausted) = self.explore(space, root, horizon(position), round)?;
            self.find_draws(&seen, space.context)?;
            // Each order gets its chance at the full budget before the question is given up.
            if is_exhausted && round % 2 == 1 && self.is_open(root) {
                self.times_run_out = self.times_run_out.saturating_add(1);
                break;
            }
            round += 1;
        }
        Ok(self.retrograde.fate(root))
    }

    /// The fate as far as it is known, with no further search.
    pub fn settled(&mut self, space: PositionSpace, position: &[Int], mover: Player) -> Result<Fate> {
        self.turn(space, position, mover).map(|id| self.retrograde.fate(id))
    }

    pub fn has_given_up(&self) -> bool {
        self.times_run_out > 0 || self.has_impossible_turns
    }

    fn is_open(&self, id: TurnId) -> bool {
        self.retrograde.fate(id) == Fate::Unknown
    }

    fn options(&self, id: TurnId) -> &[TurnId] {
        if let Exploration::Done(options) = &self.turns[id as usize] { options } else { &[] }
    }

    /// The id of Left's turn at a position.
    fn intern(&mut self, position: &[Int]) -> Result<TurnId> {
        let id = self.positions.intern(position)?;
        self.turns.resize(2 * self.positions.len(), Exploration::Unseen);
        Ok(2 * id)
    }

    /// A turn's id. One that is new is decided at once if play is over there.
    fn turn(&mut self, space: PositionSpace, position: &[Int], mover: Player) -> Result<TurnId> {
        let (conventions, id) = (space.ruleset.conventions(), self.intern(position)?);
        if let both @ [Exploration::Unseen, _] = &mut self.turns[id as usize..][..2] {
            let ending = space.ending(position).inspect_err(|error| {
                // Any other limit says nothing of the position.
                if let Some(Cause::Size(_)) = error.cause() {
                    both.fill(Exploration::Impossible);
                    self.has_impossible_turns = true;
                }
            })?;
            both.fill(Exploration::Pending);
            if let Some(ending) = ending {
                let fates = Player::BOTH.map(|mover| Fate::from_win(ending.is_win_for(mover, conventions.play)));
                self.set_fates(id, fates);
            }
        }
        Ok(id + if conventions.partizan { mover as TurnId } else { 0 })
    }

    /// Gives Left's turn at a position, and Right's, the fates that are known.
    fn set_fates(&mut self, id: TurnId, fates: [Fate; 2]) {
        for (id, fate) in (id..).zip(fates).filter(|&(_, fate)| fate != Fate::Unknown) {
            self.retrograde.add_end(id, fate);
        }
        self.settle();
    }

    /// Draws every conclusion, and frees the options of the turns that are decided.
    fn settle(&mut self) {
        while let Some(id) = self.retrograde.settle_next() {
            self.edges -= self.options(id).len();
            self.turns[id as usize] = Exploration::Done(Box::default());
        }
    }

    /// Walks the undecided turns below the root, exploring new ones. Returns those that it met, and
    /// whether it stopped for want of anything more that it may explore. Each round has twice the budget of
    /// the last, and the other of two orders, since either can starve a short proof.
    fn explore(&mut self, space: PositionSpace, root: TurnId, horizon: u64, round: u32) -> Result<(Vec<TurnId>, bool)> {
        let allowance = (FIRST_ALLOWANCE >> (3 * self.times_run_out.min(8))).max(LEAST_ALLOWANCE);
        let allowance = if space.context.is_patient() { u64::MAX } else { allowance };
        let (budget, smallest_first) = (2u64.saturating_pow(6 + round), round.is_multiple_of(2));
        let (mut seen, mut is_seen) = (vec![root], HashSet::from_iter([root]));
        let mut queue = BinaryHeap::from([Reverse((0, root, false))]);
        let (mut spent, mut spent_far) = (0, 0);
        while let Some(Reverse((_, id, is_far))) = queue.pop() {
            if spent > budget || !self.is_open(root) {
                return Ok((seen, false));
            } else if !self.is_open(id) || is_far && spent_far > allowance {
                continue;
            }
            let before = self.usage.options;
            if self.turns[id as usize] == Exploration::Pending {
                match self.list_options(space, id) {
                    Err(error) if is_far && matches!(error.cause(), Some(Cause::Size(_))) => {
                        (self.turns[id as usize], self.has_impossible_turns) = (Exploration::Impossible, true);
                    }
                    result => result?,
                }
            }
            for &option in self.options(id).iter().filter(|&&option| self.is_open(option) && is_seen.insert(option)) {
                let size = magnitude(&self.positions.position(option / 2));
                let rank = if smallest_first { size } else { seen.len() as u64 };
                queue.push(Reverse((rank, option, size > horizon)));
                seen.push(option);
            }
            // A visit costs about as much as listing a few options.
            self.count(4 + self.options(id).len() as u64 / 8, space.context)?;
            spent += self.usage.options - before;
            spent_far += if is_far { self.usage.options - before } else { 0 };
        }
        Ok((seen, true))
    }

    fn list_options(&mut self, space: PositionSpace, id: TurnId) -> Result<()> {
        let (conventions, mover) = (space.ruleset.conventions(), Player::BOTH[id as usize % 2]);
        let (mut options, mut is_won) = (Vec::new(), false);
        let walk = space.for_each_move(&self.positions.position(id / 2), mover, |option| {
            let position = option.to.single().ok_or_else(undeclared_split)?;
            let turn = self.turn(space, position, mover.opponent())?;
            options.push(turn);
            // One good move is enough, and there may be millions more.
            is_won = conventions.block == 0 && self.retrograde.fate(turn) == Fate::Lose;
            if is_won {
                return Err(Error::limit(Cause::Cancelled));
            }
            check_option_count(options.len())?;
            // A whole is taken apart and sorted again for each option.
            self.count(1 + option.to.bytes() as u64 / if space.is_of_wholes() { 64 } else { 256 }, space.context)
        });
        if !is_won {
            walk?;
        }
        options.sort_unstable();
        options.dedup();
        self.retrograde.add_options(id, &options, Quota::new(conventions, options.len()))?;
        options.retain(|&option| self.is_open(option));
        self.edges += options.len();
        self.turns[id as usize] = Exploration::Done(options.into());
        self.settle();
        Ok(())
    }

    /// Marks as drawn those of `seen` that could be neither won nor lost.
    fn find_draws(&mut self, seen: &[TurnId], context: &Context) -> Result<()> {
        // For each explored turn, how far it is from a possible win, and from a possible loss.
        let is_explored = |&id: &TurnId| self.is_open(id) && matches!(self.turns[id as usize], Exploration::Done(_));
        let explored = Vec::from_iter(seen.iter().copied().filter(is_explored));
        let mut needs: HashMap<TurnId, [u32; 2]> = explored.iter().map(|&id| (id, self.retrograde.needs(id))).collect();
        let mut ticker = context.ticker();
        let mut possible = Vec::new();
        for &id in &explored {
            ticker.tick()?;
            let is_unexplored = |option: &&TurnId| self.is_open(**option) && !needs.contains_key(option);
            let open = self.options(id).iter().filter(is_unexplored).count() as u32;
            for (side, needed) in needs.entry(id).or_default().iter_mut().enumerate() {
                *needed = needed.saturating_sub(open);
                possible.extend((*needed == 0).then_some((id, side)));
            }
        }
        while let Some((id, side)) = possible.pop() {
            ticker.tick()?;
            for parent in self.retrograde.parents(id) {
                let needed = needs.get_mut(&parent).map(|needs| &mut needs[1 - side]);
                if let Some(needed) = needed.filter(|needed| **needed > 0) {
                    *needed -= 1;
                    possible.extend((*needed == 0).then_some((parent, 1 - side)));
                }
            }
        }
        let drawn = explored.into_iter().filter(|id| !needs[id].contains(&0));
        drawn.for_each(|id| self.retrograde.add_end(id, Fate::Draw));
        self.settle();
        Ok(())
    }

    fn count(&mut self, options: u64, context: &Context) -> Result<()> {
        let is_due = self.usage.count(options, context)?;
        if is_due { self.usage.check(self.positions.len(), self.bytes(), context) } else { Ok(()) }
    }
}

impl MemoTable for LoopySearch {
    fn for_each(&self, visit: &mut VisitEntry<'_>) -> std::io::Result<()> {
        let number = |turn| Int::from(FATES.iter().take_while(|&&fate| fate != self.retrograde.fate(turn)).count());
        let mut decided =
            (0..self.positions.len() as TurnId).filter(|id| !self.is_open(2 * id) || !self.is_open(2 * id + 1));
        decided.try_for_each(|id| visit(&self.positions.position(id), &[2 * id, 2 * id + 1].map(number)))
    }

    fn learn(&mut self, (): &(), position: &[Int], numbers: &[Int]) -> Result<bool> {
        let fate = |place| FATES.get(usize::try_from(numbers.get::<usize>(place)?).ok()?).copied();
        let next = self.turns.len();
        let (Some(left), Some(right), id) = (fate(0), fate(1), self.intern(position)?) else { return Ok(false) };
        self.turns[id as usize..][..2].fill(Exploration::Pending);
        self.set_fates(id, [left, right]);
        Ok(id as usize == next)
    }

    fn bytes(&self) -> usize {
        let turns = self.turns.capacity() * size_of::<Exploration>() + self.edges * size_of::<TurnId>();
        self.positions.bytes() + self.retrograde.bytes() + turns
    }
}
