//! How the positions of a box are numbered.

use smallvec::SmallVec;

/// A position in machine words, or one number for each of its axes.
pub type Point = SmallVec<[usize; 4]>;

/// A box that starts at the origin. Its cells must be fewer than 2^62.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    sizes: Point,
    nesting: Point,
    strides: Point,
    cells: usize,
}

impl Layout {
    /// `nesting` has each axis once, from the one that changes slowest.
    pub fn new(sizes: &[usize], nesting: &[usize]) -> Self {
        let (mut strides, mut cells) = (Point::from_elem(0, sizes.len()), 1);
        for &axis in nesting.iter().rev() {
            (strides[axis], cells) = (cells, cells * sizes[axis]);
        }
        Self { sizes: sizes.into(), nesting: nesting.into(), strides, cells }
    }

    pub fn lexicographic(sizes: &[usize]) -> Self {
        Self::new(sizes, &Point::from_iter(0..sizes.len()))
    }

    #[inline]
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub fn nesting(&self) -> &[usize] {
        &self.nesting
    }

    #[inline]
    pub fn strides(&self) -> &[usize] {
        &self.strides
    }

    #[inline]
    pub fn cells(&self) -> usize {
        self.cells
    }

    #[inline]
    pub fn index(&self, point: &[usize]) -> usize {
        point.iter().zip(&self.strides).map(|(coordinate, stride)| coordinate * stride).sum()
    }

    pub fn point(&self, cell: usize) -> Point {
        let mut point = self.sizes.clone();
        self.write_point(cell, &mut point);
        point
    }

    #[inline]
    pub fn write_point(&self, mut cell: usize, point: &mut [usize]) {
        let Some((&outermost, inner)) = self.nesting.split_first() else { return };
        for &axis in inner.iter().rev() {
            (point[axis], cell) = (cell % self.sizes[axis], cell / self.sizes[axis]);
        }
        point[outermost] = cell;
    }
}

/// From one position that is listed to the next: one coordinate rises by 1, and another may fall by 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Step {
    pub rising: usize,
    pub falling: Option<usize>,
}

impl Step {
    #[inline]
    pub fn advance(self, point: &mut [usize], times: usize) {
        point[self.rising] += times;
        self.falling.into_iter().for_each(|axis| point[axis] = point[axis].wrapping_sub(times));
    }

    #[inline]
    pub fn stride(self, layout: &Layout) -> i64 {
        layout.strides[self.rising] as i64 - self.falling.map_or(0, |axis| layout.strides[axis] as i64)
    }
}
