//! The box of positions on which invented rules are exact, and those of them that must be P.

use mexly_context::{Context, Error, Result, message};

pub(super) const MOST_HEAPS: usize = 4;
const MOST_POSITIONS: u128 = 100_000_000;
pub(super) const BYTES_PER_ROW: usize = 100;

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

/// The positions that are to be P. All others on the board are to be N.
pub struct Wanted {
    pub(super) board: HeapBox,
    /// In increasing order, from the origin.
    pub(super) points: Vec<Point>,
    /// What they are, to end the sentence "The P-positions are exactly ...".
    pub(super) description: String,
}

impl Wanted {
    pub(super) fn new(board: HeapBox, mut points: Vec<Point>, description: String) -> Self {
        // The origin has no move, so it is P in every invariant game.
        points.push(Point::default());
        points.sort_unstable();
        points.dedup();
        Self { board, points, description }
    }

    /// The board runs to `last` in every heap, or else as far as the list does. A list whose positions
    /// are all in increasing order, or all in decreasing order, stands for every order of the heaps,
    /// unless it is to be taken `as_listed`.
    pub fn from_positions(rows: &[Vec<u64>], last: Option<u64>, as_listed: bool, context: &Context) -> Result<Self> {
        let heaps = rows.first().map_or(0, Vec::len);
        if !(1..=MOST_HEAPS).contains(&heaps) || rows.iter().any(|row| row.len() != heaps) {
            return Err(Error::input(format!("give positions that all have the same 1 to {MOST_HEAPS} heaps")));
        }
        let increasing = rows.iter().all(|row| row.is_sorted());
        let decreasing = rows.iter().all(|row| row.is_sorted_by(|a, b| a >= b));
        let unordered = !as_listed && increasing != decreasing;

        let reach = |heap: usize| {
            let heaps = rows.iter().flat_map(|row| if unordered { &row[..] } else { &row[heap..=heap] });
            last.or(heaps.max().copied()).unwrap_or(0)
        };
        let last: Vec<u64> = (0..heaps).map(reach).collect();
        let board = HeapBox::new(&last)?;
        let orders: usize = if unordered { (1..=heaps).product() } else { 1 };
        context.check_memory((rows.len() * (BYTES_PER_ROW + 2 * orders * size_of::<Point>())) as u128)?;
        let on_board = rows.iter().filter(|row| row.iter().zip(&last).all(|(heap, last)| heap <= last));
        let points =
            on_board.map(|row| -> Point { std::array::from_fn(|heap| row.get(heap).map_or(0, |&n| n as u32)) });
        let (points, order) = match unordered {
            true => (points.flat_map(|point| board.arrangements(&point)).collect(), ", with the heaps in any order"),
            false => (points.collect(), ""),
        };
        Ok(Self::new(board, points, format!("{} and the listed positions{order}", board.show(&Point::default()))))
    }
}
