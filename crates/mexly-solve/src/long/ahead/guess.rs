//! Guesses each heap's value as the least common one that no option has.
//!
//! The colour fixes one bit of a common value by the others. Leaving out the lowest bit of the mask
//! keeps both their order and their xor, so among common values the guess is a plain mex, in sets of
//! half the size.

use crate::long::direct::MexFinder;
use crate::long::grundy_list::Nimber;
use crate::long::rare::{GROUP, Marker, RarePart, nearer};
use crate::long::sparse_space::{Colouring, SparseStats};
use crate::long::witnesses::LANES;
use crate::table::bits::first_gap;
use crate::table::vectors::Vectors;

pub(super) const LONGEST_BATCH: usize = 1 << 16;
/// Halved values take one byte.
const HALVES: usize = 256;
/// Stands for a rare heap. With a rare part it has no common value, and their xor is past the ceiling.
const RARE: usize = HALVES / 2;

/// About how many values vectors mark for a heap in the time that it takes to guess it in full.
const FULL_COST: usize = 600;

/// Turns the common values into numbers of one bit less, and back.
pub(super) struct Halving {
    pub colouring: Colouring,
    /// The bits below the one that is left out.
    below: usize,
    /// The common value of each halved one, at even and at odd heaps.
    wholes: [[u16; HALVES]; 2],
}

impl Halving {
    pub fn new(colouring: Colouring, bound: usize) -> Option<Self> {
        let dropped =
            (colouring.mask != 0 && bound <= 2 * HALVES).then(|| 1usize << colouring.mask.trailing_zeros())?;
        let below = dropped - 1;
        let whole = |half: usize, heap: usize| {
            let spread = (half & !below) << 1 | half & below;
            (if colouring.is_common(spread, heap) { spread } else { spread | dropped }) as u16
        };
        Some(Self { colouring, below, wholes: [0, 1].map(|heap| std::array::from_fn(|half| whole(half, heap))) })
    }

    fn halve(&self, value: usize) -> usize {
        value >> 1 & !self.below | value & self.below
    }

    /// Appends the common values that `halves` stand for.
    pub fn expand<T: Nimber>(&self, halves: &[u8], values: &mut Vec<T>) {
        let first = values.len();
        let whole = |(index, &half): (usize, &u8)| self.wholes[(first + index) % 2][usize::from(half)];
        values.extend(halves.iter().enumerate().map(|entry| T::from_index(whole(entry).into())));
    }
}

/// Yields batches of halved guesses. It ends before one that outgrows its sets.
///
/// A split that removes more than the first kind does is a split of that kind from a smaller heap. So
/// only the first kind is marked, and the others reuse the sets of the heaps before.
#[derive(Clone)]
pub(super) struct Guesser {
    /// For the first kind of split, halved, by distance.
    parts: Vec<RarePart>,
    /// How much more each other kind removes.
    lags: Vec<usize>,
    /// Those that lead from a common value to a common one.
    takes: Vec<usize>,
    /// The latest guesses, at least `reach` of them.
    recent: Vec<u8>,
    reach: usize,
    /// How many heaps are still to be guessed.
    left: usize,
    /// Guesses must stay below it.
    ceiling: usize,
    /// Only the values below it are marked for every heap. The few heaps that reach them all are done again.
    usual: usize,
    vectors: Vectors,
}

impl Guesser {
    /// `None` while another rare heap seems likely.
    pub fn new<T: Nimber>(finder: &MexFinder, stats: &SparseStats, halving: &Halving, values: &[T]) -> Option<Self> {
        let (splitting, known, colouring) = (finder.splitting, values.len(), stats.colouring);
        let ceiling = finder.bound / 2;
        let farthest = (stats.listed == known).then(|| stats.rare.last().map_or(0, |part| part.distance))?;
        let longest_take = splitting.takes.last().copied().unwrap_or(0);
        let reach = farthest.max(longest_take).max(GROUP) + splitting.least_part;
        // Without room to tell rare heaps apart, they must all be out of reach.
        let calm = if ceiling <= RARE { reach.min((known / 16).max(1 << 15)).max(longest_take) } else { reach };
        if known <= reach + calm + splitting.splits.last()?.removed {
            return None;
        }
        let is_common = |heap: usize| colouring.is_common(values[heap].index(), heap);
        let half = |heap: usize| if is_common(heap) { halving.halve(values[heap].index()) } else { RARE } as u8;
        let removed = splitting.splits[0].removed;
        let rare = (splitting.least_part..farthest + 1).filter(|&heap| !is_common(heap));
        let keeps_colour = |taken: &usize| colouring.is_common(0, 0) == colouring.is_common(0, *taken);
        let lags: Vec<_> = splitting.splits[1..].iter().map(|split| split.removed - removed).collect();
        let parts = rare.map(|heap| RarePart { distance: heap + removed, value: halving.halve(values[heap].index()) });
        let (parts, takes) = (parts.collect(), splitting.takes.iter().copied().filter(keeps_colour).collect());
        let (recent, left) = ((known - reach..known).map(half).collect(), finder.heaps - known);
        Some(Self { parts, lags, takes, recent, reach, left, ceiling, usual: ceiling, vectors: finder.vectors })
    }

