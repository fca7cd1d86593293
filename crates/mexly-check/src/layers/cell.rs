//! A P-position of a layer, and how it lies beside the line of slope phi.

/// floor(c * phi) for 0 <= c < 2^62.
#[inline]
pub fn floor_phi(c: i64) -> i64 {
    // 2^64/phi rounded down gives the answer or one less, and t <= c*phi exactly when t(t - c) <= c^2.
    let c = c as u64;
    let above = c + ((u128::from(c) * 0x9e37_79b9_7f4a_7c15) >> 64) as u64 + 1;
    (above - u64::from(u128::from(above) * u128::from(above - c) > u128::from(c) * u128::from(c))) as i64
}

/// The pair (x, x + c).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub c: i64,
    pub x: i64,
}

impl Cell {
    pub fn y(self) -> i64 {
        self.x + self.c
    }

    /// The ceiling of x - c*phi.
    pub fn offset(self) -> i64 {
        self.x - floor_phi(self.c)
    }

    /// Whether x - c*phi is greater here.
    pub fn is_above(self, other: Self) -> bool {
        // That is, a > b*sqrt(5).
        let (a, b) = (i128::from(2 * (self.x - other.x) - (self.c - other.c)), i128::from(self.c - other.c));
        a * a.abs() > 5 * b * b.abs()
    }
}

/// The cells of some set with the greatest and the least x - c*phi.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extremes {
    pub top: Cell,
    pub bottom: Cell,
}

impl Extremes {
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        cells.into_iter().map(|cell| Self { top: cell, bottom: cell }).reduce(Self::and)
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            top: if other.top.is_above(self.top) { other.top } else { self.top },
            bottom: if self.bottom.is_above(other.bottom) { other.bottom } else { self.bottom },
        }
    }
}

#[cfg(test)]
mod tests {
    use mexly_numbers::Quadratic;
    use mexly_numbers::fibonacci::fibonacci;

    use super::*;

    #[test]
    fn floors_and_order_are_exact_even_at_fibonacci_numbers() {
        for c in (0..=88).map(|index| i64::try_from(fibonacci(index)).unwrap()).chain(0..200) {
            assert_eq!(Quadratic::phi().floor_times(&c.into()), floor_phi(c).into(), "{c}");
            let is_above_line = |x| Cell { c, x }.is_above(Cell { c: 0, x: 0 });
            assert!(is_above_line(floor_phi(c) + 1) && !is_above_line(floor_phi(c)), "{c}");
        }
    }
}
