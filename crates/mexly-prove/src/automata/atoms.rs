//! The automata of atomic formulas.

use std::hash::Hash;

use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_numbers::ops::Abs;
use mexly_rules::Relation;

use super::Linear;
use super::carries::Carries;
use super::dfa::{Dfa, DfaBuilder, Edge, Var};

pub const LARGEST_COEFFICIENT: u64 = 1 << 16;
/// A comparison needs states in proportion to its constant, so a larger one gets a track of its own.
const LARGEST_INLINE_CONSTANT: u64 = 128;
/// The variable of that track.
const CONSTANT: Var = Var::MAX - 1;

/// Facts about numerals that arithmetic alone cannot state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Digits {
    /// (a, b): b is a with a 0 appended.
    Shift,
    /// (a): a is 1 followed by a multiple of this many zeros.
    Place(u32),
    /// (a, b): b is the place value of the last non-zero digit of a.
    LastPlace,
    /// (a, b, c) in base 2: where a has the bit i and b the bit j, c has bit 2i + j of this table.
    Bitwise(u8),
}

/// A multiple of a number's digit sum, in the base whose digits are `width` of the system's.
pub struct Summand {
    pub factor: i64,
    pub width: u32,
}

impl DfaBuilder<'_> {
    /// Accepts every valid numeral.
    pub fn numerals(self, var: Var) -> Result<Dfa> {
        let states = self.system.numerals();
        self.crawl(vec![var], 0, |state: u8, row| {
            let state = &states[usize::from(state)];
            state.next.iter().zip(0..).for_each(|(&next, digit)| row.add(digit, next));
            Ok(state.may_end)
        })
    }

    /// Drops the words that are no numerals.
    pub fn valid_part(self, dfa: Dfa) -> Result<Dfa> {
        let vars = if self.system.base().is_some() { Vec::new() } else { dfa.vars.clone() };
        vars.into_iter().try_fold(dfa, |valid, var| self.and(&valid, &self.numerals(var)?))
    }

    fn scan<K: Copy + Eq + Hash>(
        self,
        vars: Vec<Var>,
        start: K,
        step: impl Fn(K, u32) -> Option<K>,
        accepts: impl Fn(K) -> bool,
    ) -> Result<Dfa> {
        let letters = self.letter_count(vars.len())?;
        self.valid_part(self.crawl(vars, start, |key, row| {
            (0..letters).for_each(|letter| step(key, letter).into_iter().for_each(|next| row.add(letter, next)));
            Ok(accepts(key))
        })?)
    }

    /// Over the variables 0, 1, and so on.
    pub fn digits(self, fact: Digits) -> Result<Dfa> {
        let at = |letter, track| self.digit(letter, track);
        match fact {
            Digits::Shift => {
                let step = |owed, letter| (at(letter, 0) == owed).then(|| at(letter, 1));
                self.scan(vec![0, 1], 0, step, |owed| owed == 0)
            }
            // The state counts down to the next multiple of the stride; `stride` itself is the start.
            Digits::Place(stride) => {
                let step = |left: u32, digit| match digit {
                    0 if left == stride => Some(stride),
                    0 => Some(left.checked_sub(1).unwrap_or(stride - 1)),
                    _ => (digit == 1 && left == stride).then_some(0),
                };
                self.scan(vec![0], stride, step, |left| left == 0)
            }
            Digits::LastPlace => {
                let step = |is_past, letter| match at(letter, 1) {
                    _ if is_past => (letter == 0).then_some(true),
                    0 => Some(false),
                    mark => (mark == 1 && at(letter, 0) > 0).then_some(true),
                };
                self.scan(vec![0, 1], false, step, |is_past| is_past)
            }
            Digits::Bitwise(table) => {
                let step =
                    |(), letter| (table >> (2 * at(letter, 0) + at(letter, 1)) & 1 == at(letter, 2)).then_some(());
                self.scan(vec![0, 1, 2], (), step, |()| true)
            }
        }
    }

    /// Over one variable for each summand, from 0. `add` takes in what each place adds to their total, and must
    /// leave a state as it is for 0.
    pub fn digit_sums<S: Copy + Eq + Hash>(
        self,
        summands: &[Summand],
        start: S,
        add: impl Fn(S, i64) -> S,
        accepts: impl Fn(S) -> bool,
    ) -> Result<Dfa> {
        let is_period = |period: &u32| summands.iter().all(|summand| period.is_multiple_of(summand.width));
        let (period, tracks) = ((1..).find(is_period).unwrap_or(1), summands.len());
        let added = |letter, place: u32| {
            let worth = |(track, Summand { factor, width }): (usize, &Summand)| {
                factor * i64::from(self.digit(letter, track)) * i64::from(self.radix()).pow(place % width)
            };
            summands.iter().enumerate().map(worth).sum()
        };
        if period == 1 {
            return self.scan(
                (0..tracks as Var).collect(),
                start,
                |sum, letter| Some(add(sum, added(letter, 0))),
                accepts,
            );
        }
        // Which place a digit has shows only at the end. So a hidden track guesses it, by a 1 that the numerals
        // follow after a multiple of `period` places. The state has the last place that was read, modulo that.
        let mark = self.letter_count(tracks)?;
        let step = |(place, sum): (Option<u32>, S), letter: u32| match place {
            None => (letter == 0 || letter == mark).then_some(((letter == mark).then_some(0), sum)),
            Some(place) => {
                let place = place.checked_sub(1).unwrap_or(period - 1);
                (letter < mark).then(|| (Some(place), add(sum, added(letter, place))))
            }
        };
        let is_done = |(place, sum)| place == Some(0) && accepts(sum);
        self.project(&self.scan((0..=tracks as Var).collect(), (None, start), step, is_done)?, &[tracks as Var], 1)
    }

    /// Holds where `form` stands in `relation` to 0.
    pub fn comparison(self, form: &Linear, relation: Relation) -> Result<Dfa> {
        self.comparison_within(&Dfa::truth(true), form, relation)
    }

    /// The part of `within` where it does. Only the carries that those words lead to are made.
    pub fn comparison_within(self, within: &Dfa, form: &Linear, relation: Relation) -> Result<Dfa> {
        let small = |n: &Int, most| i64::try_from(n).ok().filter(|n| n.unsigned_abs() <= most);
        let terms = form.terms.iter().map(|(var, factor)| Some((*var, small(factor, LARGEST_COEFFICIENT)?)));
        let too_large = || Error::too_large(format!("a number is multiplied by more than {LARGEST_COEFFICIENT}"));
        let (mut terms, constant) = (terms.collect::<Option<Vec<_>>>().ok_or_else(too_large)?, &form.constant);
        if let Some(constant) = small(constant, LARGEST_INLINE_CONSTANT) {
            return self.small_comparison(within, &terms, constant, relation);
        }
        terms.push((CONSTANT, if *constant > Int::ZERO { 1 } else { -1 }));
        let mut spelled = Dfa::blank(vec![CONSTANT]);
        for (digit, to) in self.system.numeral(&constant.abs()).into_iter().zip(1..) {
            let leading_zero = (to == 1).then_some(Edge { letter: 0, to: 0 });
            spelled.push(false, leading_zero.into_iter().chain([Edge { letter: digit.into(), to }]));
        }
        spelled.push(true, []);
        self.project(&self.small_comparison(&self.and(within, &spelled)?, &terms, 0, relation)?, &[CONSTANT], 1)
    }

    fn small_comparison(self, within: &Dfa, terms: &[(Var, i64)], constant: i64, relation: Relation) -> Result<Dfa> {
        let vars = Vec::from_iter(terms.iter().map(|term| term.0));
        let within = self.widen(within, &vars)?;
        let letters = self.relettering(&within.vars, &vars)?;
        let mut carries = Carries::new(self.system, terms, constant, relation);
        self.crawl(within.vars.clone(), (0, Carries::START), |(state, carry), row| {
            self.count(3 * within.edges(state).len());
            for edge in within.edges(state) {
                if let Some(next) = carries.after(carry, letters[edge.letter as usize])? {
                    row.add(edge.letter, (edge.to, next));
                }
            }
            self.check_bytes(carries.bytes())?;
            Ok(within.accepts_at(state) && carries.holds(carry))
        })
    }
}
