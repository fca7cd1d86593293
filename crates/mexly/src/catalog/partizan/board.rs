//! Rectangular boards as sets of bits, and their pictures.

use mexly_context::{Error, Result, Span};
use mexly_numbers::Int;
use mexly_rules::{Position, Sum};

/// Bit `row * width + column`, counted from the top left.
pub type Cells = u128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Board {
    pub width: u32,
    pub height: u32,
    first_column: Cells,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
}

/// The lowest `count` bits.
fn first_bits(count: u32) -> Cells {
    !Cells::MAX.unbounded_shl(count)
}

/// Each cell of a set by itself.
pub fn each(mut cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::from_fn(move || {
        let lowest = cells & cells.wrapping_neg();
        cells ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

impl Board {
    /// The board must have between 1 and 128 cells.
    #[inline]
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, first_column: (0..height).fold(0, |column: Cells, _| column.unbounded_shl(width) | 1) }
    }

    pub fn checked(width: usize, height: usize) -> Result<Self> {
        match width.saturating_mul(height) {
            0 => Err(Error::input("a board needs at least one row and one column")),
            1..=128 => Ok(Self::new(width as u32, height as u32)),
            _ => Err(Error::too_large("a board can have at most 128 cells").help("give its separate regions as a sum")),
        }
    }

    pub fn all(self) -> Cells {
        first_bits(self.width * self.height)
    }

    /// The neighbours of `cells` on one side.
    #[inline]
    pub fn step(self, cells: Cells, direction: Direction) -> Cells {
        match direction {
            Direction::Up => cells.unbounded_shr(self.width),
            Direction::Down => cells.unbounded_shl(self.width) & self.all(),
            Direction::Left => (cells & !self.first_column) >> 1,
            Direction::Right => cells << 1 & !self.first_column & self.all(),
        }
    }

    pub fn rows(self, cells: Cells) -> impl DoubleEndedIterator<Item = Cells> {
        (0..self.height).map(move |row| cells >> (row * self.width) & first_bits(self.width))
    }

    /// The cells of rows that are given from the bottom up.
    pub fn stacked(self, rows: impl Iterator<Item = Cells>) -> Cells {
        rows.fold(0, |below: Cells, row| below.unbounded_shl(self.width) | row)
    }

    /// The cells as they are, upside down, turned halfway round, and mirrored.
    #[inline]
    pub fn reflections(self, cells: Cells) -> [Cells; 4] {
        let size = self.width * self.height;
        let turned = |cells: Cells| match u32::try_from(cells) {
            Ok(few) if size <= u32::BITS => Cells::from(few.reverse_bits() >> (u32::BITS - size)),
            _ => cells.reverse_bits() >> (Cells::BITS - size),
        };
        let upside_down = self.stacked(self.rows(cells));
        [cells, upside_down, turned(cells), turned(upside_down)]
    }

    /// A position is the height and width in one number, and then one set of cells for each kind of mark.
    #[inline]
    pub fn position<const KINDS: usize>(self, marks: [Cells; KINDS]) -> Position {
        let mut position = Position::new();
        position.push((self.height << 8 | self.width).into());
        marks.into_iter().for_each(|cells| position.push(cells.into()));
        position
    }

    #[inline]
    pub fn of<const KINDS: usize>(position: &[Int]) -> (Self, [Cells; KINDS]) {
        let number = |index: usize| Cells::try_from(&position[index]).unwrap_or_default();
        let shape = number(0) as u32;
        (Self::new(shape & 0xff, shape >> 8), std::array::from_fn(|kind| number(kind + 1)))
    }

    /// Replaces a position by the least of its reflections.
    #[inline]
    pub fn normalize<const KINDS: usize>(position: &mut Position) {
        let (board, marks) = Self::of::<KINDS>(position);
        let images = marks.map(|cells| board.reflections(cells));
        let least = (0..4).map(|image| images.map(|reflections| reflections[image])).min().unwrap_or(marks);
        if least != marks {
            position[1..].iter_mut().zip(least).for_each(|(number, cells)| *number = cells.into());
        }
    }

    pub fn place(self, cell: Cells) -> String {
        let index = cell.trailing_zeros();
        format!("row {}, column {}", index / self.width + 1, index % self.width + 1)
    }
}

/// How the boards of one game are drawn. Letters are read in either case.
pub struct Pictures<const KINDS: usize> {
    pub marks: [char; KINDS],
    /// The first is the one that is written.
    pub unmarked: &'static [char],
    pub help: &'static str,
}

impl<const KINDS: usize> Pictures<KINDS> {
    /// Reads boards that are joined by `+`. `shorthand` may know a board that is not drawn.
    pub fn read(&self, text: &str, shorthand: impl Fn(&str) -> Option<Result<Position>>) -> Result<Sum> {
        let mut start = 0;
        let boards = text.split('+').map(|board| {
            let span = Span::new(start, start + board.len());
            start = span.end + 1;
            let board =
                board.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '(' | ')' | '\u{feff}'));
            shorthand(board).unwrap_or_else(|| self.read_picture(board)).map_err(|error| error.at(span))
        });
        boards.collect::<Result<Sum>>().map_err(|error| error.in_text("the position", text))
    }

    fn read_picture(&self, picture: &str) -> Result<Position> {
        let refusal = |message: String| Error::input(message).help(self.help);
        let (mut marks, mut width, mut height) = ([0; KINDS], 0, 0);
        for row in picture.split(['/', '|', '\n']).map(str::trim).filter(|row| !row.is_empty()) {
            let first_cell = width * height;
            for (cell, character) in (first_cell..).zip(row.chars()) {
                let letter = character.to_ascii_lowercase();
                match self.marks.iter().position(|&mark| mark == letter) {
                    Some(kind) => marks[kind] |= Cells::from(cell < 128) << (cell % 128),
                    None if self.unmarked.contains(&letter) => {}
                    None => return Err(refusal(format!("{character:?} has no meaning on this board"))),
                }
            }
            height += 1;
            if std::mem::replace(&mut width, row.len()) != row.len() && height > 1 {
                return Err(refusal(format!("row {height} is not as long as the first")));
            }
        }
        if height == 0 {
            return Err(refusal("a board is needed".into()));
        }
        Ok(Board::checked(width, height)?.position(marks))
    }

    pub fn write(&self, sum: &Sum) -> String {
        let boards = sum.parts.iter().flat_map(|part| (0..part.copies).map(|_| self.write_picture(&part.position)));
        let text = boards.collect::<Vec<_>>().join(" + ");
        if text.is_empty() { self.unmarked[0].to_string() } else { text }
    }

    fn write_picture(&self, position: &[Int]) -> String {
        let (board, marks) = Board::of::<KINDS>(position);
        let mark = |cell: u32| {
            (0..KINDS).find(|&kind| marks[kind] >> cell & 1 == 1).map_or(self.unmarked[0], |kind| self.marks[kind])
        };
        let row = |row: u32| (0..board.width).map(|column| mark(row * board.width + column)).collect::<String>();
        (0..board.height).map(row).collect::<Vec<_>>().join("/")
    }
}

/// A move in words. `moves` lists those of one board, each with where it leads and its description.
pub fn describe(from: &Sum, to: &Sum, moves: impl Fn(&Position) -> Vec<(Sum, String)>) -> Option<String> {
    from.parts.iter().enumerate().find_map(|(index, part)| {
        let (_, words) = moves(&part.position).into_iter().find(|(result, _)| from.replacing(index, result) == *to)?;
        Some(if from.parts.len() == 1 { words } else { format!("on board {}, {words}", index + 1) })
    })
}
