//! The box of positions on which invented rules are exact.

use mexly_context::{Error, Result, message};

pub(super) const MOST_HEAPS: usize = 4;
const MOST_POSITIONS: u128 = 100_000_000;

/// A position or a move. The places of heaps that the game lacks hold 0.
pub(super) type Point = [u32; MOST_HEAPS];

#[derive(Clone, Copy)]
pub(super) struct HeapBox {
    pub heaps: usize,
    pub last: Point,
}

/// `None` if a coordinate would be negative.
pub(super) fn minus(from: &Point, taken: &Point) -> Option<Point> {
    from.iter().zip(taken).all(|(a, b)| a >= b).then(|| std::array::from_fn(|heap| from[heap] - taken[heap]))
}

impl HeapBox {
    /// The board on which each heap runs from 0 to its entry in `last`.
    pub fn new(last: &[u64]) -> Result<Self> {
        if last.iter().fold(1u128, |count, &last| count.saturating_mul(u128::from(last) + 1)) > MOST_POSITIONS {
            let message = format!("rules are invented for boards of at most {MOST_POSITIONS} positions");
            return Err(Error::too_large(message).help(message!("choose a smaller board with {Bound}")));
        }
        Ok(Self { heaps: last.len(), last: std::array::from_fn(|heap| last.get(heap).map_or(0, |&last| last as u32)) })
    }

    pub fn size(&self) -> usize {
        self.index(&self.last) + 1
    }

    /// Follows the order of points, and is additive: a move changes it by the move's own index.
    pub fn index(&self, point: &Point) -> usize {
        point.iter().zip(self.last).fold(0, |index, (&at, last)| index * (last as usize + 1) + at as usize)
    }

    pub fn point(&self, mut index: usize) -> Point {
        let mut point = Point::default();
        for (at, last) in point.iter_mut().zip(self.last).rev() {
            let side = last as usize + 1;
            (*at, index) = ((index % side) as u32, index / side);
        }
        point
    }

    /// The point with its heaps in every order, perhaps with repeats.
    pub fn arrangements(&self, point: &Point) -> Vec<Point> {
        let mut all = vec![*point];
        for heap in 1..self.heaps {
            for arranged in 0..all.len() {
                for other in 0..heap {
                    let mut swapped = all[arranged];
                    swapped.swap(heap, other);
                    all.push(swapped);
                }
            }
        }
        all
    }

    /// Such as `(3, 5)`, or `3` for one heap.
    pub fn show(&self, point: &Point) -> String {
        let heaps: Vec<String> = point[..self.heaps].iter().map(u32::to_string).collect();
        if self.heaps == 1 { heaps.concat() } else { format!("({})", heaps.join(", ")) }
    }
}
