//! Linear forms in variables that stand for natural numbers.

use std::ops::{Add, Mul, Neg, Sub};

use mexly_numbers::Int;

use super::Var;

/// A constant plus multiples of variables.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct LinearForm {
    /// In order of variable, without zero factors.
    terms: Vec<(Var, Int)>,
    constant: Int,
}

impl LinearForm {
    pub fn var(var: Var) -> Self {
        Self { terms: vec![(var, Int::ONE)], constant: Int::ZERO }
    }

    pub fn vars(vars: &[Var]) -> Vec<Self> {
        vars.iter().copied().map(Self::var).collect()
    }

    pub fn int(constant: impl Into<Int>) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }

    pub fn terms(&self) -> &[(Var, Int)] {
        &self.terms
    }

    pub fn constant(&self) -> &Int {
        &self.constant
    }

    pub fn as_int(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }
}

impl Add<&LinearForm> for &LinearForm {
    type Output = LinearForm;

    fn add(self, other: &LinearForm) -> LinearForm {
        let mut terms = [self.terms.as_slice(), &other.terms].concat();
        terms.sort_by_key(|term| term.0);
        terms.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 += &later.1).is_some());
        terms.retain(|term| !term.1.is_zero());
        LinearForm { terms, constant: &self.constant + &other.constant }
    }
}

impl Add<i32> for &LinearForm {
    type Output = LinearForm;

    fn add(self, amount: i32) -> LinearForm {
        self + &LinearForm::int(amount)
    }
}

impl Mul<&Int> for &LinearForm {
    type Output = LinearForm;

    fn mul(self, factor: &Int) -> LinearForm {
        let scaled = self.terms.iter().map(|(var, old)| (*var, old * factor));
        LinearForm { terms: scaled.filter(|term| !term.1.is_zero()).collect(), constant: &self.constant * factor }
    }
}

impl Neg for &LinearForm {
    type Output = LinearForm;

    fn neg(self) -> LinearForm {
        self * &Int::NEG_ONE
    }
}

impl Sub<&LinearForm> for &LinearForm {
    type Output = LinearForm;

    fn sub(self, other: &LinearForm) -> LinearForm {
        self + &-other
    }
}
