//! The kernel for any moves that lead to earlier cells: one table, filled in order.
//!
//! Nothing proves that order in advance. A cell that is not yet computed reads as unknown, as do
//! cells off the board and those where the rules raise an error, and what reads an unknown cell
//! becomes unknown. So a cell that is known is right, and the kernel stops at a wanted one that is not.

mod filler;
mod relay;

use std::ops::Range;

use mexly_context::{Context, Result};
use mexly_rules::{Play, Rules, Ruleset};

use self::filler::{Filler, Table};
use self::relay::Relay;
use super::batch::LANES;
use super::board::Board;
use super::closure::Closure;
use super::keep::{Form, Keeping};
use super::kernel::{Method, TASK};
use super::output::Output;
use super::recurrence::{ABSENT, Fates, Grundy, Recurrence, Stops, UNKNOWN, keep, recall};
use super::{Kernel, Quantity, bits};

pub struct Dense<'a> {
    rules: &'a Rules,
    closure: Closure,
    want: Quantity,
}

impl<'a> Dense<'a> {
    /// Sums are solved only by their Grundy values, which do not tell which options are the same.
    pub fn fits(rules: &Rules, want: Quantity) -> bool {
        let conventions = rules.conventions();
        !conventions.splits || conventions.has_grundy_values() && want != Quantity::LosingOptions
    }

    pub fn new(rules: &'a Rules, closure: Closure, want: Quantity) -> Self {
        Self { rules, closure, want }
    }

    fn form(&self) -> Form {
        let conventions = self.rules.conventions();
        match self.want {
            _ if conventions.play == Play::Scoring => Form::Stops,
            _ if conventions.splits => Form::Values,
            want => Form::of(want),
        }
    }

    /// The batch that begins at `start`. Positions with many options are taken few at a time, so
    /// that limits are checked often.
    fn batch(&self, start: usize) -> Range<usize> {
        let (board, longest) = (self.board(), ((1 << 22) / self.closure.options.max(1)).clamp(1, LANES));
        start..board.cells().min(start + longest.min(board.width() - start % board.width()))
    }

    fn fill(
        &self,
        recurrence: impl Recurrence + Send,
        output: &mut Output<'_, '_>,
        threads: usize,
        context: &Context,
    ) -> Result<()> {
        let (board, mut filler) = (self.board(), Filler::new(self, context));
        let mut table = Table { codes: vec![UNKNOWN; board.nowhere() + 1], recurrence };
        table.codes[board.nowhere()] = ABSENT;
        // Counts of losing options last only until the next batch.
        let can_relay = threads > 1 && filler.lists_ahead() && self.want != Quantity::LosingOptions;
        let mut start = 0;
        while output.wanted().is_some() {
            context.advance(TASK, start as u64, Some(board.cells() as u64))?;
            let rest = start..start + LANES.min(board.width() - start % board.width());
            let cells = match recall(&mut table.recurrence, start, &mut table.codes[rest], output) {
                0 if can_relay && !self.is_recorded_past(start, output) => {
                    return Relay::new(self, table, start, context).run(filler, output, threads);
                }
                0 => filler.fill(self.batch(start), None, &mut table).map(|()| self.batch(start))?,
                known => start..start + known,
            };
            start = cells.end;
            if !send(&mut table, cells, output)? {
                break;
            }
        }
        Ok(())
    }

    /// Whether a checkpoint holds positions whose first coordinate is larger than that of `cell`.
    fn is_recorded_past(&self, cell: usize, output: &Output<'_, '_>) -> bool {
        let mut point = self.board().point(cell);
        point[0] += 1;
        point[1..].fill(0);
        output.record.as_ref().is_some_and(|record| record.holds(&point))
    }
}

/// Records and sends a batch. False if a wanted cell is unknown.
fn send(table: &mut Table<impl Recurrence>, cells: Range<usize>, output: &mut Output<'_, '_>) -> Result<bool> {
    let (Range { mut start, end }, recurrence, codes) = (cells.clone(), &mut table.recurrence, &table.codes[cells]);
    keep(recurrence, start, codes, output);
    output.pause(end, &|_| Ok(()))?;
    if output.wanted().is_none_or(|wanted| wanted.start >= end) {
        return Ok(true);
    }
    for known in codes.split(|&code| code == UNKNOWN) {
        let mut absent = [0; LANES / 64];
        if known.contains(&ABSENT) {
            (0..known.len()).filter(|&lane| known[lane] == ABSENT).for_each(|lane| bits::set(&mut absent, lane));
        }
        output.push_except(start, recurrence.cells(start, known), &absent)?;
        start += known.len();
        if start < end && output.wants(start) {
            return Ok(false);
        }
        start += 1;
    }
    Ok(true)
}

impl Method for Dense<'_> {
    fn kernel(&self) -> Kernel {
        if self.closure.strided * 2 > self.closure.options { Kernel::Strided } else { Kernel::Batched }
    }

    fn board(&self) -> &Board {
        &self.closure.board
    }

    fn memory(&self) -> u128 {
        let bits_per_cell = if self.rules.play == Play::Scoring { 160 } else { 33 };
        self.board().cells() as u128 * bits_per_cell / 8
    }

    fn work(&self) -> u128 {
        // The far corner has about twice the turns of the average cell.
        let each = (self.closure.options - self.closure.strided / 2).max(self.closure.work / 2);
        self.board().cells() as u128 * (30 + each as u128)
    }

    fn keeping(&self) -> Option<Keeping> {
        Some(Keeping::Cells(self.form()))
    }

    fn run(&self, output: &mut Output<'_, '_>, threads: usize, context: &Context) -> Result<()> {
        let (rules, board) = (self.rules, self.board());
        match self.form() {
            Form::Stops => self.fill(Stops::new(rules, board, self.want, context), output, threads, context),
            Form::Values => self.fill(Grundy::default(), output, threads, context),
            _ => self.fill(Fates::new(rules.conventions(), board, self.want), output, threads, context),
        }
    }
}
