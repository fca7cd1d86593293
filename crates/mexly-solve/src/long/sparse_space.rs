//! Finds the sparse space.
//!
//! Colour a value by the parity of its bits under a mask, flipped at every other heap if the game
//! allows that. Colours add under xor, so two heaps of the odd colour, which the mask makes the
//! common one, only ever sum to the even colour. A split can thus have a common value only if one
//! of its parts is among the few rare heaps.

use mexly_context::memory::reserve;
use mexly_context::{Result, VectorWidth};

use super::Splitting;
use super::grundy_list::Nimber;
use super::rare::RarePart;
use super::sweep::has_vector_sweep;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Colouring {
    pub mask: usize,
    /// Whether the colours of even heaps, and of odd heaps, are flipped.
    flipped: [bool; 2],
}

impl Colouring {
    /// Nothing is common under the default colouring, which stands for having no sparse space.
    #[inline(always)]
    pub fn is_common(self, value: usize, heap: usize) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) != self.flipped[heap % 2]
    }
}

/// How often each value has come up, the colouring that this suggests, and the heaps that are rare under it.
#[derive(Default)]
pub(super) struct SparseStats {
    /// How many heaps of each parity have each value, among the first `counted`.
    counts: Vec<[usize; 2]>,
    counted: usize,
    /// The least multiple of 64 above their values.
    pub ceiling: usize,
    pub colouring: Colouring,
    /// There is no sparse space, and all splits are marked instead of being searched.
    pub is_swept: bool,
    /// Every rare heap among the first `listed`, once for each kind of split, by distance.
    pub rare: Vec<RarePart>,
    pub listed: usize,
}

impl SparseStats {
    /// Takes in the new values and chooses the colouring. Returns how many rare parts it has.
    pub fn count<T: Nimber>(&mut self, splitting: &Splitting, values: &[T], bound: usize, width: VectorWidth) -> usize {
        self.counts.resize(bound, [0; 2]);
        for (heap, value) in values.iter().enumerate().skip(self.counted) {
            self.counts[value.index()][heap % 2] += 1;
        }
        self.counted = values.len();
        self.ceiling = (self.counts.iter().rposition(|&counts| counts != [0; 2]).unwrap_or(0) + 1).next_multiple_of(64);

        // Flipping by the heap's parity keeps colours additive only if all splits remove alike.
        let parity = splitting.splits[0].removed % 2;
        let may_flip = splitting.splits.iter().all(|split| split.removed % 2 == parity);
        let flips = [[false; 2], [parity == 1, parity == 0]];
        let (rare, mut colouring) = (flips.into_iter().take(1 + usize::from(may_flip)))
            .filter_map(|flipped| self.sparsest(flipped))
            .min_by_key(|&(rare, _)| rare)
            .unwrap_or_default();
        // With more rare heaps than this, looking at all the splits is faster.
        let is_vectorised = has_vector_sweep(width, bound);
        let least_sparseness = if is_vectorised && self.ceiling > 512 { 12 } else { 6 };
        if rare * least_sparseness > values.len() {
            colouring = Colouring::default();
        }
        // Scalar sweeps beat searches only while each value has few splits that reach it.
        let sweeps_pay = is_vectorised || values.len() < 64 * self.ceiling;
        self.is_swept = colouring == Colouring::default() && sweeps_pay;
        if colouring != self.colouring {
            (self.colouring, self.rare, self.listed) = (colouring, Vec::new(), 0);
        }
        if self.is_sparse() { rare * splitting.splits.len() } else { 0 }
    }

    /// Whether a heap takes so little work that handing some to another thread would slow it down.
    pub fn is_light(&self) -> bool {
        self.is_sparse() && self.rare.len() < 64
    }

    pub fn is_sparse(&self) -> bool {
        self.colouring != Colouring::default()
    }

    /// Tries every mask at once, by a Walsh-Hadamard transform of the counts.
    fn sparsest(&self, flipped: [bool; 2]) -> Option<(usize, Colouring)> {
        let signed = |counts: &[usize; 2], parity: usize| counts[parity] as i64 * if flipped[parity] { -1 } else { 1 };
        let mut excess: Vec<i64> = self.counts.iter().map(|counts| signed(counts, 0) + signed(counts, 1)).collect();
        for bit in (0..excess.len().ilog2()).map(|level| 1 << level) {
            for low in (0..excess.len()).filter(|index| index & bit == 0) {
                (excess[low], excess[low | bit]) = (excess[low] + excess[low | bit], excess[low] - excess[low | bit]);
            }
        }
        let (mask, excess) = excess.into_iter().enumerate().min_by_key(|&(_, excess)| excess)?;
        Some(((self.counted as i64 + excess) as usize / 2, Colouring { mask, flipped }))
    }

    /// Brings the list of rare parts up to date. `expected` is what `count` returned.
    pub fn list_rare<T: Nimber>(&mut self, splitting: &Splitting, values: &[T], expected: usize) -> Result<()> {
        if self.is_sparse() {
            reserve(&mut self.rare, expected)?;
            for (heap, value) in values.iter().enumerate().skip(self.listed.max(splitting.least_part)) {
                if !self.colouring.is_common(value.index(), heap) {
                    self.rare.extend(RarePart::all(splitting, heap, value.index()));
                }
            }
            self.add_listed(&[], values.len());
        }
        Ok(())
    }

    /// Adds the rare parts of all the heaps that are not yet listed, up to `listed`.
    pub fn add_listed(&mut self, parts: &[RarePart], listed: usize) {
        self.rare.extend_from_slice(parts);
        // New parts can only be out of order among those that reach past the heaps listed before.
        let sorted = self.rare.partition_point(|part| part.distance < self.listed);
        self.rare[sorted..].sort_by_key(|part| part.distance);
        self.listed = listed;
    }
}
