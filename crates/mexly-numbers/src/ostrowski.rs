//! Numeration systems whose place values obey a linear recurrence: base k, Ostrowski's systems, Tribonacci and others.
//!
//! The places are U(0) = 1, U(1), ..., and from some point on U(i) = c1*U(i - 1) + c2*U(i - 2) + ... Addition is a
//! finite automaton if that recurrence has a Pisot root. The continued fractions [0; a, a, ...] and
//! [0; 1, k, 1, k, ...] between them serve every real quadratic field.
//! Numerals have their most significant digit first, and those of one length sort as their values do.

use std::array::from_fn;
use std::fmt;

use crate::integer::gcd;
use crate::{Int, Quadratic};

const MOST_ORDER: usize = 8;
const MOST_NUMERAL_STATES: usize = 16;
/// So many terms stand for a sequence in deriving the automaton of the numerals. 16 to this power fits with room to spare.
const KNOWN_TERMS: usize = 28;
/// A name lists this many places more than the recurrence needs.
const PLACES_FOR_SHOW: usize = 2;

/// The first terms of a sequence that obeys the recurrence of the places: as many as its order, and then zeros.
pub type Terms = [i64; MOST_ORDER];

/// A way to write whole numbers as digits. Each digit in turn is the largest that fits.
///
/// Each of c1, c1 + c2, ... is positive. So a sequence that obeys the recurrence never falls once its
/// [`Terms`] are non-negative and in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Numeration {
    /// The places before the recurrence applies. There are `order` of them.
    first: [u16; MOST_ORDER],
    coefficients: [i8; MOST_ORDER],
    order: u8,
    digits: u8,
    /// [0; 1, k, 1, k, ...], k >= 2, with two of Ostrowski's digits read as one: the pair (0, d) is
    /// the digit d, and (1, 0) is the digit k + 1, which is worth U(i + 1) - U(i) and cannot follow k.
    is_paired: bool,
}

/// A state of the automaton that accepts the valid numerals, from state 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NumeralState {
    pub may_end: bool,
    /// The state after each digit that may come next. Those digits run from 0.
    pub next: Vec<u8>,
}

impl Numeration {
    pub const MOST_DIGITS: u8 = 16;
    pub const BINARY: Self = Self::in_base(2);
    pub const ZECKENDORF: Self = Self::quadratic(2, [1, 1], 2);
    pub const TRIBONACCI: Self =
        Self { first: [1, 2, 4, 0, 0, 0, 0, 0], coefficients: [1, 1, 1, 0, 0, 0, 0, 0], order: 3, ..Self::BINARY };

    const fn in_base(base: u8) -> Self {
        Self { order: 1, ..Self::quadratic(0, [base as i8, 0], base) }
    }

    const fn quadratic(second: u8, [t, s]: [i8; 2], digits: u8) -> Self {
        let (first, coefficients) = ([1, second as u16, 0, 0, 0, 0, 0, 0], [t, s, 0, 0, 0, 0, 0, 0]);
        Self { first, coefficients, order: 2, digits, is_paired: false }
    }

    /// The bases and Ostrowski's systems, those with fewer digits first.
    pub fn all() -> impl Iterator<Item = Self> {
        (2..=Self::MOST_DIGITS).flat_map(|digits| {
            let metallic = Self::quadratic((digits - 1).max(2), [digits as i8 - 1, 1], digits);
            let paired = Self { is_paired: true, ..Self::quadratic(digits, [digits as i8, -1], digits) };
            [Self::in_base(digits), metallic].into_iter().chain((digits >= 4).then_some(paired))
        })
    }

    /// The system whose places begin with `first` and go on by `coefficients`, which may be fewer. `None` unless
    /// they increase from 1, the sums c1, c1 + c2, ... are positive, and a small automaton accepts the numerals.
    pub fn with_places(first: &[u16], coefficients: &[i8]) -> Option<Self> {
        let is_positive = |end| coefficients[..end].iter().map(|&c| i32::from(c)).sum::<i32>() > 0;
        let is_sized = (1..=first.len()).contains(&coefficients.len()) && first.len() <= MOST_ORDER;
        if !is_sized || first[0] != 1 || !(1..=coefficients.len()).all(is_positive) {
            return None;
        }
        let mut system = Self { order: first.len() as u8, ..Self::in_base(0) };
        system.first[..first.len()].copy_from_slice(first);
        system.coefficients[..coefficients.len()].copy_from_slice(coefficients);
        system.digits = system.greedy_numerals()?.iter().map(|state| state.next.len() as u8).max()?;
        Some(system)
    }

