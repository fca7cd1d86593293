//! Places one value at a time in a stretch of rows.
//!
//! A cell has the value `v` if it has no smaller one and no option has `v`. So each value keeps one
//! bit for each line, and in each row takes the first cells that are still free and on no marked line.

use std::io::{self, Write};

use mexly_context::Result;
use mexly_context::saved::{Saved, write_list, write_number};

use super::history::History;
use super::known::Known;
use super::lines::LineNumbers;
use super::moves::{RayMoves, RowAmounts};
use super::row::{Barred, Directions, SieveRow};
use crate::table::bits;
use crate::table::bounding_box::{Point, fits};
use crate::table::vectors::Vectors;

/// What all tiles of a run share.
pub struct TileLayout<'a> {
    pub moves: &'a RayMoves,
    pub width: usize,
    /// A row's set of taken cells has this many words, and then one bit for each that is full.
    pub row_words: usize,
    pub row_stride: usize,
    /// A value's set of lines likewise.
    line_words: usize,
    depth: usize,
    directions: Directions,
    /// As in [`SieveRow::aligned`].
    aligned: u64,
    vectors: Vectors,
    /// A bit for each direction that has a whole ray.
    whole: u64,
    are_lines: bool,
    /// The shifts of the near group and of each far group as bits, where that is the quicker form.
    masks: Vec<Vec<u64>>,
}

/// Where one value has been placed.
pub struct ValueMarks {
    lines: Vec<u64>,
    history: History,
    /// In how many cells.
    pub placed: usize,
}

/// Consecutive rows, which one thread fills.
#[derive(Default)]
pub struct Tile {
    pub first_row: usize,
    pub prefixes: Vec<Point>,
    /// For each row, the first line of each direction.
    pub firsts: Vec<usize>,
    /// For each row, the cells that have a value or are to get none.
    pub taken: Vec<u64>,
    /// For each row, how many cells are not taken.
    pub free: Vec<usize>,
    /// For each row, the P-positions that an ending or a checkpoint gives. Empty if neither can.
    pub forced: Vec<u64>,
    /// Empty if only outcomes or totals are wanted.
    pub values: Vec<u32>,
    /// The cells of the current row that have an option of the current value through a group.
    pub barred: Vec<u64>,
    pub known: Known,
}

impl<'a> TileLayout<'a> {
    pub fn new(moves: &'a RayMoves, vectors: Vectors) -> Self {
        let width = moves.bbox.width();
        let row_words = width.div_ceil(64);
        let has_columns = moves.directions.first().is_some_and(|step| step[..] == [1, 0]);
        let mask = |group: &RowAmounts| {
            let words = group.shifts.last().map_or(0, |last| last / 64 + 2);
            let mut mask = vec![0; if group.shifts.len() > 4 + words / 4 { words + 1 } else { 0 }];
            if !mask.is_empty() {
                // A leading empty word lets every target word be joined from two.
                group.shifts.iter().for_each(|&shift| bits::set(&mut mask, 64 + shift));
            }
            mask
        };
        Self {
            moves,
            width,
            row_words,
            row_stride: row_words + row_words.div_ceil(64),
            line_words: LineNumbers::new(moves).count().div_ceil(64),
            depth: moves.depth(),
            directions: Directions { count: moves.directions.len(), has_columns },
            aligned: moves.directions.iter().rev().fold(0, |all, step| all << 1 | u64::from(step.last() == Some(&0))),
            vectors,
            whole: moves.rays.iter().filter(|ray| ray.is_whole).map(|ray| 1 << ray.direction).sum(),
            are_lines: moves.are_lines(),
            masks: [&moves.near].into_iter().chain(&moves.far).map(mask).collect(),
        }
    }

    pub fn marks(&self) -> ValueMarks {
        ValueMarks { lines: vec![0; self.mark_words()], history: History::new(self.depth), placed: 0 }
    }

