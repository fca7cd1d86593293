//! Places one value at a time in a stretch of rows.
//!
//! A cell has the value `v` if it has no smaller one and no option has `v`. So each value keeps one
//! bit for each line, and in each row takes the first cells that are still free and on no marked line.

use super::history::History;
use super::moves::{Group, Moves};
use crate::table::bits;
use crate::table::board::{Point, fits};

/// What all tiles of a run share.
pub struct Layout<'a> {
    pub moves: &'a Moves,
    pub width: usize,
    /// A row's set of taken cells has this many words, and then one bit for each that is full.
    pub row_words: usize,
    pub row_stride: usize,
    /// A value's set of lines likewise.
    line_words: usize,
    depth: usize,
    /// Whether each direction keeps the last coordinate, so that its words line up with a row's.
    aligned: Vec<bool>,
    whole: Vec<usize>,
    /// The shifts of the near group and of each far group as bits, where that is the quicker form.
    masks: Vec<Vec<u64>>,
}

/// Where one value has been placed.
pub struct Marks {
    lines: Vec<u64>,
    history: History,
    /// In how many cells.
    pub placed: usize,
}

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
    /// For each row, the cells that an ending makes P-positions. Empty if the rules have no endings.
    pub forced: Vec<u64>,
    /// Empty if only outcomes are wanted.
    pub values: Vec<u32>,
    /// The cells of the current row that have an option of the current value through a group.
    pub barred: Vec<u64>,
}

impl<'a> Layout<'a> {
    pub fn new(moves: &'a Moves, lines: usize) -> Self {
        let width = moves.board.width();
        let row_words = width.div_ceil(64);
        let mask = |group: &Group| {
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
            line_words: lines.div_ceil(64),
            depth: moves.depth(),
            aligned: moves.directions.iter().map(|step| step.last() == Some(&0)).collect(),
            whole: moves.rays.iter().filter(|ray| ray.is_whole).map(|ray| ray.direction).collect(),
            masks: [&moves.near].into_iter().chain(&moves.far).map(mask).collect(),
        }
    }

    pub fn marks(&self) -> Marks {
        Marks {
            lines: vec![0; self.line_words + self.line_words / 64 + 2],
            history: History::new(self.depth),
            placed: 0,
        }
    }

    pub fn bytes_per_value(&self) -> u128 {
        8 * (self.line_words as u128 * 65 / 64 + History::rows_kept(self.depth) as u128) + size_of::<Marks>() as u128
    }

    /// Roughly the nanoseconds that the groups cost for each cell that is placed.
    pub fn group_work(&self) -> usize {
        let groups = [&self.moves.near].into_iter().chain(&self.moves.far).zip(&self.masks);
        groups.map(|(group, mask)| if mask.is_empty() { group.shifts.len() } else { 4 + mask.len() / 8 }).sum()
    }
}

impl Marks {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 8 * self.lines.len() + self.history.bytes()
    }
}

/// One value's view of one row.
struct Row<'a> {
    taken: &'a mut [u64],
    full: &'a mut [u64],
    lines: &'a mut [u64],
    /// Bit `w` is set if word `w` of `lines` is full, and for a direction that is not aligned, the next too.
    full_lines: &'a mut [u64],
    firsts: &'a [usize],
    aligned: &'a [bool],
}