    /// Fills `recent` from `first` on, and returns how far it got. A set has `WORDS` words.
    #[inline(always)]
    fn fill<const WORDS: usize>(&mut self, first: usize) -> usize {
        // Looking a set of one value up keeps the unions in registers.
        let alone: [[u64; WORDS]; HALVES] =
            std::array::from_fn(|value| std::array::from_fn(|word| u64::from(value / 64 == word) << (value % 64)));
        let unite = |set: [u64; WORDS], more: &[u64; WORDS]| std::array::from_fn(|word| set[word] | more[word]);
        let guesses = self.recent.as_mut_slice();
        // The sets that the first kind of split gave the latest heaps, in a ring.
        let longest_lag = self.lags.last().copied().unwrap_or(0);
        let mut earlier = vec![[0; WORDS]; (longest_lag + 1).next_power_of_two()];
        let mask = earlier.len() - 1;
        for heap in first - longest_lag..first {
            let reached = |part: &RarePart| &alone[usize::from(guesses[heap - part.distance]) ^ part.value];
            earlier[heap & mask] = self.parts.iter().map(reached).fold([0; WORDS], unite);
        }
        let (within_group, farther) = self.parts.split_at(nearer(&self.parts, GROUP));
        let within_group: Vec<_> =
            within_group.iter().map(|part| ((GROUP - part.distance) as u8, part.value as u8)).collect();
        let mut marker = Marker::new(self.usual, HALVES, self.vectors);
        for first in (first..guesses.len()).step_by(GROUP) {
            let mut sets = [[0; WORDS]; GROUP];
            marker.mark(guesses, first, farther, sets.as_flattened_mut());
            for (heap, mut set) in (first..).zip(sets) {
                let before: &[u8; GROUP] = guesses[..heap].last_chunk().expect("a group of guesses is kept");
                for &(place, value) in &within_group {
                    set = unite(set, &alone[usize::from(before[usize::from(place) % GROUP] ^ value)]);
                }
                earlier[heap & mask] = set;
                set = self.lags.iter().map(|lag| &earlier[(heap - lag) & mask]).fold(set, unite);
                set = self.takes.iter().map(|taken| &alone[usize::from(guesses[heap - taken])]).fold(set, unite);
                let mut guess = first_gap(&set, 0);
                if guess >= self.usual {
                    guess = guess_in_full(&guesses[..heap], &self.parts, &self.lags, &self.takes);
                    if guess >= self.ceiling {
                        return heap;
                    }
                }
                guesses[heap] = guess as u8;
            }
        }
        guesses.len()
    }
}

/// The guess for the heap after `guesses`, from all its options.
#[inline(never)]
fn guess_in_full(guesses: &[u8], parts: &[RarePart], lags: &[usize], takes: &[usize]) -> usize {
    let mut is_reached = [false; HALVES];
    for before in [0].iter().chain(lags).map(|lag| &guesses[..guesses.len() - lag]) {
        for part in parts {
            is_reached[usize::from(before[before.len() - part.distance] ^ part.value as u8)] = true;
        }
    }
    takes.iter().for_each(|taken| is_reached[usize::from(guesses[guesses.len() - taken])] = true);
    is_reached.iter().take_while(|&&is_reached| is_reached).count()
}

/// The multiple of 32 that makes least work of heaps like those of `sample`.
fn cheapest_usual(sample: &[u8], kinds_of_split: usize) -> usize {
    let work = |&usual: &usize| {
        let beyond = sample.iter().filter(|&&half| usize::from(half) >= usual).count();
        usual * sample.len() + beyond * kinds_of_split * FULL_COST
    };
    (32..=HALVES).step_by(32).min_by_key(work).unwrap_or(HALVES)
}

impl Iterator for Guesser {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        if self.recent.len() >= 2 * self.reach {
            self.recent.drain(..self.recent.len() - self.reach);
        }
        // Batches of about equal work keep the wait for the first one short.
        let length = ((1 << 23) / (self.parts.len() + 1)).next_multiple_of(LANES).min(LONGEST_BATCH).min(self.left);
        let kept = self.recent.len();
        self.recent.resize(kept + length.next_multiple_of(GROUP), 0);
        let end = self.vectors.run(
            #[inline(always)]
            |_| match self.usual {
                ..=64 => self.fill::<1>(kept),
                65..=128 => self.fill::<2>(kept),
                _ => self.fill::<4>(kept),
            },
        );
        let batch = self.recent[kept..end.min(kept + length)].to_vec();
        self.usual = cheapest_usual(&batch[..batch.len().min(LANES)], self.lags.len() + 1).min(self.ceiling);
        self.left = if batch.len() < length { 0 } else { self.left - length };
        (!batch.is_empty()).then_some(batch)
    }
}
