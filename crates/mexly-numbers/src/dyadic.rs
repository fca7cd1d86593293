//! Fractions whose denominator is a power of two: the numbers of normal play.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Bound, Mul, Neg, Sub};

use crate::integer::{bit_length, is_negative};
use crate::{Int, Natural, Rational};

/// `numerator / 2^exponent`, in lowest terms.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Dyadic {
    numerator: Int,
    exponent: usize,
}

impl Dyadic {
    pub const ZERO: Self = Self { numerator: Int::ZERO, exponent: 0 };

    /// `numerator / 2^exponent`.
    pub fn new(numerator: Int, exponent: usize) -> Self {
        let common = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent));
        Self { numerator: numerator >> common, exponent: exponent - common }
    }

    /// `None` unless the denominator is a power of two.
    pub fn from_rational(number: &Rational) -> Option<Self> {
        let exponent = number.denominator().trailing_zeros()?;
        (number.denominator() >> exponent).is_one().then(|| Self { numerator: number.numerator().clone(), exponent })
    }

    pub fn to_rational(&self) -> Rational {
        Rational::from_parts(self.numerator.clone(), Natural::ONE << self.exponent)
    }

    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    /// The denominator is 2 to this power.
    pub fn exponent(&self) -> usize {
        self.exponent
    }

    pub fn as_integer(&self) -> Option<&Int> {
        (self.exponent == 0).then_some(&self.numerator)
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn abs(&self) -> Self {
        if is_negative(&self.numerator) { -self } else { self.clone() }
    }

    pub fn half(&self) -> Self {
        Self::new(self.numerator.clone(), self.exponent + 1)
    }

    pub fn floor(&self) -> Int {
        self.scaled(0)
    }

    /// This number times `2^bits`, rounded down.
    pub fn scaled(&self, bits: usize) -> Int {
        match bits.checked_sub(self.exponent) {
            Some(shift) => &self.numerator << shift,
            None => &self.numerator >> (self.exponent - bits),
        }
    }

    /// The number born first in an interval, which must not be empty.
    pub fn simplest_between(low: Bound<&Self>, high: Bound<&Self>) -> Self {
        // On a grid twice as fine as both ends, the interval is a range of integers that holds the answer.
        let exponent_of = |end: Bound<&Self>| match end {
            Bound::Included(end) | Bound::Excluded(end) => end.exponent,
            Bound::Unbounded => 0,
        };
        let bits = exponent_of(low).max(exponent_of(high)) + 1;
        let inward = |end: Bound<&Self>, step: i8| match end {
            Bound::Included(end) => Some(end.scaled(bits)),
            Bound::Excluded(end) => Some(end.scaled(bits) + step),
            Bound::Unbounded => None,
        };
        let simplest_positive = |first: Int, last: Option<Int>| {
            let before = first - Int::ONE;
            let integer = ((&before >> bits) + Int::ONE) << bits;
            match last {
                Some(last) if last < integer => {
                    let spare_bits = bit_length(&(before ^ &last)).saturating_sub(1);
                    Self::new(last >> spare_bits << spare_bits, bits)
                }
                _ => Self::new(integer, bits),
            }
        };
        match (inward(low, 1), inward(high, -1)) {
            (Some(first), last) if first > Int::ZERO => simplest_positive(first, last),
            (first, Some(last)) if last < Int::ZERO => -&simplest_positive(-last, first.map(Neg::neg)),
            _ => Self::ZERO,
        }
    }
}

impl From<Int> for Dyadic {
    fn from(numerator: Int) -> Self {
        Self { numerator, exponent: 0 }
    }
}

impl From<i64> for Dyadic {
    fn from(integer: i64) -> Self {
        Int::from(integer).into()
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: Self) -> Dyadic {
        let bits = self.exponent.max(other.exponent);
        Dyadic::new(self.scaled(bits) + other.scaled(bits), bits)
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: Self) -> Dyadic {
        self + &-other
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl Mul<&Int> for &Dyadic {
    type Output = Dyadic;

    fn mul(self, factor: &Int) -> Dyadic {
        Dyadic::new(&self.numerator * factor, self.exponent)
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        let bits = self.exponent.max(other.exponent);
        self.scaled(bits).cmp(&other.scaled(bits))
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent {
            0 => write!(out, "{}", self.numerator),
            exponent => write!(out, "{}/{}", self.numerator, Natural::ONE << exponent),
        }
    }
}
