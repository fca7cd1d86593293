//! Encloses the result of each operator and function, from enclosures of its arguments.

use mexly_numbers::Int;
use mexly_numbers::integer::{bit_length, floor_div_rem, is_negative};
use mexly_numbers::ops::Abs;

use super::Encloser;
use super::polynomial::{Enclosure, Indeterminate};
use crate::{Function, Operator};

/// Powers up to this exponent are multiplied out, and powers up to this base share their surplus.
const SMALL: u8 = 16;

impl Encloser<'_, '_> {
    pub(super) fn unary(&mut self, function: Function, a: Enclosure) -> Option<Enclosure> {
        if let Some(a) = a.exact() {
            return function.apply(a.clone()).ok().map(Enclosure::from);
        }
        match function {
            Function::Negate => Some(a.negated()),
            Function::Abs if natural_least(&a).is_some() => Some(a),
            Function::Abs if natural_least(&a.clone().negated()).is_some() => Some(a.negated()),
            Function::Abs => self.at_least(Int::ZERO),
            // From the value v, both need at least v*j more in the argument to gain j + 1.
            Function::Isqrt | Function::BitLength => {
                let least = natural_least(&a)?;
                let value = function.apply(least.clone()).ok()?;
                let gain = a.minus(least.into())?.over((&value).max(&Int::ONE))?.plus(Int::ONE.into())?;
                Enclosure::fraction().times(&gain)?.plus(value.into())
            }
            Function::Fib => self.fibonacci(a),
        }
    }

    /// By fib(m + s) = fib(m - 1)*fib(s + 2) + fib(m - 2)*fib(s + 1), where fib(s + 2) > s and fib(s + 1) > 0.
    fn fibonacci(&mut self, index: Enclosure) -> Option<Enclosure> {
        let least = self.affordable(natural_least(&index)?, 1);
        if least < Int::from(2) {
            return self.at_least(least);
        }
        let further = rise(index, &least)?;
        let shared =
            further.multiple_of_offset().and_then(|(factor, offset)| Some((u8::try_from(factor).ok()?, offset)));
        let mut term = |back: u8, bound: Enclosure, is_later| {
            let factor = match shared {
                Some((factor, offset)) => bound.plus(Indeterminate::FibSurplus { offset, factor, is_later }.into()),
                None => self.at_least(bound),
            };
            factor?.times(&Function::Fib.apply(&least - back).ok()?.into())
        };
        term(1, further.clone().plus(Int::ONE.into())?, true)?.plus(term(2, Int::ONE.into(), false)?)
    }

    pub(super) fn binary(&mut self, operator: Operator, (a, b): (Enclosure, Enclosure)) -> Option<Enclosure> {
        if let (Some(a), Some(b)) = (a.exact(), b.exact()) {
            return operator.apply(a.clone(), b.clone()).ok().map(Enclosure::from);
        }
        match operator {
            Operator::Add => a.plus(b),
            Operator::Subtract => a.minus(b),
            Operator::Multiply => a.times(&b),
            Operator::Divide if b.exact().is_some_and(is_negative) => quotient(a.negated(), b.negated()),
            Operator::Divide => quotient(a, b),
            Operator::Remainder if b.exact().is_some_and(is_negative) => Some(remainder(b.negated())?.negated()),
            Operator::Remainder => b.exact().and_then(|modulus| unwrapped(&a, modulus)).or_else(|| remainder(b)),
            Operator::Power => self.power(a, b),
            Operator::BitAnd => common_bits(&a, &b),
            Operator::BitOr => common_bits(&a, &b)?.negated().plus(a)?.plus(b),
            Operator::Xor => common_bits(&a, &b)?.times(&Int::from(-2).into())?.plus(a)?.plus(b),
            Operator::Min => Some(greater(a.negated(), b.negated())?.negated()),
            Operator::Max => greater(a, b),
            Operator::Gcd => match a.exact().or(b.exact()).filter(|fixed| !fixed.is_zero()) {
                Some(fixed) => Some(Enclosure::between(Int::ONE, fixed.abs())),
                None => self.at_least(Int::ZERO),
            },
            Operator::Valuation => self.at_least(Int::ZERO),
            Operator::DigitSum => natural_least(&a).and_then(|_| Enclosure::fraction().times(&a)),
        }
    }

