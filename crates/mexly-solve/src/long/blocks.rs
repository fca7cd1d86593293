//! The sparse-space kernel: while one thread settles a block of heaps in order, the others prepare
//! the next from the values that are already known.
//!
//! Nothing is guessed. A heap's set of reached values holds only values of real options, and all
//! that its rare parts reach. If the first gap in it is a common value, that is the mex. Any other
//! gap is searched for among all the splits. Without a sparse space either every gap is of the
//! second kind, or all the splits are swept and every gap is of the first.

use std::ops::Range;

use mexly_context::Result;

use super::direct::MexFinder;
use super::grundy_list::{GrowingEnd, Nimber};
use super::rare::{GROUP, Marker, RarePart, nearer};
use super::sparse_space::SparseStats;
use super::witnesses::{HeapBits, LANES, Witnesses};
use crate::table::bits::first_gap;

/// The heap from which on there are anchors enough. Blocks, and the least part, are at most a
/// quarter and a third of any later heap, so a part that is two blocks away always exists.
const FIRST_HEAP: usize = 4096;
/// Larger values would make the sets of a block outgrow the cache.
const MOST_BOUND: usize = 1 << 14;
const LONGEST_BLOCK: usize = 8192;
/// Jobs are small, so that no thread waits long for the last of a block.
const JOBS_OF_A_KIND: usize = 24;

/// What is known of a block before it is settled.
struct Block {
    first: usize,
    /// How many values were known when it was prepared.
    known: usize,
    /// A set of values for each heap.
    marked: Vec<u64>,
    /// For every `LANES` heaps, the row of each target.
    witnessed: Vec<Vec<HeapBits>>,
}

enum BlockJob<'a> {
    Witness { first: usize, first_target: usize, rows: &'a mut [HeapBits] },
    Mark { first: usize, sets: &'a mut [u64] },
}

/// What the blocks of one step share. It changes only between them.
#[derive(Clone, Copy)]
struct StepTables<'a> {
    stats: &'a SparseStats,
    witnesses: &'a Witnesses,
}

/// Why a block was left.
#[derive(PartialEq, Eq)]
enum BlockEnd {
    Settled,
    Stopped,
    Outgrown,
}

