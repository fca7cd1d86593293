//! What the lower layers block.
//!
//! Let d be the xor of the amounts taken from the fixed heaps to reach a lower layer. Its cell
//! (x, y) blocks the ray (x + b, y + (b xor d)). The part of the ray with b & d = s lies d - 2s
//! diagonals above the cell.

use mexly_context::{Context, Result};

use super::golden::{Golden, floor_phi};
use super::layer::{FailedCondition, Layer};
use super::rows::{LayerRows, Piece, SHORT_PIECE};
use super::tail::RegularWindow;

/// One way down to a lower layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Descent {
    /// The layer's index.
    pub layer: usize,
    pub xor: i64,
    /// Only one fixed heap changes, so the layer's cells themselves block too.
    pub one_heap: bool,
}

/// The subsets of the bits of `mask`, in increasing order.
pub fn submasks(mask: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(0), move |&subset| (subset != mask).then_some((subset - mask) & mask))
}

/// Bit i says that b = `first` + i has b >= 0 and b & `xor` = `part`.
#[inline]
fn steps_on_ray(first: i64, xor: i64, part: i64) -> u64 {
    /// Bit b of entry d says that b & d = 0.
    const COMBS: [u64; 64] = {
        let (mut combs, mut index) = ([0; 64], 0);
        while index < 64 * 64 {
            combs[index / 64] |= (((index / 64) & (index % 64) == 0) as u64) << (index % 64);
            index += 1;
        }
        combs
    };
    let comb = COMBS[(xor & 63) as usize] << (part & 63);
    let [low, high] = [first >> 6, (first >> 6) + 1]
        .map(|word| u128::from(comb) * u128::from((word >= 0) & (word & xor >> 6 == part >> 6)));
    ((high << 64 | low) >> (first & 63)) as u64
}

/// Finds which pairs of a layer have a move to a P-position of a lower one.
pub struct Rays<'a> {
    layers: &'a mut [Layer],
    /// Each descent with the least offset that it can block in the covered span, lowest first.
    /// Nearly always only the first few can reach a cell, which is what makes a layer cheap.
    descents: Vec<(i64, Descent)>,
    /// The span that was covered last, until `descents` is sorted for it.
    pending: Option<(i64, i64)>,
    /// Every ray repeats along its diagonals after this many rows.
    period: i64,
    context: &'a Context,
}

impl<'a> Rays<'a> {
    pub fn new(layers: &'a mut [Layer], descents: Vec<Descent>, context: &'a Context) -> Self {
        let widest = descents.iter().map(|descent| descent.xor as u64).max().unwrap_or(0);
        let descents = descents.into_iter().map(|descent| (i64::MIN, descent)).collect();
        Self { layers, descents, pending: None, period: (widest + 1).next_power_of_two() as i64, context }
    }

    pub fn bytes(&self) -> usize {
        self.layers.iter().map(|layer| layer.rows.bytes()).sum()
    }

    /// Announces questions about the diagonals `start..end`. A scan that is being resumed asks none.
    pub fn cover(&mut self, start: i64, end: i64) {
        self.pending = Some((start, end));
    }

    #[inline]
    fn prepare(&mut self) {
        let Some((start, end)) = self.pending.take() else { return };
        for (reach, Descent { layer, xor, .. }) in &mut self.descents {
            *reach = self.layers[*layer].lowest_offset(start - *xor, end + *xor) + floor_phi(-*xor);
        }
        self.descents.sort_unstable();
    }

    /// How far towards `end` the cells of a continuation are unblocked. If that takes long to tell, it may say less.
    pub fn unblocked_until(&mut self, rows: &LayerRows, piece: &Piece, end: i64) -> Result<i64> {
        const MOST_BATCHES: usize = 64;
        self.prepare();
        let (mut start, mut batch) = (piece.start, 32);
        for _ in 0..MOST_BATCHES {
            if start == end {
                break;
            }
            start = self.first_near(start, end, piece.highest)?;
            for row in rows.read_in(piece, start..end.min(start + batch)) {
                if self.blocked_rows(start, row, 1)? > 0 || self.is_shadowed(start, row)? {
                    return Ok(start);
                }
                start += 1;
            }
            batch = (2 * batch).min(4 * SHORT_PIECE);
        }
        Ok(start)
    }

    /// Where in `start..end` a ray may first reach a cell whose x - c * phi is at most `highest`. Otherwise `end`.
    fn first_near(&mut self, start: i64, mut end: i64, highest: Golden) -> Result<i64> {
        if start < self.period {
            return Ok(start);
        }
        let offset = highest.ceiling();
        for &(_, Descent { layer, xor, .. }) in self.descents.iter().take_while(|(reach, _)| *reach <= offset) {
            let level = highest + Golden::new(0, xor);
            end = start.max(self.layers[layer].first_dip(start - xor, end + xor, level, self.context)? - xor);
        }
        Ok(end)
    }

    /// How many rows in succession, from `row` on and at most `most` <= 64, a ray meets on `diagonal`.
    fn blocked_rows(&mut self, diagonal: i64, row: i64, most: i64) -> Result<i64> {
        let (offset, mut blocked) = (row - floor_phi(diagonal), 0u64);
        for &(reach, Descent { layer, xor, .. }) in &self.descents {
            if reach > offset + i64::from(blocked.trailing_ones()) {
                break;
            }
            // The part for s starts s rows after a cell that is 2s diagonals, so 3s rows, further on.
            for part in submasks(xor).take_while(|part| reach + 4 * part < offset + most) {
                let start = self.layers[layer].row(diagonal - xor + 2 * part, self.context)?;
                blocked |= start.map_or(0, |start| steps_on_ray(row - start, xor, part));
                if i64::from(blocked.trailing_ones()) >= most {
                    return Ok(most);
                }
            }
        }
        Ok(blocked.trailing_ones().into())
    }

    /// The first row from `row` on at which no ray meets `diagonal`. `None` if the diagonal is dead.
    pub fn next_gap(&mut self, diagonal: i64, row: i64) -> Result<Option<i64>> {
        self.prepare();
        // Most often the very first row is free, and fewer rays come near that.
        let (mut later, mut most) = (row, 1);
        while later < row + self.period {
            let blocked = self.blocked_rows(diagonal, later, most)?;
            if blocked < most {
                return Ok(Some(later + blocked));
            }
            (later, most) = (later + most, 64);
        }
        Ok(None)
    }

    /// Whether a layer that is one heap away has this very cell, which [`Rays::next_gap`] found.
    pub fn is_shadowed(&mut self, diagonal: i64, row: i64) -> Result<bool> {
        let offset = row - floor_phi(diagonal);
        for (_, descent) in self.descents.iter().take_while(|(reach, _)| *reach <= offset) {
            if descent.one_heap && self.layers[descent.layer].row(diagonal, self.context)? == Some(row) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Condition (d): past the window, every lower layer stays too high to block.
    pub fn stay_clear_of(&self, window: &RegularWindow) -> Result<(), FailedCondition> {
        self.descents.iter().try_for_each(|&(_, Descent { layer, xor, .. })| {
            let (lower, nearest) = (&self.layers[layer], window.last - xor);
            let fixed = || lower.fixed.clone();
            let floor = lower.floor_from(nearest.max(1)).ok_or_else(|| FailedCondition::LowerUnproved(fixed()))?;
            let is_clear = nearest >= 1 && floor > Golden::new(window.alpha, xor) + window.error;
            if is_clear { Ok(()) } else { Err(FailedCondition::TooClose(fixed())) }
        })
    }
}
