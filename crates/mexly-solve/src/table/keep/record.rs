//! The finished cells of a game, from every board that a run has worked on.

use std::ops::{Range, RangeInclusive};

use mexly_context::saved::{Saved, write_number};
use mexly_context::{Context, Result};

use super::sheet::Sheet;
use crate::table::batch::unless_failed;
use crate::table::board::{Board, Point};
use crate::table::codes::{ABSENT, FIRST_CODE, Form};

/// The cells that a checkpoint holds in one coding, and those that this run adds to them.
pub struct Record {
    form: Form,
    /// Of the board that is being worked on.
    own: Sheet,
    others: Vec<Sheet>,
    is_saved: bool,
    kernel_memory: u128,
    pub(super) context: Context,
}

impl Record {
    pub const CODES: u64 = Sheet::CODES;

    /// Loads what the context's checkpoint holds. Grundy values and counts of losing options give outcomes too.
    pub fn open(form: Form, board: &Board, kernel_memory: u128, context: &Context) -> Result<Self> {
        let load = |form: Form| {
            let Some(mut saved) = Saved::open(form.subject(), context)? else { return Ok(Vec::new()) };
            (0..saved.number()?).map(|_| Sheet::read(&mut saved, board.sizes().len())).collect::<Result<Vec<_>>>()
        };
        let mut others = load(form)?;
        for richer in [Form::Values, Form::LosingOptions].into_iter().filter(|_| form == Form::Outcomes) {
            let is_lost = |number| if richer == Form::Values { number == 0 } else { number % 2 == 1 };
            let first = u64::from(FIRST_CODE);
            let outcome = |code: u64| code.checked_sub(first).map_or(code, |number| first + u64::from(is_lost(number)));
            // Outcomes that fit in memory must not be refused because the values do not.
            for sheet in unless_failed(load(richer))?.into_iter().flatten() {
                if !others.iter().any(|other| other.covers(&sheet)) {
                    others.retain(|other| !sheet.covers(other));
                    others.push(sheet.recoded(outcome, context)?);
                }
            }
        }
        let mut record =
            Self { form, own: Sheet::default(), others, is_saved: true, kernel_memory, context: context.clone() };
        record.turn_to(board);
        Ok(record)
    }

    /// From here on, cells are numbered as on `board`.
    pub fn turn_to(&mut self, board: &Board) {
        let mut shape = Point::from_slice(&board.sizes()[1..]);
        shape.last_mut().into_iter().for_each(|width| *width *= self.form.cells_per_position());
        self.tidy();
        self.others.extend(Some(std::mem::take(&mut self.own)).filter(|sheet| sheet.len > 0));
        let kept = self.others.iter().position(|sheet| sheet.shape == shape);
        self.own = kept.map_or_else(|| Sheet::new(shape), |index| self.others.remove(index));
    }

    pub fn holds(&self, point: &[usize]) -> bool {
        self.others.iter().chain([&self.own]).any(|sheet| sheet.len > 0 && sheet.locate(point).is_some())
    }

    /// How many cells of the board are recorded.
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

    pub(super) fn read(
        &mut self,
        cells: Range<usize>,
        codes: RangeInclusive<u64>,
        mut visit: impl FnMut(u64, Range<usize>),
    ) -> usize {
        let point = self.own.point(cells.start);
        // A cell that is unknown on another board may not be so on this one.
        let others = self.others.iter_mut().map(|sheet| (sheet, u64::from(ABSENT)));
        let holders = others.chain([(&mut self.own, 0)]).filter_map(|(sheet, least)| {
            let (first, len) = sheet.locate(&point)?;
            Some((sheet, least, first, len.min(cells.len())))
        });
        let Some((sheet, least, first, len)) = holders.max_by_key(|&(.., len)| len) else { return 0 };
        let mut done = 0;
        while done < len
            && let Some((code, run)) = sheet.run_at(first + done)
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
        let bytes: usize = self.others.iter().chain([&self.own]).map(Sheet::bytes).sum();
        self.context.check_memory(self.kernel_memory + bytes as u128)
    }

    /// Leaves the checkpoint alone unless there is something new.
    pub fn save(&mut self) {
        self.tidy();
        let is_new = !self.is_saved && !self.others.iter().any(|sheet| sheet.covers(&self.own));
        if let Some(checkpoint) = self.context.checkpoint().filter(|_| is_new) {
            checkpoint.save(self.form.subject(), &|out| {
                write_number(out, self.others.len() + 1)?;
                self.others.iter().chain([&self.own]).try_for_each(|sheet| sheet.write(out))
            });
            self.is_saved = true;
        }
    }

    fn tidy(&mut self) {
        self.own.close();
        self.others.retain(|sheet| self.own.len == 0 || !self.own.covers(sheet));
    }
}
