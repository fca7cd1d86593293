//! The direct way to a mex: look through the splits of a heap for one value at a time, with vectors.

use mexly_context::Context;

use super::Splitting;
use super::grundy_list::Nimber;
use crate::table::bits;
use crate::table::threads::Threads;
use crate::table::vectors::Vectors;

/// About how many splits a search gets through while a sweep gets through one.
const SEARCH_SPEEDUP: usize = 12;

/// Finds the values of the next heaps, for one step of a run.
pub(super) struct MexFinder<'a> {
    pub splitting: &'a Splitting,
    /// A power of two above all the values, from 64 on.
    pub bound: usize,
    /// How many heaps the whole run is for.
    pub heaps: usize,
    pub threads: &'a Threads,
    pub vectors: Vectors,
    /// Is told now and then how many values there are.
    pub should_stop: &'a (dyn Fn(usize) -> bool + Sync),
    pub context: &'a Context,
}

impl MexFinder<'_> {
    /// Appends values until there are `end`, or it should stop. Returns whether it stopped because
    /// the next value is `bound`.
    pub fn grow_directly<T: Nimber>(&self, values: &mut Vec<T>, end: usize) -> bool {
        let &Self { splitting, bound, should_stop, .. } = self;
        let (mut left_by_any, mut reached) = (vec![0; bound / 64], vec![0; bound / 64]);
        let mut folded = 0;
        for heap in values.len()..end {
            let left = splitting.left_by_any(heap);
            (left.start.max(folded)..left.end).for_each(|left| bits::set(&mut left_by_any, values[left].index()));
            folded = left.end;
            reached.copy_from_slice(&left_by_any);
            splitting.mark_takes(values, &mut reached);
            self.sweep(values, heap, heap.saturating_sub(64)..heap, bound, &mut reached);
            let value = self.mex(values, &mut reached, &|_| false);
            if value == bound {
                return true;
            }
            values.push(T::from_index(value));
            if heap % 64 == 0 && should_stop(heap + 1) {
                break;
            }
        }
        false
    }

    /// The value of the heap that follows `values`. `reached` holds values of its options, and lacks
    /// only some that splits reach. It lacks none for which `is_complete` holds.
    pub fn mex<T: Nimber>(&self, values: &[T], reached: &mut [u64], is_complete: &dyn Fn(usize) -> bool) -> usize {
        let mut budget = values.len() / 2 * SEARCH_SPEEDUP;
        let mut value = bits::first_gap(reached, 0);
        while value < self.bound && !is_complete(value) {
            let found = self.vectors.run(
                #[inline(always)]
                |_| search(self.splitting, values, T::from_index(value)),
            );
            let Some(cost) = found else { break };
            if cost >= budget {
                self.sweep(values, values.len(), 0..values.len(), self.bound, reached);
                return bits::first_gap(reached, value);
            }
            budget -= cost;
            bits::set(reached, value);
            value = bits::first_gap(reached, value);
        }
        value
    }
}

/// How many splits of each kind were tried before one had the `wanted` value, if any has.
/// The kinds take turns, because a value is often out of reach for all but one.
#[inline(always)]
pub(super) fn search<T: Nimber>(splitting: &Splitting, values: &[T], wanted: T) -> Option<usize> {
    let heap = values.len();
    let (mut from, mut stretch) = (splitting.least_part, 512);
    while from <= heap / 2 {
        for &split in &splitting.splits {
            let to = splitting.smaller_parts(split, heap).end.min(from + stretch);
            if from < to {
                let past = heap - split.removed + 1;
                let pairs = values[from..to].iter().zip(values[past - to..past - from].iter().rev());
                if pairs.fold(false, |found, (&smaller, &larger)| found | (smaller ^ larger == wanted)) {
                    return Some(from + stretch);
                }
            }
        }
        from += stretch;
        stretch = (from / 2048 * 512).clamp(512, 8192);
    }
    None
}
