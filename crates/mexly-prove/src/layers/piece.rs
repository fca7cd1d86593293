//! A stretch of a layer's diagonals, and what is known of its cells without looking at them.

use std::ops::Range;

use super::golden::{Golden, floor_phi};

/// Stored pieces are about this long. Shorter ones have closer bounds, but there are more of them.
pub const SHORT_PIECE: i64 = 1024;

/// The cells of earlier pieces are all in earlier rows, and so in earlier columns too.
#[derive(Debug, Clone)]
pub struct Piece {
    pub start: i64,
    pub end: i64,
    /// The least and the greatest row of a cell.
    pub first_row: i64,
    pub last_row: i64,
    /// Bounds on x(c) - c * phi.
    pub lowest: Golden,
    pub highest: Golden,
    pub source: PieceSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceSource {
    /// The first cell is stored at index `at`. In order, every diagonal has a cell and the rows increase.
    Stored { at: usize, in_order: bool },
    /// x(c) = c + j + `shift`, where j is the last diagonal of the piece `parent` with x(j) < c + `shift`.
    Derived { parent: usize, shift: i64 },
}

/// x - c * phi.
pub fn delta(diagonal: i64, row: i64) -> Golden {
    Golden::new(row, -diagonal)
}

/// Bounds on x - c * phi for derived cells, from those on the cells whose y's lie among their rows.
/// They are met in the rows just before and just after such a y.
pub fn reflected([lowest, highest]: [Golden; 2], shift: i64) -> [Golden; 2] {
    let (bottom, top) = (Golden::new(shift - 1, 0), Golden::new(shift, 0));
    [bottom - (highest - top).over_phi(), top + (bottom - lowest).over_phi()]
}

impl Piece {
    pub fn is_in_order(&self) -> bool {
        !matches!(self.source, PieceSource::Stored { in_order: false, .. })
    }

    /// Bounds on x(c) - floor(c * phi).
    pub fn offsets(&self) -> [i64; 2] {
        [self.lowest.ceiling(), self.highest.ceiling()]
    }

    /// The part of `diagonals` that is in this piece.
    pub fn clip(&self, diagonals: Range<i64>) -> Range<i64> {
        diagonals.start.clamp(self.start, self.end)..diagonals.end.clamp(self.start, self.end)
    }

    /// Cells before these diagonals have an x below `rows`, and cells after them an x beyond.
    pub fn near_rows(&self, rows: Range<i64>) -> Range<i64> {
        self.near(rows, |row| floor_phi(row) - row)
    }

    /// The same for y.
    pub fn near_columns(&self, columns: Range<i64>) -> Range<i64> {
        self.near(columns, |column| 2 * column - floor_phi(column))
    }

    fn near(&self, values: Range<i64>, over_slope: impl Fn(i64) -> i64) -> Range<i64> {
        let [lowest, highest] = self.offsets();
        self.clip(over_slope(values.start - highest) - 1..over_slope(values.end - lowest) + 2)
    }
}
