//! The sparse-space kernel: while one thread settles a block of heaps in order, the others prepare
//! the next from the values that are already known.
//!
//! Nothing is guessed. A heap's set of reached values holds only values of real options, and all
//! that its rare parts reach. If the first gap in it is a common value, that is the mex. Any other
//! gap is searched for among all the splits. Without a sparse space every gap is of the second kind.

use std::ops::Range;

use super::Splitting;
use super::bits;
use super::census::Census;
use super::direct::{self, first_gap};
use super::rare::{GROUP, Marker, RarePart, nearer};
use super::values::{Frontier, Value};
use super::witnesses::{LANES, Witnesses};
use super::workers::Workers;

/// The heap from which on there are anchors enough. Blocks, and the least part, are at most an
/// eighth and a third of any later heap, so a part that is two blocks away always exists.
pub(super) const FIRST_HEAP: usize = 4096;
/// Larger values would make the sets of a block outgrow the cache.
pub(super) const MOST_BOUND: usize = 1 << 14;
const LONGEST_BLOCK: usize = 8192;
/// How many heaps one job marks from the rare parts.
const JOB_HEAPS: usize = 32;

pub(super) struct Kernel<'a> {
    pub splitting: &'a Splitting,
    /// A power of two above all the values, from 64 on.
    pub bound: usize,
    pub workers: &'a Workers,
    pub should_stop: &'a (dyn Fn(usize) -> bool + Sync),
}

/// What is known of a block before it is settled. Each heap has one set of values in each list.
struct Block {
    first: usize,
    /// How many values were known when it was prepared.
    known: usize,
    by_rare_parts: Vec<u64>,
    by_witnesses: Vec<u64>,
}

