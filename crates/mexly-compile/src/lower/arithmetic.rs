//! The language's arithmetic in words. Only what may overflow is checked.

use mexly_rules::{Function, Operator};

use super::builder::{Builder, ERROR, clamped};
use super::value::{ANY, Extremes, NATURAL, Value};
use crate::program::{Instruction, Operands, Orders};
use crate::routines::Routine;

const MOST_FACTORS_WRITTEN_OUT: i64 = 6;

impl Builder<'_> {
    pub fn unary(&mut self, function: Function, a: &Value) -> Value {
        let most = self.extremes(a).1.max(0);
        let extremes = match function {
            Function::Negate => return self.subtract(&0.into(), a),
            Function::Abs if self.is_natural(a) => return a.clone(),
            Function::Abs => {
                let negated = self.subtract(&0.into(), a);
                return self.compute(Instruction::Max, [a, &negated], (0, most.max(self.extremes(&negated).1)));
            }
            Function::Isqrt => (0, most.isqrt()),
            Function::BitLength => (0, 63),
            Function::Fib => NATURAL,
        };
        self.jump_if(a, Orders::LESS, &0.into(), ERROR);
        self.call(Routine::Unary(function), std::slice::from_ref(a), extremes)
    }

    pub fn binary(&mut self, operator: Operator, a: &Value, b: &Value) -> Value {
        let (zero, (a_least, a_most), (b_least, b_most)) = (&0.into(), self.extremes(a), self.extremes(b));
        let extremes = match operator {
            Operator::Add => return self.add(a, b),
            Operator::Subtract => return self.subtract(a, b),
            Operator::Multiply => return self.multiply(a, b),
            Operator::Min => return self.min(a, b),
            Operator::Max => return self.max(a, b),
            Operator::Xor => return self.bitwise(Instruction::Xor, a, b),
            Operator::BitAnd => return self.bitwise(Instruction::And, a, b),
            Operator::BitOr => return self.bitwise(Instruction::Or, a, b),
            Operator::Divide | Operator::Remainder => {
                self.jump_if(b, Orders::EQUAL, zero, ERROR);
                match operator {
                    _ if !self.is_natural(b) => ANY,
                    Operator::Divide => return self.quotient(a, b),
                    _ => return self.remainder(a, b),
                }
            }
            Operator::Power if let Some(count @ 0..=MOST_FACTORS_WRITTEN_OUT) = b.fixed() => {
                return (0..count).fold(1.into(), |power, _| self.multiply(&power, a));
            }
            Operator::Power => {
                self.jump_if(b, Orders::LESS, zero, ERROR);
                if a_least >= 0 { (a_least.min(1), i64::MAX) } else { ANY }
            }
            Operator::Gcd => {
                (0, [a_least, a_most, b_least, b_most].into_iter().map(i64::saturating_abs).fold(0, i64::max))
            }
            Operator::Valuation => {
                self.jump_if(a, Orders::EQUAL, zero, ERROR);
                self.jump_if(b, Orders::LESS, &2.into(), ERROR);
                (0, 63)
            }
            Operator::DigitSum => {
                self.jump_if(a, Orders::LESS, zero, ERROR);
                self.jump_if(b, Orders::LESS, &2.into(), ERROR);
                (0, a_most.min(b_most.saturating_mul(63)).max(0))
            }
        };
        self.call(Routine::Binary(operator), &[a.clone(), b.clone()], extremes)
    }

    pub fn add(&mut self, a: &Value, b: &Value) -> Value {
        self.sum(a, b, 1, Instruction::CheckedAdd)
    }

    pub fn subtract(&mut self, a: &Value, b: &Value) -> Value {
        self.sum(a, b, -1, Instruction::CheckedSubtract)
    }

    fn sum(&mut self, a: &Value, b: &Value, sign: i64, checked: fn(Operands) -> Instruction) -> Value {
        let sum = a.plus(b, sign);
        let extremes = sum.as_ref().map_or(ANY, |sum| self.extremes(sum));
        sum.filter(|sum| self.extremes_if_words(sum).is_some())
            .unwrap_or_else(|| self.compute(checked, [a, b], extremes))
    }

    pub fn multiply(&mut self, a: &Value, b: &Value) -> Value {
        let scaled = |a: &Value, b: &Value| Value::default().plus(a, b.fixed()?);
        if let Some(product) = scaled(a, b).or_else(|| scaled(b, a)).filter(|it| self.extremes_if_words(it).is_some()) {
            return product;
        }
        let ((a_least, a_most), (b_least, b_most)) = (self.extremes(a), self.extremes(b));
        let corners = [(a_least, b_least), (a_least, b_most), (a_most, b_least), (a_most, b_most)];
        let products = corners.map(|(a, b)| i128::from(a) * i128::from(b));
        let extremes =
            products.map(clamped).into_iter().fold((i64::MAX, i64::MIN), |all, it| (all.0.min(it), all.1.max(it)));
        if products.iter().all(|&product| i64::try_from(product).is_ok()) {
            self.wrapping_multiply(a, b, extremes)
        } else {
            self.compute(Instruction::CheckedMultiply, [a, b], extremes)
        }
    }

    fn wrapping_multiply(&mut self, a: &Value, b: &Value, extremes: Extremes) -> Value {
        let zero = self.constant(0);
        self.compute(|operands| Instruction::MultiplyAdd(operands, zero), [a, b], extremes)
    }

    /// A sum modulo 2^64, whose true value is known to lie within `extremes`.
    pub fn wrapped(&mut self, sum: &Value, extremes: Extremes) -> Value {
        match sum.terms[..] {
            [] => sum.clone(),
            [(_, 1)] if sum.constant == 0 => sum.clone(),
            _ => {
                let register = self.register(sum);
                self.facts(register).extremes = extremes;
                Value::of(register)
            }
        }
    }

    pub fn min(&mut self, a: &Value, b: &Value) -> Value {
        self.extreme(Orders::AT_MOST, a, b)
    }

    pub fn max(&mut self, a: &Value, b: &Value) -> Value {
        self.extreme(Orders::AT_LEAST, a, b)
    }

    /// The one of `a` and `b` that compares so with the other.
    fn extreme(&mut self, orders: Orders, a: &Value, b: &Value) -> Value {
        if let Some((sure, _)) = [(a, b), (b, a)].into_iter().find(|(a, b)| self.is_surely(a, orders, b)) {
            return sure.clone();
        }
        let is_min = orders == Orders::AT_MOST;
        let (pick, of_a, of_b) = (if is_min { i64::min } else { i64::max }, self.extremes(a), self.extremes(b));
        let instruction = if is_min { Instruction::Min } else { Instruction::Max };
        let result = self.compute(instruction, [a, b], (pick(of_a.0, of_b.0), pick(of_a.1, of_b.1)));
        let facts = self.facts(result.terms[0].0);
        *if is_min { &mut facts.at_most } else { &mut facts.at_least } = vec![a.clone(), b.clone()];
        result
    }

    pub fn bitwise(&mut self, instruction: fn(Operands) -> Instruction, a: &Value, b: &Value) -> Value {
        let ((a_least, a_most), (b_least, b_most)) = (self.extremes(a), self.extremes(b));
        let spread = [a_least, a_most, b_least, b_most].iter().fold(0, |all, &n| all | n ^ n >> 63);
        let most = i64::MAX >> (spread.leading_zeros() - 1);
        self.compute(instruction, [a, b], (if a_least.min(b_least) < 0 { !most } else { 0 }, most))
    }

    /// -1 for a negative number, and otherwise 0.
    pub fn sign_mask(&mut self, a: &Value) -> Value {
        if self.is_natural(a) { 0.into() } else { self.compute(Instruction::ShiftRight, [a, &63.into()], (-1, 0)) }
    }

    /// Rounded down. The divisor must be positive here.
    pub fn quotient(&mut self, a: &Value, b: &Value) -> Value {
        let ((least, most), (b_least, b_most)) = (self.extremes(a), self.extremes(b));
        let by = |a: i64| [b_least, b_most].map(|b| a.div_euclid(b.max(1)));
        let extremes = (by(least)[0].min(by(least)[1]), by(most)[0].max(by(most)[1]));
        if b.fixed() == Some(1) {
            return a.clone();
        } else if extremes.0 == extremes.1 {
            return extremes.0.into();
        } else if self.is_natural(a) {
            let quotient = self.compute(Instruction::Quotient, [a, b], (extremes.0.max(0), extremes.1));
            self.facts(quotient.terms[0].0).at_most.push(a.clone());
            return quotient;
        }
        // The complement of a negative number has the complement of its quotient.
        let sign = self.sign_mask(a);
        let natural = self.compute(Instruction::Xor, [a, &sign], NATURAL);
        let quotient = self.compute(Instruction::Quotient, [&natural, b], NATURAL);
        self.compute(Instruction::Xor, [&quotient, &sign], extremes)
    }

    /// The divisor must be positive here.
    pub fn remainder(&mut self, a: &Value, b: &Value) -> Value {
        let extremes = (0, self.extremes(b).1.max(1) - 1);
        if let Some(remainder) = a.fixed().zip(b.fixed()).and_then(|(a, b)| a.checked_rem_euclid(b)) {
            return remainder.into();
        } else if let Some(mask) = b.fixed().filter(|&b| b > 0 && b.count_ones() == 1).map(|b| b - 1) {
            return self.compute(Instruction::And, [a, &mask.into()], extremes);
        } else if self.is_natural(a) {
            return self.compute(Instruction::Remainder, [a, b], extremes);
        }
        let quotient = self.quotient(a, b);
        let multiple = self.wrapping_multiply(&quotient, b, ANY);
        self.wrapped(&a.wrapping_plus(&multiple, -1), extremes)
    }
}
