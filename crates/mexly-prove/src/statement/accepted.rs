//! What a reader can be shown of an automaton in place of its states: the first that it accepts, and how many.

use mexly_check::ProvedQuantity;
use mexly_check::automatic::{Automaton, State};
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;

const LISTED_POSITIONS: usize = 12;
const LISTED_VALUES: usize = 24;
/// No more words than this are written out to choose the first from.
const MOST_WORDS: f64 = 50_000.0;
/// Positions are counted up to the first place value from here on.
const COUNTED_TO: u32 = 1000;
/// Growth is judged between numerals of about this many bits and of twice as many.
const GROWTH_BITS: u32 = 64;
/// Counts may waver with the length of the numerals, mostly in a period that divides this.
const WAVERING: usize = 12;

/// The numerals that an automaton accepts. Counts are floats, and so exact below 2^53.
pub struct Accepted<'a> {
    states: &'a [State],
    system: Numeration,
    coordinates: usize,
    has_values: bool,
    /// For each length and state, how many words of that length lead from it to a P-position.
    losing: Vec<Vec<f64>>,
}

pub struct FirstPositions {
    /// By their largest coordinate.
    pub positions: Vec<Vec<Int>>,
    /// Each stands for all its orders.
    pub is_symmetric: bool,
}

/// N, or its logarithm, to some power.
#[derive(Clone, Copy)]
pub struct Growth {
    pub is_logarithmic: bool,
    pub exponent: f64,
}

impl<'a> Accepted<'a> {
    pub fn new(automaton: &'a Automaton, about: ProvedQuantity, system: &str) -> Option<Self> {
        let (system, has_values) = (Numeration::named(system)?, about == ProvedQuantity::Values);
        let coordinates = automaton.tracks.checked_sub(has_values.into())?;
        let (states, half) = (&automaton.states[..], system.numeral(&(Int::ONE << GROWTH_BITS as usize)).len());
        let mut accepted = Self { states, system, coordinates, has_values, losing: Vec::new() };
        accepted.losing = accepted.ways(2 * half.next_multiple_of(WAVERING), true);
        (!states.is_empty()).then_some(accepted)
    }

    /// The value is on the last track.
    fn edges(&self, state: usize, only_losing: bool) -> impl Iterator<Item = (&str, usize)> {
        let edges = self.states[state].edges.iter().map(|(digits, target)| (digits.as_str(), *target as usize));
        edges.filter(move |(digits, _)| !only_losing || !self.has_values || digits.ends_with('0'))
    }

    fn ways(&self, longest: usize, only_losing: bool) -> Vec<Vec<f64>> {
        let ends = Vec::from_iter(self.states.iter().map(|state| f64::from(u8::from(state.accepts))));
        let longer = |ways: &Vec<f64>| {
            let from = |state| self.edges(state, only_losing).map(|(_, target)| ways[target]).sum();
            Some((0..ways.len()).map(from).collect())
        };
        std::iter::successors(Some(ends), longer).take(longest + 1).collect()
    }

    /// The number on each track of every word, at the least length that has `wanted` words or else at the greatest.
    fn words(&self, ways: &[Vec<f64>], wanted: usize, only_losing: bool) -> Vec<Vec<Int>> {
        let few = ways.iter().take_while(|ways| ways[0] <= MOST_WORDS).count();
        let length = ways[..few].iter().position(|ways| ways[0] >= wanted as f64).unwrap_or(few.saturating_sub(1));
        let mut words = Vec::from_iter((ways[length][0] > 0.0).then(|| (0, Vec::new())));
        for ways in ways[..length].iter().rev() {
            let mut longer = Vec::new();
            for (state, word) in &words {
                let edges = self.edges(*state, only_losing).filter(|&(_, target)| ways[target] > 0.0);
                longer.extend(edges.map(|(digits, target)| (target, [word, &[digits][..]].concat())));
            }
            words = longer;
        }
        let number = |word: &[&str], track| {
            let digit = |digits: &&str| digits.chars().nth(track).and_then(|it| it.to_digit(16)).unwrap_or(0) as u8;
            self.system.value(&Vec::from_iter(word.iter().map(digit)))
        };
        let tracks = self.coordinates + usize::from(!only_losing);
        words.iter().map(|(_, word)| (0..tracks).map(|track| number(word, track)).collect()).collect()
    }

    pub fn first_positions(&self) -> Option<FirstPositions> {
        // A symmetric position is listed once for all its orders.
        let orders: usize = (1..=self.coordinates.min(4)).product();
        let mut positions = self.words(&self.losing, LISTED_POSITIONS * orders, true);
        let key = |position: &Vec<Int>| (position.iter().max().cloned(), position.clone());
        positions.sort_by_cached_key(key);
        let has_swaps = |position: &Vec<Int>| {
            (1..position.len()).all(|axis| {
                let mut swapped = position.clone();
                swapped.swap(0, axis);
                positions.binary_search_by_key(&key(&swapped), key).is_ok()
            })
        };
        let is_symmetric = positions.iter().all(has_swaps);
        positions.retain(|position| !is_symmetric || position.is_sorted());
        positions.truncate(LISTED_POSITIONS);
        (!positions.is_empty()).then_some(FirstPositions { positions, is_symmetric })
    }

    /// The values of the heaps from 0 on, in a game of one heap.
    pub fn first_values(&self) -> Vec<Int> {
        if !self.has_values || self.coordinates != 1 {
            return Vec::new();
        }
        let mut pairs = self.words(&self.ways(self.losing.len(), false), 4 * LISTED_VALUES, false);
        pairs.sort_unstable();
        let from_zero = pairs.into_iter().zip(0..LISTED_VALUES).take_while(|(pair, heap)| pair[0] == Int::from(*heap));
        from_zero.map(|(pair, _)| pair[1].clone()).collect()
    }

    /// The number of P-positions whose coordinates are all below some bound, and that bound.
    pub fn count(&self) -> Option<(u64, Int)> {
        let (ways, bound) = self.losing.iter().zip(self.system.places()).find(|pair| pair.1 >= COUNTED_TO.into())?;
        (ways[0] < 2f64.powi(53)).then_some((ways[0] as u64, bound))
    }

    /// An estimate from two counts. `None` if they are equal, or the first is 0.
    pub fn growth(&self) -> Option<Growth> {
        let lengths = [self.losing.len() / 2, self.losing.len() - 1];
        let [few, many] = lengths.map(|length| self.losing[length][0]);
        let [near, far] = lengths.map(|length| self.system.places().nth(length).map(|place| place.to_f64().value()));
        let exponent = ((many / few).ln() / (far? / near?).ln() * 10.0).round() / 10.0;
        // Twice the length of a numeral is twice the logarithm.
        let (is_logarithmic, degree) = (exponent < 0.05, (many / few).log2().round());
        let exponent = if is_logarithmic { degree } else { exponent };
        (exponent.is_finite() && exponent > 0.0).then_some(Growth { is_logarithmic, exponent })
    }
}
