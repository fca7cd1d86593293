//! The positions that invented rules must make P.

use mexly_context::{Context, Error, Result};

use super::board::{HeapBox, MOST_HEAPS, Point};

pub(super) const BYTES_PER_ROW: usize = 100;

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
