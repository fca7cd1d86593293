//! Marks every split of a heap, for games whose sparse space is too thin to pay.

use std::ops::Range;

use mexly_context::VectorWidth;

use super::direct::MexFinder;
use super::grundy_list::Nimber;
use crate::table::bits;

impl MexFinder<'_> {
    /// Adds to `set` the splits of `heap` whose larger part is among `larger`. It may leave out
    /// values from `ceiling` on.
    pub fn sweep<T: Nimber>(&self, values: &[T], heap: usize, larger: Range<usize>, ceiling: usize, set: &mut [u64]) {
        for &split in &self.splitting.splits {
            let (parts, past) = (self.splitting.smaller_parts(split, heap), (heap + 1).saturating_sub(split.removed));
            let from = parts.start.max(past.saturating_sub(larger.end));
            let to = parts.end.min(past.saturating_sub(larger.start));
            if from < to {
                let (smaller, larger) = (&values[from..to], &values[past - to..past - from]);
                let done = sweep_by_vectors(self.vectors.width(), smaller, larger, ceiling, set);
                sweep_plainly(&smaller[done..], &larger[..larger.len() - done], set);
            }
        }
    }
}

fn sweep_plainly<T: Nimber>(smaller: &[T], larger: &[T], set: &mut [u64]) {
    let sums = smaller.iter().zip(larger.iter().rev()).map(|(&smaller, &larger)| (smaller ^ larger).index());
    if smaller.len() < 64 * set.len() {
        return sums.for_each(|sum| bits::set(set, sum));
    }
    // Storing a flag takes half as long as setting a bit.
    let mut flags = vec![0; 64 * set.len()];
    sums.for_each(|sum| flags[sum] = 1);
    for (word, flags) in set.iter_mut().zip(flags.as_chunks::<64>().0) {
        *word |= bits::pack(flags);
    }
}

/// Whether vectors can look values below `bound` up in a set.
pub(super) fn has_vector_sweep(width: VectorWidth, bound: usize) -> bool {
    match width {
        VectorWidth::Avx512 => bound <= 1 << 16,
        VectorWidth::Avx2 => bound <= 2048,
        VectorWidth::Portable => false,
    }
}

/// Returns how many pairs it marked.
#[allow(unsafe_code)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn sweep_by_vectors<T: Nimber>(
    width: VectorWidth,
    smaller: &[T],
    larger: &[T],
    ceiling: usize,
    set: &mut [u64],
) -> usize {
    match width {
        _ if size_of::<T>() > 2 || !has_vector_sweep(width, 64 * set.len()) => 0,
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the width is one that this processor has.
        VectorWidth::Avx512 => unsafe { super::x86::sweep_avx512(smaller, larger, ceiling, set) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: likewise.
        VectorWidth::Avx2 => unsafe { super::x86::sweep_avx2(smaller, larger, set) },
        _ => 0,
    }
}
