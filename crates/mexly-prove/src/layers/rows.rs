//! The row x(c) of the cell on each diagonal c from 0, if it has one.
//!
//! Only the irregular stretches of a layer are stored. Wherever free rows take the diagonals in order, between
//! y's that were taken in order too, the cells and their bounds follow from those near c/phi.

use std::ops::Range;

use mexly_context::{Error, Result};

use super::golden::{Golden, floor_phi};
use super::packed::Packed;

/// Stored pieces are about this long. Shorter ones have closer bounds, but there are more of them.
pub const SHORT_PIECE: i64 = 1024;

/// The cells of earlier pieces are all in earlier rows, and so in earlier columns too.
#[derive(Debug, Clone)]
pub struct Piece {
    pub start: i64,
    pub end: i64,
    /// The least and the greatest row of a cell.
    pub first_row: i64,
    pub last_row: i64,
    /// Bounds on x(c) - c * phi.
    pub lowest: Golden,
    pub highest: Golden,
    pub source: PieceSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceSource {
    /// The first cell is stored at index `at`. In order, every diagonal has a cell and the rows increase.
    Stored { at: usize, in_order: bool },
    /// x(c) = c + j + `shift`, where j is the last diagonal of the piece `parent` with x(j) < c + `shift`.
    Derived { parent: usize, shift: i64 },
}

/// x - c * phi.
pub fn delta(diagonal: i64, row: i64) -> Golden {
    Golden::new(row, -diagonal)
}

/// Bounds on x - c * phi for derived cells, from those on the cells whose y's lie among their rows.
/// They are met in the rows just before and just after such a y.
pub fn reflected([lowest, highest]: [Golden; 2], shift: i64) -> [Golden; 2] {
    let (bottom, top) = (Golden::new(shift - 1, 0), Golden::new(shift, 0));
    [bottom - (highest - top).over_phi(), top + (bottom - lowest).over_phi()]
}

impl Piece {
    pub fn is_in_order(&self) -> bool {
        !matches!(self.source, PieceSource::Stored { in_order: false, .. })
    }

    /// The part of `diagonals` that is in this piece.
    pub fn clip(&self, diagonals: Range<i64>) -> Range<i64> {
        diagonals.start.clamp(self.start, self.end)..diagonals.end.clamp(self.start, self.end)
    }

    /// Cells before these diagonals have an x below `rows`, and cells after them an x beyond.
    pub fn near_rows(&self, rows: Range<i64>) -> Range<i64> {
        self.near(rows, |row| floor_phi(row) - row)
    }

    /// The same for y.
    pub fn near_columns(&self, columns: Range<i64>) -> Range<i64> {
        self.near(columns, |column| 2 * column - floor_phi(column))
    }

    fn near(&self, values: Range<i64>, over_slope: impl Fn(i64) -> i64) -> Range<i64> {
        let (lowest, highest) = (self.lowest.ceiling(), self.highest.ceiling());
        self.clip(over_slope(values.start - highest) - 1..over_slope(values.end - lowest) + 2)
    }
}

/// The row of a diagonal without a cell. It is beyond every other.
const NO_ROW: i64 = i64::MAX;
const NO_OFFSET: i32 = i32::MAX;

const PAGE: i64 = 1024;
const PAGES: usize = 4;

/// Cells are pushed and set, then sealed. Only sealed ones can be read.
#[derive(Debug, Default)]
pub struct LayerRows {
    pieces: Vec<Piece>,
    /// x(c) - floor(c * phi), for the diagonals that are stored.
    offsets: Packed,
    /// How many diagonals are not.
    derived: i64,
    /// The rows that were read last, with the number of their page.
    pages: [(i64, Vec<i64>); PAGES],
}

impl LayerRows {
    #[inline]
    pub fn len(&self) -> i64 {
        self.offsets.len() as i64 + self.derived
    }

    pub fn bytes(&self) -> usize {
        let pages = self.pages.iter().map(|(_, rows)| rows.capacity() * size_of::<i64>()).sum::<usize>();
        size_of_val(&self.pieces[..]) + self.offsets.bytes() + pages
    }

    #[inline]
    pub fn push_empty(&mut self) {
        self.offsets.push(NO_OFFSET);
    }

