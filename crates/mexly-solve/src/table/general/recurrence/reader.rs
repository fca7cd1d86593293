//! Finds which codes the options of a turn have.

use mexly_compile::{Line, Options, Run};
use mexly_context::Player;
use mexly_rules::Ending;

use super::shared_runs::{SHORTEST, SharedRuns, is_backward};
use crate::table::general::store::{Code, Codes, FAILED, OPEN, UNDECIDED, UNKNOWN};
use crate::table::vectors::Vectors;

/// A set of codes. The last bit stands for all from 63 on.
pub type CodeSet = u64;

/// The options read between two looks at whether to stop.
const STRETCH: usize = 16;

/// How the code of a turn follows from those of its options.
pub trait Recurrence {
    /// The words of an option that is a single cell.
    const WIDTH: usize = 1;

    /// The code of a turn with a few such options, or [`UNKNOWN`] where it takes more to tell. `reply` is the turn that
    /// follows a move to a cell.
    #[inline(always)]
    fn read_few<C: Codes + ?Sized>(&self, _: Options, _reply: impl Fn(i64) -> usize, _: &C) -> Code {
        UNKNOWN
    }

    /// For the turn at the cell `own`. It is [`UNKNOWN`] if an option that it needs is.
    fn read<C: Codes + ?Sized>(
        &mut self,
        reader: &mut Reader,
        own: usize,
        plane: usize,
        options: Options,
        codes: &C,
    ) -> Code;

    fn ended(&self, ending: Ending, player: Player) -> Code;
}

/// What all recurrences share.
pub struct Reader {
    /// The turns of one position.
    pub planes: usize,
    /// Whether one good option settles a turn. Otherwise an error in the rules beyond another must still be found.
    pub may_stop: bool,
    pub shared: SharedRuns,
    pub vectors: Vectors,
}

#[inline(always)]
pub fn set_of(code: Code) -> CodeSet {
    1 << code.min(63)
}

/// What a turn is if some of its options are not yet settled, or never will be.
#[inline(always)]
pub fn unsettled(options: CodeSet) -> Option<Code> {
    match options & (set_of(FAILED + 1) - 1) {
        0 => None,
        found if found & set_of(FAILED) != 0 => Some(FAILED),
        found if found & (set_of(OPEN) | set_of(UNDECIDED)) != 0 => Some(UNDECIDED),
        _ => Some(UNKNOWN),
    }
}

/// The codes of the options, if those are small, and the options are at most `most` and lie in no run that is worth sharing.
#[inline(always)]
pub fn few_codes<C: Codes + ?Sized>(
    options: Options,
    most: usize,
    reply: impl Fn(i64) -> usize,
    codes: &C,
) -> Option<CodeSet> {
    let (mut room, mut seen, mut bits) = (most.checked_sub(options.words.len())?, 0, 0);
    let mut add = |cell| {
        let code = codes.code(reply(cell));
        (seen, bits) = (seen | 1 << (code % 64), bits | code);
    };
    options.words.iter().copied().for_each(&mut add);
    for run in options.runs() {
        room = room.checked_sub(run.count()).filter(|_| run.count() < SHORTEST)?;
        (0..run.count()).for_each(|step| add(run.line(0).at(step)));
    }
    (bits < 64).then_some(seen)
}

/// The first `count` codes along a line, which must be below 64. On its own, it keeps all it needs in registers.
#[inline(never)]
fn small_codes<C: Codes + ?Sized>(turns: Line, count: usize, codes: &C) -> CodeSet {
    let mut seen = 0;
    codes.for_each(turns, count, |code| seen |= 1 << (code % 64));
    seen
}

impl Reader {
    /// The codes of all the options, which are single cells.
    #[inline(always)]
    pub fn every_code<C: Codes + ?Sized>(&self, plane: usize, options: Options, codes: &C) -> CodeSet {
        let mut seen = options.words.iter().fold(0, |seen, &cell| seen | set_of(codes.code(self.reply(cell, plane))));
        for run in options.of_width(1).runs() {
            codes.for_each(self.replies(run.line(0), plane), run.count(), |code| seen |= set_of(code));
        }
        seen
    }

    /// The turn that follows a move to `cell` by the player of `plane`.
    #[inline(always)]
    pub fn reply(&self, cell: i64, plane: usize) -> usize {
        cell as usize * self.planes + (self.planes - 1 - plane)
    }

    #[inline(always)]
    pub fn replies(&self, cells: Line, plane: usize) -> Line {
        Line { first: self.reply(cells.first, plane) as i64, stride: cells.stride.wrapping_mul(self.planes as i64) }
    }

    /// Adds to `seen`, one bit for each code, as much of a run as is remembered. Returns the turns left to read.
    #[inline(always)]
    pub fn recall<C: Codes + ?Sized>(
        &mut self,
        own: usize,
        plane: usize,
        run: Run,
        codes: &C,
        seen: &mut [u64],
    ) -> (Line, usize) {
        let (cells, count) = (run.line(0), run.count());
        if count < SHORTEST {
            return (self.replies(cells, plane), count);
        }
        let turns = self.replies(if is_backward(cells, count, own) { cells.reversed(count) } else { cells }, plane);
        let add = |summary: &mut [u64], _, code: Code| summary[code as usize / 64] |= 1 << (code % 64);
        let Some((summary, done)) = self.shared.summary((turns, count, 0), codes, add) else { return (turns, count) };
        seen.iter_mut().zip(summary).for_each(|(seen, &more)| *seen |= more);
        (turns.skip(done), count - done)
    }

    /// The codes of options that are single cells, or some of them that include one of `enough`. Where there are runs,
    /// all codes must be below 64.
    #[inline(always)]
    pub fn codes_of<C: Codes + ?Sized>(
        &mut self,
        own: usize,
        plane: usize,
        options: Options,
        codes: &C,
        enough: CodeSet,
    ) -> CodeSet {
        let mut seen = options.words.iter().fold(0, |seen, &cell| seen | set_of(codes.code(self.reply(cell, plane))));
        for run in options.of_width(1).runs() {
            if seen & enough != 0 {
                break;
            }
            let (mut turns, mut count) = self.recall(own, plane, run, codes, std::slice::from_mut(&mut seen));
            while count > 0 && seen & enough == 0 {
                let len = if enough == 0 { count } else { count.min(STRETCH) };
                seen |= small_codes(turns, len, codes);
                (turns, count) = (turns.skip(len), count - len);
            }
        }
        seen
    }
}
