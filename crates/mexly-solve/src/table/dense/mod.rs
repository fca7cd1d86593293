//! The kernel for any moves that lead to earlier cells: one table, filled in order.
//!
//! Nothing proves that order in advance. A cell that is not yet computed reads as unknown, as do
//! cells off the board and those where the rules raise an error, and what reads an unknown cell
//! becomes unknown. So a cell that is known is right, and the kernel stops at a wanted one that is not.

mod filler;
mod relay;

use mexly_context::{Context, Result};
use mexly_rules::{Play, Rules, Ruleset};

use self::filler::{Filler, Table, send};
use self::relay::Relay;
use super::batch::LANES;
use super::board::Board;
use super::closure::Closure;
use super::codes::{ABSENT, Form, UNKNOWN};
use super::keep::Keeping;
use super::kernel::{Method, TASK};
use super::output::Output;
use super::recurrence::{Fates, Grundy, Recurrence, Stops, recall};
use super::{Kernel, Quantity};

/// The strided and the batched kernel, which differ only in how most options are listed.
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

    fn fill(
        &self,
        recurrence: impl Recurrence + Send,
        output: &mut Output<'_, '_>,
        threads: usize,
        context: &Context,
    ) -> Result<()> {
        let (board, mut filler) = (self.board(), Filler::new(self.rules, self.board(), context));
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
                    return Relay::new(self.rules, &self.closure, table, start, context).run(filler, output, threads);
                }
                0 => filler.fill(self.closure.batch(start), None, &mut table).map(|()| self.closure.batch(start))?,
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

    fn keeping(&self) -> Keeping {
        Keeping::Cells(self.form())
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