    /// The system that is displayed as `name`.
    pub fn named(name: &str) -> Option<Self> {
        let listed = || {
            let (places, sum) = name.strip_prefix("greedy [")?.split_once(", ...; U(i) = ")?;
            let places = Vec::from_iter(places.split(", ").take(MOST_ORDER + PLACES_FOR_SHOW));
            let first = places[..places.len().checked_sub(PLACES_FOR_SHOW)?].iter().map(|place| place.parse().ok());
            let first = first.collect::<Option<Vec<u16>>>()?;
            let coefficient = |back: usize| {
                let Some((before, _)) = sum.split_once(&format!("U(i - {back})")) else { return Some(0) };
                let factor = before.rsplit(')').next()?.replace([' ', '+'], "");
                if matches!(&*factor, "" | "-") { factor + "1" } else { factor }.parse().ok()
            };
            Self::with_places(&first, &(1..=first.len()).map(coefficient).collect::<Option<Vec<_>>>()?)
        };
        Self::all().chain([Self::TRIBONACCI]).chain(listed()).find(|system| system.to_string() == name)
    }

    /// The digits are 0 to one less than this.
    pub fn digits(self) -> u8 {
        self.digits
    }

    pub fn base(self) -> Option<u8> {
        (self.order == 1).then_some(self.digits)
    }

    /// How many terms of a sequence settle the rest.
    pub fn order(self) -> usize {
        self.order.into()
    }

    /// (t, s) with root^2 = t*root + s, in a system that has a [`Numeration::root`].
    pub fn recurrence(self) -> (i64, i64) {
        (self.coefficients[0].into(), self.coefficients[1].into())
    }

    /// The same sequence from its second term on.
    pub fn shifted(self, terms: &Terms) -> Terms {
        let (mut later, last) = ([0; MOST_ORDER], self.order() - 1);
        later[..last].copy_from_slice(&terms[1..=last]);
        later[last] = (0..=last).map(|back| i64::from(self.coefficients[back]) * terms[last - back]).sum();
        later
    }

    /// What `digit` is worth in the last place, in the one before, and so on. The like terms of a whole numeral
    /// become, when the digit is appended, these plus their own [`Numeration::shifted`].
    pub fn worth(self, digit: u8) -> Terms {
        let places = self.first.map(i64::from);
        if self.is_paired && digit == self.digits - 1 {
            let above = self.shifted(&places);
            return from_fn(|at| above[at] - places[at]);
        }
        places.map(|place| place * i64::from(digit))
    }

    /// What `digit` is worth in a place, given the place `above` that.
    pub fn worth_between(self, digit: u8, place: &Int, above: &Int) -> Int {
        if self.is_paired && digit == self.digits - 1 { above - place } else { place * digit }
    }

    /// The automaton of the valid numerals. It has at most 16 states.
    pub fn numerals(self) -> Vec<NumeralState> {
        let (all, state) = (usize::from(self.digits), |next| NumeralState { may_end: true, next });
        if self.base().is_some() {
            vec![state(vec![0; all])]
        } else if self.is_paired {
            [all, all - 1].map(|count| state((0..count).map(|digit| (digit == all - 2).into()).collect())).into()
        } else {
            self.greedy_numerals().expect("a system is made only if its numerals have an automaton")
        }
    }

    /// A state is the sequence R such that the next m digits must be worth less than R(m). It starts as U, and the
    /// digit d takes it to R(m + 1) - d*U(m), kept between 0 and U(m). That obeys the recurrence again past the known
    /// terms, provided that it has by then settled on its side of both bounds.
    fn greedy_numerals(self) -> Option<Vec<NumeralState>> {
        type Known = [i128; KNOWN_TERMS];
        let order = self.order();
        let after = |terms: &[i128]| terms.iter().rev().zip(self.coefficients).map(|(u, c)| u * i128::from(c)).sum();
        let mut places: Known = [1; KNOWN_TERMS];
        for at in 1..KNOWN_TERMS {
            places[at] = if at < order { self.first[at].into() } else { after(&places[..at]) };
            if places[at] <= places[at - 1] || places[at] > places[at - 1] * i128::from(Self::MOST_DIGITS) {
                return None;
            }
        }
        let keeps_sign = |terms: Known| {
            let last = &terms[KNOWN_TERMS - order..];
            last[0] >= 0 && last.is_sorted() || last[0] <= 0 && last.iter().rev().is_sorted()
        };
        let (mut bounds, mut states) = (vec![places], Vec::new());
        while let Some(&bound) = bounds.get(states.len()) {
            let longer: Known = from_fn(|m| bound.get(m + 1).copied().unwrap_or_else(|| after(&bound)));
            let mut next = Vec::new();
            for digit in 0.. {
                let left: Known = from_fn(|m| longer[m] - digit * places[m]);
                if !keeps_sign(left) || !keeps_sign(from_fn(|m| places[m] - left[m])) {
                    return None;
                }
                let kept: Known = from_fn(|m| left[m].clamp(0, places[m]));
                if kept == [0; KNOWN_TERMS] {
                    break;
                }
                let number = bounds.iter().position(|known| *known == kept).unwrap_or(bounds.len());
                if number == MOST_NUMERAL_STATES || digit == Self::MOST_DIGITS.into() {
                    return None;
                }
                bounds.extend((number == bounds.len()).then_some(kept));
                next.push(number as u8);
            }
            states.push(NumeralState { may_end: bound[0] > 0, next });
        }
        Some(states)
    }

