//! Pairs of heaps along two lines, such that every positive number is in exactly one pair.

use mexly_numbers::{Int, Quadratic};

/// The n-th pair is (ceil(n*lower) - 1, floor(n*upper)) for n >= 1, and the 0-th is (0, 0). With
/// irrational slopes these are Beatty pairs.
pub(super) struct Pairs {
    pub lower: Quadratic,
    pub upper: Quadratic,
    /// 1/lower, 1/upper and 1/(upper - lower).
    inverses: [Quadratic; 3],
}

impl Pairs {
    /// The pairs for a slope above 2, which is irrational or an integer above 2.
    pub fn with_upper(upper: Quadratic) -> Option<Self> {
        let lower = upper.times(&upper.minus(&Int::ONE.into())?.reciprocal()?)?;
        let inverses = [lower.reciprocal()?, upper.reciprocal()?, upper.minus(&lower)?.reciprocal()?];
        Some(Self { lower, upper, inverses })
    }

    /// The P-positions of the a-Wythoff game, for a >= 1.
    pub fn wythoff(a: &Int) -> Option<Self> {
        Self::with_upper(Quadratic::half_of_sum(a + 2, &(a * a + 4))?)
    }

    /// The Beatty pairs of [1; k, 1, k, ...], for k >= 1.
    pub fn alternating(k: &Int) -> Option<Self> {
        Self::with_upper(Quadratic::half_of_sum(k + 2, &(k * (k + 4)))?)
    }

    fn smaller(&self, n: &Int) -> Int {
        if n.is_zero() { Int::ZERO } else { -self.lower.floor_times(&-n) - Int::ONE }
    }

    pub fn nth(&self, n: &Int) -> [Int; 2] {
        [self.smaller(n), self.upper.floor_times(n)]
    }

    /// The index of the pair that holds `heap`, and the other heap of that pair.
    pub fn partner(&self, heap: &Int) -> (Int, Int) {
        let index = |side: usize| self.inverses[side].floor_times(&(heap + Int::ONE));
        let n = index(0);
        if self.smaller(&n) == *heap {
            return (n.clone(), self.upper.floor_times(&n));
        }
        let n = index(1);
        (n.clone(), self.smaller(&n))
    }

    pub fn contains(&self, x: &Int, y: &Int) -> bool {
        let (smaller, larger) = (x.min(y), x.max(y));
        let n = self.inverses[1].floor_times(&(larger + Int::ONE));
        *smaller >= Int::ZERO && self.smaller(&n) == *smaller && self.upper.floor_times(&n) == *larger
    }

    /// Includes every pair whose difference is closer to `difference` than `upper - lower`.
    pub fn near_difference(&self, difference: &Int) -> impl Iterator<Item = [Int; 2]> {
        let middle = self.inverses[2].floor_times(difference);
        (-2..=3).map(move |step| &middle + step).filter(|n| *n >= Int::ZERO).map(|n| self.nth(&n))
    }
}
