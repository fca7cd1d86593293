//! The automata from which all others are made: linear comparisons, and facts about digits.

use std::array::from_fn;
use std::cell::Cell;
use std::hash::Hash;

use foldhash::HashMap;
use mexly_context::{Error, Result};
use mexly_numbers::ostrowski::{NumeralState, Terms};
use mexly_rules::Relation;

use super::machine::{AutomatonBuilder, Machine, MachineState, Track};

/// So many more digits are looked at to see whether a comparison is settled.
const LOOKAHEAD: usize = 16;
/// Terms up to this can be shifted and added to without overflow.
const LARGEST_TERM: i64 = 1 << 48;

/// The value of a linear form on the digits read so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PartialValue {
    /// f(0), f(1), ...: as the digits stand, with a zero appended to each numeral, and so on.
    Open(Terms),
    /// The comparison holds, whatever follows.
    Holds,
}

impl AutomatonBuilder<'_> {
    /// An automaton over valid numerals on distinct `tracks`, from a rule that sees their digits in
    /// that order. The rule must ignore leading zeros.
    pub fn reading<K: Clone + Eq + Hash>(
        self,
        tracks: &[Track],
        start: K,
        step: impl Fn(&K, &[u8]) -> Option<K>,
        accepts: impl Fn(&K) -> bool,
    ) -> Result<Machine> {
        self.reading_within(&Machine::constant(true), tracks, start, step, accepts)
    }

    /// The same, among the numbers that satisfy `within`.
    fn reading_within<K: Clone + Eq + Hash>(
        self,
        within: &Machine,
        tracks: &[Track],
        start: K,
        step: impl Fn(&K, &[u8]) -> Option<K>,
        accepts: impl Fn(&K) -> bool,
    ) -> Result<Machine> {
        let mask = self.mask(tracks);
        let within = self.widened(within, mask)?;
        // A key meets many states of `within`, so keys are numbered, and each of their steps is made once.
        let (mut keys, mut numbers) = (vec![start.clone()], HashMap::from_iter([(start, 0)]));
        let (mut steps, mut digits) = (HashMap::default(), vec![0; tracks.len()]);
        self.explore(within.mask, (0u32, 0usize), size_of_val, |&(state, key), found| {
            let state = &within.states[state as usize];
            for &(letter, target) in &state.edges {
                let next = *steps.entry((key, letter & mask)).or_insert_with(|| {
                    digits.iter_mut().zip(tracks).for_each(|(digit, &track)| *digit = self.digit(letter, track));
                    Some(*numbers.entry(step(&keys[key], &digits)?).or_insert_with_key(|next| {
                        keys.push(next.clone());
                        keys.len() - 1
                    }))
                });
                found.extend(next.map(|next| (letter, (target, next))));
            }
            self.check_size(32 * steps.len() + 2 * size_of_val(keys.as_slice()))?;
            Ok(state.accepts && accepts(&keys[key]))
        })
    }

    pub fn any_number(self, track: Track) -> Result<Machine> {
        let state = |NumeralState { may_end, next }| {
            let edges = next.into_iter().zip(0..).map(|(next, digit)| (self.put(digit, track), next.into()));
            MachineState { accepts: may_end, edges: edges.collect() }
        };
        Ok(Machine { mask: self.mask(&[track]), states: self.system.numerals().into_iter().map(state).collect() })
    }

    /// The part of `within` where the sum of `terms` and `constant` stands in `relation` to 0. Those numbers must be far
    /// from overflowing. A state is dropped only once the sign is certain. So the result is right in any system, though
    /// only with a Pisot root is it sure to be finite.
    pub fn linear(
        self,
        within: &Machine,
        terms: &[(Track, i64)],
        constant: i64,
        relation: Relation,
    ) -> Result<Machine> {
        let (system, order) = (self.system, self.system.order());
        let worths = Vec::from_iter((0..system.digits()).map(|digit| system.worth(digit)));
        let pulls = [1, -1].map(|sign| (sign, terms.iter().map(|term| (-sign * term.1).max(0)).sum::<i64>()));
        let is_modest = |value: &Terms| value[..order].iter().all(|term| term.abs() <= LARGEST_TERM);
        // After m more digits the total is f(m) + constant + what those digits add, which is at least
        // -pull * (U(m) - 1). Both f and U obey the recurrence of the places, so the lead f - pull * U never
        // falls once its terms are non-negative and in order.
        let keeps_sign = |value: &Terms, (sign, pull): (i64, i64)| {
            let mut lead: Terms = from_fn(|m| sign * value[m] - pull * worths[1][m]);
            for _ in 0..LOOKAHEAD {
                if lead[0] + pull + sign * constant <= 0 || !is_modest(&lead) {
                    break;
                } else if lead[0] >= 0 && lead[..order].is_sorted() {
                    return true;
                }
                lead = system.shifted(&lead);
            }
            false
        };
        let (holds, overflows) = (|value: &Terms| relation.accepts((value[0] + constant).cmp(&0)), Cell::new(false));
        let step = |total: &PartialValue, digits: &[u8]| {
            let PartialValue::Open(old) = total else { return Some(PartialValue::Holds) };
            let mut value = system.shifted(old);
            for (&(_, coefficient), &digit) in terms.iter().zip(digits) {
                (0..order).for_each(|m| value[m] += coefficient * worths[usize::from(digit)][m]);
            }
            if pulls.iter().any(|&pull| keeps_sign(&value, pull)) {
                return holds(&value).then_some(PartialValue::Holds);
            }
            overflows.set(overflows.get() || !is_modest(&value));
            (!overflows.get()).then_some(PartialValue::Open(value))
        };
        let accepts = |total: &PartialValue| if let PartialValue::Open(value) = total { holds(value) } else { true };
        let tracks: Vec<Track> = terms.iter().map(|term| term.0).collect();
        let machine = self.reading_within(within, &tracks, PartialValue::Open(Terms::default()), step, accepts)?;
        if overflows.get() { Err(Error::too_large("the carries of a sum grow without bound")) } else { Ok(machine) }
    }

    /// `track` holds exactly this numeral, which has no leading zero.
    pub fn spelling(self, track: Track, numeral: &[u8]) -> Result<Machine> {
        let step = |&read: &usize, digits: &[u8]| match (read, digits[0]) {
            (0, 0) => Some(0),
            (_, digit) => (numeral.get(read) == Some(&digit)).then_some(read + 1),
        };
        self.reading(&[track], 0, step, |&read| read == numeral.len())
    }

    /// `longer` is the numeral of `shorter` with a 0 appended.
    pub fn shifted(self, shorter: Track, longer: Track) -> Result<Machine> {
        self.reading(&[shorter, longer], 0, |&due, digits| (digits[0] == due).then_some(digits[1]), |&due| due == 0)
    }

    /// `track` holds a 1 and then a multiple of `stride` zeros.
    pub fn place_value(self, track: Track, stride: u32) -> Result<Machine> {
        let step = |zeros: &Option<u32>, digits: &[u8]| match (zeros, digits[0]) {
            (_, 0) => Some(zeros.map(|zeros| (zeros + 1) % stride)),
            (None, 1) => Some(Some(0)),
            _ => None,
        };
        self.reading(&[track], None, step, |zeros| *zeros == Some(0))
    }

    /// `place` is the place value of the last non-zero digit of `number`, which is not 0.
    pub fn last_place(self, number: Track, place: Track) -> Result<Machine> {
        let step = |&passed: &bool, digits: &[u8]| match (passed, digits[0], digits[1]) {
            (false, _, 0) => Some(false),
            (false, 1.., 1) | (true, 0, 0) => Some(true),
            _ => None,
        };
        self.reading(&[number, place], false, step, |&passed| passed)
    }

    /// In base 2: each bit of the third track is `rule` of the bits of the others, with `rule(0, 0)` = 0.
    pub fn bitwise(self, tracks: [Track; 3], rule: impl Fn(u8, u8) -> u8) -> Result<Machine> {
        self.reading(&tracks, (), |(), bits| (rule(bits[0], bits[1]) == bits[2]).then_some(()), |()| true)
    }
}
