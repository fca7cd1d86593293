//! Ever wider parts of a board, for a kernel that finishes no cell until it has done whole rows.
//!
//! Each stage goes over the known cells again, so stages should be few. A stop loses one, so they
//! should be short. They double while they are quick beside a save interval and the time that is left.

use std::time::{Duration, Instant};

use mexly_context::Context;

use super::Record;
use crate::table::Region;
use crate::table::board::Board;

const USUAL_LENGTH: Duration = Duration::from_secs(20);
/// A few times what it takes to go over a known cell.
const NANOSECONDS_A_CELL: u64 = 60;

pub struct Stages<'a> {
    board: &'a Board,
    context: &'a Context,
    /// How many columns are recorded, or will be when the stage in hand ends.
    columns: usize,
    stride: usize,
    began: Option<Instant>,
}

impl<'a> Stages<'a> {
    pub fn new(board: &'a Board, record: &Record, context: &'a Context) -> Self {
        let (mut corner, mut held, mut missing) = (board.corner(), 0, board.width());
        while held < missing {
            let column = held.midpoint(missing);
            corner[board.sizes().len() - 1] = column;
            (held, missing) = if record.holds(&corner) { (column + 1, missing) } else { (held, column) };
        }
        let stride = (held / 64).max(board.width().div_ceil(8).min(4096));
        Self { board, context, columns: held, stride, began: None }
    }
}

/// The whole board is not among them.
impl Iterator for Stages<'_> {
    type Item = Region;

    fn next(&mut self) -> Option<Region> {
        if let Some(took) = self.began.replace(Instant::now()).map(|began| began.elapsed()) {
            let known = (self.columns * self.board.rows()) as u64;
            let length = self.context.time_left().map_or(USUAL_LENGTH, |left| USUAL_LENGTH.min(left / 4));
            match length.max(Duration::from_nanos(known.saturating_mul(NANOSECONDS_A_CELL))) {
                length if took < length => self.stride *= 2,
                length if took > 3 * length => self.stride = self.stride.div_ceil(2),
                _ => {}
            }
        }
        self.columns += self.stride;
        let mut lasts = Vec::from_iter(self.board.corner().iter().map(|&last| last as u64));
        *lasts.last_mut()? = self.columns as u64 - 1;
        (self.columns < self.board.width()).then(|| Region::up_to(&lasts))
    }
}