    /// [`Numeration::shifted`], for terms of any size.
    fn shift(self, terms: &mut [Int]) {
        terms[0] = terms.iter().rev().zip(self.coefficients).map(|(term, by)| term * by).sum();
        terms.rotate_left(1);
    }

    fn first_places(self) -> Vec<Int> {
        self.first[..self.order()].iter().map(|&place| place.into()).collect()
    }

    /// U(0), U(1), ...: U(i) is written 1 and i zeros, and the numerals of length i are those below it.
    pub fn places(self) -> impl Iterator<Item = Int> {
        let mut ahead = self.first_places();
        std::iter::repeat_with(move || {
            let place = ahead[0].clone();
            self.shift(&mut ahead);
            place
        })
    }

    /// The digits of `n` without leading zeros. Empty unless `n` is positive.
    pub fn numeral(self, n: &Int) -> Vec<u8> {
        let (mut length, mut ahead) = (0, self.first_places());
        while ahead[0] <= *n {
            self.shift(&mut ahead);
            length += 1;
        }
        // The places of a huge number are too many to keep, so the recurrence is run backwards.
        let reach = self.coefficients.iter().rposition(|&by| by != 0).unwrap_or(0);
        let mut rest = n.clone();
        let digit_at = |at: usize| {
            let place = if at < self.order() {
                self.first[at].into()
            } else {
                let nearer: Int = ahead[..reach].iter().rev().zip(self.coefficients).map(|(term, by)| term * by).sum();
                (&ahead[reach] - nearer) / self.coefficients[reach]
            };
            let digit = if self.is_paired && rest >= &ahead[0] - &place {
                rest -= &ahead[0] - &place;
                self.digits - 1
            } else {
                let digit = u8::try_from(&rest / &place).expect("the rest is below the next place");
                rest -= &place * digit;
                digit
            };
            ahead.rotate_right(1);
            ahead[0] = place;
            digit
        };
        (0..length).rev().map(digit_at).collect()
    }

    pub fn value(self, numeral: &[u8]) -> Int {
        let mut terms = vec![Int::ZERO; self.order()];
        for &digit in numeral {
            self.shift(&mut terms);
            terms.iter_mut().zip(self.worth(digit)).for_each(|(term, worth)| *term += worth);
        }
        terms.swap_remove(0)
    }

    /// Whether it is one of [`Numeration::all`]. Addition takes far more states in the others.
    pub fn is_classical(self) -> bool {
        self.base().is_some() || self.is_ostrowski()
    }

    fn is_ostrowski(self) -> bool {
        let ((t, s), second) = (self.recurrence(), i64::from(self.first[1]));
        self.is_paired || self.order == 2 && s == 1 && second == t.max(2)
    }

    /// In Ostrowski's systems, the irrational rate at which the places grow. For n >= 1, floor(n * root) is
    /// floor(root) more than the numeral of n - 1 with a 0 appended.
    pub fn root(self) -> Option<Quadratic> {
        let (t, s) = self.is_ostrowski().then(|| self.recurrence())?;
        Quadratic::half_of_sum(t.into(), &(t * t + 4 * s).into())
    }

    /// `[p, q, r]` in lowest terms with `number` = (p + q * root)/r and r > 0, if it lies in that field.
    pub fn in_terms_of_root(self, number: &Quadratic) -> Option<[Int; 3]> {
        let [whole, surd, radicand, denominator] = number.parts();
        if number.is_rational() {
            return Some([whole.clone(), Int::ZERO, denominator.clone()]);
        }
        let root = self.root()?;
        let [root_whole, root_surd, root_radicand, root_denominator] = root.parts();
        let parts = [whole * root_surd - surd * root_whole, surd * root_denominator, denominator * root_surd];
        let common = gcd(&gcd(&parts[0], &parts[1]), &parts[2]);
        (radicand == root_radicand).then(|| parts.map(|part| part / &common))
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (t, _) = self.recurrence();
        match *self {
            Self::ZECKENDORF => write!(out, "Zeckendorf"),
            Self::TRIBONACCI => write!(out, "Tribonacci"),
            Self { order: 1, .. } => write!(out, "base {t}"),
            Self { is_paired: true, .. } => write!(out, "paired Ostrowski [0; 1, {k}, 1, {k}, ...]", k = t - 2),
            _ if self.is_ostrowski() => write!(out, "Ostrowski [0; {t}, {t}, ...]"),
            _ => {
                write!(out, "greedy [")?;
                self.places().take(self.order() + PLACES_FOR_SHOW).try_for_each(|place| write!(out, "{place}, "))?;
                write!(out, "...; U(i) =")?;
                for (back, by) in (1..).zip(self.coefficients).filter(|term| term.1 != 0) {
                    let sign = if back == 1 { "" } else { [" +", " -"][usize::from(by < 0)] };
                    let factor = if by.unsigned_abs() == 1 { String::new() } else { format!("{} ", by.unsigned_abs()) };
                    write!(out, "{sign} {factor}U(i - {back})")?;
                }
                write!(out, "]")
            }
        }
    }
}
