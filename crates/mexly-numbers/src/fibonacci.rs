//! Fibonacci numbers and Zeckendorf sums, with F(1) = F(2) = 1.

use crate::Int;
use crate::integer::{bit_length, isqrt};

pub fn fibonacci(index: usize) -> Int {
    consecutive(index).0
}

/// Whether `n` is one of 1, 2, 3, 5, 8, ...: then 5n^2 + 4 or 5n^2 - 4 is a square.
pub fn is_fibonacci(n: &Int) -> bool {
    let is_square = |m: Int| isqrt(&m).is_some_and(|root| &root * &root == m);
    *n > Int::ZERO && [4, -4].into_iter().any(|offset| is_square(n * n * 5 + offset))
}

/// F(index) and F(index + 1), by doubling.
fn consecutive(index: usize) -> (Int, Int) {
    (0..usize::BITS - index.leading_zeros()).rev().fold((Int::ZERO, Int::ONE), |(f, next), bit| {
        let even = &f * (&next * 2 - &f);
        let odd = &f * &f + &next * &next;
        if index >> bit & 1 == 1 { (odd.clone(), even + odd) } else { (even, odd) }
    })
}

/// The indices, each at least 2 and in increasing order, of the Fibonacci numbers in the
/// Zeckendorf sum of `n`. Empty unless `n` is positive.
pub fn zeckendorf(n: &Int) -> Vec<usize> {
    // Each bit needs log(2)/log(phi) < 3/2 Fibonacci digits.
    let top = bit_length(n) * 3 / 2 + 2;
    let (mut current, mut above) = consecutive(top);
    let mut rest = n.clone();
    let mut indices = Vec::new();
    for index in (2..=top).rev() {
        if current <= rest {
            rest -= &current;
            indices.push(index);
        }
        above -= &current;
        std::mem::swap(&mut current, &mut above);
    }
    indices.reverse();
    indices
}
