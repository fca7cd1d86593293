//! The automata from which all others are made: linear comparisons, and facts about digits.

use std::hash::Hash;

use foldhash::HashMap;
use mexly_context::Result;
use mexly_rules::Relation;

use super::machine::{AutomatonBuilder, Letter, Machine, Track};

/// The value of a linear form on the digits read so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PartialValue {
    /// As the digits stand, and with each one place lower.
    Open(i64, i64),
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
        let system = self.system;
        let letters = usize::from(system.digits()).saturating_pow(tracks.len() as u32);
        self.check_size(letters.saturating_mul(256))?;
        // For each set of tracks whose last digit was tight: the letters that may come next.
        let mut allowed: HashMap<Letter, Vec<(Letter, Letter, Vec<u8>)>> = HashMap::default();
        let mut listed = 0;
        self.explore(self.mask(tracks), (0, start), size_of_val, |(tight, key), found| {
            let letters = allowed.entry(*tight).or_insert_with(|| {
                let letters = self.letters_after(tracks, *tight);
                listed += letters.len();
                letters
            });
            self.check_size(listed * 96)?;
            for (letter, now_tight, digits) in letters {
                found.extend(step(key, digits).map(|next| (*letter, (*now_tight, next))));
            }
            Ok((*tight == 0 || system.may_end_tight()) && accepts(key))
        })
    }

    /// Each letter that may follow, with its own tight tracks and its digits.
    fn letters_after(self, tracks: &[Track], tight: Letter) -> Vec<(Letter, Letter, Vec<u8>)> {
        tracks.iter().fold(vec![(0, 0, Vec::new())], |letters, &track| {
            let is_free = self.digit(tight, track) == 0;
            let most = if is_free { self.system.digits() - 1 } else { self.system.most_after_tight() };
            let extend = |(letter, tight, digits): (Letter, Letter, Vec<u8>)| {
                (0..=most).map(move |digit| {
                    let tight = tight | self.put(self.system.is_tight(digit).into(), track);
                    (letter | self.put(digit, track), tight, [digits.as_slice(), &[digit]].concat())
                })
            };
            letters.into_iter().flat_map(extend).collect()
        })
    }

    pub fn any_number(self, track: Track) -> Result<Machine> {
        self.reading(&[track], (), |(), _| Some(()), |()| true)
    }

    /// Compares the sum of `terms` and `constant` with 0. The numbers must be far from overflowing.
    pub fn linear(self, terms: &[(Track, i64)], constant: i64, relation: Relation) -> Result<Machine> {
        let (t, s) = self.system.recurrence();
        let second_place = t + s * self.system.worth(1).1;
        let weight = |sign: i64| terms.iter().map(|term| (sign * term.1).max(0)).sum::<i64>();
        let (gains, losses) = (weight(1), weight(-1));
        // After m more digits the total is f(m) + constant + what those digits add, which is at least
        // -losses * (U(m) - 1). Both f and U obey the recurrence of the places, so f - losses * U never
        // falls once it is non-negative and has not fallen from m = 0 to m = 1.
        let stays_positive = |x: i64, y: i64, losses: i64, constant: i64| {
            let (now, next) = (x - losses, t * x + s * y - losses * second_place);
            0 <= now && now <= next && x + constant > 0
        };
        let step = |total: &PartialValue, digits: &[u8]| {
            let &PartialValue::Open(old_x, old_y) = total else { return Some(PartialValue::Holds) };
            let (mut x, mut y) = (t * old_x + s * old_y, if s == 0 { 0 } else { old_x });
            for (&(_, coefficient), &digit) in terms.iter().zip(digits) {
                let (last, lower) = self.system.worth(digit);
                (x, y) = (x + coefficient * last, y + coefficient * lower);
            }
            if stays_positive(x, y, losses, constant) || stays_positive(-x, -y, gains, -constant) {
                return relation.accepts((x + constant).cmp(&0)).then_some(PartialValue::Holds);
            }
            Some(PartialValue::Open(x, y))
        };
        let accepts = |total: &PartialValue| match *total {
            PartialValue::Open(x, _) => relation.accepts((x + constant).cmp(&0)),
            PartialValue::Holds => true,
        };
        let tracks: Vec<Track> = terms.iter().map(|term| term.0).collect();
        self.reading(&tracks, PartialValue::Open(0, 0), step, accepts)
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
