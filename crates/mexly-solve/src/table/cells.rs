//! What a table is asked for, and the form in which its cells stream out.

use mexly_context::{ByPlayer, Result};
use mexly_numbers::Int;

use crate::Fate;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// Both ends are included.
    Range { first: u64, last: u64 },
    /// The coordinate takes its default.
    Fresh,
}

/// A box of positions, with one axis for each number of a position. The last axis runs fastest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Region {
    pub axes: Vec<Axis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Want {
    /// Grundy values or stops where the game has them, and otherwise outcomes.
    Values,
    Outcomes,
    /// How many of a position's options are P-positions: the palace numbers of a blocking game.
    LosingOptions,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cell {
    /// The position fails a requirement.
    Absent,
    Grundy(u64),
    /// How each player fares when they start.
    Fates(ByPlayer<Fate>),
    Stops(ByPlayer<Int>),
    LosingOptions(u64),
}

/// The next cells of a region, of any number, in whichever form the kernel has them.
#[derive(Debug, Clone, Copy)]
pub enum Cells<'a> {
    Grundy(&'a [u32]),
    /// Impartial outcomes: bit `i % 64` of word `i / 64` is set at a P-position. Bits past `len` are 0.
    Losing {
        words: &'a [u64],
        len: usize,
    },
    LosingOptions(&'a [u32]),
    General(&'a [Cell]),
}

/// Receives a region's cells in order. An error stops the table.
pub type Sink<'a> = dyn FnMut(Cells<'_>) -> Result<()> + 'a;

/// Counts over the positions that exist.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Totals {
    pub positions: u128,
    pub p_positions: u128,
    pub unknown: u128,
    /// `None` unless every cell is a number.
    pub max_value: Option<u64>,
    pub sum_of_values: Option<u128>,
}
