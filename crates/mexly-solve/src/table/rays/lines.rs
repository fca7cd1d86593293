//! Numbers the lines of every direction, so that the lines through a row have consecutive numbers.

use super::moves::{RayMoves, steps};
use crate::table::bounding_box::fits;

/// Rows must be visited in order, each once.
pub struct LineNumbers<'a> {
    moves: &'a RayMoves,
    families: Vec<LineFamily>,
    row: usize,
    count: usize,
}

/// The lines of one direction. Rows that lie whole steps apart share a block of numbers.
struct LineFamily {
    rows_back: usize,
    shift: usize,
    /// How far a row's first line can slide down within its block.
    slack: usize,
    block_size: usize,
    next_block: usize,
    /// The first lines of the latest rows, by row number modulo `rows_back`.
    recent: Vec<usize>,
}

impl<'a> LineNumbers<'a> {
    pub fn new(moves: &'a RayMoves) -> Self {
        let (bbox, mut count) = (&moves.bbox, 0);
        let (corner, axes) = (bbox.corner(), bbox.sizes().len() - 1);
        let family = |step: &crate::table::bounding_box::Point| {
            let (rows_back, shift) = (bbox.index(&step[..axes]), step[axes]);
            let slack = shift * steps(&step[..axes], &corner);
            let block_size = (bbox.width() + slack).next_multiple_of(64);
            let followers: usize = bbox.sizes().iter().zip(&step[..axes]).map(|(size, step)| size - step).product();
            let next_block = count;
            count = (bbox.rows() - followers).saturating_mul(block_size).saturating_add(count);
            LineFamily { rows_back, shift, slack, block_size, next_block, recent: Vec::new() }
        };
        let families = moves.directions.iter().map(family).collect();
        Self { moves, families, row: 0, count }
    }

    /// For visiting the rows from `first_row` on.
    pub fn from_row(moves: &'a RayMoves, first_row: usize) -> Self {
        let (mut lines, mut firsts) = (Self::new(moves), Vec::new());
        for row in 0..first_row {
            firsts.clear();
            lines.next_row(&moves.bbox.prefix(row), &mut firsts);
        }
        lines
    }

    /// How many line numbers there are, with room to read 128 past the end of any row.
    pub fn count(&self) -> usize {
        self.count.saturating_add(128)
    }

    /// Appends, for each direction, the line through the first cell of the next row. If the
    /// direction keeps the last coordinate, that number is a multiple of 64.
    pub fn next_row(&mut self, prefix: &[usize], firsts: &mut Vec<usize>) {
        for (family, step) in self.families.iter_mut().zip(&self.moves.directions) {
            let slot = self.row % family.rows_back;
            family.recent.resize(family.recent.len().max(slot + 1), 0);
            if fits(step, prefix) {
                family.recent[slot] -= family.shift;
            } else {
                family.recent[slot] = family.next_block + family.slack;
                family.next_block += family.block_size;
            }
            firsts.push(family.recent[slot]);
        }
        self.row += 1;
    }
}