    /// Puts a cell on a diagonal that has been pushed and not yet sealed.
    #[inline]
    pub fn set(&mut self, diagonal: i64, row: i64) -> Result<()> {
        let offset = i32::try_from(row - floor_phi(diagonal)).ok().filter(|&offset| offset != NO_OFFSET);
        let offset = offset.ok_or_else(|| Error::too_large("a pair lies more than 2^31 from the line of slope phi"))?;
        self.offsets.set((diagonal - self.derived) as usize, offset);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, row: i64) -> Result<()> {
        self.push_empty();
        self.set(self.len() - 1, row)
    }

    /// Makes a piece of what was pushed. Its last diagonal has a cell, and its empty ones stay empty.
    pub fn seal(&mut self) {
        let (start, end) = (self.pieces.last().map_or(0, |piece| piece.end), self.len());
        if start == end {
            return;
        }
        let at = (start - self.derived) as usize;
        let rows = self.stored(at, start..end);
        let source = PieceSource::Stored { at, in_order: rows.is_sorted() };
        let last_row = rows[rows.len() - 1];
        let last = delta(end - 1, last_row);
        let mut piece = Piece { start, end, first_row: last_row, last_row, lowest: last, highest: last, source };
        for (diagonal, row) in (start..).zip(rows).filter(|&(_, row)| row != NO_ROW) {
            (piece.first_row, piece.last_row) = (piece.first_row.min(row), piece.last_row.max(row));
            piece.lowest = piece.lowest.min(delta(diagonal, row));
            piece.highest = piece.highest.max(delta(diagonal, row));
        }
        self.pieces.push(piece);
        self.offsets.pack();
    }

    /// Seals a store that has stopped growing, and gives back its spare room.
    pub fn finish(&mut self) {
        self.seal();
        self.pieces.shrink_to_fit();
        self.offsets.shrink();
    }

    /// The piece that comes next if the free rows from `row` on take the next diagonals in order.
    /// `None` if the y's around `row` were not taken in order. Everything must be sealed.
    pub fn continuation(&self, row: i64) -> Option<Piece> {
        let parent = self.pieces.partition_point(|piece| piece.first_row + piece.start < row).checked_sub(1)?;
        let piece = Some(&self.pieces[parent]).filter(|piece| piece.is_in_order())?;
        let (edge, edge_row) = match self.pieces.get(parent + 1).filter(|next| next.is_in_order()) {
            Some(next) => (next.start, next.first_row),
            None => (piece.end - 1, piece.last_row),
        };
        if row > edge_row + edge {
            return None;
        }
        let below = if row == piece.first_row + piece.start + 1 {
            piece.start
        } else {
            let near = piece.near_columns(row..row);
            near.start - 1 + near.clone().zip(self.read_in(piece, near)).filter(|(j, x)| x + j < row).count() as i64
        };
        let (start, shift) = (self.len(), row - self.len() - below);
        let [lowest, highest] = reflected([piece.lowest, piece.highest.max(delta(edge, edge_row))], shift);
        let (end, last_row) = (edge_row - shift + 1, edge_row + edge - 1);
        let source = PieceSource::Derived { parent, shift };
        Some(Piece { start, end, first_row: row, last_row, lowest, highest, source })
    }

    /// Adds the diagonals of a continuation that are below `end`, at least one. Returns the next free row.
    pub fn adopt(&mut self, mut piece: Piece, end: i64) -> i64 {
        let mut next_row = piece.last_row + 2;
        if end < piece.end {
            let rows = self.read_in(&piece, end - 1..end + 1);
            (piece.end, piece.last_row, next_row) = (end, rows[0], rows[1]);
        }
        self.derived += piece.end - piece.start;
        if let Some(same) = self.pieces.pop_if(|last| last.source == piece.source) {
            (piece.start, piece.first_row) = (same.start, same.first_row);
        }
        self.pieces.push(piece);
        next_row
    }

    fn stored(&self, at: usize, diagonals: Range<i64>) -> Vec<i64> {
        let row = |(diagonal, at)| match self.offsets.get(at) {
            NO_OFFSET => NO_ROW,
            offset => floor_phi(diagonal) + i64::from(offset),
        };
        diagonals.zip(at..self.offsets.len()).map(row).collect()
    }

