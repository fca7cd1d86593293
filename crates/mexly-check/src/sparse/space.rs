//! Which heaps are rare.

use mexly_context::{Context, Result};

/// The amounts that a move may remove, by how many heaps it leaves.
pub(super) struct OctalMoves {
    pub leave_none: Vec<usize>,
    pub leave_one: Vec<usize>,
    pub leave_two: Vec<usize>,
}

/// One part of a split, with its value. The other part is `gap` tokens smaller than the whole.
#[derive(Clone, Copy)]
pub(super) struct SplitPart {
    pub gap: usize,
    pub value: u32,
}

/// A test on the bits of a value, by which few heaps are rare.
pub(super) struct SparseSpace {
    mask: usize,
    /// What n - k adds to the sum of bits, for even n and for odd.
    offsets: [u32; 2],
    /// For even heaps and for odd, the values that would not make them rare. The length is a
    /// power of two above every value so far, and hence above every xor of two.
    common: [Vec<bool>; 2],
    /// Every rare heap but 0, once for each amount that a split may remove.
    rare_parts: Vec<SplitPart>,
}

impl SparseSpace {
    /// The space in which the fewest of the heaps so far are rare.
    pub fn choose<T: Copy + Into<u32>>(game: &OctalMoves, values: &[T], context: &Context) -> Result<Self> {
        let bound = values.iter().map(|&value| value.into() as usize + 1).max().unwrap_or(1).next_power_of_two();
        let mut counts = vec![[0; 2]; bound];
        for (heap, &value) in values.iter().enumerate() {
            counts[value.into() as usize][heap % 2] += 1;
        }
        // n - k has one parity for all splits of a heap only if all the amounts k have.
        let has_parity = |parity| game.leave_two.iter().all(|removed| removed % 2 == parity);
        let choices = [([0, 0], true), ([0, 1], has_parity(0)), ([1, 0], has_parity(1))];
        let mut best = (usize::MAX, 0, [0, 0]);
        for (offsets, _) in choices.into_iter().filter(|&(_, is_sound)| is_sound && !game.leave_two.is_empty()) {
            for mask in 0..bound {
                context.check()?;
                let rare = counts.iter().enumerate().flat_map(|(value, counts)| {
                    (0..2).filter(move |&parity| is_rare(value & mask, offsets[parity])).map(|parity| counts[parity])
                });
                best = best.min((rare.sum(), mask, offsets));
            }
        }
        let (rare, mask, offsets) = best;
        let parts = (rare as u128 + values.len() as u128 / 8) * game.leave_two.len() as u128;
        context.check_memory(size_of_val(values) as u128 + parts * size_of::<SplitPart>() as u128)?;
        let mut space = Self { mask, offsets, common: Default::default(), rare_parts: Vec::new() };
        space.widen(bound);
        for (heap, &value) in values.iter().enumerate() {
            space.admit(game, heap, value.into());
        }
        Ok(space)
    }

    /// Takes note of a heap's value.
    #[inline]
    pub fn admit(&mut self, game: &OctalMoves, heap: usize, value: u32) {
        if value as usize >= self.common[0].len() {
            self.widen((value as usize + 1).next_power_of_two());
        }
        if !self.common[heap % 2][value as usize] && heap > 0 {
            self.rare_parts.extend(game.leave_two.iter().map(|removed| SplitPart { gap: heap + removed, value }));
        }
    }

    fn widen(&mut self, bound: usize) {
        self.common = self.offsets.map(|offset| (0..bound).map(|value| !is_rare(value & self.mask, offset)).collect());
    }

    pub fn common_values(&self, heap: usize) -> &[bool] {
        &self.common[heap % 2]
    }

    pub fn rare_parts(&self) -> &[SplitPart] {
        &self.rare_parts
    }
}

fn is_rare(masked: usize, offset: u32) -> bool {
    (masked.count_ones() + offset).is_multiple_of(2)
}
