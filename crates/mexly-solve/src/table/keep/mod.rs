//! How the kernels keep their work in a checkpoint.
//!
//! A [`CellRecord`] holds finished cells, which any kernel takes as known in a box of any shape. Where
//! that would cost far more memory than the kernel needs, and only a tally of the cells is wanted,
//! a [`Bookmark`] holds the tally and the kernel's *frontier* instead: what it needs to go on.

mod bookmark;
mod record;
mod run_lengths;
mod stages;

use std::ops::Range;

use mexly_context::Result;
use mexly_context::saved::{Saved, write_list};

pub use self::bookmark::{Bookmark, Frontier};
pub use self::record::CellRecord;
pub use self::stages::for_each_stage;
use super::codes::{ABSENT, CodeRange, Coding, FIRST_CODE};
use super::output::KernelOutput;
use super::{Cells, bits};

/// How a kernel's work is best kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckpointMode {
    Cells(Coding),
    /// Under a tally, a frontier does instead.
    CellsOrFrontier(Coding),
    /// The kernel finishes no cell until it has done whole rows, so it is given ever longer ones.
    CellsInStages(Coding),
}

/// Without a checkpoint, nothing is known and nothing is kept.
impl<'a> KernelOutput<'a, '_> {
    /// Visits each run of equal codes among the known cells that begin `cells`, which lie in one row,
    /// with its place among them. A code outside `codes` is not taken. Returns how many cells were.
    pub fn known(&mut self, cells: Range<usize>, codes: CodeRange, visit: impl FnMut(u64, Range<usize>)) -> usize {
        self.record.as_mut().map_or(0, |record| record.read(cells, codes, visit))
    }

    /// The record, if finished cells are to go into it.
    pub fn recording(&mut self) -> Option<&mut CellRecord> {
        self.record.as_deref_mut().filter(|_| self.bookmark.is_none())
    }

    /// Records Grundy values or impartial outcomes. The arguments are those of [`KernelOutput::push_except`].
    pub fn keep(&mut self, start: usize, cells: Cells<'_>, absent: &[u64]) {
        let Some(record) = self.recording() else { return };
        let mut done = record.len().saturating_sub(start);
        while done < cells.len() {
            let end = bits::next(absent, done).map_or(cells.len(), |end| end.min(cells.len()));
            match cells {
                Cells::Losing { words, .. } => {
                    while done < end {
                        let wins = bits::next(words, done).map_or(end, |losing| losing.min(end)) - done;
                        let losses = (bits::window(words, done + wins).trailing_ones() as usize).min(end - done - wins);
                        record.add(start + done, FIRST_CODE.into(), wins);
                        record.add(start + done + wins, (FIRST_CODE + 1).into(), losses);
                        done += wins + losses;
                    }
                }
                Cells::Grundy(values) => {
                    (done..end).for_each(|at| record.add(start + at, u64::from(FIRST_CODE) + u64::from(values[at]), 1));
                }
                Cells::LosingOptions(_) | Cells::Fates(_) | Cells::General(_) => return,
            }
            record.add(start + end, ABSENT.into(), usize::from(end < cells.len()));
            done = end + 1;
        }
    }

    /// The first `done` cells are finished and sent, so this is a moment to save. A kernel that runs
    /// under a bookmark can be saved only here.
    pub fn pause(&mut self, done: usize, frontier: &Frontier) -> Result<()> {
        let (sent, is_over) = (self.sent, self.wanted().is_none());
        match (&mut self.bookmark, self.receiver.tally(), &mut self.record) {
            (Some(bookmark), Some(tally), _) => bookmark.pause(tally, (sent, done), is_over, frontier),
            (_, _, Some(record)) => record.pause(),
            _ => Ok(()),
        }
    }

    /// How many cells were finished at the last pause that was saved, and the frontier there.
    pub fn frontier(&mut self) -> Option<(usize, Saved<'a>)> {
        let (wanted, (done, saved)) = (self.wanted()?, self.bookmark.as_mut()?.frontier.take()?);
        (done <= wanted.start).then_some((done, saved))
    }

    /// For the Grundy values of one heap, none above `most`: sends the known ones, and returns the next
    /// heap. `take` gets them in order, each with its heap, and among them all within `reach` of it.
    pub fn catch_up(&mut self, [heaps, reach, most]: [usize; 3], mut take: impl FnMut(usize, u32)) -> Result<usize> {
        if let Some((done, mut saved)) = self.frontier() {
            let latest: Vec<u32> = saved.whole_list()?;
            // A longer run may have longer moves, and then needs values that were not kept.
            if (reach.min(done)..=done).contains(&latest.len()) && latest.iter().all(|&value| value as usize <= most) {
                (done - latest.len()..).zip(latest).for_each(|(heap, value)| take(heap, value));
                return Ok(done);
            }
        }
        let (first_code, mut done, mut values) = (u64::from(FIRST_CODE), 0, Vec::new());
        loop {
            values.clear();
            self.known(done..heaps.min(done + 4096), first_code..=first_code + most as u64, |code, run| {
                values.resize(run.end, (code - first_code) as u32);
            });
            let Some(record) = self.record.as_ref().filter(|_| !values.is_empty()) else { return Ok(done) };
            record.context.check()?;
            (done..).zip(&values).for_each(|(heap, &value)| take(heap, value));
            self.push(done, Cells::Grundy(&values))?;
            done += values.len();
        }
    }

    /// Records and sends the `values` of one heap from `start` on, and pauses. `latest` gives those within reach.
    pub fn finish_heaps(&mut self, start: usize, values: &[u32], latest: impl Fn() -> Vec<u32>) -> Result<()> {
        self.keep(start, Cells::Grundy(values), &[]);
        self.push(start, Cells::Grundy(values))?;
        self.pause(start + values.len(), &|out| write_list(out, &latest()))
    }
}

impl CheckpointMode {
    /// For the Grundy values of one heap whose moves look back `reach` heaps.
    pub fn of_one_heap(reach: usize, heaps: usize) -> Self {
        if reach < heaps / 16 { Self::CellsOrFrontier(Coding::Values) } else { Self::Cells(Coding::Values) }
    }

    pub fn coding(self) -> Coding {
        let (Self::Cells(coding) | Self::CellsOrFrontier(coding) | Self::CellsInStages(coding)) = self;
        coding
    }
}
