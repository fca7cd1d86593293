//! Exact arithmetic with the golden ratio, in machine words.

use std::cmp::Ordering;
use std::ops::{Add, Sub};

/// No layer or sequence is computed past this diagonal, which keeps all of this module exact.
pub const MOST_DIAGONALS: i64 = 1 << 50;

/// floor(2^128 / phi), in two halves.
const INVERSE_PHI: [u128; 2] = [0x9e37_79b9_7f4a_7c15, 0xf39c_c060_5ced_c834];

/// floor(n * phi), for |n| < 2^62.
///
/// The product falls short by less than 2^-66, and n * phi is further than 1/(3n) from any integer.
#[inline]
pub fn floor_phi(n: i64) -> i64 {
    debug_assert!(n.unsigned_abs() < 1 << 62);
    let size = n.unsigned_abs();
    let [high, low] = INVERSE_PHI.map(|half| half * u128::from(size));
    let floor = (size + ((high + (low >> 64)) >> 64) as u64) as i64;
    if n < 0 { -floor - 1 } else { floor }
}

/// The number `whole + phis * phi`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Golden {
    pub whole: i64,
    pub phis: i64,
}

impl Golden {
    pub fn new(whole: i64, phis: i64) -> Self {
        Self { whole, phis }
    }

    pub fn over_phi(self) -> Self {
        Self::new(self.phis - self.whole, self.whole)
    }

    pub fn floor(self) -> i64 {
        self.whole + floor_phi(self.phis)
    }

    pub fn ceiling(self) -> i64 {
        self.whole - floor_phi(-self.phis)
    }
}

impl Add for Golden {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.whole + other.whole, self.phis + other.phis)
    }
}

impl Sub for Golden {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.whole - other.whole, self.phis - other.phis)
    }
}

impl Ord for Golden {
    fn cmp(&self, other: &Self) -> Ordering {
        // Twice the difference is a + b*sqrt(5), and t*|t| increases with t.
        let difference = *self - *other;
        let (a, b) = (i128::from(2 * difference.whole + difference.phis), i128::from(difference.phis));
        (a * a.abs() + 5 * b * b.abs()).cmp(&0)
    }
}

impl PartialOrd for Golden {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use mexly_numbers::Quadratic;
    use mexly_numbers::fibonacci::fibonacci;

    use super::*;

    #[test]
    fn floors_are_exact_even_at_fibonacci_numbers() {
        let hardest = (0..=90).map(|index| i64::try_from(fibonacci(index)).unwrap());
        for n in hardest.chain(0..200).flat_map(|n| [n, -n]) {
            assert_eq!(Quadratic::phi().floor_times(&n.into()), floor_phi(n).into(), "{n}");
        }
    }

    #[test]
    fn order_agrees_with_floors() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let number = Golden::new(random.i64(-99..99), random.i64(-MOST_DIAGONALS..MOST_DIAGONALS));
            assert!(Golden::new(number.floor(), 0) <= number && number < Golden::new(number.floor() + 1, 0));
        }
        assert_eq!(Golden::new(1, 1).over_phi(), Golden::new(0, 1));
    }
}
