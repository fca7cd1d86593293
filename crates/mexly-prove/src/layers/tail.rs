//! The endless regular part of a Wythoff's sequence, from one window of it.
//!
//! Past the window, x(c) = c + j + alpha, where j is the greatest diagonal with x(j) < c + alpha.

use mexly_context::{Context, Error, Result};
use mexly_numbers::fibonacci::zeckendorf;
use mexly_numbers::integer::bit_length;
use mexly_numbers::{Int, Quadratic};

use super::golden::{Golden, MOST_DIAGONALS};
use super::rows::{LayerRows, SHORT_PIECE};

/// The least last diagonal of a window for which the error bounds hold.
pub const SHORTEST_WINDOW: i64 = 5;

/// About 100,000 decimal digits.
const MOST_INDEX_BITS: usize = 333_000;

/// The row on each of some diagonals, if it has a cell.
pub type Nearby = Vec<Option<Int>>;

/// The diagonals `first..=last` were taken in order, and y(first) < x(last) < y(first + 1).
#[derive(Debug, Clone, Copy)]
pub struct RegularWindow {
    pub first: i64,
    pub last: i64,
    pub alpha: i64,
    /// How far x(c) - c * phi strays from [alpha - 1, alpha] in the window, and so for ever after.
    pub error: Golden,
}

impl RegularWindow {
    /// The window that ends on the last stored diagonal, if it starts within the run of diagonals
    /// that were taken in order from `run_start`. Its error is left at 0 for [`RegularWindow::measured`].
    pub fn ending(rows: &LayerRows, run_start: i64) -> Option<Self> {
        let last = rows.len() - 1;
        let row = rows.taken(last);
        let first = last_where(run_start, last, |diagonal| rows.taken(diagonal) + diagonal < row)?;
        (last >= SHORTEST_WINDOW).then_some(Self { first, last, alpha: row - last - first, error: Golden::default() })
    }

    /// The last diagonal from `start` to the window's end on which x(c) - floor(c * phi) is not alpha ± 1.
    pub fn last_stray(&self, rows: &LayerRows, start: i64) -> Option<i64> {
        let strays = |bounds: [Golden; 2]| bounds.iter().any(|bound| bound.ceiling().abs_diff(self.alpha) > 1);
        let pieces = rows.pieces_in(start..self.last + 1).iter().rev();
        pieces.filter(|piece| strays([piece.lowest, piece.highest])).find_map(|piece| {
            let has_stray_from = |diagonal| rows.extremes(piece, diagonal..self.last + 1).is_some_and(strays);
            last_where(start.max(piece.start), piece.end - 1, has_stray_from)
        })
    }

    pub fn measured(mut self, rows: &LayerRows) -> Self {
        let (bottom, top) = (Golden::new(self.alpha - 1, 0), Golden::new(self.alpha, 0));
        let error = |[lowest, highest]: [Golden; 2]| (bottom - lowest).max(highest - top);
        for piece in rows.pieces_in(self.first..self.last + 1) {
            if error([piece.lowest, piece.highest]) > self.error {
                let extremes = rows.extremes(piece, self.first..self.last + 1);
                self.error = extremes.map(error).into_iter().fold(self.error, Golden::max);
            }
        }
        self
    }

    /// A bound on the error from `diagonal` on. It shrinks by phi each time the diagonal doubles.
    pub fn error_from(&self, diagonal: i64) -> Golden {
        let (mut edge, mut error) = (self.last, self.error);
        while edge < diagonal.min(MOST_DIAGONALS) {
            edge = 2 * edge + self.error.floor();
            error = error.over_phi();
        }
        error
    }

    /// Adds at least the diagonals below `end`.
    pub fn extend(&self, rows: &mut LayerRows, end: i64, context: &Context) -> Result<()> {
        let below = last_where(self.first, rows.len() - 1, |j| rows.taken(j) < rows.len() + self.alpha);
        let mut row = rows.len() + below.expect("the window reaches back this far") + self.alpha;
        while rows.len() < end {
            context.check()?;
            context.check_memory(rows.bytes() as u128)?;
            if let Some(piece) = rows.continuation(row) {
                row = rows.adopt(piece, i64::MAX);
                continue;
            }
            // The window starts in a piece that is not all in order.
            let next = row - rows.len() - self.alpha + 1;
            for bound in rows.read(next..next + SHORT_PIECE) {
                while rows.len() + self.alpha <= bound {
                    rows.push(row)?;
                    row += 1;
                }
                row += 1;
            }
            rows.seal();
        }
        Ok(())
    }

