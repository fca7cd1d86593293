//! One value's view of one row: which cells it may still take.

use super::moves::RowAmounts;
use crate::table::bits;

/// What the inner loops unroll on, where it is a constant.
#[derive(Clone, Copy)]
pub struct Directions {
    pub count: usize,
    /// There are two heaps, and the first direction is (1, 0). Its line numbers are the columns.
    pub has_columns: bool,
}

pub struct SieveRow<'a> {
    pub taken: &'a mut [u64],
    /// Bit `w` is set if word `w` of `taken` is full, or lies past the row.
    pub full: &'a mut [u64],
    pub lines: &'a mut [u64],
    /// Bit `w` is set if word `w` of `lines` is full, and for a direction that is not aligned, the next too.
    pub full_lines: &'a mut [u64],
    pub firsts: &'a [usize],
    pub directions: Directions,
    /// A bit for each direction that keeps the last coordinate, so that its words line up with the row's.
    pub aligned: u64,
}

impl SieveRow<'_> {
    /// Of 64 words from `64 * index` on, those that may still have a cell for this value.
    /// Skipping the rest is what keeps the work for a cell constant.
    #[inline(always)]
    pub fn promising(&self, index: usize) -> u64 {
        !(self.full[index] | self.union(self.full_lines, index, 64))
    }

    #[inline(always)]
    pub fn open(&self, word: usize) -> u64 {
        !(self.taken[word] | self.union(self.lines, word, 1))
    }

    /// Word `index` of this row's part of `set`, in which a bit stands for `lines` lines, over all directions.
    #[inline(always)]
    fn union(&self, set: &[u64], index: usize, lines: usize) -> u64 {
        let mut union = if self.directions.has_columns { set[index] } else { 0 };
        for direction in usize::from(self.directions.has_columns)..self.directions.count {
            let start = self.firsts[direction] / lines;
            let high = set[start / 64 + index + 1];
            union |= bits::join(set[start / 64 + index], high, start);
        }
        union
    }

    #[inline(always)]
    pub fn take(&mut self, column: usize) {
        bits::set(self.taken, column);
        if self.taken[column / 64] == u64::MAX {
            bits::set(self.full, column / 64);
        }
    }

    #[inline(always)]
    pub fn mark(&mut self, direction: usize, column: usize) {
        let line = if self.directions.has_columns && direction == 0 { column } else { self.firsts[direction] + column };
        bits::set(self.lines, line);
        if self.lines[line / 64] == u64::MAX {
            note_full(self.lines, self.full_lines, line / 64, self.aligned >> direction & 1 == 1);
        }
    }
}

#[cold]
fn note_full(lines: &[u64], full: &mut [u64], word: usize, aligned: bool) {
    if aligned || lines[word + 1] == u64::MAX {
        bits::set(full, word);
    }
    if word > 0 && lines[word - 1] == u64::MAX {
        bits::set(full, word - 1);
    }
}

/// The cells of a row that groups of amounts rule out.
pub struct Barred<'a> {
    pub words: &'a mut [u64],
    /// The first word that may have a bit, and one past the last.
    dirty: (usize, usize),
    /// Every cell from here on is ruled out too.
    pub from: usize,
    /// The cells before this one are all taken.
    known: usize,
}

impl<'a> Barred<'a> {
    /// The words must be empty.
    #[inline(always)]
    pub fn new(words: &'a mut [u64], known: usize, width: usize) -> Self {
        Self { words, dirty: (usize::MAX, 0), from: width, known }
    }

    /// Rules out the cells from which `group` leads to `column`.
    #[inline(always)]
    pub fn add(&mut self, group: &RowAmounts, mask: &[u64], column: usize) {
        self.from = self.from.min(column + group.tail);
        let Some(last) = group.shifts.last() else { return };
        let end = self.words.len().min((column + last) / 64 + 1);
        let start = end.min(column.max(self.known) / 64);
        self.dirty = (self.dirty.0.min(start), self.dirty.1.max(end));
        if mask.is_empty() {
            for shift in group.shifts_to(column, self.known) {
                if column + shift >= self.from {
                    break;
                }
                bits::set(self.words, column + shift);
            }
        } else {
            let mask = &mask[start - column / 64..];
            for ((word, &low), &high) in self.words[start..end].iter_mut().zip(mask).zip(&mask[1..]) {
                *word |= high << (column % 64) | low >> 1 >> (!column % 64);
            }
        }
    }

    #[inline(always)]
    pub fn clear(self) {
        self.words.get_mut(self.dirty.0..self.dirty.1).into_iter().for_each(|dirty| dirty.fill(0));
    }
}
