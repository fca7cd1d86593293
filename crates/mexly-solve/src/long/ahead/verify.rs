//! Finds, for each guess, an option with every rare value below it.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use mexly_context::Result;

use super::guess::LONGEST_BATCH;
use crate::long::direct::{MexFinder, search};
use crate::long::grundy_list::Nimber;
use crate::long::sparse_space::Colouring;
use crate::long::witnesses::{Anchors, DEPTH, HeapBits, LANES, SAMPLE, SEARCH_COST, WORDS};
use crate::table::bits;

/// How many heaps the planes hold past their depth, before they are moved down.
const ROOM: usize = 2 * LONGEST_BATCH;
/// An odd number of cache lines, so that the planes do not compete for the same place in the cache.
const STRIDE: usize = ((DEPTH + ROOM + 2 * LANES) / 512 + 1) * 8;

pub(super) struct Verifier {
    colouring: Colouring,
    anchors: Anchors,
    /// How far before a heap the other part of an anchor may lie.
    depth: usize,
    /// For each value, a bit for each heap from `base` on that has it.
    planes: Vec<u64>,
    base: usize,
    /// The values of the latest heaps, the most frequent first.
    frequent: Vec<usize>,
}

impl Verifier {
    pub fn memory(bound: usize) -> usize {
        bound * STRIDE * 8 + Anchors::memory(DEPTH)
    }

    pub fn new<T: Nimber>(finder: &MexFinder, colouring: Colouring, values: &[T]) -> Self {
        let depth = DEPTH.min(values.len() / 2) / LANES * LANES;
        let (planes, base) = (vec![0; finder.bound * STRIDE], values.len() / LANES * LANES - depth);
        let anchors = Anchors::new(finder.splitting, values, finder.bound, 1..depth);
        let mut verifier = Self { colouring, anchors, depth, planes, base, frequent: Vec::new() };
        verifier.record(finder, values, base);
        verifier.rank(values.len());
        verifier
    }

    /// Whether a new one would have many more anchors.
    pub fn is_outgrown(&self, known: usize) -> bool {
        self.depth < DEPTH && known >= 8 * self.depth.min(DEPTH / 4)
    }

    /// Returns how many `values` are right, given that the first `known` are.
    pub fn verify<T: Nimber>(&mut self, finder: &MexFinder, values: &[T], known: usize) -> Result<usize> {
        let first = known / LANES * LANES;
        if values.len() - self.base > DEPTH + ROOM {
            let moved = (first - self.depth - self.base) / 64..(first - self.base) / 64;
            self.planes.chunks_mut(STRIDE).for_each(|plane| plane.copy_within(moved.clone(), 0));
            self.base = first - self.depth;
            self.rank(first);
        }
        self.record(finder, values, first);
        let first_wrong = AtomicUsize::new(values.len());
        finder.threads.in_order((first..values.len()).step_by(LANES), |first| {
            finder.context.check()?;
            if first < first_wrong.load(Ordering::Relaxed) {
                let wrong = finder.vectors.run(
                    #[inline(always)]
                    |_| self.first_wrong(finder, values, first, known),
                );
                first_wrong.fetch_min(wrong, Ordering::Relaxed);
            }
            Ok(())
        })?;
        Ok(first_wrong.into_inner())
    }

    /// Writes the rows from `first` on, by narrowing down all heaps one bit of their values at a time.
    fn record<T: Nimber>(&mut self, finder: &MexFinder, values: &[T], first: usize) {
        let mut rows = vec![HeapBits::default(); finder.bound];
        finder.vectors.run(
            #[inline(always)]
            |_| {
                for (first, values) in (first..).step_by(LANES).zip(values[first..].chunks(LANES)) {
                    let mut padded = [T::default(); LANES];
                    padded[..values.len()].copy_from_slice(values);
                    let used = values.iter().fold(T::default(), |largest, &value| largest.max(value)).index();
                    rows.fill(HeapBits::default());
                    bits::fill(&mut rows[0], 0..values.len());
                    for level in 0..usize::BITS - used.leading_zeros() {
                        let (mut flags, mut is_set) = ([0; LANES], HeapBits::default());
                        flags
                            .iter_mut()
                            .zip(&padded)
                            .for_each(|(flag, value)| *flag = (value.index() >> level) as u8 & 1);
                        is_set.iter_mut().zip(flags.as_chunks().0).for_each(|(word, flags)| *word = bits::pack(flags));
                        let (clear, set) = rows.split_at_mut(1 << level);
                        for (clear, set) in clear.iter_mut().zip(set) {
                            for word in 0..WORDS {
                                (clear[word], set[word]) = (clear[word] & !is_set[word], clear[word] & is_set[word]);
                            }
                        }
                    }
                    for (plane, row) in self.planes.chunks_mut(STRIDE).zip(&rows) {
                        plane[(first - self.base) / 64..][..WORDS].copy_from_slice(row);
                    }
                }
            },
        );
    }

    /// Orders the values by how many of the heaps just before `end` have them.
    fn rank(&mut self, end: usize) {
        let sample = (end - self.base - self.depth.min(SAMPLE / 4)) / 64..(end - self.base) / 64;
        let count = |plane: &[u64]| plane[sample.clone()].iter().map(|word| word.count_ones()).sum::<u32>();
        let counts: Vec<u32> = self.planes.chunks(STRIDE).map(count).collect();
        self.frequent = (0..counts.len()).filter(|&value| counts[value] > 0).collect();
        self.frequent.sort_by_key(|&value| Reverse(counts[value]));
    }

    /// Among the heaps of the row at `first`, from `known` on. If all are right, the number of values.
    #[inline(always)]
    fn first_wrong<T: Nimber>(&self, finder: &MexFinder, values: &[T], first: usize, known: usize) -> usize {
        let plane = |value: usize, heap: usize| &self.planes[value * STRIDE + (heap - self.base) / 64..];
        let largest = values[first..values.len().min(first + LANES)].iter().fold(T::default(), |a, &b| a.max(b));
        let (mut wrong, mut above, mut settled) = (values.len(), HeapBits::default(), HeapBits::default());
        bits::fill(&mut settled, 0..known.saturating_sub(first));
        for value in (0..largest.index()).rev() {
            above.iter_mut().zip(plane(value + 1, first)).for_each(|(above, has)| *above |= has);
            let lanes_if_common =
                |lane: usize| if self.colouring.is_common(value, lane) { (u64::MAX / 3) << lane } else { 0 };
            let common = lanes_if_common(0) | lanes_if_common(1);
            if common == u64::MAX {
                continue;
            }
            let needless: HeapBits = std::array::from_fn(|word| common | settled[word] | !above[word]);
            let planes = self.frequent.iter().map(|&frequent| (frequent, plane(frequent, first - self.depth)));
            let covered = self.anchors.cover(value, needless, SEARCH_COST, planes, finder.vectors.width());
            for heap in bits::members(&covered.map(|word| !word)).map(|lane| first + lane) {
                let (before, wanted) = (&values[..heap], T::from_index(value));
                let mut taken = finder.splitting.takes.iter().map(|&taken| before[heap - taken]);
                if heap < wrong
                    && !taken.any(|left| left == wanted)
                    && search(finder.splitting, before, wanted).is_none()
                {
                    wrong = heap;
                }
            }
        }
        wrong
    }
}
