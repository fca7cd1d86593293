//! Finds splits that reach the rare values, for 1024 heaps at once.
//!
//! Each frequent value f has a plane, with a bit for every recent heap that has it. To reach w, take
//! an early heap of value w xor f as one part, the anchor: the plane, shifted by that heap's size,
//! then shows all the heaps whose other part has f. Choosing anchors by value makes a hit as likely
//! as f is frequent, however seldom w comes up among the splits. Statistics decide only where to
//! look. Every bit set stands for a real split, and what is missed here is searched for later.

use std::cmp::Reverse;
use std::ops::Range;

use mexly_context::VectorWidth;

use super::Splitting;
use super::direct::MexFinder;
use super::grundy_list::Nimber;
use super::sparse_space::SparseStats;
use crate::table::bits;

/// How many heaps are covered at once.
pub(super) const LANES: usize = 1024;
pub(super) const WORDS: usize = LANES / 64;
const MOST_PLANES: usize = 256;
/// How far back the planes go, and so how large an anchor may be.
pub(super) const DEPTH: usize = 1 << 16;
const MOST_ANCHORS: usize = 1024;
/// How many anchors are tried between two counts of the heaps still uncovered.
const BATCH: usize = 16;
/// How many anchors may be tried in vain before a value is left to the search.
const CREDIT: f32 = 256.0;
/// About how many anchors can be tried in the time of one search.
pub(super) const SEARCH_COST: f32 = 40.0;
/// How many of the latest heaps show which values are frequent.
pub(super) const SAMPLE: usize = 1 << 14;

pub(super) struct Witnesses {
    /// The values that have planes, the most frequent first.
    frequent: Vec<usize>,
    /// For each value, where its plane starts in `planes`. The others share one that is never read.
    plane_starts: Vec<usize>,
    planes: Vec<u64>,
    /// The heap of each plane's first bit.
    base: usize,
    /// The heap from which the anchors are measured.
    first: usize,
    anchors: Anchors,
    targets: Vec<SoughtValue>,
    /// The set of values that are looked for in even lanes, then the set for odd lanes.
    sought: Vec<u64>,
}

/// A bit for each of the heaps that are covered at once.
pub(super) type HeapBits = [u64; WORDS];

/// By value, the smallest first: those hit most often.
pub(super) struct Anchors(Vec<Vec<Anchor>>);

/// Where in a plane the other part of the first heap lies.
#[derive(Clone, Copy)]
struct Anchor {
    word: u32,
    shift: u32,
}

struct SoughtValue {
    value: usize,
    /// The lanes in which the value is not looked for.
    skipped: u64,
    /// How many anchors it is worth to cover one more heap. Few heaps need the largest values.
    worth: f32,
}

impl Witnesses {
    pub fn memory(heaps: Range<usize>, bound: usize) -> usize {
        let depth = DEPTH.min(heaps.start);
        (depth + heaps.len()) * MOST_PLANES.min(bound) / 8 + Anchors::memory(depth)
    }

    /// For the heaps after `values` and before `end`, each to be covered up to `lag` heaps ahead of the known ones.
    pub fn new<T: Nimber>(finder: &MexFinder, values: &[T], stats: &SparseStats, end: usize, lag: usize) -> Self {
        let (&MexFinder { splitting, bound, .. }, heaps) = (finder, values.len()..end);
        let sample = &values[heaps.start - SAMPLE.min(heaps.start / 2)..];
        let mut counts = vec![0; bound];
        sample.iter().for_each(|value| counts[value.index()] += 1);
        let mut frequent: Vec<usize> = (0..bound).filter(|&value| counts[value] > 0).collect();
        frequent.sort_by_key(|&value| Reverse(counts[value]));
        frequent.truncate(if stats.is_swept { 0 } else { MOST_PLANES });

        let (mut targets, mut sought) = (Vec::new(), vec![0; 2 * bound / 64]);
        let mut larger = sample.len();
        for (value, count) in counts.into_iter().enumerate() {
            larger -= count;
            let worth = SEARCH_COST * larger as f32 / sample.len() as f32;
            if stats.is_swept || worth * (LANES as f32) < CREDIT {
                break;
            }
            let mut skipped = u64::MAX;
            for lane in (0..2).filter(|lane| !stats.colouring.is_common(value, heaps.start + lane)) {
                skipped ^= (u64::MAX / 3) << lane;
                bits::set(&mut sought, lane * bound + value);
            }
            if skipped != u64::MAX {
                targets.push(SoughtValue { value, skipped, worth });
            }
        }

        let depth = DEPTH.min(heaps.start / 2);
        let anchors = Anchors::new(splitting, values, bound, lag..depth);

        let base = heaps.start - depth;
        let stride = (heaps.end + lag - base) / 64 + 2;
        let mut plane_starts = vec![frequent.len() * stride; bound];
        frequent.iter().enumerate().for_each(|(rank, &value)| plane_starts[value] = rank * stride);
        let planes = vec![0; (frequent.len() + 1) * stride];
        let mut witnesses = Self { frequent, plane_starts, planes, base, first: heaps.start, anchors, targets, sought };
        witnesses.record(values, base);
        witnesses
    }

