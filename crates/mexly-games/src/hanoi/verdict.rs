//! What a theorem or a search finds out about a Hanoi position.

use mexly_numbers::Int;
use mexly_solve::Fate;

use super::board::{DiskMove, DiskState};
use super::plan::Plan;

pub struct HanoiVerdict {
    /// Of the player to move.
    pub fate: Fate,
    /// The quickest first, where that is known.
    pub winning: Vec<DiskMove>,
    /// Best play to the end, unless that is endless or too long to search for.
    pub line: Option<LineOfPlay>,
    /// In scoring play, the greatest lead with which the player to move can end the game.
    pub best_lead: Option<Bound>,
}

/// A lead in the unit of the weights.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    At(Int),
    Unbounded,
}

/// A sequence of moves that is produced as it is read.
pub struct LineOfPlay {
    pub length: Int,
    pub steps: Box<dyn Iterator<Item = DiskMove>>,
}

impl LineOfPlay {
    pub(super) fn listed(steps: Vec<DiskMove>) -> Self {
        Self { length: steps.len().into(), steps: Box::new(steps.into_iter()) }
    }

    pub(super) fn planned(plan: Plan, state: &DiskState) -> Self {
        Self { length: plan.length(), steps: Box::new(plan.steps(state)) }
    }

    pub(super) fn preceded_by(self, step: DiskMove) -> Self {
        Self { length: self.length + 1, steps: Box::new(std::iter::once(step).chain(self.steps)) }
    }

    /// Looks at the first move without using it up.
    pub(super) fn first(&mut self) -> Option<DiskMove> {
        let step = self.steps.next()?;
        let rest = std::mem::replace(&mut self.steps, Box::new(std::iter::empty()));
        self.steps = Box::new(std::iter::once(step).chain(rest));
        Some(step)
    }
}
