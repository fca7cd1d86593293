//! Polynomials whose coefficients are intervals, and whose indeterminates are never negative.

use mexly_numbers::Int;
use mexly_numbers::integer::{bit_length, floor_div_rem, is_negative};
use smallvec::SmallVec;

use crate::limits::MOST_BITS;

/// A product with more terms is given up.
const MOST_TERMS: usize = 256;

/// Some number that is at least 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Indeterminate {
    /// A whole number: how far a loop variable lies above its least value.
    Offset(u32),
    /// How far a term lies above a lower bound.
    Slack(u32),
    /// `base^t - (base - 1)^t - t`, where `t` is that offset; for base 2, less `t*(t - 1)/2` too. Powers share these, so
    /// that they can cancel.
    Surplus { offset: u32, base: u8 },
    /// With `s` for that offset times the factor: `fib(s + 1) - 1`, or if `is_later` then `fib(s + 2) - 1 - s`.
    FibSurplus { offset: u32, factor: u8, is_later: bool },
}

/// A sorted product of indeterminates.
type Monomial = SmallVec<[Indeterminate; 2]>;

/// It encloses an expression if each of its values comes from some indeterminates and coefficients in the intervals.
#[derive(Debug, Clone)]
pub(super) struct Enclosure {
    /// Each with its least and greatest coefficient. The constant term comes first.
    terms: Vec<(Monomial, [Int; 2])>,
    /// Positive, and common to all coefficients.
    denominator: Int,
}

impl From<Int> for Enclosure {
    fn from(value: Int) -> Self {
        Self::between(value.clone(), value)
    }
}

impl From<Indeterminate> for Enclosure {
    fn from(indeterminate: Indeterminate) -> Self {
        let mut enclosure = Self::from(Int::ZERO);
        enclosure.terms.push((Monomial::from_elem(indeterminate, 1), [Int::ONE, Int::ONE]));
        enclosure
    }
}

impl Enclosure {
    pub fn between(low: Int, high: Int) -> Self {
        Self { terms: vec![(Monomial::new(), [low, high])], denominator: Int::ONE }
    }

    /// Anything from 0 to 1.
    pub fn fraction() -> Self {
        Self::between(Int::ZERO, Int::ONE)
    }

    /// The value, if it is one known whole number.
    pub fn exact(&self) -> Option<&Int> {
        match &self.terms[..] {
            [(_, [low, high])] if low == high && self.denominator.is_one() => Some(low),
            _ => None,
        }
    }

    /// The factor and the offset, if this is exactly their product.
    pub fn multiple_of_offset(&self) -> Option<(&Int, u32)> {
        let [(_, constant), (monomial, [low, high])] = &self.terms[..] else { return None };
        let [Indeterminate::Offset(offset)] = monomial[..] else { return None };
        (constant.iter().all(Int::is_zero) && low == high && self.denominator.is_one()).then_some((low, offset))
    }

    pub fn is_never_negative(&self) -> bool {
        self.terms.iter().all(|(_, [low, _])| !is_negative(low))
    }

    /// A lower bound on the whole numbers that it encloses.
    pub fn least(&self) -> Option<Int> {
        let ((_, [constant, _]), others) = self.terms.split_first()?;
        if others.iter().any(|(_, [low, _])| is_negative(low)) {
            return None;
        }
        Some(-floor_div_rem(&-constant, &self.denominator)?.0)
    }

    pub fn greatest(&self) -> Option<Int> {
        self.clone().negated().least().map(|least| -least)
    }

    pub fn negated(mut self) -> Self {
        for (_, [low, high]) in &mut self.terms {
            (*low, *high) = (-&*high, -&*low);
        }
        self
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        self.merged(other, |[a, b], [c, d]| [a + c, b + d])
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        self.plus(other.negated())
    }

    /// Encloses both, and everything between them.
    pub fn hull(self, other: Self) -> Option<Self> {
        self.merged(other, |[a, b], [c, d]| [a.min(c).clone(), b.max(d).clone()])
    }

    /// The exact quotient by a positive number.
    pub fn over(self, divisor: &Int) -> Option<Self> {
        Self { denominator: self.denominator * divisor, ..self }.unless_large()
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        // The count of digits bounds the time that this takes.
        if self.bits() * other.terms.len() + other.bits() * self.terms.len() > 8 * MOST_BITS {
            return None;
        }
        let mut product = Self { denominator: &self.denominator * &other.denominator, ..Int::ZERO.into() };
        for (first, [a, b]) in &self.terms {
            for (second, [c, d]) in &other.terms {
                let mut monomial: Monomial = first.iter().chain(second).copied().collect();
                monomial.sort_unstable();
                let mut corners = [a * c, a * d, b * c, b * d];
                corners.sort_unstable();
                let [low, high] = product.coefficient(monomial);
                *low += &corners[0];
                *high += &corners[3];
            }
            product = product.unless_large()?;
        }
        Some(product)
    }

    /// Combines the coefficients of like terms. A missing term has the coefficient 0.
    fn merged(mut self, mut other: Self, combine: impl Fn(&[Int; 2], &[Int; 2]) -> [Int; 2]) -> Option<Self> {
        if self.denominator != other.denominator {
            let factor = self.denominator.clone();
            self.expand(&other.denominator);
            other.expand(&factor);
        }
        for (monomial, _) in &other.terms {
            self.coefficient(monomial.clone());
        }
        for (monomial, coefficient) in &mut self.terms {
            *coefficient = combine(coefficient, other.coefficient(monomial.clone()));
        }
        self.unless_large()
    }

    fn expand(&mut self, factor: &Int) {
        self.terms.iter_mut().flat_map(|(_, coefficient)| coefficient).for_each(|end| *end *= factor);
        self.denominator *= factor;
    }

    fn coefficient(&mut self, monomial: Monomial) -> &mut [Int; 2] {
        let at = self.terms.iter().position(|(known, _)| *known == monomial).unwrap_or_else(|| {
            self.terms.push((monomial, [Int::ZERO, Int::ZERO]));
            self.terms.len() - 1
        });
        &mut self.terms[at].1
    }

    pub fn bits(&self) -> usize {
        self.terms.iter().flat_map(|(_, coefficient)| coefficient).chain([&self.denominator]).map(bit_length).sum()
    }

    fn unless_large(self) -> Option<Self> {
        let degree = self.terms.iter().map(|(monomial, _)| monomial.len()).max()?;
        (self.terms.len().max(degree) <= MOST_TERMS && self.bits() <= 16 * MOST_BITS).then_some(self)
    }
}
