//! Marks the splits in which one part is a rare heap, for a group of neighbouring heaps at once.

use mexly_context::VectorWidth;

use super::Splitting;
use super::grundy_list::Nimber;
use crate::table::bits;
use crate::table::vectors::{BLOCK, Vectors, XorBlock};

/// How many heaps share one pass through the rare parts.
pub(super) const GROUP: usize = BLOCK;

/// A rare heap as one part of a split. The other part is `distance` below the heap that is split.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RarePart {
    pub distance: usize,
    pub value: usize,
}

impl RarePart {
    /// One for each kind of split.
    pub fn all(splitting: &Splitting, heap: usize, value: usize) -> impl Iterator<Item = Self> {
        splitting.splits.iter().map(move |split| Self { distance: heap + split.removed, value })
    }

    /// Adds its split of the heap that follows `values` to `set`.
    #[inline(always)]
    pub fn mark<T: Nimber>(self, values: &[T], set: &mut [u64]) {
        // Masking changes no value, but lets a set of one word stay in a register.
        bits::set(set, (values[values.len() - self.distance].index() ^ self.value) & (set.len() * 64 - 1));
    }
}

/// How many of `parts` are nearer than `distance`.
#[inline(always)]
pub(super) fn nearer(parts: &[RarePart], distance: usize) -> usize {
    parts.partition_point(|part| part.distance < distance)
}

/// Marks the values that splits with a rare part reach.
pub(super) struct Marker {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    vectors: Vectors,
    /// How many times 32 values of each set are filled.
    planes: usize,
    /// Without vectors: for each value, a flag for each heap. A store costs less than setting a bit.
    flags: Vec<[u8; GROUP]>,
}

impl Marker {
    /// Marks the values below `wanted`, and perhaps some more. All are below `bound`, a power of two.
    pub fn new(wanted: usize, bound: usize, vectors: Vectors) -> Self {
        let planes = wanted.div_ceil(32);
        // Vector work grows with the number of planes, and the work of storing flags does not.
        let is_vectorised = match vectors.width() {
            VectorWidth::Avx512 => planes <= 20,
            VectorWidth::Avx2 => planes <= 10,
            VectorWidth::Portable => false,
        };
        Self { vectors, planes, flags: vec![[0; GROUP]; if is_vectorised { 0 } else { bound }] }
    }

    /// Adds the splits with `parts` to `sets`, which holds a set of values for each heap of the
    /// group that starts at `first`. All their other parts must be in `values`.
    pub fn mark<T: Nimber>(&mut self, values: &[T], first: usize, parts: &[RarePart], sets: &mut [u64]) {
        if parts.is_empty() {
            return;
        }
        let splits = parts.iter().map(move |part| {
            let others: &[T; GROUP] = values[first - part.distance..].first_chunk().expect("they are known");
            (part.value, others)
        });
        #[cfg(target_arch = "x86_64")]
        if self.flags.is_empty() {
            let stride = sets.len() / GROUP;
            return self.vectors.mark_planes(
                splits,
                self.planes,
                #[inline(always)]
                |first_plane, planes| {
                    for (word, pair) in (first_plane / 2..).zip(planes.chunks(2)) {
                        let (lows, highs) = (pair[0], pair.get(1).copied().unwrap_or_default());
                        for lane in 0..GROUP {
                            sets[lane * stride + word] |= u64::from(lows[lane]) | u64::from(highs[lane]) << 32;
                        }
                    }
                },
            );
        }
        self.store_flags(splits, sets);
    }

    #[inline(always)]
    fn store_flags<'v, T: Nimber>(&mut self, splits: impl Iterator<Item = XorBlock<'v, T>>, sets: &mut [u64]) {
        let flags = self.flags.as_mut_slice();
        // Masking changes no value, but shows the compiler that each is in bounds.
        let Some(mask) = flags.len().checked_sub(1) else { return };
        for (value, others) in splits {
            for (lane, other) in others.iter().enumerate() {
                flags[(other.index() ^ value) & mask][lane] = 1;
            }
        }
        let stride = sets.len() / GROUP;
        for (word, flags) in flags.as_chunks_mut::<64>().0.iter_mut().enumerate().take(self.planes.div_ceil(2)) {
            // Byte `lane` of `packed[i]` holds that heap's flags for eight values.
            let packed: [[u8; GROUP]; 8] = std::array::from_fn(|i| {
                (0..8).fold(0, |bits, bit| bits | u128::from_le_bytes(flags[8 * i + bit]) << bit).to_le_bytes()
            });
            for lane in 0..GROUP {
                sets[lane * stride + word] |= u64::from_le_bytes(packed.map(|bytes| bytes[lane]));
            }
            *flags = [[0; GROUP]; 64];
        }
    }
}