impl MexFinder<'_> {
    /// Whether the heaps from `first` on are for [`Self::grow_in_blocks`].
    pub fn has_blocks(&self, first: usize) -> bool {
        first >= FIRST_HEAP && self.bound <= MOST_BOUND && self.splitting.take_any.is_none()
    }

    /// Like [`Self::grow_directly`].
    pub fn grow_in_blocks<T: Nimber>(&self, values: &mut Vec<T>, end: usize, stats: &mut SparseStats) -> Result<bool> {
        let mut known = values.len();
        let parts = stats.count(self.splitting, values, self.bound, self.vectors.width());
        let sets = 5 * longest_block(known, self.bound) * self.bound / 8;
        let working = Witnesses::memory(known..end, self.bound) + sets + parts * size_of::<RarePart>();
        self.context.check_memory((end * size_of::<T>() + working) as u128)?;
        stats.list_rare(self.splitting, values, parts)?;

        let length = self.block_length(known, stats);
        let mut witnesses = Witnesses::new(self, values, stats, end, 2 * length);
        let [mut current, mut next] = [known, known + length].map(|first| {
            let witnessed = vec![vec![HeapBits::default(); witnesses.targets()]; length / LANES];
            Block { first, known, marked: vec![0; length * self.bound / 64], witnessed }
        });
        let ending = self.threads.install(|| {
            self.prepare(&mut current, values, StepTables { stats, witnesses: &witnesses });
            values.resize(end, T::default());
            loop {
                next.first = known + length;
                let heaps = known..end.min(next.first);
                let (settled, mut frontier) = GrowingEnd::split(values, known);
                let (shared, mut new_parts) = (StepTables { stats, witnesses: &witnesses }, Vec::new());
                let ending = self.threads.join(
                    || self.settle(&mut current, heaps, &mut frontier, shared, &mut new_parts),
                    || {
                        if next.first < end {
                            self.prepare(&mut next, settled, shared);
                        }
                    },
                );
                witnesses.record(frontier.values(), known);
                known = frontier.values().len();
                stats.add_listed(&new_parts, known);
                if ending != BlockEnd::Settled || known == end || (self.should_stop)(known) {
                    return ending;
                }
                std::mem::swap(&mut current, &mut next);
            }
        });
        values.truncate(known);
        Ok(ending == BlockEnd::Outgrown)
    }

    /// Long blocks synchronise less often, but leave more rare parts to the thread that settles.
    fn block_length(&self, heaps: usize, stats: &SparseStats) -> usize {
        let share = 32 + stats.rare.len() / (4 * self.threads.count());
        let mut length = if stats.is_sparse() { longest_block(heaps, self.bound) } else { LANES };
        while length > LANES && (nearer(&stats.rare, 2 * length) > share || length * stats.rare.len() > 1 << 24) {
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

    fn prepare<T: Nimber>(&self, block: &mut Block, values: &[T], StepTables { stats, witnesses }: StepTables) {
        let (words, rare) = (self.bound / 64, stats.rare.as_slice());
        block.known = values.len();
        let mut jobs = Vec::new();
        let targets = (witnesses.targets() * block.witnessed.len() / JOBS_OF_A_KIND).max(1);
        for (first, rows) in (block.first..).step_by(LANES).zip(&mut block.witnessed) {
            let shares = (0..).step_by(targets).zip(rows.chunks_mut(targets));
            jobs.extend(shares.map(|(first_target, rows)| BlockJob::Witness { first, first_target, rows }));
        }
        if !stats.is_swept && self.prepared(rare, block.first, block.known).is_empty() {
            block.marked.fill(0);
        } else {
            let heaps = block.marked.len() / words / JOBS_OF_A_KIND / GROUP * GROUP;
            let shares = (block.first..).step_by(heaps).zip(block.marked.chunks_mut(heaps * words));
            jobs.extend(shares.map(|(first, sets)| BlockJob::Mark { first, sets }));
        }
        self.threads.each(jobs, |job| match job {
            BlockJob::Witness { first, first_target, rows } => self.vectors.run(
                #[inline(always)]
                |_| witnesses.find(first, first_target, self.vectors.width(), rows),
            ),
            BlockJob::Mark { first, sets } if stats.is_swept => {
                sets.fill(0);
                for (heap, set) in (first..).zip(sets.chunks_mut(words)) {
                    self.sweep(values, heap, 0..values.len(), stats.ceiling, set);
                }
            }
            BlockJob::Mark { first, sets } => {
                sets.fill(0);
                let mut marker = Marker::new(stats.ceiling, self.bound, self.vectors);
                for (first, sets) in (first..).step_by(GROUP).zip(sets.chunks_mut(GROUP * words)) {
                    marker.mark(values, first, &rare[self.prepared(rare, first, values.len())], sets);
                }
            }
        });
    }

    fn settle<T: Nimber>(
        &self,
        block: &mut Block,
        heaps: Range<usize>,
        frontier: &mut GrowingEnd<T>,
        shared: StepTables,
        new_parts: &mut Vec<RarePart>,
    ) -> BlockEnd {
        self.vectors.run(
            #[inline(always)]
            |_| {
                if const { size_of::<T>() == 1 } && self.bound == 64 {
                    self.settle_with::<T, true>(block, heaps, frontier, shared, new_parts)
                } else {
                    self.settle_with::<T, false>(block, heaps, frontier, shared, new_parts)
                }
            },
        )
    }

    /// The longest runs have sets of `ONE_WORD`, which then stay in a register.
    #[inline(always)]
    fn settle_with<T: Nimber, const ONE_WORD: bool>(
        &self,
        block: &mut Block,
        heaps: Range<usize>,
        frontier: &mut GrowingEnd<T>,
        StepTables { stats, witnesses }: StepTables,
        new_parts: &mut Vec<RarePart>,
    ) -> BlockEnd {
        let words = if ONE_WORD { 1 } else { self.bound / 64 };
        let (splitting, colouring, rare) = (self.splitting, stats.colouring, stats.rare.as_slice());
        // Rare parts are marked only below the ceiling. A larger gap is searched for.
        let ceiling = stats.ceiling;
        let within_group = &rare[..nearer(rare, GROUP)];
        let farthest = &rare[self.prepared(rare, block.first, block.known).end..];
        // A rare heap paired with itself marks 0, though the rules may forbid equal parts.
        let has_unequal = splitting.splits.iter().any(|split| split.unequal);
        let trusted =
            [0, 1].map(|parity| !u64::from(has_unequal && stats.is_sparse() && !colouring.is_common(0, parity)));
        let mut marker = Marker::new(stats.ceiling, self.bound, self.vectors);
        let mut witnessed = vec![0; LANES * words];
        let mut near = within_group.len()..within_group.len();
        for (first, sets) in heaps.clone().step_by(GROUP).zip(block.marked.chunks_exact_mut(GROUP * words)) {
            let lane = (first - block.first) % LANES;
            if lane == 0 {
                witnesses.transpose(&block.witnessed[(first - block.first) / LANES], &mut witnessed);
            }
            while rare.get(near.end).is_some_and(|part| part.distance < first + GROUP - block.known) {
                near.end += 1;
            }
            marker.mark(frontier.values(), first, &rare[near.clone()], sets);
            for (index, heap) in (first..heaps.end.min(first + GROUP)).enumerate() {
                let (values, set) = (frontier.values(), &mut sets[index * words..][..words]);
                let set = if ONE_WORD { &mut [set[0]] } else { set };
                for &part in within_group {
                    part.mark(values, set);
                }
                if !farthest.is_empty() || !new_parts.is_empty() {
                    for &part in farthest.iter().chain(new_parts.iter()) {
                        if part.distance + splitting.least_part <= heap {
                            part.mark(values, set);
                        }
                    }
                }
                set[0] &= trusted[heap % 2];
                for word in 0..words {
                    set[word] |= witnessed[(lane + index) * words + word];
                }
                splitting.mark_takes(values, set);

                let gap = first_gap(set, 0);
                if gap < ceiling && colouring.is_common(gap, heap) {
                    frontier.push(T::from_index(gap));
                    continue;
                }
                let set = if ONE_WORD { &mut [set[0]] } else { set };
                if stats.is_swept {
                    self.sweep(values, heap, block.known..heap, ceiling, set);
                }
                let is_complete = move |value| value < ceiling && (stats.is_swept || colouring.is_common(value, heap));
                let value = self.mex(values, set, &is_complete);
                if value == self.bound {
                    return BlockEnd::Outgrown;
                }
                if stats.is_sparse() && !colouring.is_common(value, heap) {
                    new_parts.extend(RarePart::all(splitting, heap, value));
                }
                frontier.push(T::from_index(value));
                if heap % 64 == 0 && (self.should_stop)(heap + 1) {
                    return BlockEnd::Stopped;
                }
            }
        }
        BlockEnd::Settled
    }
}

fn longest_block(heaps: usize, bound: usize) -> usize {
    (1 << (heaps / 16).min(LONGEST_BLOCK * 256 / bound).max(LANES).ilog2()).min(LONGEST_BLOCK)
}