    /// The rows on the diagonals within `radius` of `center`, which is not negative, in about log(center) steps.
    ///
    /// Dropping the last t Zeckendorf digits of `center` gives u(t), which is close to u(t - 1)/phi.
    /// So the rows near diagonal u(t) follow from those near u(t + 1), and relative to u(t - 1) all are small.
    pub fn rows_around(&self, rows: &mut LayerRows, center: &Int, radius: i64, context: &Context) -> Result<Nearby> {
        if bit_length(center) > MOST_INDEX_BITS {
            return Err(Error::too_large("Wythoff's sequences are evaluated up to indices of 100,000 digits"));
        }
        let levels = self.levels(center, radius);
        let top = levels.last().expect("there is a level for the center");
        self.extend(rows, top.radius + 1, context)?;
        let (mut known, mut known_start): (Vec<Option<i64>>, i64) = (Vec::new(), 0);
        let mut anchor_below = 0;
        for level in levels.iter().rev() {
            context.check()?;
            let row_anchor = level.anchor + anchor_below + level.carry;
            let mut below = known_start.max(self.first - anchor_below);
            let mut row_at = |step: i64| {
                if level.anchor + step < rows.len() {
                    return (level.anchor + step >= 0).then(|| Some(rows.get(level.anchor + step)? - row_anchor))?;
                }
                while known[(below + 1 - known_start) as usize].is_some_and(|row| row < step + self.alpha) {
                    below += 1;
                }
                Some(step + below + self.alpha - level.carry)
            };
            known = (-level.radius..=level.radius).map(&mut row_at).collect();
            (known_start, anchor_below) = (-level.radius, level.anchor);
        }
        let row_anchor = Quadratic::phi().floor_times(&(center + Int::ONE)) - Int::ONE;
        Ok(known.into_iter().map(|row| row.map(|row| &row_anchor + row)).collect())
    }

    /// From the center itself down to an anchor of 0 whose whole neighbourhood will be stored.
    fn levels(&self, center: &Int, radius: i64) -> Vec<Level> {
        // Larger anchors act alike: nothing near them is stored.
        const FAR: i64 = 8 * MOST_DIAGONALS;
        let digits = zeckendorf(center);
        let count = digits.last().map_or(1, |top| top.max(&1) + 1);
        let mut levels = vec![Level { anchor: 0, carry: 0, radius }; count];
        for digit in digits {
            levels[digit - 1].carry = 1;
            levels[digit - 2].carry = 1;
        }
        for t in (0..count.saturating_sub(2)).rev() {
            levels[t].anchor = FAR.min(levels[t + 1].anchor + levels[t + 2].anchor + levels[t + 1].carry);
        }
        // Diagonal c needs the diagonals within (1 + error)/phi + 1 of c/phi.
        let needed = |radius: i64, error: Golden| 2 * (radius + error.floor() + 2) / 3 + 3;
        for t in 1..count {
            let outer = levels[t - 1].radius;
            let least_needed = levels[t].anchor - needed(outer, self.error);
            levels[t].radius = needed(outer, self.error_from(least_needed));
        }
        levels
    }
}

#[derive(Clone, Copy)]
struct Level {
    /// u(t).
    anchor: i64,
    /// u(t - 1) - u(t) - u(t + 1).
    carry: i64,
    radius: i64,
}

/// The greatest number in `low..=high` that `holds`, which is true up to some point and then false.
fn last_where(mut low: i64, mut high: i64, holds: impl Fn(i64) -> bool) -> Option<i64> {
    if !holds(low) {
        return None;
    }
    while low < high {
        let middle = high - (high - low) / 2;
        if holds(middle) { low = middle } else { high = middle - 1 }
    }
    Some(low)
}
