//! The options of some positions, as cell numbers.

use std::ops::Range;

use mexly_context::Player;
use mexly_rules::Ending;

/// What a position is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Open,
    /// It fails a requirement.
    Absent,
    Ended(Ending),
    /// A mirror image or a reordering of another position, whose cell is its one word.
    Image,
    /// The rules raise an error here, or pass a limit.
    Failed,
    /// A move leads out of the box along this axis, if only to a position that does not exist.
    Outside(u8),
}

/// A position's status, and where its words and its runs end.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Head {
    pub status: u32,
    pub words: u32,
    pub runs: u32,
}

/// The options of positions, in the order in which they were listed.
pub struct Listing {
    /// The first is empty, and the buffers are longer than what they hold.
    pub(crate) heads: Vec<Head>,
    pub(crate) len: usize,
    pub(crate) words: Vec<i64>,
    pub(crate) runs: Vec<i64>,
    pub(crate) width: usize,
}

/// The options of one position. They may repeat, and may fail a requirement.
///
/// Each has `width` words: a cell; or a cell and a score; or the cells of a sum, in which a part stands once or twice,
/// by the parity of its copies, and the cell after the box fills the places that are left.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    status: u32,
    /// The options that are in no run, end to end.
    pub words: &'a [i64],
    runs: &'a [i64],
    pub width: usize,
}

/// Options whose words each lie evenly on a line.
#[derive(Clone, Copy)]
pub struct Run<'a>(&'a [i64]);

/// The numbers `first`, `first + stride` and so on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    pub first: i64,
    pub stride: i64,
}

const FIRST_OUTSIDE: u32 = 8;

impl Status {
    #[inline(always)]
    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Open => 0,
            Self::Absent => 1,
            Self::Ended(Ending::Exhausted) => 2,
            Self::Ended(Ending::Sudden) => 3,
            Self::Ended(Ending::Winner(player)) => 4 + player as u32,
            Self::Image => 6,
            Self::Failed => 7,
            Self::Outside(axis) => FIRST_OUTSIDE + u32::from(axis),
        }
    }
}

impl Default for Listing {
    fn default() -> Self {
        Self { heads: vec![Head::default()], len: 0, words: Vec::new(), runs: Vec::new(), width: 1 }
    }
}

impl Listing {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn position(&self, index: usize) -> Options<'_> {
        let (before, own) = (self.heads[index], self.heads[index + 1]);
        let words = &self.words[before.words as usize..own.words as usize];
        let runs = &self.runs[before.runs as usize..own.runs as usize];
        Options { status: own.status, words, runs, width: self.width }
    }

    /// The same for many in a row, but quicker.
    #[inline(always)]
    pub fn positions(&self, indices: Range<usize>) -> impl Iterator<Item = Options<'_>> {
        let (mut before, width) = (self.heads[indices.start], self.width);
        let (mut words, mut runs) = (&self.words[before.words as usize..], &self.runs[before.runs as usize..]);
        self.heads[indices.start + 1..=indices.end].iter().map(move |&own| {
            let (own_words, mut own_runs);
            (own_words, words) = words.split_at((own.words - before.words) as usize);
            own_runs = &[][..];
            if own.runs != before.runs {
                (own_runs, runs) = runs.split_at((own.runs - before.runs) as usize);
            }
            before = own;
            Options { status: own.status, words: own_words, runs: own_runs, width }
        })
    }

    /// Which positions are not open, and what they are.
    pub fn closed(&self) -> impl Iterator<Item = (usize, Status)> {
        let closed = self.heads[1..=self.len].iter().enumerate().filter(|(_, head)| head.status != 0);
        closed.map(|(index, _)| (index, self.position(index).status()))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.heads) + size_of_val(&*self.words) + size_of_val(&*self.runs)
    }

    /// Ends a position whose words and runs reach so far.
    pub(crate) fn finish(&mut self, status: Status, words: usize, runs: usize) {
        self.len += 1;
        self.heads[self.len] = Head { status: status.number(), words: words as u32, runs: runs as u32 };
    }
}

impl<'a> Options<'a> {
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.status == 0
    }

    #[inline(always)]
    pub fn is_image(self) -> bool {
        self.status == Status::Image.number()
    }

    #[inline(always)]
    pub fn is_absent(self) -> bool {
        self.status == Status::Absent.number()
    }

    /// The same options. A caller that knows their width gets quicker loops by saying so.
    #[inline(always)]
    pub fn of_width(self, width: usize) -> Self {
        debug_assert_eq!(width, self.width);
        Self { width, ..self }
    }

    /// With repeats. It saturates.
    #[inline(always)]
    pub fn word_count(self) -> usize {
        self.runs().fold(self.words.len(), |all, run| all.saturating_add(run.count().saturating_mul(self.width)))
    }

    #[inline(always)]
    pub fn status(self) -> Status {
        match self.status {
            0 => Status::Open,
            1 => Status::Absent,
            2 => Status::Ended(Ending::Exhausted),
            3 => Status::Ended(Ending::Sudden),
            4 | 5 => Status::Ended(Ending::Winner(Player::BOTH[self.status as usize - 4])),
            6 => Status::Image,
            7 => Status::Failed,
            number => Status::Outside((number - FIRST_OUTSIDE) as u8),
        }
    }

    #[inline(always)]
    pub fn has_runs(self) -> bool {
        !self.runs.is_empty()
    }

    #[inline(always)]
    pub fn runs(self) -> impl Iterator<Item = Run<'a>> + Clone {
        let mut rest = self.runs;
        std::iter::from_fn(move || rest.split_off(..1 + 2 * self.width).map(Run))
    }

    /// Visits one word of every option, until `visit` returns false.
    #[inline]
    pub fn all_in_place(self, place: usize, mut visit: impl FnMut(i64) -> bool) -> bool {
        self.words.chunks(self.width).all(|option| visit(option[place]))
            && self.runs().all(|run| (0..run.count()).all(|turn| visit(run.line(place).at(turn))))
    }
}

impl Run<'_> {
    /// At least 1.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.0[0] as usize
    }

    /// Of the word at this place in each option.
    #[inline(always)]
    pub fn line(self, place: usize) -> Line {
        Line { first: self.0[1 + 2 * place], stride: self.0[2 + 2 * place] }
    }
}

impl Line {
    /// The numbers of a run fit in a word, though the steps to them need not.
    #[inline(always)]
    pub fn at(self, turn: usize) -> i64 {
        self.first.wrapping_add(self.stride.wrapping_mul(turn as i64))
    }

    #[inline(always)]
    pub fn skip(self, turns: usize) -> Self {
        Self { first: self.at(turns), ..self }
    }

    /// The first `count` numbers, from the last of them back.
    #[inline(always)]
    pub fn reversed(self, count: usize) -> Self {
        Self { first: self.at(count - 1), stride: self.stride.wrapping_neg() }
    }
}
