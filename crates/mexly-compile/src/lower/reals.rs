//! Floors and signs of quadratic irrationals, in integers.

use mexly_rules::{Function, Node, Real};

use super::builder::{Builder, ERROR};
use super::value::Value;
use crate::program::{Instruction, Orders};

/// `(whole + surd * sqrt(radicand)) / denominator`, with a positive denominator.
struct Surd {
    whole: Value,
    surd: Value,
    denominator: Value,
}

/// The one radicand of a number that is built from sums, products and reciprocals of words. It is no square, or 0.
fn radicand(real: &Real) -> Option<i64> {
    match real {
        Real::Constant(number) => {
            let [_, _, radicand, _] = number.parts().map(|part| i64::try_from(part).ok());
            radicand.filter(|_| number.parts().into_iter().all(|part| i64::try_from(part).is_ok()))
        }
        Real::Integer(_) => Some(0),
        Real::Add(..) | Real::Multiply(..) | Real::Reciprocal(_) => {
            Node::Real(real).children().into_iter().try_fold(0, |shared, child| {
                let Node::Real(child) = child else { return None };
                radicand(child).filter(|&own| own == shared || own.min(shared) == 0).map(|own| own.max(shared))
            })
        }
        Real::Sqrt(_) | Real::Power(..) => None,
    }
}

impl Builder<'_> {
    /// `None`, with nothing written, where only the exact evaluator can tell.
    pub fn floor(&mut self, real: &Real) -> Option<Value> {
        if let Real::Sqrt(expr) = real {
            let square = self.int(expr);
            return Some(self.unary(Function::Isqrt, &square));
        }
        let radicand = radicand(real)?.into();
        let number = self.surd(real, &radicand);
        let numerator = self.floor_of_numerator(&number, &radicand);
        Some(self.quotient(&numerator, &number.denominator))
    }

    /// An integer with the same sign. `None` as for a floor.
    pub fn sign(&mut self, real: &Real) -> Option<Value> {
        let radicand = radicand(real)?.into();
        let number = self.surd(real, &radicand);
        let irrational = |this: &mut Self| {
            let floor = this.floor_of_numerator(&number, &radicand);
            this.bitwise(Instruction::Or, &floor, &1.into())
        };
        let test = |this: &mut Self, rational| this.jump_if(&number.surd, Orders::EQUAL, &0.into(), rational);
        Some(self.choose(test, irrational, |_| number.whole.clone()))
    }

    fn floor_of_numerator(&mut self, Surd { whole, surd, .. }: &Surd, radicand: &Value) -> Value {
        if surd.fixed() == Some(0) {
            return whole.clone();
        }
        let size = self.unary(Function::Abs, surd);
        let square = self.product(&[&size, &size, radicand]);
        // The root is not whole, so the floor of its negative is the complement of its floor.
        let (root, sign) = (self.unary(Function::Isqrt, &square), self.sign_mask(surd));
        let floor = if sign.fixed().is_some() { root } else { self.bitwise(Instruction::Xor, &root, &sign) };
        self.add(whole, &floor)
    }

    fn product(&mut self, factors: &[&Value]) -> Value {
        factors.iter().fold(1.into(), |product, factor| self.multiply(&product, factor))
    }

    fn sum_of_products(&mut self, first: &[&Value], second: &[&Value]) -> Value {
        let (first, second) = (self.product(first), self.product(second));
        self.add(&first, &second)
    }

    fn surd(&mut self, real: &Real, radicand: &Value) -> Surd {
        match real {
            Real::Constant(number) => {
                let [whole, surd, _, denominator] = number.parts().map(|part| self.int(&part.clone().into()));
                Surd { whole, surd, denominator }
            }
            Real::Integer(expr) => Surd { whole: self.int(expr), surd: 0.into(), denominator: 1.into() },
            Real::Add(a, b) => {
                let (a, b) = (self.surd(a, radicand), self.surd(b, radicand));
                Surd {
                    whole: self.sum_of_products(&[&a.whole, &b.denominator], &[&b.whole, &a.denominator]),
                    surd: self.sum_of_products(&[&a.surd, &b.denominator], &[&b.surd, &a.denominator]),
                    denominator: self.multiply(&a.denominator, &b.denominator),
                }
            }
            Real::Multiply(a, b) => {
                let (a, b) = (self.surd(a, radicand), self.surd(b, radicand));
                Surd {
                    whole: self.sum_of_products(&[&a.whole, &b.whole], &[&a.surd, &b.surd, radicand]),
                    surd: self.sum_of_products(&[&a.whole, &b.surd], &[&a.surd, &b.whole]),
                    denominator: self.multiply(&a.denominator, &b.denominator),
                }
            }
            Real::Reciprocal(a) => {
                let (Surd { whole, surd, denominator }, minus) = (self.surd(a, radicand), &(-1).into());
                let norm = self.sum_of_products(&[&whole, &whole], &[minus, &surd, &surd, radicand]);
                self.jump_if(&norm, Orders::EQUAL, &0.into(), ERROR);
                let mask = self.sign_mask(&norm);
                let sign = self.sum_of_products(&[&mask, &2.into()], &[]);
                Surd {
                    whole: self.product(&[&sign, &denominator, &whole]),
                    surd: self.product(&[minus, &sign, &denominator, &surd]),
                    denominator: self.unary(Function::Abs, &norm),
                }
            }
            Real::Sqrt(_) | Real::Power(..) => unreachable!("such a number has no radicand"),
        }
    }
}
