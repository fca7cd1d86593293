//! Integer functions that the big-number library lacks, or defines otherwise.

use dashu_base::{DivRem, Gcd, SquareRoot};
use dashu_int::Word;

use crate::Int;

pub fn is_negative(n: &Int) -> bool {
    n.sign() == dashu_base::Sign::Negative
}

/// The quotient rounded down and its remainder, which has the divisor's sign. `None` for divisor 0.
pub fn floor_div_rem(dividend: &Int, divisor: &Int) -> Option<(Int, Int)> {
    if divisor.is_zero() {
        return None;
    }
    let (quotient, remainder) = dividend.div_rem(divisor);
    if !remainder.is_zero() && remainder.sign() != divisor.sign() {
        return Some((quotient - Int::ONE, remainder + divisor));
    }
    Some((quotient, remainder))
}

/// The square root rounded down. `None` for a negative number.
pub fn isqrt(n: &Int) -> Option<Int> {
    n.as_ubig().map(|n| n.sqrt().into())
}

/// Never negative; `gcd(0, 0)` is 0.
pub fn gcd(a: &Int, b: &Int) -> Int {
    if a.is_zero() && b.is_zero() { Int::ZERO } else { a.gcd(b).into() }
}

/// The number of binary digits of `|n|`, which is 0 for 0.
#[inline]
pub fn bit_length(n: &Int) -> usize {
    let (_, words) = n.as_sign_words();
    words.last().map_or(0, |top| words.len() * Word::BITS as usize - top.leading_zeros() as usize)
}

/// The sum of the digits of `n` in `base`. `None` for a negative number, or a base below 2.
pub fn digit_sum(n: &Int, base: &Int) -> Option<Int> {
    if is_negative(n) || *base < Int::from(2) {
        return None;
    }
    // Cutting a long numeral in halves takes far less than quadratic time. `places[i]` is base^(2^i).
    let mut places = vec![base.clone()];
    while let Some(last) = places.last().filter(|last| 2 * bit_length(last) - 2 < bit_length(n)) {
        places.push(last * last);
    }
    let (mut sum, mut pieces) = (Int::ZERO, vec![(n.clone(), places.len())]);
    while let Some((piece, level)) = pieces.pop() {
        if piece < *base {
            sum += piece;
        } else {
            let (high, low) = piece.div_rem(&places[level - 1]);
            pieces.extend([(high, level - 1), (low, level - 1)]);
        }
    }
    Some(sum)
}

/// Roughly the memory that a number takes.
#[inline]
pub fn bytes_of(n: &Int) -> usize {
    size_of::<Int>() + bit_length(n) / 8
}

/// Exact: these Miller-Rabin bases are known to decide every 64-bit number.
pub fn is_prime(n: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if let Some(&base) = BASES.iter().find(|&&base| n.is_multiple_of(base)) {
        return n == base;
    }
    if n < 41 * 41 {
        return n > 1;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    // The first four bases suffice below 3,215,031,751.
    let bases = if n < 3_215_031_751 { &BASES[..4] } else { &BASES[..] };
    bases.iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            let square = times(power, power);
            if odd >> bit & 1 == 1 { times(square, base) } else { square }
        });
        let mut squares = std::iter::successors(Some(power), |&x| Some(times(x, x))).take(twos as usize);
        power == 1 || squares.any(|x| x == n - 1)
    })
}
