//! Finds splits that reach the rare values, for 512 heaps at once.
//!
//! Each frequent value f has a plane, with a bit for every recent heap that has it. To reach w, take
//! an early heap of value w xor f as one part, the anchor: the plane, shifted by that heap's size,
//! then shows all the heaps whose other part has f. Choosing anchors by value makes a hit as likely
//! as f is frequent, however seldom w comes up among the splits. Statistics decide only where to
//! look. Every bit set stands for a real split, and what is missed here is searched for later.

use std::cmp::Reverse;
use std::ops::Range;

use super::Splitting;
use super::bits;
use super::census::Colouring;
use super::values::Value;

/// How many heaps are covered at once.
pub(super) const LANES: usize = 512;
const WORDS: usize = LANES / 64;
const MOST_PLANES: usize = 48;
/// How far back the planes go, and so how large an anchor may be.
const DEPTH: usize = 1 << 17;
const MOST_ANCHORS: usize = 1024;
/// How many anchors are tried between two counts of the heaps still uncovered.
const BATCH: usize = 16;
/// How many of the latest heaps show which values are frequent.
const SAMPLE: usize = 1 << 14;

pub(super) struct Witnesses {
    /// The values that have planes, the most frequent first.
    frequent: Vec<usize>,
    /// For each value, where its plane starts in `planes`. The others share one that is never read.
    plane_starts: Vec<usize>,
    planes: Vec<u64>,
    /// The heap of each plane's first bit.
    base: usize,
    /// For each value, how far below a heap the other part lies when an anchor has that value.
    anchors: Vec<Vec<u32>>,
    targets: Vec<Target>,
    /// For even heaps and for odd, the set of values that are looked for.
    sought: [Vec<u64>; 2],
}

struct Target {
    value: usize,
    /// The lanes in which the value is not looked for.
    skipped: u64,
    /// How many heaps may stay uncovered, because few are likely to need a value this large.
    tolerated: u32,
}

impl Witnesses {
    pub fn memory(heaps: usize, span: usize) -> u128 {
        ((heaps.min(DEPTH) + span) * MOST_PLANES / 8 + heaps.min(DEPTH) * 8) as u128
    }

    /// For the `heaps` that follow `values`, each to be covered up to `lag` heaps ahead of the known ones.
    pub fn new<T: Value>(
        splitting: &Splitting,
        values: &[T],
        bound: usize,
        colouring: Colouring,
        heaps: Range<usize>,
        lag: usize,
    ) -> Self {
        let sample = &values[heaps.start - SAMPLE.min(heaps.start / 2)..];
        let mut counts = vec![0; bound];
        sample.iter().for_each(|value| counts[value.index()] += 1);
        let mut frequent: Vec<usize> = (0..bound).filter(|&value| counts[value] > 0).collect();
        frequent.sort_by_key(|&value| Reverse(counts[value]));
        frequent.truncate(MOST_PLANES);

        let (mut targets, mut sought) = (Vec::new(), [vec![0; bound / 64], vec![0; bound / 64]]);
        let mut larger = sample.len();
        for (value, count) in counts.into_iter().enumerate() {
            larger -= count;
            let tolerated = sample.len() / (2 * larger + 1);
            if tolerated >= LANES {
                break;
            }
            let mut skipped = u64::MAX;
            for lane in (0..2).filter(|lane| !colouring.is_common(value, heaps.start + lane)) {
                skipped ^= (u64::MAX / 3) << lane;
                bits::set(&mut sought[(heaps.start + lane) % 2], value);
            }
            if skipped != u64::MAX {
                targets.push(Target { value, skipped, tolerated: tolerated as u32 });
            }
        }

        // Staying below half the heap makes the anchor the smaller part, so every split is legal.
        let depth = DEPTH.min(heaps.start / 2);
        let mut anchors = vec![Vec::new(); bound];
        for split in &splitting.splits {
            for distance in lag.max(splitting.least_part + split.removed)..depth {
                anchors[values[distance - split.removed].index()].push(distance as u32);
            }
        }
        for distances in &mut anchors {
            distances.sort();
            distances.truncate(MOST_ANCHORS);
        }

        let base = heaps.start - depth;
        let stride = (heaps.end + lag - base) / 64 + 2;
        let mut plane_starts = vec![frequent.len() * stride; bound];
        frequent.iter().enumerate().for_each(|(rank, &value)| plane_starts[value] = rank * stride);
        let planes = vec![0; (frequent.len() + 1) * stride];
        let mut witnesses = Self { frequent, plane_starts, planes, base, anchors, targets, sought };
        witnesses.record(values, base);
        witnesses
    }

    /// Enters the heaps from `first` on into the planes.
    pub fn record<T: Value>(&mut self, values: &[T], first: usize) {
        for (bit, value) in (first - self.base..).zip(&values[first..]) {
            self.planes[self.plane_starts[value.index()] + bit / 64] |= 1 << (bit % 64);
        }
    }

    /// Fills `sets` with the values found for each of the `LANES` heaps from `first` on.
    #[inline(always)]
    pub fn find(&self, first: usize, sets: &mut [u64]) {
        let words = self.sought[0].len();
        let pair = [&self.sought[first % 2][..], &self.sought[(first + 1) % 2]].concat();
        sets.iter_mut().zip(pair.iter().cycle()).for_each(|(set, sought)| *set = *sought);
        for target in &self.targets {
            for (word, covered) in self.cover(first, target).into_iter().enumerate() {
                let mut missed = !covered;
                while missed != 0 {
                    let lane = word * 64 + missed.trailing_zeros() as usize;
                    sets[lane * words + target.value / 64] &= !(1 << (target.value % 64));
                    missed &= missed - 1;
                }
            }
        }
    }

    #[inline(always)]
    fn cover(&self, first: usize, target: &Target) -> [u64; WORDS] {
        let mut covered = [target.skipped; WORDS];
        let mut missed = target.skipped.count_zeros() * WORDS as u32;
        for &frequent in &self.frequent {
            let plane = &self.planes[self.plane_starts[frequent]..];
            for batch in self.anchors[target.value ^ frequent].chunks(BATCH) {
                for &distance in batch {
                    let start = first - self.base - distance as usize;
                    let words = &plane[start / 64..][..=WORDS];
                    for (index, word) in covered.iter_mut().enumerate() {
                        *word |= bits::join(words[index], words[index + 1], start);
                    }
                }
                let before = std::mem::replace(&mut missed, covered.iter().map(|word| word.count_zeros()).sum());
                if missed <= target.tolerated {
                    return covered;
                }
                // In a nearly periodic game, one value serves only some classes of heaps.
                if missed == before {
                    break;
                }
            }
        }
        covered
    }
}
