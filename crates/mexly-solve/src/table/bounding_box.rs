//! The box of positions that a kernel computes. It starts at the origin and holds all that is wanted.

use std::ops::Range;

pub use mexly_compile::Point;
use mexly_numbers::Int;
use mexly_rules::Position;

/// Cells are numbered in lexicographic order. A *row* is a run of cells that differ in the last
/// coordinate only, and its *prefix* is the coordinates that they share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BoundingBox {
    sizes: Point,
    cells: usize,
}

impl BoundingBox {
    pub const MOST_AXES: usize = 64;
    /// Leaves room in a word for small multiples of a cell's number.
    pub const MOST_CELLS: u64 = 1 << 52;

    /// The least box that holds `corner`. `None` if it passes the limits above.
    pub fn up_to(corner: &[Int]) -> Option<Self> {
        Self::of_sizes(corner.iter().map(|last| usize::try_from(last).ok()?.checked_add(1)).collect::<Option<_>>()?)
    }

    pub fn of_sizes(sizes: Point) -> Option<Self> {
        let cells = sizes.iter().try_fold(1usize, |cells, &size| cells.checked_mul(size))?;
        ((1..=Self::MOST_AXES).contains(&sizes.len()) && (1..=Self::MOST_CELLS).contains(&(cells as u64)))
            .then_some(Self { sizes, cells })
    }

    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    pub fn width(&self) -> usize {
        self.sizes[self.sizes.len() - 1]
    }

    pub fn rows(&self) -> usize {
        self.cells() / self.width()
    }

    pub fn corner(&self) -> Point {
        self.sizes.iter().map(|size| size - 1).collect()
    }

    /// The number of a cell, or of a row if `point` is a prefix.
    pub fn index(&self, point: &[usize]) -> usize {
        point.iter().zip(&self.sizes).fold(0, |index, (coordinate, size)| index * size + coordinate)
    }

    #[inline]
    pub fn holds(&self, point: &[usize]) -> bool {
        point.iter().zip(&self.sizes).all(|(coordinate, size)| coordinate < size)
    }

    /// `None` outside the box.
    pub fn locate(&self, position: &[Int]) -> Option<usize> {
        position.iter().zip(&self.sizes).try_fold(0, |index, (coordinate, &size)| {
            Some(index * size + usize::try_from(coordinate).ok().filter(|&coordinate| coordinate < size)?)
        })
    }

    #[inline]
    pub fn point(&self, mut index: usize) -> Point {
        let mut point = Point::from_slice(&self.sizes);
        for coordinate in point.iter_mut().rev() {
            (*coordinate, index) = (index % *coordinate, index / *coordinate);
        }
        point
    }

    /// Cuts some cells at the ends of rows. Each piece is its first point and its length.
    #[inline]
    pub fn row_pieces(&self, cells: Range<usize>) -> impl Iterator<Item = (Point, usize)> {
        let (mut point, mut left) = (self.point(cells.start), cells.len());
        std::iter::from_fn(move || {
            let piece = (Point::from_slice(&point), left.min(self.width() - point[point.len() - 1]));
            left = left.checked_sub(piece.1.max(1))?;
            let (column, prefix) = point.split_last_mut()?;
            *column = 0;
            for (coordinate, &size) in prefix.iter_mut().zip(&self.sizes).rev() {
                *coordinate = if *coordinate + 1 < size { *coordinate + 1 } else { 0 };
                if *coordinate > 0 {
                    break;
                }
            }
            Some(piece)
        })
    }

    pub fn prefix(&self, row: usize) -> Point {
        let mut point = self.point(row * self.width());
        point.pop();
        point
    }
}

pub fn position_of(point: &[usize]) -> Position {
    point.iter().map(|&coordinate| Int::from(coordinate)).collect()
}

/// Makes each coordinate of `corner` at least that of `position`.
pub fn raise(corner: &mut [Int], position: &[Int]) {
    corner.iter_mut().zip(position).filter(|(last, new)| **last < **new).for_each(|(last, new)| last.clone_from(new));
}

/// Whether `amounts` can be taken from `point`, as far as both go.
#[inline]
pub fn fits(amounts: &[usize], point: &[usize]) -> bool {
    amounts.iter().zip(point).all(|(amount, coordinate)| amount <= coordinate)
}
