//! Linear forms in variables that stand for natural numbers.

use std::ops::{Add, Mul, Sub};

use mexly_numbers::Int;

use super::Var;

/// A constant plus multiples of variables.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// In order of variable, without zero factors.
    pub terms: Vec<(Var, Int)>,
    pub constant: Int,
}

/// A term of a linear form, as the rule language and Walnut write it.
pub fn times(factor: impl Into<Int>, text: &str) -> String {
    let factor = factor.into();
    if factor.is_one() { text.into() } else { format!("{factor}*{text}") }
}

impl Linear {
    pub fn var(var: Var) -> Self {
        Self { terms: vec![(var, Int::ONE)], constant: Int::ZERO }
    }

    pub fn vars(vars: &[Var]) -> Vec<Self> {
        vars.iter().copied().map(Self::var).collect()
    }

    pub fn int(constant: impl Into<Int>) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }

    pub fn sum_of(vars: impl IntoIterator<Item = Var>) -> Self {
        vars.into_iter().fold(Self::default(), |sum, var| &sum + &Self::var(var))
    }

    pub fn plus(&self, constant: impl Into<Int>) -> Self {
        self + &Self::int(constant)
    }

    pub fn negated(&self) -> Self {
        self * &Int::NEG_ONE
    }

    pub fn as_int(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }
}

impl Add<&Linear> for &Linear {
    type Output = Linear;

    fn add(self, other: &Linear) -> Linear {
        let mut terms = [self.terms.as_slice(), &other.terms].concat();
        terms.sort_by_key(|term| term.0);
        terms.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 += &later.1).is_some());
        terms.retain(|term| !term.1.is_zero());
        Linear { terms, constant: &self.constant + &other.constant }
    }
}

impl Mul<&Int> for &Linear {
    type Output = Linear;

    fn mul(self, factor: &Int) -> Linear {
        let scaled = self.terms.iter().map(|(var, old)| (*var, old * factor));
        Linear { terms: scaled.filter(|term| !term.1.is_zero()).collect(), constant: &self.constant * factor }
    }
}

impl Sub<&Linear> for &Linear {
    type Output = Linear;

    fn sub(self, other: &Linear) -> Linear {
        self.add(&other.negated())
    }
}
