//! The endless regular part of a Wythoff's sequence, from one window of it.
//!
//! Past the window, x(c) = c + j + alpha, where j is the greatest diagonal with x(j) < c + alpha.

use mexly_context::{Context, Error, Result};
use mexly_numbers::fibonacci::zeckendorf;
use mexly_numbers::integer::bit_length;
use mexly_numbers::{Int, Quadratic};

use super::golden::{Golden, MOST_DIAGONALS};
use super::rows::Rows;

/// The least last diagonal of a window for which the error bounds hold.
pub const SHORTEST_WINDOW: i64 = 5;

/// About 100,000 decimal digits.
const MOST_INDEX_BITS: usize = 333_000;

/// The diagonals `first..=last` were taken in order, and y(first) < x(last) < y(first + 1).
#[derive(Debug, Clone, Copy)]
pub struct Tail {
    pub first: i64,
    pub last: i64,
    pub alpha: i64,
    /// How far x(c) - c * phi strays from [alpha - 1, alpha] in the window, and so for ever after.
    pub error: Golden,
}

impl Tail {
    /// The window that ends on the last stored diagonal, if it starts within the run of diagonals
    /// that were taken in order from `run_start`. Its error is left at 0 for [`Tail::measured`].
    pub fn ending(rows: &Rows, run_start: i64) -> Option<Self> {
        let last = rows.len() - 1;
        let row = rows.taken(last);
        let first = last_where(run_start, last, |diagonal| rows.taken(diagonal) + diagonal < row)?;
        (last >= SHORTEST_WINDOW).then_some(Self { first, last, alpha: row - last - first, error: Golden::default() })
    }

    /// The last diagonal from `start` to the window's end on which x(c) - floor(c * phi) is not alpha ± 1.
    pub fn last_stray(&self, rows: &Rows, start: i64) -> Option<i64> {
        rows.outliers(start..self.last + 1, self.alpha, 1).next_back()
    }

    pub fn measured(self, rows: &Rows) -> Self {
        let distances = rows.outliers(self.first..self.last + 1, self.alpha, 0).map(|diagonal| {
            let above = Golden::new(rows.taken(diagonal) - self.alpha, -diagonal);
            if above.floor() >= 0 { above } else { Golden::new(-1, 0) - above }
        });
        Self { error: distances.max().unwrap_or_default(), ..self }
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

    /// Stores the diagonals below `end`.
    pub fn extend(&self, rows: &mut Rows, end: i64, context: &Context) -> Result<()> {
        const BATCH: i64 = 1 << 16;
        while rows.len() < end {
            context.check()?;
            context.check_memory(rows.bytes() as u128)?;
            let start = rows.len();
            let mut below = last_where(self.first, start - 1, |j| rows.taken(j) < start + self.alpha)
                .expect("the window reaches back this far");
            let mut next_row = rows.taken(below + 1);
            for diagonal in start..end.min(start + BATCH) {
                if next_row < diagonal + self.alpha {
                    below += 1;
                    next_row = rows.taken(below + 1);
                }
                rows.push(diagonal + below + self.alpha)?;
            }
            rows.pack_below(rows.len());
        }
        Ok(())
    }

    /// The rows on the diagonals within `radius` of `center`, which is not negative, in about log(center) steps.
    ///
    /// Dropping the last t Zeckendorf digits of `center` gives u(t), which is close to u(t - 1)/phi.
    /// So the rows near diagonal u(t) follow from those near u(t + 1), and relative to u(t - 1) all are small.
    pub fn rows_around(
        &self,
        rows: &mut Rows,
        center: &Int,
        radius: i64,
        context: &Context,
    ) -> Result<Vec<Option<Int>>> {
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
