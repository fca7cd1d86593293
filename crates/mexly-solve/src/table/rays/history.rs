//! Where one value stood in the latest rows.

use std::collections::VecDeque;
use std::io::{self, Write};

use mexly_context::Result;
use mexly_context::saved::{Saved, write_list};

use super::moves::RayMoves;
use crate::table::bounding_box::fits;

pub struct History {
    /// How many cells had been noted by the end of each row, by row number modulo the length.
    ends: Vec<usize>,
    columns: VecDeque<u32>,
    forgotten: usize,
}

impl History {
    /// Rows before the first that is closed count as empty. A depth of 0 keeps nothing.
    pub fn new(depth: usize) -> Self {
        Self { ends: vec![0; Self::rows_kept(depth)], columns: VecDeque::new(), forgotten: 0 }
    }

    pub fn rows_kept(depth: usize) -> usize {
        if depth == 0 { 0 } else { (depth + 1).next_power_of_two() }
    }

    pub fn bytes(&self) -> usize {
        8 * self.ends.len() + 4 * self.columns.capacity()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_list(out, &Vec::from_iter(self.ends.iter().map(|end| (end - self.forgotten) as u64)))?;
        write_list(out, &Vec::from_iter(self.columns.iter().copied()))
    }

    pub fn read(saved: &mut Saved<'_>, depth: usize, width: usize) -> Result<Self> {
        let ends = Vec::from_iter(saved.whole_list::<u64>()?.into_iter().map(|end| end as usize));
        let columns: Vec<u32> = saved.whole_list()?;
        saved.require(ends.len() == Self::rows_kept(depth) && ends.iter().all(|&end| end <= columns.len()))?;
        saved.require(columns.iter().all(|&column| (column as usize) < width))?;
        Ok(Self { ends, columns: columns.into(), forgotten: 0 })
    }

    #[inline(always)]
    pub fn note(&mut self, column: usize) {
        if !self.ends.is_empty() {
            self.columns.push_back(column as u32);
        }
    }

    #[inline(always)]
    pub fn close(&mut self, row: usize) {
        if let Some(mask) = self.ends.len().checked_sub(1) {
            self.ends[row & mask] = self.forgotten + self.columns.len();
            while self.forgotten < self.ends[(row + 1) & mask] {
                self.columns.pop_front();
                self.forgotten += 1;
            }
        }
    }

    /// The columns of a closed row within the depth.
    #[inline(always)]
    pub fn columns(&self, row: usize) -> impl Iterator<Item = usize> {
        let end = |row: usize| self.ends[row & (self.ends.len() - 1)] - self.forgotten;
        (end(row.wrapping_sub(1))..end(row)).map(|index| self.columns[index] as usize)
    }

    /// Visits the direction and the column at which each delayed ray from an earlier row enters this one.
    #[inline(always)]
    pub fn arrivals(&self, moves: &RayMoves, row: usize, prefix: &[usize], mut visit: impl FnMut(usize, usize)) {
        let width = moves.bbox.width();
        for ray in moves.delayed_rays() {
            if !fits(&ray.start, prefix) {
                continue;
            }
            let columns = self.columns(row - ray.rows_back).map(|column| column + ray.shift);
            columns.filter(|&column| column < width).for_each(|column| visit(ray.direction, column));
        }
    }
}
