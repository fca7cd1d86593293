//! The state of play.

use foldhash::HashSet;
use mexly_context::{ByPlayer, Player};
use mexly_numbers::Int;
use mexly_rules::Sum;

use super::options::{is_same, sorted};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    pub position: Sum,
    pub mover: Player,
    /// The options that the mover may not take. `None` until the opponent has chosen them.
    pub forbidden: Option<Vec<Sum>>,
    /// In scoring play, Left's total so far less Right's.
    pub lead: Int,
    /// Where each player has moved since they last reached their smallest position yet, the latest last.
    pub reached: ByPlayer<Vec<Sum>>,
}

impl Turn {
    /// How lately the mover has moved to `option`: higher is later, and `None` is before any.
    pub(super) fn recency(&self, option: &Sum) -> Option<usize> {
        self.reached[self.mover].iter().position(|earlier| is_same(earlier, option))
    }

    /// Each is sorted.
    pub(super) fn forbidden_set(&self) -> HashSet<Sum> {
        self.forbidden.iter().flatten().map(sorted).collect()
    }
}
