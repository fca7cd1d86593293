//! The finished cells of a game, from every box that a run has worked on.

use std::ops::Range;

use mexly_context::saved::{Saved, write_number};
use mexly_context::{Context, Result};

use super::run_lengths::RunLengthCells;
use crate::table::bounding_box::{BoundingBox, Point};
use crate::table::codes::{ABSENT, CodeRange, Coding, FIRST_CODE};
use crate::table::failure::unless_failed;

/// The cells that a checkpoint holds in one coding, and those that this run adds to them.
pub struct CellRecord {
    coding: Coding,
    subject: String,
    /// Of the box that is being worked on.
    own: RunLengthCells,
    others: Vec<RunLengthCells>,
    is_saved: bool,
    kernel_memory: u128,
    pub(super) context: Context,
}

impl CellRecord {
    /// Loads what the context's checkpoint holds. Grundy values and counts of losing options give outcomes too.
    pub fn open(
        coding: Coding,
        (bbox, has_row): (&BoundingBox, bool),
        kernel_memory: u128,
        context: &Context,
    ) -> Result<Self> {
        // Each length of a row has parts of its own.
        let length = if has_row { format!(" of {} numbers", bbox.sizes().len()) } else { String::new() };
        let subject = |coding: Coding| format!("{}{length}", coding.subject());
        let load = |coding: Coding| -> Result<Vec<_>> {
            let Some(mut saved) = Saved::open(&subject(coding), context)? else { return Ok(Vec::new()) };
            (0..saved.number()?).map(|_| RunLengthCells::read(&mut saved, bbox.sizes().len())).collect()
        };
        let mut others = load(coding)?;
        for richer in [Coding::Values, Coding::LosingOptions].into_iter().filter(|_| coding == Coding::Outcomes) {
            let is_lost = |number| if richer == Coding::Values { number == 0 } else { number % 2 == 1 };
            let first = u64::from(FIRST_CODE);
            let outcome = |code: u64| code.checked_sub(first).map_or(code, |number| first + u64::from(is_lost(number)));
            // Outcomes that fit in memory must not be refused because the values do not.
            for runs in unless_failed(load(richer))?.into_iter().flatten() {
                if !others.iter().any(|other| other.covers(&runs)) {
                    others.retain(|other| !runs.covers(other));
                    others.push(runs.recoded(outcome, context)?);
                }
            }
        }
        let (own, context) = (RunLengthCells::default(), context.clone());
        let mut record = Self { coding, subject: subject(coding), own, others, is_saved: true, kernel_memory, context };
        record.turn_to(bbox);
        Ok(record)
    }

    /// From here on, cells are numbered as on `bbox`.
    pub fn turn_to(&mut self, bbox: &BoundingBox) {
        let mut shape = Point::from_slice(&bbox.sizes()[1..]);
        shape.last_mut().into_iter().for_each(|width| *width *= self.coding.cells_per_position());
        self.tidy();
        self.others.extend(Some(std::mem::take(&mut self.own)).filter(|runs| runs.len > 0));
        let kept = self.others.iter().position(|runs| runs.shape == shape);
        self.own = kept.map_or_else(|| RunLengthCells::new(shape), |index| self.others.remove(index));
    }

    pub fn holds(&self, point: &[usize]) -> bool {
        self.others.iter().chain([&self.own]).any(|runs| runs.len > 0 && runs.locate(point).is_some())
    }

    /// How many cells of the box are recorded.
    pub fn len(&self) -> usize {
        self.own.len
    }

    /// Records `len` cells with one code, from `start` on, but for those that are recorded already.
    #[inline]
    pub fn add(&mut self, start: usize, code: u64, len: usize) {
        debug_assert!(start <= self.own.len, "a cell was left out");
        if (start..start + len).contains(&self.own.len) {
            self.own.push(code, start + len - self.own.len);
            self.is_saved = false;
        }
    }

    pub fn read(&mut self, cells: Range<usize>, codes: CodeRange, mut visit: impl FnMut(u64, Range<usize>)) -> usize {
        let point = self.own.point(cells.start);
        // A cell that is unknown in another box may not be so on this one.
        let others = self.others.iter_mut().map(|runs| (runs, u64::from(ABSENT)));
        let holders = others.chain([(&mut self.own, 0)]).filter_map(|(runs, least)| {
            let (first, len) = runs.locate(&point)?;
            Some((runs, least, first, len.min(cells.len())))
        });
        let Some((runs, least, first, len)) = holders.max_by_key(|&(.., len)| len) else { return 0 };
        let mut done = 0;
        while done < len
            && let Some((code, run)) = runs.run_at(first + done)
            && code >= least
            && codes.contains(&code)
        {
            let end = done + run.min(len - done);
            visit(code, done..end);
            done = end;
        }
        done
    }

    pub(super) fn pause(&mut self) -> Result<()> {
        if self.context.checkpoint().is_some_and(|checkpoint| checkpoint.is_due()) {
            self.save();
        }
        let bytes: usize = self.others.iter().chain([&self.own]).map(RunLengthCells::bytes).sum();
        self.context.check_memory(self.kernel_memory + bytes as u128)
    }

    /// Leaves the checkpoint alone unless there is something new.
    pub fn save(&mut self) {
        self.tidy();
        let is_new = !self.is_saved && !self.others.iter().any(|runs| runs.covers(&self.own));
        if let Some(checkpoint) = self.context.checkpoint().filter(|_| is_new) {
            checkpoint.save(&self.subject, &|out| {
                write_number(out, self.others.len() + 1)?;
                self.others.iter().chain([&self.own]).try_for_each(|runs| runs.write(out))
            });
            self.is_saved = true;
        }
    }

    fn tidy(&mut self) {
        self.own.close();
        self.others.retain(|runs| self.own.len == 0 || !self.own.covers(runs));
    }
}
