//! The automata from which all others are made: linear comparisons, and facts about digits.

use std::array::from_fn;
use std::cell::Cell;
use std::hash::Hash;

use foldhash::HashMap;
use mexly_context::{Error, Result};
use mexly_numbers::ostrowski::{NumeralState, Terms};
use mexly_rules::Relation;

use super::machine::{AutomatonBuilder, Letter, Machine, Track};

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

/// For each track that is read, four bits with its state in the automaton of the numerals.
type NumeralStates = u128;

fn state_of(numerals: &[NumeralState], states: NumeralStates, index: usize) -> &NumeralState {
    &numerals[(states >> (4 * index) & 15) as usize]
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
        let letters = usize::from(self.system.digits()).saturating_pow(tracks.len() as u32);
        self.check_size(letters.saturating_mul(256))?;
        if 4 * tracks.len() > NumeralStates::BITS as usize {
            return Err(Error::too_large("an automaton reads too many numbers at once"));
        }
        let (numerals, mut allowed, mut listed) = (self.system.numerals(), HashMap::default(), 0);
        self.explore(self.mask(tracks), (0, start), size_of_val, |(states, key), found| {
            let letters = allowed.entry(*states).or_insert_with(|| {
                let letters = self.letters_after(tracks, &numerals, *states);
                listed += letters.len();
                letters
            });
            self.check_size(listed * 96)?;
            for (letter, later, digits) in letters {
                found.extend(step(key, digits).map(|next| (*letter, (*later, next))));
            }
            Ok((0..tracks.len()).all(|index| state_of(&numerals, *states, index).may_end) && accepts(key))
        })
    }

    /// Each letter that may follow, with the states after it and its digits.
    fn letters_after(
        self,
        tracks: &[Track],
        numerals: &[NumeralState],
        states: NumeralStates,
    ) -> Vec<(Letter, NumeralStates, Vec<u8>)> {
        tracks.iter().enumerate().fold(vec![(0, 0, Vec::new())], |letters, (index, &track)| {
            let extend = |(letter, later, digits): (Letter, NumeralStates, Vec<u8>)| {
                state_of(numerals, states, index).next.iter().zip(0..).map(move |(&next, digit)| {
                    let later = later | NumeralStates::from(next) << (4 * index);
                    (letter | self.put(digit, track), later, [digits.as_slice(), &[digit]].concat())
                })
            };
            letters.into_iter().flat_map(extend).collect()
        })
    }

    pub fn any_number(self, track: Track) -> Result<Machine> {
        self.reading(&[track], (), |(), _| Some(()), |()| true)
    }

    /// Compares the sum of `terms` and `constant` with 0. Those numbers must be far from overflowing.
    /// A state is dropped only once the sign is certain. So the result is right in any system, though only with a Pisot
    /// root is it sure to be finite.
    pub fn linear(self, terms: &[(Track, i64)], constant: i64, relation: Relation) -> Result<Machine> {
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
        let machine = self.reading(&tracks, PartialValue::Open(Terms::default()), step, accepts)?;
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