    fn power(&mut self, base: Enclosure, exponent: Enclosure) -> Option<Enclosure> {
        let lowest = natural_least(&exponent)?;
        if let Some(count @ ..=SMALL) = exponent.exact().and_then(|count| u8::try_from(count).ok()) {
            return (0..count).try_fold(Enclosure::from(Int::ONE), |power, _| power.times(&base));
        } else if base.exact() == Some(&Int::NEG_ONE) {
            return Some(Enclosure::between(Int::NEG_ONE, Int::ONE));
        }
        let least = natural_least(&base)?;
        if least.is_zero() {
            return self.at_least(Int::ZERO);
        }
        let lowest = self.affordable(lowest, bit_length(&least) - 1);
        let first = Enclosure::from(Operator::Power.apply(least.clone(), lowest.clone()).ok()?);
        let further = rise(exponent, &lowest)?;
        if let (Some(base), Some((factor, offset))) = (base.exact(), further.multiple_of_offset()) {
            return first.times(&self.exponential(Operator::Power.apply(base.clone(), factor.clone()).ok()?, offset)?);
        }
        // Bernoulli's inequality; and a power gains at least as much as its base does.
        let growth = further.times(&(&least - Int::ONE).into())?.plus(Int::ONE.into())?;
        let from_base = if lowest.is_zero() { Int::ZERO.into() } else { rise(base, &least)? };
        self.at_least(first.times(&growth)?.plus(from_base)?)
    }

    /// `base^t` for an offset `t`, as the sum of `j^t - (j - 1)^t` over `j` up to the base.
    fn exponential(&mut self, base: Int, offset: u32) -> Option<Enclosure> {
        let t = Enclosure::from(Indeterminate::Offset(offset));
        let pairs = t.times(&t)?.minus(t.clone())?.over(&2.into())?;
        let linear = t.times(&(&base - Int::ONE).into())?.plus(Int::ONE.into())?;
        let start = if base.is_one() { linear } else { linear.plus(pairs)? };
        let mut shared = (2..=SMALL).take_while(|&small| Int::from(small) <= base);
        let power = shared.try_fold(start, |power, base| power.plus(Indeterminate::Surplus { offset, base }.into()))?;
        if base > Int::from(SMALL) { self.at_least(power) } else { Some(power) }
    }
}

fn natural_least(a: &Enclosure) -> Option<Int> {
    a.least().filter(|least| !is_negative(least))
}

/// Encloses some number from 0 up to `a - least`: that difference itself, unless rounding blurs it.
fn rise(a: Enclosure, least: &Int) -> Option<Enclosure> {
    let rise = a.minus(least.clone().into())?;
    Some(if rise.is_never_negative() { rise } else { Int::ZERO.into() })
}

fn quotient(a: Enclosure, b: Enclosure) -> Option<Enclosure> {
    let least = b.least().filter(|least| *least > Int::ZERO)?;
    if b.exact().is_some() {
        return a.minus(remainder(b)?)?.over(&least);
    }
    // a/b = q + (a - q*b)/b, and the first turn suggests a q that leaves a - q*b at 0 or more.
    [natural_least(&a)? / &least, Int::ZERO].into_iter().find_map(|whole| {
        let rest = a.clone().minus(b.times(&whole.clone().into())?)?;
        natural_least(&rest)?;
        Enclosure::fraction().times(&rest)?.over(&least)?.plus(whole.into())
    })
}

fn remainder(modulus: Enclosure) -> Option<Enclosure> {
    let largest = modulus.minus(Int::ONE.into())?;
    natural_least(&largest).and_then(|_| Enclosure::fraction().times(&largest))
}

/// The remainder of `a`, if that passes no multiple of the modulus.
fn unwrapped(a: &Enclosure, modulus: &Int) -> Option<Enclosure> {
    let [low, high] = [a.least()?, a.greatest()?].map(|end| floor_div_rem(&end, modulus).map(|(quotient, _)| quotient));
    a.clone().minus((low.filter(|low| Some(low) == high.as_ref())? * modulus).into())
}

/// `bitand(a, b)` lies between 0 and either of them.
fn common_bits(a: &Enclosure, b: &Enclosure) -> Option<Enclosure> {
    natural_least(a).and(natural_least(b))?;
    Enclosure::fraction().times(if a.clone().minus(b.clone())?.least().is_some() { b } else { a })
}

fn greater(a: Enclosure, b: Enclosure) -> Option<Enclosure> {
    let excess = a.clone().minus(b.clone())?;
    if natural_least(&excess).is_some() {
        return Some(a);
    }
    if natural_least(&excess.negated()).is_some() { Some(b) } else { a.hull(b) }
}