enum Job<'a> {
    Witness(usize, &'a mut [u64]),
    MarkRare(usize, &'a mut [u64]),
}

/// Why a block was left.
#[derive(PartialEq, Eq)]
enum Ending {
    Settled,
    Stopped,
    Outgrown,
}

impl Kernel<'_> {
    pub fn memory(heaps: usize, span: usize, bound: usize) -> u128 {
        Witnesses::memory(heaps, span) + (4 * longest_block(heaps, bound) * bound / 8) as u128
    }

    /// Like [`direct::grow`], with a census that is up to date.
    pub fn grow<T: Value>(&self, values: &mut Vec<T>, end: usize, census: &mut Census) -> bool {
        let mut known = values.len();
        let length = self.block_length(known, census);
        let mut witnesses =
            Witnesses::new(self.splitting, values, self.bound, census.colouring, known..end, 2 * length);
        let [mut current, mut next] = [known, known + length].map(|first| {
            let sets = vec![0; length * self.bound / 64];
            Block { first, known, by_rare_parts: sets.clone(), by_witnesses: sets }
        });
        let ending = self.workers.install(|| {
            self.prepare(&mut current, values, &census.rare, &witnesses);
            values.resize(end, T::default());
            loop {
                next.first = known + length;
                let heaps = known..end.min(next.first);
                let (settled, mut frontier) = Frontier::split(values, known);
                let mut new_parts = Vec::new();
                let ending = self.workers.join(
                    || self.settle(&mut current, heaps, &mut frontier, census, &mut new_parts),
                    || {
                        if next.first < end {
                            self.prepare(&mut next, settled, &census.rare, &witnesses);
                        }
                    },
                );
                witnesses.record(frontier.values(), known);
                known = frontier.values().len();
                census.add_listed(&new_parts, known);
                if ending != Ending::Settled || known == end || (self.should_stop)(known) {
                    return ending;
                }
                std::mem::swap(&mut current, &mut next);
            }
        });
        values.truncate(known);
        ending == Ending::Outgrown
    }

    /// Long blocks synchronise less often, but leave more rare parts to the thread that settles.
    fn block_length(&self, heaps: usize, census: &Census) -> usize {
        let share = 32 + census.rare.len() / (4 * self.workers.threads());
        let mut length = if census.is_sparse() { longest_block(heaps, self.bound) } else { LANES };
        while length > LANES && (nearer(&census.rare, 2 * length) > share || length * census.rare.len() > 1 << 24) {
            length /= 2;
        }
        length
    }

    /// The rare parts that `prepare` marks for the group that starts at `first`. The other part of
    /// a nearer one was not yet known. A farther one may have been found since, or be too large.
    #[inline(always)]
    fn prepared(&self, rare: &[RarePart], first: usize, known: usize) -> Range<usize> {
        nearer(rare, first + GROUP - known)..nearer(rare, known - self.splitting.least_part)
    }

    fn prepare<T: Value>(&self, block: &mut Block, values: &[T], rare: &[RarePart], witnesses: &Witnesses) {
        let words = self.bound / 64;
        block.known = values.len();
        let covered = (block.first..).step_by(LANES).zip(block.by_witnesses.chunks_mut(LANES * words));
        let mut jobs: Vec<Job> = covered.map(|(first, sets)| Job::Witness(first, sets)).collect();
        if self.prepared(rare, block.first, block.known).is_empty() {
            block.by_rare_parts.fill(0);
        } else {
            let heaps = JOB_HEAPS * (block.by_rare_parts.len() / words / LANES);
            let marked = (block.first..).step_by(heaps).zip(block.by_rare_parts.chunks_mut(heaps * words));
            jobs.extend(marked.map(|(first, sets)| Job::MarkRare(first, sets)));
        }
        self.workers.each(jobs, |job| {
            self.workers.vectorised(
                #[inline(always)]
                || match job {
                    Job::Witness(first, sets) => witnesses.find(first, sets),
                    Job::MarkRare(first, sets) => {
                        sets.fill(0);
                        let mut marker = Marker::new(self.bound);
                        for (first, sets) in (first..).step_by(GROUP).zip(sets.chunks_mut(GROUP * words)) {
                            marker.mark(values, first, &rare[self.prepared(rare, first, values.len())], sets);
                        }
                    }
                },
            )
        });
    }

    fn settle<T: Value>(
        &self,
        block: &mut Block,
        heaps: Range<usize>,
        frontier: &mut Frontier<T>,
        census: &Census,
        new_parts: &mut Vec<RarePart>,
    ) -> Ending {
        self.workers.vectorised(
            #[inline(always)]
            || match self.bound / 64 {
                // Sets of one word are common in the longest runs, and get code of their own.
                1 => self.settle_with(1, block, heaps, frontier, census, new_parts),
                words => self.settle_with(words, block, heaps, frontier, census, new_parts),
            },
        )
    }

    #[inline(always)]
    fn settle_with<T: Value>(
        &self,
        words: usize,
        block: &mut Block,
        heaps: Range<usize>,
        frontier: &mut Frontier<T>,
        census: &Census,
        new_parts: &mut Vec<RarePart>,
    ) -> Ending {
        let (splitting, colouring, rare) = (self.splitting, census.colouring, census.rare.as_slice());
        let (within_group, nearest) = (&rare[..nearer(rare, GROUP)], nearer(rare, GROUP));
        let farthest = &rare[self.prepared(rare, block.first, block.known).end..];
        // A rare heap paired with itself marks 0, though the rules may forbid equal parts.
        let has_unequal = splitting.splits.iter().any(|split| split.unequal);
        let trusted = [0, 1].map(|parity| !u64::from(has_unequal && !colouring.is_common(0, parity)));
        let mut marker = Marker::new(self.bound);
        let mut near_end = nearest;
        let groups = block.by_rare_parts.chunks_exact_mut(GROUP * words);
        let groups = groups.zip(block.by_witnesses.chunks_exact(GROUP * words));
        for (first, (sets, witnessed)) in heaps.clone().step_by(GROUP).zip(groups) {
            while rare.get(near_end).is_some_and(|part| part.distance < first + GROUP - block.known) {
                near_end += 1;
            }
            marker.mark(frontier.values(), first, &rare[nearest..near_end], sets);
            let sets = sets.chunks_exact_mut(words).zip(witnessed.chunks_exact(words));
            for (heap, (set, witnessed)) in (first..heaps.end).zip(sets) {
                let values = frontier.values();
                for parts in [within_group, farthest, new_parts] {
                    for part in parts.iter().filter(|part| part.distance + splitting.least_part <= heap) {
                        bits::set(set, (values[heap - part.distance].index() ^ part.value) & (words * 64 - 1));
                    }
                }
                set[0] &= trusted[heap % 2];
                set.iter_mut().zip(witnessed).for_each(|(word, witnessed)| *word |= witnessed);
                splitting.mark_takes(values, set);
                let mut value = first_gap(set, 0);
                let is_searched = value == self.bound || !colouring.is_common(value, heap);
                if is_searched {
                    value = direct::mex(splitting, values, set, |value| colouring.is_common(value, heap));
                    if value == self.bound {
                        return Ending::Outgrown;
                    }
                    if census.is_sparse() && !colouring.is_common(value, heap) {
                        new_parts.extend(RarePart::all(splitting, heap, value));
                    }
                }
                frontier.push(T::from_index(value));
                if is_searched && heap % 64 == 0 && (self.should_stop)(heap + 1) {
                    return Ending::Stopped;
                }
            }
        }
        Ending::Settled
    }
}

fn longest_block(heaps: usize, bound: usize) -> usize {
    (1 << (heaps / 16).min(LONGEST_BLOCK * 256 / bound).max(LANES).ilog2()).min(LONGEST_BLOCK)
}
