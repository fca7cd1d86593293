//! The Tower of Hanoi for two players, in normal and scoring play, and the one-player puzzle.

mod answer;
mod board;
mod normal;
mod notation;
mod plan;
mod puzzle;
mod rounds;
mod ruleset;
mod scoring;
mod states;
#[cfg(test)]
mod tests;
mod verdict;
mod weights;

use std::sync::Arc;

pub use board::{DiskMove, Hanoi};
use mexly_engine::strategies::Published;
pub use puzzle::Transfer;
pub use verdict::LineOfPlay;

use super::{Definition, Entry, Native};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "hanoi",
    summary: "The Tower of Hanoi for two players, to finish the tower or for points",
    definition: Definition::Native(Native {
        description: "\
All disks start on peg 1. The players take turns to move a top disk to an empty peg or onto a
larger disk, but never the disk that was just moved. A tower may be completed only as the ending
allows, and that ends the game:
  ending=1  on peg 3
  ending=2  on peg 1, after the largest disk has moved
  ending=3  on peg 1
  ending=4  on any peg, after the largest disk has moved
  ending=5  on any peg
Whoever completes it wins. With weights=W12,W13,W23, a move earns the weight of its two pegs, and
the higher total wins. Endless play is a draw.
A position lists the disks of each peg, as in `2,3/0/1 last=1`; disk 1 is the smallest.",
        parameters: notation::PARAMETERS,
        build: |arguments, misere, context| Ok(Arc::new(Hanoi::new(arguments, misere, context)?)),
        search: Some(&answer::HanoiSearch),
    }),
    known: &[
        "On three pegs the first player wins under every ending; under ending 1 it takes 2^n - 1 moves.",
        "On more pegs, every game with at least three disks is a draw.",
        "With at least three disks and weights that are not all equal, the first player can win by any margin.",
        "{LineOfPlay} prints the whole line of best play, and solves the one-player puzzle.",
    ],
    sources: &["Chappelon, Larsson and Matsuura, Two-player Tower of Hanoi (2018)"],
    examples: &["hanoi:disks=64", "hanoi:disks=4:pegs=4:ending=5", "hanoi:disks=3:weights=-5,-5,-4"],
    theorem: Some(&Published(answer::by_theorem)),
}];