    /// The rows on some diagonals of one piece, in time that grows with their number and the log of their size.
    pub fn read_in(&self, piece: &Piece, diagonals: Range<i64>) -> Vec<i64> {
        let Range { start, end } = diagonals;
        match piece.source {
            _ if start >= end => Vec::new(),
            PieceSource::Stored { at, .. } => self.stored(at + (start - piece.start) as usize, diagonals),
            PieceSource::Derived { parent, shift } => {
                let parent = &self.pieces[parent];
                let near = parent.near_rows(start + shift..end + shift);
                let mut bounds = self.read_in(parent, near.clone());
                bounds.push(NO_ROW);
                let mut passed = bounds.partition_point(|&bound| bound < start + shift);
                let row = |sum: i64| {
                    passed += usize::from(bounds[passed] < sum);
                    sum + near.start - 1 + passed as i64
                };
                (start + shift..end + shift).map(row).collect()
            }
        }
    }

    /// The pieces that have some of `diagonals`.
    pub fn pieces_in(&self, diagonals: Range<i64>) -> &[Piece] {
        let later = &self.pieces[self.pieces.partition_point(|piece| piece.end <= diagonals.start)..];
        &later[..later.partition_point(|piece| piece.start < diagonals.end)]
    }

    pub fn read(&self, diagonals: Range<i64>) -> Vec<i64> {
        let pieces = self.pieces_in(diagonals.clone()).iter();
        pieces.map(|piece| self.read_in(piece, piece.clip(diagonals.clone()))).collect::<Vec<_>>().concat()
    }

    /// The row on one diagonal that is known to have a cell.
    pub fn taken(&self, diagonal: i64) -> i64 {
        self.read(diagonal..diagonal + 1)[0]
    }

    /// For many diagonals that are close together. `None` for an empty one, and for one that is not sealed.
    #[inline]
    pub fn get(&mut self, diagonal: i64) -> Option<i64> {
        let (page, at) = (diagonal.div_euclid(PAGE), diagonal.rem_euclid(PAGE) as usize);
        let (held, rows) = &self.pages[page as usize % PAGES];
        let row = match rows.get(at) {
            Some(&row) if *held == page => row,
            _ if diagonal >= self.len() => NO_ROW,
            _ => self.load(page)[at],
        };
        (row != NO_ROW).then_some(row)
    }

    #[cold]
    fn load(&mut self, page: i64) -> &[i64] {
        let slot = page as usize % PAGES;
        self.pages[slot] = (page, self.read(page * PAGE..(page + 1) * PAGE));
        &self.pages[slot].1
    }

    /// Sealed cells have their y below this, and later cells do not.
    pub fn columns_end(&self) -> i64 {
        self.pieces.last().map_or(0, |piece| piece.last_row + piece.end)
    }

    pub fn for_each_column(&self, columns: Range<i64>, mut visit: impl FnMut(i64)) {
        let later = &self.pieces[self.pieces.partition_point(|piece| piece.last_row + piece.end <= columns.start)..];
        for piece in later.iter().take_while(|piece| piece.first_row + piece.start < columns.end) {
            let near = piece.near_columns(columns.clone());
            let all = near.clone().zip(self.read_in(piece, near)).map(|(diagonal, row)| row.saturating_add(diagonal));
            all.filter(|y| columns.contains(y)).for_each(&mut visit);
        }
    }

    /// A lower bound on x(c) - floor(c * phi) for the cells on `diagonals`.
    pub fn lowest_offset(&self, diagonals: Range<i64>) -> i64 {
        self.pieces_in(diagonals).iter().map(|piece| piece.lowest.ceiling()).fold(NO_OFFSET.into(), i64::min)
    }

    /// The least and the greatest x - c * phi of a piece on `diagonals`, if it has any. They all have a cell.
    pub fn extremes(&self, piece: &Piece, diagonals: Range<i64>) -> Option<[Golden; 2]> {
        let Range { start, end } = Some(piece.clip(diagonals)).filter(|part| !part.is_empty())?;
        let widest = |a: [Golden; 2], b: [Golden; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let PieceSource::Derived { parent, shift } = piece.source else {
            return (start..).zip(self.read_in(piece, start..end)).map(|(c, x)| [delta(c, x); 2]).reduce(widest);
        };
        let [first_row, last_row] = [start, end - 1].map(|c| self.read_in(piece, c..c + 1)[0]);
        let ends = [delta(end - 1, last_row), delta(start, first_row)];
        let among = first_row - start - shift + 1..last_row - end - shift + 2;
        Some(self.extremes(&self.pieces[parent], among).map_or(ends, |among| widest(ends, reflected(among, shift))))
    }
}
