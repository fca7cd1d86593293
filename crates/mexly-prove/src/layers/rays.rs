//! What the lower layers block.
//!
//! Let d be the xor of the amounts taken from the fixed heaps to reach a lower layer. Its cell
//! (x, y) blocks the ray (x + b, y + (b xor d)). The part of the ray with b & d = s lies d - 2s
//! diagonals above the cell.

use mexly_context::{Context, Result};

use super::golden::{Golden, floor_phi};
use super::layer::{Failure, Layer};
use super::tail::Tail;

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

pub struct Rays<'a> {
    layers: &'a mut [Layer],
    /// Each descent with the least offset that it can block in the covered span, lowest first.
    /// Nearly always only the first few can reach a cell, which is what makes a layer cheap.
    descents: Vec<(i64, Descent)>,
    /// Every ray repeats along its diagonals after this many rows.
    period: i64,
    context: &'a Context,
}

impl<'a> Rays<'a> {
    pub fn new(layers: &'a mut [Layer], descents: Vec<Descent>, context: &'a Context) -> Self {
        let widest = descents.iter().map(|descent| descent.xor as u64).max().unwrap_or(0);
        let descents = descents.into_iter().map(|descent| (i64::MIN, descent)).collect();
        Self { layers, descents, period: (widest + 1).next_power_of_two() as i64, context }
    }

    pub fn bytes(&self) -> usize {
        self.layers.iter().map(|layer| layer.rows.bytes()).sum()
    }

    /// Prepares for questions about the diagonals `start..end`.
    pub fn cover(&mut self, start: i64, end: i64) {
        for (reach, Descent { layer, xor, .. }) in &mut self.descents {
            *reach = self.layers[*layer].lowest_offset(start - *xor, end + *xor) + floor_phi(-*xor);
        }
        self.descents.sort_unstable();
    }

    /// No cell of the covered span is blocked if its offset is below this.
    pub fn lowest_reach(&self) -> i64 {
        self.descents.first().map_or(i64::MAX, |&(reach, _)| reach)
    }

    /// Whether a ray passes through a cell.
    fn hits(&mut self, diagonal: i64, row: i64) -> Result<bool> {
        let offset = row - floor_phi(diagonal);
        for &(reach, Descent { layer, xor, .. }) in self.descents.iter().take_while(|(reach, _)| *reach <= offset) {
            // The part for s starts s rows after a cell that is 2s diagonals, so 3s rows, further on.
            for part in submasks(xor).take_while(|part| reach + 4 * part <= offset) {
                let start = self.layers[layer].row(diagonal - xor + 2 * part, self.context)?;
                if start.is_some_and(|start| start <= row && (row - start) & xor == part) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The first row from `row` on at which no ray meets `diagonal`. `None` if the diagonal is dead.
    pub fn next_gap(&mut self, diagonal: i64, row: i64) -> Result<Option<i64>> {
        for later in row..row + self.period {
            if !self.hits(diagonal, later)? {
                return Ok(Some(later));
            }
        }
        Ok(None)
    }

    /// Whether a layer that is one heap away has this very cell.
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
    pub fn stay_clear_of(&self, window: &Tail) -> Result<(), Failure> {
        self.descents.iter().try_for_each(|&(_, Descent { layer, xor, .. })| {
            let fixed = || self.layers[layer].fixed.clone();
            let nearest = window.last - xor;
            let floor = self.layers[layer].floor_from(nearest.max(1)).ok_or_else(|| Failure::LowerUnproved(fixed()))?;
            let is_clear = nearest >= 1 && floor > Golden::new(window.alpha, xor) + window.error;
            if is_clear { Ok(()) } else { Err(Failure::TooClose(fixed())) }
        })
    }
}
