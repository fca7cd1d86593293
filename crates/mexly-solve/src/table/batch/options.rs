//! The options of a position, as cell numbers.

use mexly_context::Result;
use mexly_numbers::Int;
use mexly_rules::{Move, Part};
use smallvec::SmallVec;

use super::{LANES, too_many};
use crate::table::bounding_box::BoundingBox;

/// The cells `first`, `first + stride` and so on.
#[derive(Debug, Clone, Copy)]
pub struct CellRun {
    pub first: usize,
    pub stride: usize,
    pub count: usize,
}

impl CellRun {
    pub fn cells(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |turn| self.first + turn * self.stride)
    }

    pub fn last(self) -> usize {
        self.first + (self.count - 1) * self.stride
    }
}

/// Options may repeat, and may fail a requirement. Any may be [`BoundingBox::outside`], and those in
/// `cells` may be [`BoundingBox::nowhere`].
#[derive(Debug, Clone, Default)]
pub struct OptionLists {
    pub cells: Vec<usize>,
    pub runs: Vec<CellRun>,
    /// Where scores are asked for, all options are here.
    pub scored: Vec<(usize, i64)>,
    pub pairs: Vec<[usize; 2]>,
    /// Other sums. Only the parity of copies is kept, so a part appears once or twice.
    pub sums: Vec<SmallVec<[usize; 4]>>,
}

static EMPTY: OptionLists =
    OptionLists { cells: Vec::new(), runs: Vec::new(), scored: Vec::new(), pairs: Vec::new(), sums: Vec::new() };

impl OptionLists {
    pub const NONE: [&'static Self; 2] = [&EMPTY; 2];

    /// How many entries take up memory.
    pub fn listed(&self) -> usize {
        self.cells.len() + self.runs.len() + self.scored.len() + self.pairs.len() + self.sums.len()
    }

    pub fn count(&self) -> usize {
        self.listed() + self.runs.iter().map(|run| run.count - 1).sum::<usize>()
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.runs.clear();
        self.scored.clear();
        self.pairs.clear();
        self.sums.clear();
    }

    pub(super) fn add(&mut self, option: Move, scored: bool, bbox: &BoundingBox) -> Result<()> {
        let cell = |position: &[Int]| bbox.locate(position).unwrap_or(bbox.outside());
        match (option.to.single(), scored) {
            (Some(to), false) => self.cells.push(cell(to)),
            (Some(to), true) => self.scored.push((cell(to), i64::try_from(&option.score).map_err(|_| too_many())?)),
            (None, _) => {
                let cells = |part: &Part| std::iter::repeat_n(cell(&part.position), 2 - part.copies as usize % 2);
                self.sums.push(option.to.parts.iter().flat_map(cells).collect());
            }
        }
        Ok(())
    }
}

/// For each loop turn, the cell that each position of a batch moves to.
#[derive(Default)]
pub struct Matrix {
    cells: Vec<MatrixTurn>,
    turns: usize,
}

/// A length that is a power of two would put all of one position's options in the same cache set.
#[repr(align(64))]
struct MatrixTurn([u32; LANES + 16]);

impl Matrix {
    pub fn holds(bbox: &BoundingBox) -> bool {
        u32::try_from(bbox.nowhere()).is_ok()
    }

    pub fn clear(&mut self) {
        self.turns = 0;
    }

    pub fn next_turn(&mut self) -> &mut [u32] {
        self.turns += 1;
        if self.cells.len() < self.turns {
            self.cells.push(MatrixTurn([0; _]));
        }
        &mut self.cells[self.turns - 1].0
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Lane<'_> {
        Lane { turns: &self.cells[..self.turns], lane: lane % LANES }
    }
}

#[derive(Clone, Copy)]
pub struct Lane<'a> {
    turns: &'a [MatrixTurn],
    lane: usize,
}

/// All the options of one position.
pub trait OptionCells: Copy {
    /// Visits those that are single cells without a score.
    fn for_each_cell(self, visit: impl FnMut(usize));

    /// Where the others are.
    fn lists(&self) -> &[&OptionLists];
}

impl OptionCells for Lane<'_> {
    /// Last turn first: it mostly leads furthest back, so the newest cell is needed late.
    #[inline(always)]
    fn for_each_cell(self, mut visit: impl FnMut(usize)) {
        let (first, fours) = self.turns.as_rchunks::<4>();
        for turns in fours.iter().rev() {
            turns.iter().rev().for_each(|turn| visit(turn.0[self.lane] as usize));
        }
        first.iter().rev().for_each(|turn| visit(turn.0[self.lane] as usize));
    }

    #[inline(always)]
    fn lists(&self) -> &[&OptionLists] {
        &[]
    }
}

impl OptionCells for [&OptionLists; 2] {
    #[inline(always)]
    fn for_each_cell(self, mut visit: impl FnMut(usize)) {
        for list in self {
            list.cells.iter().copied().for_each(&mut visit);
            list.runs.iter().for_each(|run| run.cells().for_each(&mut visit));
        }
    }

    #[inline(always)]
    fn lists(&self) -> &[&OptionLists] {
        self
    }
}
