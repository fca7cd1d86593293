//! What the operators and functions of the language mean.

use mexly_context::{Error, Result};
use mexly_numbers::fibonacci::fibonacci;
use mexly_numbers::integer::{bit_length, digit_sum, floor_div_rem, gcd, is_negative, isqrt};
use mexly_numbers::ops::{Abs, BitTest, UnsignedAbs};
use mexly_numbers::{Int, Quadratic};

use crate::limits::{MOST_GCD_BITS, check_bits};
use crate::{Expr, Function, Operator};

pub(super) fn division_by_zero() -> Error {
    Error::input("division by zero").help("rule the case out with `if`, or end play there with `lose if`")
}

pub(super) fn of_negative(function: &str) -> Error {
    Error::input(format!("`{function}` of a negative number")).help("rule the case out with `if`")
}

fn without_digits() -> Error {
    Error::input("`digit_sum(n, b)` needs n at least 0, and b at least 2").help("rule the case out with `if`")
}

fn saturating(n: &Int) -> usize {
    usize::try_from(n).unwrap_or(usize::MAX)
}

impl Expr {
    /// `a operator b`, worked out at once if both are constant.
    pub fn binary(operator: Operator, a: Self, b: Self) -> Self {
        let folded = a.constant().zip(b.constant()).and_then(|(a, b)| operator.apply(a.clone(), b.clone()).ok());
        folded.map_or_else(|| Self::Binary(operator, Box::new(a), Box::new(b)), Self::Int)
    }
}

impl Function {
    pub fn apply(self, n: Int) -> Result<Int> {
        match self {
            Self::Negate => Ok(-n),
            Self::Abs => Ok(n.abs()),
            Self::Isqrt => isqrt(&n).ok_or_else(|| of_negative("isqrt")),
            Self::Fib if is_negative(&n) => Err(of_negative("fib")),
            // F(n) has fewer than 0.7 n bits.
            Self::Fib => check_bits(saturating(&n) / 10 * 7).map(|()| fibonacci(saturating(&n))),
            Self::BitLength if is_negative(&n) => Err(of_negative("bit_length")),
            Self::BitLength => Ok(bit_length(&n).into()),
        }
    }
}

impl Operator {
    pub fn apply(self, a: Int, b: Int) -> Result<Int> {
        Ok(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => check_bits(bit_length(&a) + bit_length(&b)).map(|()| a * b)?,
            Self::Divide => floor_div_rem(&a, &b).ok_or_else(division_by_zero)?.0,
            Self::Remainder => floor_div_rem(&a, &b).ok_or_else(division_by_zero)?.1,
            Self::Power => power(a, &b)?,
            Self::Xor => a ^ b,
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => bounded_gcd(&a, &b)?,
            Self::Valuation => valuation(a, &b)?,
            Self::DigitSum => digit_sum(&a, &b).ok_or_else(without_digits)?,
        })
    }
}

/// Euclid's algorithm takes quadratic time, and cannot be interrupted.
fn bounded_gcd(a: &Int, b: &Int) -> Result<Int> {
    if bit_length(a).min(bit_length(b)) > MOST_GCD_BITS {
        let message = format!("`gcd` needs one of its numbers to have at most {MOST_GCD_BITS} binary digits");
        return Err(Error::too_large(message));
    }
    Ok(gcd(a, b))
}

fn power(base: Int, exponent: &Int) -> Result<Int> {
    if is_negative(exponent) {
        return Err(Error::input("a power has a negative exponent").help("rule the case out with `if`"));
    }
    let bits = bit_length(&base);
    if bits <= 1 && !exponent.is_zero() {
        return Ok(if exponent.bit(0) { base } else { base.abs() });
    }
    check_bits(saturating(exponent).saturating_mul(bits.saturating_sub(1)))?;
    Ok(base.pow(saturating(exponent)))
}

fn valuation(n: Int, base: &Int) -> Result<Int> {
    let count = base.as_ubig().and_then(|base| n.unsigned_abs().remove(base));
    count.map(Int::from).ok_or_else(|| {
        Error::input("`valuation(n, p)` needs n other than 0, and p at least 2").help("rule the case out with `if`")
    })
}

/// The result of a sum or product, which is `None` when the square roots were unlike.
pub(super) fn checked_real(result: Option<Quadratic>) -> Result<Quadratic> {
    let unlike = || Error::input("unlike square roots cannot be mixed").help("use one square root in an expression");
    let value = result.ok_or_else(unlike)?;
    value.parts().into_iter().try_for_each(|part| check_bits(bit_length(part) * 8))?;
    Ok(value)
}

pub(super) fn real_power(base: Quadratic, exponent: &Int) -> Result<Quadratic> {
    let base = if is_negative(exponent) { base.reciprocal().ok_or_else(division_by_zero)? } else { base };
    let exponent = exponent.unsigned_abs();
    (0..exponent.bit_len()).rev().try_fold(Quadratic::from(Int::ONE), |power, bit| {
        let square = checked_real(power.times(&power))?;
        if exponent.bit(bit) { checked_real(square.times(&base)) } else { Ok(square) }
    })
}