    /// Enters the heaps from `first` on into the planes.
    pub fn record<T: Nimber>(&mut self, values: &[T], first: usize) {
        for (bit, value) in (first - self.base..).zip(&values[first..]) {
            self.planes[self.plane_starts[value.index()] + bit / 64] |= 1 << (bit % 64);
        }
    }

    /// How many values are looked for, each with a row of its own.
    pub fn targets(&self) -> usize {
        self.targets.len()
    }

    /// Fills the `rows` of the targets from `first_target` on, for the heaps from `first` on.
    #[inline(always)]
    pub fn find(&self, first: usize, first_target: usize, width: VectorWidth, rows: &mut [HeapBits]) {
        for (row, target) in rows.iter_mut().zip(&self.targets[first_target..]) {
            let plane = |value: usize| &self.planes[self.plane_starts[value] + (first - self.first) / 64..];
            let planes = self.frequent.iter().map(|&frequent| (frequent, plane(frequent)));
            *row = self.anchors.cover(target.value, [target.skipped; WORDS], target.worth, planes, width);
        }
    }

    /// Turns the rows of all the targets into a set of values for each heap.
    #[inline(always)]
    pub fn transpose(&self, rows: &[HeapBits], sets: &mut [u64]) {
        let words = self.sought.len() / 2;
        sets[..2 * words].copy_from_slice(&self.sought);
        for level in 1..LANES.ilog2() {
            sets.copy_within(..words << level, words << level);
        }
        for (row, target) in rows.iter().zip(&self.targets) {
            for (word, covered) in row.iter().enumerate() {
                let mut missed = !covered;
                while missed != 0 {
                    let lane = word * 64 + missed.trailing_zeros() as usize;
                    sets[lane * words + target.value / 64] &= !(1 << (target.value % 64));
                    missed &= missed - 1;
                }
            }
        }
    }
}

impl Anchors {
    pub fn memory(depth: usize) -> usize {
        2 * depth * size_of::<Anchor>()
    }

    /// Those whose other part lies one of `distances` below the heap that is split. The planes begin
    /// at the last distance, which must be at most half the heap: the anchor is then the smaller part.
    pub fn new<T: Nimber>(splitting: &Splitting, values: &[T], bound: usize, distances: Range<usize>) -> Self {
        let (mut anchors, depth) = (vec![Vec::new(); bound], distances.end);
        for distance in distances {
            let anchor = Anchor { word: ((depth - distance) / 64) as u32, shift: ((depth - distance) % 64) as u32 };
            for split in splitting.splits.iter().filter(|split| splitting.least_part + split.removed <= distance) {
                let alike: &mut Vec<_> = &mut anchors[values[distance - split.removed].index()];
                if alike.len() < MOST_ANCHORS {
                    alike.push(anchor);
                }
            }
        }
        Self(anchors)
    }

    /// Adds heaps that have a split of `value` to `covered`, while one more is `worth` the anchors tried.
    #[inline(always)]
    pub fn cover<'a>(
        &self,
        value: usize,
        mut covered: HeapBits,
        worth: f32,
        planes: impl Iterator<Item = (usize, &'a [u64])>,
        width: VectorWidth,
    ) -> HeapBits {
        let count_missed = |covered: &HeapBits| covered.iter().map(|word| word.count_zeros()).sum::<u32>();
        let (mut missed, mut credit) = (count_missed(&covered), CREDIT);
        for (frequent, plane) in planes {
            for batch in self.0[value ^ frequent].chunks(BATCH) {
                if credit < 0.0 || missed as f32 * worth < CREDIT / 2.0 {
                    return covered;
                }
                covered = add_shifted(covered, plane, batch, width);
                let before = std::mem::replace(&mut missed, count_missed(&covered));
                credit = CREDIT.min(credit + (before - missed) as f32 * worth) - batch.len() as f32;
                // In a nearly periodic game, one value serves only some classes of heaps.
                if missed == before {
                    break;
                }
            }
        }
        covered
    }
}

/// Adds to `row` the bits of `plane` that begin at each anchor.
#[allow(unsafe_code)]
#[inline(always)]
fn add_shifted(mut row: HeapBits, plane: &[u64], anchors: &[Anchor], width: VectorWidth) -> HeapBits {
    let shifted =
        anchors.iter().map(|anchor| (&plane[anchor.word as usize..anchor.word as usize + WORDS + 1], anchor.shift));
    match width {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the width is one that this processor has.
        VectorWidth::Avx512 => unsafe { super::x86::cover_avx512(row, shifted) },
        _ => {
            for (words, shift) in shifted {
                for (index, word) in row.iter_mut().enumerate() {
                    *word |= bits::join(words[index], words[index + 1], shift as usize);
                }
            }
            row
        }
    }
}
