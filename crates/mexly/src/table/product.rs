//! A whole number that changes by ratios, and a running total of its values, exactly or modulo any number.

use mexly_numbers::Int;
use mexly_numbers::integer::gcd;
use mexly_numbers::ops::{ExtendedGcd, RemEuclid};

/// The number is `exact * above / below`, and the total is `total / below`. Only factors that are prime to the modulus
/// can be divided out later, so the others stay in `exact`. In a binomial coefficient they come to little.
pub(super) struct Product<'a> {
    modulus: Option<&'a Int>,
    exact: Int,
    above: Int,
    below: Int,
    total: Int,
}

/// The least remainder that is not negative, or without a modulus the number itself.
pub(super) fn reduced(number: Int, modulus: Option<&Int>) -> Int {
    match modulus {
        Some(modulus) => number.rem_euclid(modulus).into(),
        None => number,
    }
}

impl<'a> Product<'a> {
    /// The number is 1, and the total 0.
    pub fn new(modulus: Option<&'a Int>) -> Self {
        Self { modulus, exact: Int::ONE, above: Int::ONE, below: Int::ONE, total: Int::ZERO }
    }

    /// Both must be positive, and the number must stay whole.
    pub fn scale(&mut self, by: Int, over: Int) {
        let [(by, unit_above), (over, unit_below)] = [by, over].map(|factor| self.split(factor));
        self.exact = &self.exact * by / over;
        if self.modulus.is_some() {
            self.above = reduced(&self.above * unit_above, self.modulus);
            self.below = reduced(&self.below * &unit_below, self.modulus);
            self.total = reduced(&self.total * unit_below, self.modulus);
        }
    }

    pub fn add_to_total(&mut self) {
        self.total += &self.exact * &self.above;
    }

    pub fn total(self) -> Int {
        let inverse = self.modulus.map_or(Int::ONE, |modulus| self.below.gcd_ext(modulus).1);
        reduced(self.total * inverse, self.modulus)
    }

    /// Into what must be kept exactly, and the rest.
    fn split(&self, mut factor: Int) -> (Int, Int) {
        let Some(modulus) = self.modulus else { return (factor, Int::ONE) };
        let (mut kept, mut shared) = (Int::ONE, gcd(&factor, modulus));
        while !shared.is_one() {
            factor /= &shared;
            kept *= &shared;
            shared = gcd(&factor, &shared);
        }
        (kept, factor)
    }
}
