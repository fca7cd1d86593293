//! Marks the splits in which one part is a rare heap, for a group of neighbouring heaps at once.

use super::Splitting;
use super::values::Value;

/// How many heaps share one pass through the rare parts.
pub(super) const GROUP: usize = 8;

/// A rare heap as one part of a split. The other part is `distance` below the heap that is split.
#[derive(Debug, Clone, Copy)]
pub(super) struct RarePart {
    pub distance: usize,
    pub value: usize,
}

impl RarePart {
    /// One for each kind of split.
    pub fn all(splitting: &Splitting, heap: usize, value: usize) -> impl Iterator<Item = Self> {
        splitting.splits.iter().map(move |split| Self { distance: heap + split.removed, value })
    }
}

/// How many of `parts` are nearer than `distance`.
#[inline(always)]
pub(super) fn nearer(parts: &[RarePart], distance: usize) -> usize {
    parts.partition_point(|part| part.distance < distance)
}

pub(super) struct Marker {
    /// For each value, a flag for each heap of the group. A store costs less than setting a bit.
    flags: Vec<[u8; GROUP]>,
}

impl Marker {
    /// For values below `bound`, a power of two from 64 on.
    pub fn new(bound: usize) -> Self {
        Self { flags: vec![[0; GROUP]; bound] }
    }

    /// Adds the splits with `parts` to `sets`, which holds a set of values for each heap of the
    /// group that starts at `first`. All their other parts must be in `values`.
    #[inline(always)]
    pub fn mark<T: Value>(&mut self, values: &[T], first: usize, parts: &[RarePart], sets: &mut [u64]) {
        let others = |part: &RarePart| &values[first - part.distance..][..GROUP];
        if let Ok(sets) = <&mut [u64; GROUP]>::try_from(&mut *sets) {
            let mut marked = *sets;
            for part in parts {
                for (set, other) in marked.iter_mut().zip(others(part)) {
                    *set |= 1 << ((other.index() ^ part.value) % 64);
                }
            }
            *sets = marked;
        } else if !parts.is_empty() {
            let flags = self.flags.as_mut_slice();
            // Masking changes no value, but shows the compiler that each is in bounds.
            let Some(mask) = flags.len().checked_sub(1) else { return };
            for part in parts {
                let value = part.value;
                for (lane, other) in others(part).iter().enumerate() {
                    flags[(other.index() ^ value) & mask][lane] = 1;
                }
            }
            self.drain_into(sets);
        }
    }

    #[inline(always)]
    fn drain_into(&mut self, sets: &mut [u64]) {
        let words = sets.len() / GROUP;
        for (word, flags) in self.flags.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            // Byte `lane` of `packed[i]` holds that heap's flags for eight values.
            let packed: [[u8; GROUP]; 8] = std::array::from_fn(|i| {
                (0..8).fold(0, |bits, bit| bits | u64::from_le_bytes(flags[8 * i + bit]) << bit).to_le_bytes()
            });
            for lane in 0..GROUP {
                sets[lane * words + word] |= u64::from_le_bytes(packed.map(|bytes| bytes[lane]));
            }
            *flags = [[0; GROUP]; 64];
        }
    }
}