    pub fn read_marks(&self, saved: &mut Saved<'_>) -> Result<ValueMarks> {
        let (placed, lines) = (saved.number()?, saved.whole_list()?);
        saved.require(lines.len() == self.mark_words())?;
        Ok(ValueMarks { lines, history: History::read(saved, self.depth, self.width)?, placed })
    }

    fn mark_words(&self) -> usize {
        self.line_words + self.line_words / 64 + 2
    }

    pub fn bytes_per_value(&self) -> u128 {
        8 * (self.line_words as u128 * 65 / 64 + History::rows_kept(self.depth) as u128)
            + size_of::<ValueMarks>() as u128
    }

    /// Rules out the later cells that have this one as an option, or notes it for when their row comes.
    #[inline(always)]
    fn spread(&self, column: usize, row: &mut SieveRow<'_>, barred: &mut Barred<'_>, history: &mut History) {
        for direction in 0..row.directions.count {
            if self.whole >> direction & 1 == 1 {
                row.mark(direction, column);
            }
        }
        barred.add(&self.moves.near, &self.masks[0], column);
        history.note(column);
    }

    /// Roughly the nanoseconds that the groups cost for each cell that is placed.
    pub fn group_work(&self) -> usize {
        let groups = [&self.moves.near].into_iter().chain(&self.moves.far).zip(&self.masks);
        groups.map(|(group, mask)| if mask.is_empty() { group.shifts.len() } else { 4 + mask.len() / 8 }).sum()
    }
}

impl ValueMarks {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_number(out, self.placed)?;
        write_list(out, &self.lines)?;
        self.history.write(out)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 8 * self.lines.len() + self.history.bytes()
    }
}

impl Tile {
    /// Whether every cell has a value below `values`.
    pub fn is_full(&self, values: u32) -> bool {
        self.known.are_below(values) && self.free.iter().all(|&free| free == 0)
    }

    /// Places `value` in every row. All smaller values must have been placed. `goes_on` is asked now
    /// and then in a long row, and false abandons the tile.
    pub fn place(&mut self, value: u32, marks: &mut ValueMarks, layout: &TileLayout<'_>, goes_on: &dyn Fn() -> bool) {
        match layout.directions {
            directions if !self.known.lens.is_empty() => layout.vectors.run(
                #[inline(always)]
                |_| self.place_generally::<true>(value, marks, layout, directions, goes_on),
            ),
            Directions { count: 2, has_columns: true } => self.place_along::<2>(value, marks, layout, goes_on),
            Directions { count: 4, has_columns: true } => self.place_along::<4>(value, marks, layout, goes_on),
            _ => self.place_along::<0>(value, marks, layout, goes_on),
        }
    }

    /// Unless `COUNT` is 0, there are that many directions, with the columns first.
    fn place_along<const COUNT: usize>(
        &mut self,
        value: u32,
        marks: &mut ValueMarks,
        layout: &TileLayout<'_>,
        goes_on: &dyn Fn() -> bool,
    ) {
        let directions = || if COUNT == 0 { layout.directions } else { Directions { count: COUNT, has_columns: true } };
        if layout.are_lines && (value > 0 || self.forced.is_empty()) {
            layout.vectors.run(
                #[inline(always)]
                |_| self.place_on_lines(value, marks, layout, directions()),
            );
        } else {
            layout.vectors.run(
                #[inline(always)]
                |_| self.place_generally::<false>(value, marks, layout, directions(), goes_on),
            );
        }
    }

