//! Numeration systems in which addition is a finite automaton: base k, and Ostrowski's systems.
//!
//! The place values of each obey U(i + 1) = t*U(i) + s*U(i - 1) with U(0) = 1. The continued
//! fractions [0; a, a, ...] and [0; 1, k, 1, k, ...] between them serve every real quadratic field.
//! Numerals have their most significant digit first, and those of one length sort as their values do.

use std::fmt;

use crate::integer::gcd;
use crate::{Int, Quadratic};

/// A way to write whole numbers as digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Numeration(PlaceValues);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum PlaceValues {
    Base(u8),
    /// Places 1, 2, 3, 5, ...; a 1 is followed by 0.
    Zeckendorf,
    /// [0; a, a, ...], a >= 2: the digit a is followed by 0, and so cannot come last.
    Metallic(u8),
    /// [0; 1, k, 1, k, ...], k >= 2, with two of Ostrowski's digits read as one: the pair (0, d) is
    /// the digit d, and (1, 0) is the digit k + 1, which is worth U(i + 1) - U(i) and cannot follow k.
    Alternating(u8),
}

impl Numeration {
    pub const MOST_DIGITS: u8 = 16;
    pub const BINARY: Self = Self(PlaceValues::Base(2));
    pub const ZECKENDORF: Self = Self(PlaceValues::Zeckendorf);

    /// Every system, those with fewer digits first.
    pub fn all() -> impl Iterator<Item = Self> {
        (2..=Self::MOST_DIGITS).flat_map(|digits| {
            let metallic = if digits == 2 { PlaceValues::Zeckendorf } else { PlaceValues::Metallic(digits - 1) };
            let alternating = (digits >= 4).then(|| PlaceValues::Alternating(digits - 2));
            [PlaceValues::Base(digits), metallic].into_iter().chain(alternating).map(Self)
        })
    }

    /// The system that is displayed as `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|system| system.to_string() == name)
    }

    /// The digits are 0 to one less than this.
    pub fn digits(self) -> u8 {
        match self.0 {
            PlaceValues::Base(base) => base,
            PlaceValues::Zeckendorf => 2,
            PlaceValues::Metallic(a) => a + 1,
            PlaceValues::Alternating(k) => k + 2,
        }
    }

    pub fn base(self) -> Option<u8> {
        if let PlaceValues::Base(base) = self.0 { Some(base) } else { None }
    }

    /// (t, s) in the recurrence of the place values.
    pub fn recurrence(self) -> (i64, i64) {
        match self.0 {
            PlaceValues::Base(base) => (base.into(), 0),
            PlaceValues::Zeckendorf => (1, 1),
            PlaceValues::Metallic(a) => (a.into(), 1),
            PlaceValues::Alternating(k) => (i64::from(k) + 2, -1),
        }
    }

    /// What `digit` is worth in the last place, and what it would be worth one place lower.
    /// Appending it takes a numeral's own such pair (x, y) to (t*x + s*y, x) plus this pair.
    pub fn worth(self, digit: u8) -> (i64, i64) {
        let lower = match self.0 {
            PlaceValues::Zeckendorf => digit.into(),
            PlaceValues::Alternating(k) => (digit == k + 1).into(),
            PlaceValues::Base(_) | PlaceValues::Metallic(_) => 0,
        };
        (digit.into(), lower)
    }

    /// Whether `digit` limits what may follow it.
    pub fn is_tight(self, digit: u8) -> bool {
        match self.0 {
            PlaceValues::Base(_) => false,
            PlaceValues::Zeckendorf => digit == 1,
            PlaceValues::Metallic(top) | PlaceValues::Alternating(top) => digit == top,
        }
    }

    /// The largest digit that may follow a tight one.
    pub fn most_after_tight(self) -> u8 {
        if let PlaceValues::Alternating(k) = self.0 { k } else { 0 }
    }

    pub fn may_end_tight(self) -> bool {
        !matches!(self.0, PlaceValues::Metallic(_))
    }

    /// U(0), U(1), ...: U(i) is written 1 and i zeros, and the numerals of length i are those below it.
    pub fn places(self) -> impl Iterator<Item = Int> {
        let (t, s) = self.recurrence();
        let first = (Int::ONE, Int::from(self.worth(1).1));
        std::iter::successors(Some(first), move |(x, y)| Some((x * t + y * s, x.clone()))).map(|(place, _)| place)
    }

    /// The digits of `n` without leading zeros. Empty unless `n` is positive.
    pub fn numeral(self, n: &Int) -> Vec<u8> {
        let (t, s) = self.recurrence();
        let (mut length, mut place, mut above) = (0, Int::from(self.worth(1).1), Int::ONE);
        while above <= *n {
            (length, above, place) = (length + 1, &above * t + &place * s, above);
        }
        let mut rest = n.clone();
        let digit_at_next_place = |_| {
            let digit = match self.0 {
                PlaceValues::Alternating(k) if rest >= &above - &place => {
                    rest -= &above - &place;
                    k + 1
                }
                _ => {
                    let digit = u8::try_from(&rest / &place).expect("the rest is below the next place");
                    rest -= &place * digit;
                    digit
                }
            };
            let below = if s == 0 { &place / t } else { (&above - &place * t) * s };
            above = std::mem::replace(&mut place, below);
            digit
        };
        (0..length).map(digit_at_next_place).collect()
    }

    pub fn value(self, numeral: &[u8]) -> Int {
        let (t, s) = self.recurrence();
        let append = |(x, y): (Int, Int), &digit| {
            let (last, lower) = self.worth(digit);
            (&x * t + y * s + last, x + lower)
        };
        numeral.iter().fold((Int::ZERO, Int::ZERO), append).0
    }

    /// The irrational rate at which the places grow. For n >= 1, floor(n * root) is floor(root) more
    /// than the numeral of n - 1 with a 0 appended.
    pub fn root(self) -> Option<Quadratic> {
        let (t, s) = self.recurrence();
        Quadratic::half_of_sum(t.into(), &(t * t + 4 * s).into()).filter(|root| !root.is_rational())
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
        match self.0 {
            PlaceValues::Base(base) => write!(out, "base {base}"),
            PlaceValues::Zeckendorf => write!(out, "Zeckendorf"),
            PlaceValues::Metallic(a) => write!(out, "Ostrowski [0; {a}, {a}, ...]"),
            PlaceValues::Alternating(k) => write!(out, "paired Ostrowski [0; 1, {k}, 1, {k}, ...]"),
        }
    }
}
