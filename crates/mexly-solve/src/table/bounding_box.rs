//! The box of positions that a kernel computes. It starts at the origin and holds all that is wanted.

use mexly_numbers::Int;
use mexly_rules::Position;
use smallvec::SmallVec;

pub type Point = SmallVec<[usize; 4]>;

/// Cells are numbered in lexicographic order. A *row* is a run of cells that differ in the last
/// coordinate only, and its *prefix* is the coordinates that they share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BoundingBox {
    sizes: Point,
    cells: usize,
}

impl BoundingBox {
    pub const MOST_AXES: usize = 8;
    /// Leaves room in an `i64` for the flags that batches add to a cell's number.
    pub const MOST_CELLS: u64 = 1 << 52;

    /// The least box that holds `corner`. `None` if it passes the limits above.
    pub fn up_to(corner: &[Int]) -> Option<Self> {
        let sizes: Point =
            corner.iter().map(|last| usize::try_from(last).ok()?.checked_add(1)).collect::<Option<_>>()?;
        let cells = sizes.iter().try_fold(1usize, |cells, &size| cells.checked_mul(size))?;
        ((1..=Self::MOST_AXES).contains(&sizes.len()) && cells as u64 <= Self::MOST_CELLS)
            .then_some(Self { sizes, cells })
    }

    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The cell number that stands for every position outside the box.
    pub fn outside(&self) -> usize {
        self.cells
    }

    /// The cell number that stands for a turn that makes no move.
    pub fn nowhere(&self) -> usize {
        self.cells + 1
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

    /// `None` outside the box.
    pub fn locate(&self, position: &[Int]) -> Option<usize> {
        position.iter().zip(&self.sizes).try_fold(0, |index, (coordinate, &size)| {
            Some(index * size + usize::try_from(coordinate).ok().filter(|&coordinate| coordinate < size)?)
        })
    }

    pub fn point(&self, mut index: usize) -> Point {
        let mut point = self.sizes.clone();
        for coordinate in point.iter_mut().rev() {
            (*coordinate, index) = (index % *coordinate, index / *coordinate);
        }
        point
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

/// The cell that lies `steps` further along the row.
pub fn ahead(point: &[usize], steps: usize) -> Point {
    let mut ahead = Point::from_slice(point);
    ahead[point.len() - 1] += steps;
    ahead
}
