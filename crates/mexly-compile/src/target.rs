//! What a program is compiled for.

use mexly_context::Player;

use crate::{Layout, Step};

/// What a program is to list.
#[derive(Debug, Clone)]
pub struct Target {
    pub layout: Layout,
    pub step: Step,
    /// Whose moves. Without one, only each position's status is found.
    pub player: Option<Player>,
    /// Whether each option comes with its score. No move may then lead to a sum.
    pub has_scores: bool,
    pub symmetry: Symmetry,
}

/// What a program makes of interchangeable coordinates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symmetry {
    /// Only a sorted row has images, since its rules hold in no other order.
    Unused,
    /// A position that is not the least of its images has the status [`Image`](crate::Status::Image).
    Images,
    /// Besides, each option is replaced by its least image. Options are then no longer distinct, and lie in no runs.
    Folded,
}

impl Target {
    /// For the rows of a box with these sizes, without scores or symmetry.
    pub fn by_rows(sizes: &[usize], player: Option<Player>) -> Self {
        let (layout, step) = (Layout::lexicographic(sizes), Step { rising: sizes.len() - 1, falling: None });
        Self { layout, step, player, has_scores: false, symmetry: Symmetry::Unused }
    }
}