impl Row<'_> {
    /// Of 64 words from `64 * index` on, those that may still have a cell for this value.
    /// Skipping the rest is what keeps the work for a cell constant.
    #[inline(always)]
    fn promising(&self, index: usize) -> u64 {
        let full = |(&first, &aligned): (&usize, &bool)| {
            window(self.full_lines, first / 64 + 64 * index, aligned && first == 0)
        };
        !self.firsts.iter().zip(self.aligned).map(full).fold(self.full[index], |all, full| all | full)
    }

    #[inline(always)]
    fn open(&self, word: usize) -> u64 {
        let marked = |(&first, &aligned): (&usize, &bool)| window(self.lines, first + 64 * word, aligned);
        !self.firsts.iter().zip(self.aligned).map(marked).fold(self.taken[word], |all, marked| all | marked)
    }

    #[inline(always)]
    fn take(&mut self, column: usize) {
        bits::set(self.taken, column);
        if self.taken[column / 64] == u64::MAX {
            bits::set(self.full, column / 64);
        }
    }

    #[inline(always)]
    fn mark(&mut self, direction: usize, column: usize) {
        let line = self.firsts[direction] + column;
        bits::set(self.lines, line);
        if self.lines[line / 64] == u64::MAX {
            note_full(self.lines, self.full_lines, line / 64, self.aligned[direction]);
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

#[inline(always)]
fn window(words: &[u64], start: usize, aligned: bool) -> u64 {
    if aligned { words[start / 64] } else { bits::join(words[start / 64], words[start / 64 + 1], start) }
}

impl Tile {
    pub fn is_full(&self) -> bool {
        self.free.iter().all(|&free| free == 0)
    }

    /// Places `value` in every row. All smaller values must have been placed. `goes_on` is asked now
    /// and then in a long row, and false abandons the tile.
    #[inline(always)]
    pub fn place(&mut self, value: u32, marks: &mut Marks, layout: &Layout<'_>, goes_on: &impl Fn() -> bool) {
        if !layout.moves.are_lines() || value == 0 && !self.forced.is_empty() {
            return self.place_generally(value, marks, layout, goes_on);
        }
        // With these known at compile time, the loops over directions unroll.
        match layout.aligned[..] {
            [true, false] => self.place_on_lines(value, marks, layout, &[true, false]),
            [true, false, false] => self.place_on_lines(value, marks, layout, &[true, false, false]),
            [true, false, false, false] => self.place_on_lines(value, marks, layout, &[true, false, false, false]),
            _ => self.place_on_lines(value, marks, layout, &layout.aligned),
        }
    }

    /// Where all moves are whole lines, a row has at most one cell of each value.
    #[inline(always)]
    fn place_on_lines(&mut self, value: u32, marks: &mut Marks, layout: &Layout<'_>, aligned: &[bool]) {
        let (lines, full_lines) = marks.lines.split_at_mut(layout.line_words);
        let rows = self.taken.chunks_exact_mut(layout.row_stride).zip(&mut self.free).enumerate();
        'rows: for (index, (taken, free)) in rows.filter(|(_, (_, free))| **free > 0) {
            let (taken, full) = taken.split_at_mut(layout.row_words);
            let firsts = &self.firsts[index * aligned.len()..][..aligned.len()];
            let mut row = Row { taken, full, lines, full_lines, firsts, aligned };
            for stretch in 0..row.full.len() {
                let mut words = row.promising(stretch);
                while words != 0 {
                    let word = 64 * stretch + words.trailing_zeros() as usize;
                    let open = row.open(word);
                    if open != 0 {
                        let column = 64 * word + open.trailing_zeros() as usize;
                        row.take(column);
                        (0..aligned.len()).for_each(|direction| row.mark(direction, column));
                        if let Some(cell) = self.values.get_mut(index * layout.width + column) {
                            *cell = value;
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

    #[inline(always)]
    fn place_generally(&mut self, value: u32, marks: &mut Marks, layout: &Layout<'_>, goes_on: &impl Fn() -> bool) {
        let (moves, directions) = (layout.moves, layout.aligned.len());
        let (lines, full_lines) = marks.lines.split_at_mut(layout.line_words);
        for (index, taken) in self.taken.chunks_exact_mut(layout.row_stride).enumerate() {
            let (number, prefix) = (self.first_row + index, &self.prefixes[index][..]);
            let (taken, full) = taken.split_at_mut(layout.row_words);
            let firsts = &self.firsts[index * directions..][..directions];
            let mut row = Row { taken, full, lines, full_lines, firsts, aligned: &layout.aligned };
            marks.history.arrivals(moves, number, prefix, |direction, column| row.mark(direction, column));
            let forced =
                self.forced.get(index * layout.row_words..(index + 1) * layout.row_words).filter(|_| value == 0);
            if self.free[index] == 0 && forced.is_none() {
                marks.history.close(number);
                continue;
            }
            let mut barred = Barred { words: &mut self.barred, dirty: (usize::MAX, 0), from: layout.width };
            for (group, mask) in
                moves.far.iter().zip(&layout.masks[1..]).filter(|(group, _)| fits(&group.prefix, prefix))
            {
                for column in marks.history.columns(number - group.rows_back) {
                    barred.add(group, mask, column);
                }
            }
            let mut spread = |row: &mut Row<'_>, barred: &mut Barred<'_>, column: usize| {
                layout.whole.iter().for_each(|&direction| row.mark(direction, column));
                barred.add(&moves.near, &layout.masks[0], column);
                marks.history.note(column);
                marks.placed += 1;
                !marks.placed.is_multiple_of(256) || goes_on()
            };
            if !bits::members(forced.unwrap_or(&[])).all(|column| spread(&mut row, &mut barred, column)) {
                return;
            }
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
                    if let Some(cell) = self.values.get_mut(index * layout.width + column) {
                        *cell = value;
                    }
                    self.free[index] -= 1;
                    if !spread(&mut row, &mut barred, column) {
                        return;
                    }
                }
            }
            barred.clear();
            marks.history.close(number);
        }
    }
}

/// The cells of a row that groups of amounts rule out.
struct Barred<'a> {
    words: &'a mut [u64],
    /// The first word that may have a bit, and one past the last.
    dirty: (usize, usize),
    /// Every cell from here on is ruled out too.
    from: usize,
}

impl Barred<'_> {
    /// Rules out the cells from which `group` leads to `column`.
    #[inline(always)]
    fn add(&mut self, group: &Group, mask: &[u64], column: usize) {
        self.from = self.from.min(column + group.tail);
        let Some(last) = group.shifts.last() else { return };
        let (start, end) = (column / 64, self.words.len().min((column + last) / 64 + 1));
        self.dirty = (self.dirty.0.min(start), self.dirty.1.max(end));
        if mask.is_empty() {
            let cells = group.shifts.iter().map(|shift| column + shift);
            cells.take_while(|&cell| cell < self.from).for_each(|cell| bits::set(self.words, cell));
        } else {
            for ((word, &low), &high) in self.words[start..end].iter_mut().zip(mask).zip(&mask[1..]) {
                *word |= high << (column % 64) | low >> 1 >> (!column % 64);
            }
        }
    }

    #[inline(always)]
    fn clear(self) {
        self.words.get_mut(self.dirty.0..self.dirty.1).into_iter().for_each(|dirty| dirty.fill(0));
    }
}
