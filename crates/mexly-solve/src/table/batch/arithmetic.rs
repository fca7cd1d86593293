//! The language's arithmetic in machine words. `None` is a fault: an overflow, or an error in the rules.

use mexly_numbers::Int;
use mexly_rules::{Function, Operator};

/// The least and the greatest that some numbers can be.
pub type Extremes = (i64, i64);

#[inline]
pub fn unary(function: Function, n: i64) -> Option<i64> {
    match function {
        Function::Negate => n.checked_neg(),
        Function::Abs => n.checked_abs(),
        Function::Isqrt => n.checked_isqrt(),
        Function::BitLength => (n >= 0).then(|| (64 - n.leading_zeros()).into()),
        // F(92) is the last that fits.
        Function::Fib => (0..=92).contains(&n).then(|| (0..n).fold((1, 0), |(before, f), _| (f, before + f)).1),
    }
}

#[inline]
pub fn binary(operator: Operator, a: i64, b: i64) -> Option<i64> {
    let rounds_up = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => Some(a.checked_div(b)? - i64::from(rounds_up(a % b))),
        Operator::Remainder => a.checked_rem(b).map(|remainder| remainder + if rounds_up(remainder) { b } else { 0 }),
        Operator::Power => a.checked_pow(u32::try_from(b).ok()?),
        Operator::Xor => Some(a ^ b),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::Min => Some(a.min(b)),
        Operator::Max => Some(a.max(b)),
        Operator::Gcd => i64::try_from(gcd(a.unsigned_abs(), b.unsigned_abs())).ok(),
        Operator::Valuation if b == 2 && a != 0 => Some(a.trailing_zeros().into()),
        Operator::Valuation => i64::try_from(operator.apply(Int::from(a), Int::from(b)).ok()?).ok(),
    }
}

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

/// Bounds on a result, if it can be computed in vectors and no operands within their bounds can fault.
#[inline]
pub fn bounds(operator: Operator, (a_least, a_most): Extremes, (b_least, b_most): Extremes) -> Option<Extremes> {
    let is_word = |least: i64, most: i64| least >= 0 && most < 1 << 31;
    Some(match operator {
        Operator::Add => (a_least.checked_add(b_least)?, a_most.checked_add(b_most)?),
        Operator::Subtract => (a_least.checked_sub(b_most)?, a_most.checked_sub(b_least)?),
        Operator::Multiply => {
            let (a, b) = (a_least.checked_mul(b_least)?, a_least.checked_mul(b_most)?);
            let (c, d) = (a_most.checked_mul(b_least)?, a_most.checked_mul(b_most)?);
            (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
        }
        Operator::Divide | Operator::Remainder if b_least != b_most || b_least < 1 => return None,
        Operator::Divide if is_word(a_least, a_most) && is_word(0, b_most) => (a_least / b_most, a_most / b_most),
        Operator::Remainder if is_word(a_least, a_most) && is_word(0, b_most) => (0, b_most - 1),
        Operator::Xor | Operator::BitAnd | Operator::BitOr => {
            let spread = [a_least, a_most, b_least, b_most].iter().fold(0, |all, &n| all | n ^ n >> 63);
            let most = i64::MAX >> (spread.leading_zeros() - 1);
            (if a_least.min(b_least) < 0 { !most } else { 0 }, most)
        }
        Operator::Min => (a_least.min(b_least), a_most.min(b_most)),
        Operator::Max => (a_least.max(b_least), a_most.max(b_most)),
        _ => return None,
    })
}

/// Divides numbers from 0 to 2^31 - 1 by a positive one of them, with one 32-bit multiplication.
#[derive(Clone, Copy)]
pub struct Divisor {
    factor: u32,
    shift: u32,
}

impl Divisor {
    /// The factor is 2^shift / divisor rounded up. Its excess, times any dividend, stays below 2^shift.
    pub fn new(divisor: i64) -> Self {
        let shift = 31 + (divisor as u64).next_power_of_two().ilog2();
        Self { factor: (1u64 << shift).div_ceil(divisor as u64) as u32, shift }
    }

    #[inline(always)]
    pub fn quotient(self, dividend: i64) -> i64 {
        ((u64::from(dividend as u32) * u64::from(self.factor)) >> self.shift) as i64
    }
}
