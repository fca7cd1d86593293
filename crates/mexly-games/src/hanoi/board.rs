//! The rules of two-player Hanoi. Disks and pegs are counted from 1, and disk 1 is the smallest.

use std::fmt;

use mexly_numbers::Int;
use smallvec::{SmallVec, smallvec};

use super::weights::Weights;

/// One game of the family, with its parameters read.
#[derive(Debug, Clone)]
pub struct Hanoi {
    pub(super) disks: usize,
    pub(super) pegs: u8,
    /// Where the tower must end. `None` allows every peg.
    pub(super) goal: Option<u8>,
    /// The like proviso for the smallest disk always holds when it completes a tower.
    pub(super) largest_must_move: bool,
    /// Present in scoring play.
    pub(super) weights: Option<Weights>,
    pub(super) misere: bool,
}

/// Where the disks are, and what the rules remember of earlier moves.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct DiskState {
    /// The peg of each disk.
    pub pegs: SmallVec<[u8; 16]>,
    /// The disk that was just moved, and so may not move now.
    pub last: Option<u32>,
    /// The ending asks that the largest disk move, and it has not yet.
    pub largest_must_move: bool,
}

/// A state with the lead of the player to move, in the unit of the weights.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HanoiPosition {
    pub state: DiskState,
    pub lead: Int,
}

/// One move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DiskMove {
    pub disk: u32,
    pub from: u8,
    pub to: u8,
}

impl fmt::Display for DiskMove {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "disk {} from peg {} to peg {}", self.disk, self.from, self.to)
    }
}

impl DiskState {
    pub fn is_tower(&self) -> bool {
        self.pegs.iter().all(|&peg| peg == self.pegs[0])
    }

    pub fn is_over(&self) -> bool {
        self.last.is_some() && self.is_tower()
    }

    /// On three pegs, the player who may not move the smallest disk has exactly one move.
    pub fn is_forced(&self) -> bool {
        self.last == Some(1) && !self.is_tower()
    }

    pub fn after(&self, step: DiskMove) -> Self {
        let mut pegs = self.pegs.clone();
        pegs[step.disk as usize - 1] = step.to;
        let largest_must_move = self.largest_must_move && step.disk as usize != pegs.len();
        Self { pegs, last: Some(step.disk), largest_must_move }
    }

    /// The disks on each of `count` pegs, bottom first.
    pub fn stacks(&self, count: u8) -> Vec<Vec<u32>> {
        let mut stacks = vec![Vec::new(); count.into()];
        for (index, &peg) in self.pegs.iter().enumerate().rev() {
            stacks[usize::from(peg) - 1].push(index as u32 + 1);
        }
        stacks
    }
}

impl Hanoi {
    pub(super) fn start(&self) -> DiskState {
        DiskState { pegs: smallvec![1; self.disks], last: None, largest_must_move: self.largest_must_move }
    }

    /// Whether a tower may be completed like this.
    pub(super) fn may_end(&self, tower: &DiskState) -> bool {
        !tower.largest_must_move && self.goal.is_none_or(|peg| peg == tower.pegs[0])
    }

    /// Every shift of a top disk to an empty peg or onto a larger disk.
    pub(super) fn shifts(&self, state: &DiskState) -> SmallVec<[DiskMove; 8]> {
        let mut shifts = SmallVec::new();
        // A bit for each peg that holds a smaller disk.
        let mut covered = 0u128;
        for (disk, &from) in (1..).zip(&state.pegs) {
            if covered >> from & 1 == 0 {
                covered |= 1 << from;
                let open = (1..=self.pegs).filter(|to| covered >> to & 1 == 0);
                shifts.extend(open.map(|to| DiskMove { disk, from, to }));
            }
        }
        shifts
    }

    /// The legal moves, each with the state that it leads to.
    pub(super) fn moves<'a>(&'a self, state: &'a DiskState) -> impl Iterator<Item = (DiskMove, DiskState)> + 'a {
        let shifts = if state.is_over() { SmallVec::new() } else { self.shifts(state) };
        let allowed = shifts.into_iter().filter(|step| state.last != Some(step.disk));
        allowed.map(|step| (step, state.after(step))).filter(|(_, next)| !next.is_tower() || self.may_end(next))
    }

    pub(super) fn score(&self, step: DiskMove) -> Int {
        self.weights.as_ref().map_or(Int::ZERO, |weights| weights.between(step.from, step.to).clone())
    }

    pub(super) fn play(&self, turn: &HanoiPosition, step: DiskMove) -> HanoiPosition {
        HanoiPosition { state: turn.state.after(step), lead: -(&turn.lead + self.score(step)) }
    }
}