    /// Where all moves are whole lines, a row has at most one cell of each value.
    #[inline(always)]
    fn place_on_lines(&mut self, value: u32, marks: &mut ValueMarks, layout: &TileLayout<'_>, directions: Directions) {
        let &TileLayout { width, row_words, row_stride, line_words, aligned, .. } = layout;
        let (lines, full_lines) = marks.lines.split_at_mut(line_words);
        let (all_taken, all_firsts, values) = (&mut self.taken[..], &self.firsts[..], &mut self.values[..]);
        'rows: for (index, free) in self.free.iter_mut().enumerate() {
            if *free == 0 {
                continue;
            }
            let (taken, full) = all_taken[index * row_stride..][..row_stride].split_at_mut(row_words);
            let firsts = &all_firsts[index * directions.count..][..directions.count];
            let mut row = SieveRow { taken, full, lines, full_lines, firsts, directions, aligned };
            for stretch in 0..row.full.len() {
                let mut words = row.promising(stretch);
                while words != 0 {
                    let word = 64 * stretch + words.trailing_zeros() as usize;
                    let open = row.open(word);
                    if open != 0 {
                        let column = 64 * word + open.trailing_zeros() as usize;
                        row.take(column);
                        for direction in 0..directions.count {
                            row.mark(direction, column);
                        }
                        if !values.is_empty() {
                            values[index * width + column] = value;
                        }
                        *free -= 1;
                        marks.placed += 1;
                        continue 'rows;
                    }
                    words &= words - 1;
                }
            }
        }
    }

    /// Only with `HAS_KNOWN` does it spend time on cells from a checkpoint.
    #[inline(always)]
    fn place_generally<const HAS_KNOWN: bool>(
        &mut self,
        value: u32,
        marks: &mut ValueMarks,
        layout: &TileLayout<'_>,
        directions: Directions,
        goes_on: &dyn Fn() -> bool,
    ) {
        let &TileLayout { moves, width, row_words, row_stride, line_words, aligned, .. } = layout;
        let ValueMarks { lines, history, placed } = marks;
        let (lines, full_lines) = lines.split_at_mut(line_words);
        let has_forced = value == 0 && !self.forced.is_empty();
        let mut later = if HAS_KNOWN { self.known.cells_with(value) } else { &[] };
        for (index, free) in self.free.iter_mut().enumerate() {
            let (number, prefix) = (self.first_row + index, &self.prefixes[index][..]);
            let (taken, full) = self.taken[index * row_stride..][..row_stride].split_at_mut(row_words);
            let firsts = &self.firsts[index * directions.count..][..directions.count];
            let mut row = SieveRow { taken, full, lines, full_lines, firsts, directions, aligned };
            history.arrivals(moves, number, prefix, |direction, column| row.mark(direction, column));
            let (mut given, mut known) = (&[][..], 0);
            if HAS_KNOWN {
                (given, later) = later.split_at(later.iter().take_while(|cell| cell.row as usize == index).count());
                known = self.known.lens[index];
            }
            if *free == 0 && !has_forced && given.is_empty() {
                history.close(number);
                continue;
            }
            let mut barred = Barred::new(&mut self.barred, known, width);
            for (group, mask) in moves.far.iter().enumerate().map(|(index, group)| (group, &layout.masks[index + 1])) {
                if known < width && fits(&group.prefix, prefix) {
                    for column in history.columns(number - group.rows_back) {
                        barred.add(group, mask, column);
                    }
                }
            }
            if has_forced {
                for column in bits::members(&self.forced[index * row_words..][..row_words]) {
                    layout.spread(column, &mut row, &mut barred, history);
                    *placed += 1;
                }
            }
            given.iter().for_each(|cell| layout.spread(cell.column as usize, &mut row, &mut barred, history));
            *placed += given.len();
            'row: for stretch in 0..row.full.len() {
                let mut words = row.promising(stretch);
                while words != 0 {
                    let word = 64 * stretch + words.trailing_zeros() as usize;
                    let open = row.open(word) & !barred.words[word];
                    let column = 64 * word + open.trailing_zeros() as usize;
                    if column >= barred.from {
                        break 'row;
                    } else if open == 0 {
                        words &= words - 1;
                        continue;
                    }
                    row.take(column);
                    layout.spread(column, &mut row, &mut barred, history);
                    if !self.values.is_empty() {
                        self.values[index * width + column] = value;
                    }
                    *free -= 1;
                    *placed += 1;
                    if placed.is_multiple_of(256) && !goes_on() {
                        return;
                    } else if column + 1 >= barred.from {
                        break 'row;
                    }
                }
            }
            barred.clear();
            history.close(number);
        }
    }
}
