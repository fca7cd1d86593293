//! A number while its program is being written. Sums stay unevaluated, so that their terms can cancel.

use smallvec::{SmallVec, smallvec};

use crate::program::Register;

/// A constant plus multiples of registers.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Value {
    pub constant: i64,
    /// By increasing register. No factor is 0.
    pub terms: SmallVec<[(Register, i64); 2]>,
}

/// The least and the greatest that a number can be.
pub(super) type Extremes = (i64, i64);

pub(super) const ANY: Extremes = (i64::MIN, i64::MAX);
pub(super) const NATURAL: Extremes = (0, i64::MAX);

impl From<i64> for Value {
    fn from(constant: i64) -> Self {
        Self { constant, terms: SmallVec::new() }
    }
}

impl Value {
    pub fn of(register: Register) -> Self {
        Self { constant: 0, terms: smallvec![(register, 1)] }
    }

    pub fn fixed(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Adds `factor` times `other`. `None` if a factor outgrows a word.
    pub fn plus(&self, other: &Self, factor: i64) -> Option<Self> {
        self.combine(other, |own, theirs| own.checked_add(theirs.checked_mul(factor)?))
    }

    /// The same modulo 2^64. Nothing can be told of the result until it is in a register.
    pub fn wrapping_plus(&self, other: &Self, factor: i64) -> Self {
        self.combine(other, |own, theirs| Some(own.wrapping_add(theirs.wrapping_mul(factor)))).unwrap_or_default()
    }

    fn combine(&self, other: &Self, add: impl Fn(i64, i64) -> Option<i64>) -> Option<Self> {
        let mut terms = self.terms.clone();
        for &(register, factor) in &other.terms {
            match terms.binary_search_by_key(&register, |term| term.0) {
                Ok(at) => terms[at].1 = add(terms[at].1, factor)?,
                Err(at) => terms.insert(at, (register, add(0, factor)?)),
            }
        }
        terms.retain(|term| term.1 != 0);
        Some(Self { constant: add(self.constant, other.constant)?, terms })
    }
}
