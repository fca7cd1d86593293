//! Outcomes where play may go on for ever, by reasoning backward from the ends.
//!
//! The graph of turns is explored only as far as a question needs, so it may be infinite. A win or a
//! loss is certain once it follows from explored turns. A draw is certain once neither could follow
//! even if every unexplored turn went the way that it needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};
use mexly_context::{ByPlayer, Cause, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::check_option_count;

use super::algebras::Quota;
use super::effort::Effort;
use super::findings::{Findings, Numbers, Visit};
use super::space::{Space, undeclared_split};
use super::store::{Id, Store, horizon, magnitude};
use crate::Fate;

/// How much work goes into positions beyond the horizon before a question is left unknown.
const FIRST_ALLOWANCE: u64 = 1 << 23;
const LEAST_ALLOWANCE: u64 = 1 << 12;

/// A position with a player to move: twice the position's id, plus 1 for Right.
type TurnId = u32;

#[derive(Default)]
struct Turn {
    fate: Fate,
    exploration: Exploration,
    /// While undecided: how many more options must turn out lost, or won, for the opponent.
    to_win: u32,
    to_lose: u32,
    /// The options that were undecided when it was explored.
    options: Box<[TurnId]>,
    /// The undecided turns that have it as an option.
    parents: Vec<TurnId>,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Exploration {
    #[default]
    Pending,
    Done,
    /// Its options are too many, or too large, to list.
    Impossible,
}

pub(super) struct Retrograde<'a> {
    space: Space<'a>,
    store: Store,
    turns: Vec<Turn>,
    edges: usize,
    pub(super) effort: Effort,
    /// Shrinks each time it runs out, so that a table of an open-ended game does not pay it per cell.
    allowance: u64,
}

impl<'a> Retrograde<'a> {
    pub fn new(space: Space<'a>) -> Self {
        let (store, turns) = Default::default();
        Self { space, store, turns, edges: 0, effort: Effort::default(), allowance: FIRST_ALLOWANCE }
    }

    pub fn bytes(&self) -> usize {
        // A parent list is on average half empty.
        self.store.bytes() + self.turns.capacity() * size_of::<Turn>() + self.edges * 3 * size_of::<TurnId>()
    }

    pub fn fate(&mut self, position: &[Int], mover: Player, context: &Context) -> Result<Fate> {
        let root = self.turn(position, mover, context)?;
        let allowance = if context.is_patient() { u64::MAX } else { self.allowance };
        let mut round = Round { root, horizon: horizon(position), budget: 64, allowance, smallest_first: true };
        while self.at(root).fate == Fate::Unknown {
            let (seen, is_exhausted) = self.explore(&round, context)?;
            self.find_draws(&seen, context)?;
            // Each order gets its chance at the full budget before the question is given up.
            if is_exhausted && !round.smallest_first && self.at(root).fate == Fate::Unknown {
                self.allowance = (self.allowance / 8).max(LEAST_ALLOWANCE);
                break;
            }
            round.smallest_first = !round.smallest_first;
            round.budget = round.budget.saturating_mul(2);
        }
        Ok(self.at(root).fate)
    }

    /// The fate as far as it is known, with no further search.
    pub fn settled(&mut self, position: &[Int], mover: Player, context: &Context) -> Result<Fate> {
        self.turn(position, mover, context).map(|id| self.at(id).fate)
    }

    fn at(&mut self, id: TurnId) -> &mut Turn {
        &mut self.turns[id as usize]
    }

    /// A turn's id. One that is new is decided at once if play is over there.
    fn turn(&mut self, position: &[Int], mover: Player, context: &Context) -> Result<TurnId> {
        let conventions = self.space.ruleset.conventions();
        let id: Id = self.store.intern(position)?;
        if self.turns.len() == 2 * id as usize {
            // The turns exist even if the ending fails, so that ids stay in step.
            self.turns.resize_with(self.turns.len() + 2, Turn::default);
            let ending = self.space.ending(position, context);
            for player in Player::BOTH {
                let turn = self.at(2 * id + player as TurnId);
                match ending {
                    Ok(Some(ending)) => turn.fate = Fate::from_win(ending.is_win_for(player, conventions.play)),
                    Ok(None) => {}
                    Err(_) => turn.exploration = Exploration::Impossible,
                }
            }
            ending?;
        }
        Ok(2 * id + if conventions.partizan { mover as TurnId } else { 0 })
    }

    /// Walks the undecided turns below the root, exploring new ones. Returns those that it met, and
    /// whether it stopped for want of anything more that it may explore.
    fn explore(&mut self, round: &Round, context: &Context) -> Result<(Vec<TurnId>, bool)> {
        let mut seen = vec![round.root];
        let mut is_seen: HashSet<TurnId> = seen.iter().copied().collect();
        let mut queue = BinaryHeap::from([Reverse((0, round.root, false))]);
        let (mut spent, mut spent_far) = (0, 0);
        while let Some(Reverse((_, id, is_far))) = queue.pop() {
            if spent > round.budget || self.at(round.root).fate != Fate::Unknown {
                return Ok((seen, false));
            } else if self.at(id).fate != Fate::Unknown || is_far && spent_far > round.allowance {
                continue;
            }
            let before = self.effort.spent;
            if self.at(id).exploration == Exploration::Pending {
                match self.list_options(id, context) {
                    Err(error)
                        if is_far && matches!(error.cause(), Some(Cause::Size(_))) && !self.effort.is_used_up() =>
                    {
                        self.at(id).exploration = Exploration::Impossible;
                    }
                    result => result?,
                }
            }
            for &option in &self.turns[id as usize].options {
                if self.turns[option as usize].fate == Fate::Unknown && is_seen.insert(option) {
                    let size = magnitude(&self.store.position(option / 2));
                    let rank = if round.smallest_first { size } else { seen.len() as u64 };
                    queue.push(Reverse((rank, option, size > round.horizon)));
                    seen.push(option);
                }
            }
            // A visit costs about as much as listing a few options.
            self.count_work(4 + self.turns[id as usize].options.len() as u64 / 8, context)?;
            spent += self.effort.spent - before;
            spent_far += if is_far { self.effort.spent - before } else { 0 };
        }
        Ok((seen, true))
    }

    fn list_options(&mut self, id: TurnId, context: &Context) -> Result<()> {
        let (space, mover) = (self.space, Player::BOTH[id as usize % 2]);
        let conventions = space.ruleset.conventions();
        let (mut options, mut is_won) = (Vec::new(), false);
        let walk = space.for_each_move(&self.store.position(id / 2), mover, context, &mut |option| {
            let position = option.to.single().ok_or_else(undeclared_split)?;
            let turn = self.turn(position, mover.opponent(), context)?;
            options.push(turn);
            // One good move is enough, and there may be millions more.
            is_won = conventions.block == 0 && self.at(turn).fate == Fate::Lose;
            if is_won {
                return Err(Error::limit(Cause::Cancelled));
            }
            check_option_count(options.len())?;
            // A whole is taken apart and sorted again for each option.
            self.count_work(1 + option.to.bytes() as u64 / if space.of_wholes { 64 } else { 256 }, context)
        });
        if !is_won {
            walk?;
        }
        options.sort_unstable();
        options.dedup();
        let quota = Quota::new(conventions, options.len() as u64);
        let mut still_needed = |needed: u64, fate| {
            let found = options.iter().filter(|&&option| self.at(option).fate == fate).count();
            u32::try_from(needed.saturating_sub(found as u64)).unwrap_or(u32::MAX)
        };
        let (to_win, to_lose) = (still_needed(quota.to_win, Fate::Lose), still_needed(quota.to_lose, Fate::Win));
        if to_win == 0 || to_lose == 0 {
            self.decide(id, Fate::from_win(to_win == 0));
            return Ok(());
        }
        options.retain(|&option| self.at(option).fate == Fate::Unknown);
        options.iter().for_each(|&option| self.at(option).parents.push(id));
        self.edges += options.len();
        let turn = self.at(id);
        (turn.exploration, turn.to_win, turn.to_lose, turn.options) =
            (Exploration::Done, to_win, to_lose, options.into());
        Ok(())
    }

    /// Records a win or a loss, and all that follows from it.
    fn decide(&mut self, id: TurnId, fate: Fate) {
        self.at(id).fate = fate;
        let mut decided = vec![id];
        while let Some(id) = decided.pop() {
            let turn = self.at(id);
            let (parent_wins, parents) = (turn.fate == Fate::Lose, std::mem::take(&mut turn.parents));
            self.edges -= std::mem::take(&mut self.at(id).options).len();
            for parent in parents {
                let turn = self.at(parent);
                if turn.fate == Fate::Unknown {
                    let needed = if parent_wins { &mut turn.to_win } else { &mut turn.to_lose };
                    *needed -= 1;
                    if *needed == 0 {
                        turn.fate = Fate::from_win(parent_wins);
                        decided.push(parent);
                    }
                }
            }
        }
    }

    /// Marks as drawn those of `seen` that could be neither won nor lost.
    fn find_draws(&mut self, seen: &[TurnId], context: &Context) -> Result<()> {
        // For each explored turn, how far it is from a possible win, and from a possible loss.
        let explored = seen.iter().map(|&id| (id, &self.turns[id as usize]));
        let mut needs: HashMap<TurnId, [u32; 2]> = explored
            .filter(|(_, turn)| turn.fate == Fate::Unknown && turn.exploration == Exploration::Done)
            .map(|(id, turn)| (id, [turn.to_win, turn.to_lose]))
            .collect();
        let mut ticker = context.ticker();
        let mut possible = Vec::new();
        for &id in seen.iter().filter(|id| needs.contains_key(id)).collect::<Vec<_>>() {
            ticker.tick()?;
            let is_open =
                |option: &&TurnId| self.turns[**option as usize].fate == Fate::Unknown && !needs.contains_key(option);
            let open = self.turns[id as usize].options.iter().filter(is_open).count() as u32;
            for (side, needed) in needs.entry(id).or_default().iter_mut().enumerate() {
                *needed = needed.saturating_sub(open);
                possible.extend((*needed == 0).then_some((id, side)));
            }
        }
        while let Some((id, side)) = possible.pop() {
            ticker.tick()?;
            for parent in &self.turns[id as usize].parents {
                if let Some(needed) =
                    needs.get_mut(parent).map(|needs| &mut needs[1 - side]).filter(|needed| **needed > 0)
                {
                    *needed -= 1;
                    possible.extend((*needed == 0).then_some((*parent, 1 - side)));
                }
            }
        }
        for (id, _) in needs.into_iter().filter(|(_, needs)| !needs.contains(&0)) {
            self.at(id).fate = Fate::Draw;
        }
        Ok(())
    }

    fn count_work(&mut self, work: u64, context: &Context) -> Result<()> {
        self.effort.spend(work, self.store.len(), self.bytes(), context)
    }
}

impl Findings for Retrograde<'_> {
    fn for_each(&self, visit: &mut Visit<'_>) -> std::io::Result<()> {
        let fates = self.turns.as_chunks().0.iter().map(|turns: &[Turn; 2]| turns.each_ref().map(|turn| turn.fate));
        let mut decided = (0..).zip(fates).filter(|(_, fates)| *fates != [Fate::Unknown; 2]);
        decided.try_for_each(|(id, fates)| visit(&self.store.position(id), ByPlayer(fates).numbers().as_ref()))
    }

    fn learn(&mut self, position: &[Int], numbers: &[Int]) -> Result<bool> {
        let Some(ByPlayer(fates)) = <ByPlayer<Fate>>::from_numbers(numbers) else { return Ok(false) };
        let is_new = 2 * self.store.intern(position)? as usize == self.turns.len();
        self.turns.extend(fates.map(|fate| Turn { fate, ..Turn::default() }).into_iter().filter(|_| is_new));
        Ok(is_new)
    }
}

/// One walk from the root. Rounds alternate between two orders, since either can starve a short proof.
struct Round {
    root: TurnId,
    horizon: u64,
    budget: u64,
    allowance: u64,
    smallest_first: bool,
}
