//! The first cells of the boxes of one shape, as runs of equal codes.

use std::io::{self, Write};

use mexly_context::saved::{Saved, push_short, take_short, write_list, write_number};
use mexly_context::{Context, Result};

use crate::table::bounding_box::Point;

#[derive(Default)]
pub struct RunLengthCells {
    /// The sizes of every axis but the first, which has no bearing on the numbers of the cells.
    pub shape: Point,
    pub len: usize,
    /// A run is twice its code, or that plus one and then its length.
    bytes: Vec<u8>,
    /// The last run, which may still grow and is not in `bytes`.
    open: EqualCodes,
    reader: ReadCursor,
}

#[derive(Default, Clone, Copy)]
struct EqualCodes {
    code: u64,
    len: usize,
}

#[derive(Default)]
struct ReadCursor {
    /// The run that was read last, the cell that follows it, and the byte.
    run: EqualCodes,
    end: usize,
    offset: usize,
}

impl RunLengthCells {
    pub fn new(shape: Point) -> Self {
        Self { shape, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    pub fn point(&self, mut cell: usize) -> Point {
        let mut point = Point::from_elem(0, self.shape.len() + 1);
        for (coordinate, size) in point[1..].iter_mut().zip(&self.shape).rev() {
            (*coordinate, cell) = (cell % size, cell / size);
        }
        point[0] = cell;
        point
    }

    /// The number of the cell at `point`, and how many cells of its row are held from there on.
    pub fn locate(&self, point: &[usize]) -> Option<(usize, usize)> {
        let cell = point[1..].iter().zip(&self.shape).try_fold(point[0], |cell, (&coordinate, &size)| {
            cell.checked_mul(size)?.checked_add(coordinate).filter(|_| coordinate < size)
        })?;
        let in_row = self.shape.last().map_or(usize::MAX, |width| width - point[self.shape.len()]);
        (cell < self.len).then(|| (cell, in_row.min(self.len - cell)))
    }

    /// Whether it holds every cell that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        other.len == 0
            || other.shape.iter().zip(&self.shape).all(|(theirs, ours)| theirs <= ours)
                && self.locate(&other.point(other.len - 1)).is_some()
    }

    #[inline]
    pub fn push(&mut self, code: u64, len: usize) {
        if code != self.open.code {
            self.close();
        }
        self.open = EqualCodes { code, len: self.open.len + len };
        self.len += len;
    }

    /// Makes all the cells ready to be read or written.
    #[inline]
    pub fn close(&mut self) {
        let EqualCodes { code, len } = std::mem::take(&mut self.open);
        let numbers = [2 * code + u64::from(len > 1), len as u64];
        numbers.into_iter().take(len).for_each(|number| push_short(&mut self.bytes, number));
    }

    /// The code of a cell, and how many cells from it on are sure to share it. Quick in rising order.
    #[inline]
    pub fn run_at(&mut self, cell: usize) -> Option<(u64, usize)> {
        let reader = &mut self.reader;
        if cell < reader.end - reader.run.len {
            *reader = ReadCursor::default();
        }
        while reader.end <= cell {
            let mut rest = &self.bytes[reader.offset..];
            let head = take_short(&mut rest)?;
            let len = if head % 2 == 1 { take_short(&mut rest)?.try_into().ok()? } else { 1 };
            reader.offset = self.bytes.len() - rest.len();
            (reader.end, reader.run) = (reader.end.checked_add(len)?, EqualCodes { code: head / 2, len });
        }
        Some((reader.run.code, reader.end - cell))
    }

    /// The same cells with other codes.
    pub fn recoded(mut self, recode: impl Fn(u64) -> u64, context: &Context) -> Result<Self> {
        let (mut recoded, mut ticker) = (Self::new(self.shape.clone()), context.ticker());
        while let Some((code, len)) = self.run_at(recoded.len) {
            ticker.tick()?;
            recoded.push(recode(code), len);
        }
        recoded.close();
        Ok(recoded)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.shape.iter().chain([&self.len]).try_for_each(|&number| write_number(out, number))?;
        write_list(out, &self.bytes)
    }

    pub fn read(saved: &mut Saved<'_>, axes: usize) -> Result<Self> {
        let shape: Point = (1..axes).map(|_| saved.number()).collect::<Result<_>>()?;
        saved.require(!shape.contains(&0))?;
        Ok(Self { shape, len: saved.number()?, bytes: saved.whole_list()?, ..Self::default() })
    }
}
