//! Linear expressions in a quadratic irrational. Multiplying by the system's root shifts the digits.

use mexly_numbers::{Int, Quadratic};
use mexly_rules::{Real, Relation};

use super::integers::whole;
use super::{Bindings, Pieces, Translation, Translator, UnsupportedSyntax, from_signs};
use crate::automata::{Digits, Linear, Logic};

/// A sum of integer forms, each times an exact constant.
type Combination = Vec<(Quadratic, Linear)>;

impl Translator<'_> {
    fn real(&self, real: &Real, bindings: &Bindings) -> Translation<Pieces<Combination>> {
        self.nested(|| match real {
            Real::Constant(number) => whole(vec![(number.clone(), Linear::int(1))]),
            Real::Integer(expr) => {
                self.bind(self.integer(expr, bindings)?, |form| whole(vec![(Int::ONE.into(), form)]))
            }
            Real::Add(a, b) | Real::Multiply(a, b) => {
                let seconds = self.real(b, bindings)?;
                self.bind(self.real(a, bindings)?, |a| {
                    self.bind(seconds.clone(), |b| {
                        self.spend(a.len() * b.len())?;
                        whole(if let Real::Add(..) = real { [a.clone(), b].concat() } else { product(&a, &b)? })
                    })
                })
            }
            Real::Sqrt(_) => Err(UnsupportedSyntax::Always("the square root of a variable")),
            Real::Reciprocal(_) => Err(UnsupportedSyntax::Always("division by a variable")),
            Real::Power(..) => Err(UnsupportedSyntax::Always("varying powers of an irrational")),
        })
    }

    pub(super) fn floor(&self, real: &Real, bindings: &Bindings) -> Translation<Pieces<Linear>> {
        self.bind(self.real(real, bindings)?, |combination| self.floor_of(&combination))
    }

    /// A number is negative when its floor is, and positive when the floor of its negative is.
    pub(super) fn sign(&self, relation: Relation, real: &Real, bindings: &Bindings) -> Translation<Logic> {
        let is_negative = |factor: Int| {
            self.closed(|| {
                let floors = self.bind(self.real(real, bindings)?, |terms| {
                    self.floor_of(&terms.into_iter().map(|(number, form)| (number, &form * &factor)).collect())
                })?;
                Ok(Logic::any(floors.into_iter().map(|(when, floor)| when & Logic::less(&floor, &Linear::int(0)))))
            })
        };
        Ok(from_signs(relation, is_negative(Int::ONE)?, is_negative(Int::NEG_ONE)?))
    }

    pub(super) fn floor_of(&self, combination: &Combination) -> Translation<Pieces<Linear>> {
        // The combination is (rational + root * irrational) / denominator.
        let (mut rational, mut irrational, mut denominator) = (Linear::default(), Linear::default(), Int::ONE);
        for (number, form) in combination {
            let [p, q, r] = self
                .engine
                .system
                .in_terms_of_root(number)
                .ok_or_else(|| UnsupportedSyntax::InThisSystem(number.to_string()))?;
            rational = &(&rational * &r) + &(form * &(p * &denominator));
            irrational = &(&irrational * &r) + &(form * &(q * &denominator));
            denominator *= r;
        }
        self.bind(self.floor_of_root(&irrational)?, |floor| {
            self.bind(self.division(&(&rational + &floor), &denominator)?, |[quotient, _]| whole(quotient))
        })
    }

    /// floor(root * n).
    fn floor_of_root(&self, n: &Linear) -> Translation<Pieces<Linear>> {
        let root = self.engine.system.root().unwrap_or_else(|| Int::ZERO.into());
        if let Some(n) = n.as_int() {
            return whole(Linear::int(root.floor_times(n)));
        }
        let [before, shifted] = [self.var(), self.var()];
        let has_size = |size: &Linear| {
            (Logic::equal(&(&Linear::var(before) + 1), size) & Digits::Shift.of(&[before, shifted])).for_some(&[before])
        };
        let floor = &Linear::var(shifted) + &Linear::int(root.floor());
        Ok(vec![
            (has_size(&-n), &-&floor + -1),
            (has_size(n), floor),
            (Logic::equal(n, &Linear::int(0)), Linear::int(0)),
        ])
    }
}

fn product(a: &Combination, b: &Combination) -> Translation<Combination> {
    let term = |(x, f): &(Quadratic, Linear), (y, g): &(Quadratic, Linear)| {
        let form = f.as_int().map(|f| g * f).or_else(|| Some(f * g.as_int()?));
        let number = x.times(y).ok_or(UnsupportedSyntax::Always("unlike square roots"))?;
        Ok((number, form.ok_or(UnsupportedSyntax::Always("a product of two variables"))?))
    };
    a.iter().flat_map(|first| b.iter().map(move |second| term(first, second))).collect()
}
