//! The kernel for any moves that lead to earlier cells: one table, filled in order.
//!
//! Nothing proves that order in advance. A cell that is not yet computed reads as unknown, as do
//! cells outside the box and those where the rules raise an error, and what reads an unknown cell
//! becomes unknown. So a cell that is known is right, and the kernel stops at a wanted one that is not.

mod filler;
mod workers;

use mexly_context::{Context, Result};
use mexly_rules::{Play, Rules, Ruleset};

use self::filler::{DenseTable, Filler};
use self::workers::OrderedWorkers;
use super::batch::LANES;
use super::bounding_box::BoundingBox;
use super::closure::Closure;
use super::codes::{ABSENT, Coding, UNKNOWN};
use super::keep::CheckpointMode;
use super::kernel::{FittedKernel, TASK};
use super::output::KernelOutput;
use super::recurrence::{GrundyRecurrence, OutcomeRecurrence, Recurrence, StopsRecurrence, recall};
use super::{Kernel, Quantity};

/// The strided and the batched kernel, which differ only in how most options are listed.
pub struct Dense<'a> {
    pub rules: &'a Rules,
    pub closure: Closure,
    pub want: Quantity,
}

impl<'a> Dense<'a> {
    /// Sums are solved only by their Grundy values, which do not tell which options are the same.
    pub fn fits(rules: &Rules, want: Quantity) -> bool {
        let conventions = rules.conventions();
        !conventions.splits || conventions.has_grundy_values() && want != Quantity::LosingOptions
    }

    fn coding(&self) -> Coding {
        let conventions = self.rules.conventions();
        match self.want {
            _ if conventions.play == Play::Scoring => Coding::Stops,
            _ if conventions.splits => Coding::Values,
            want => Coding::of(want),
        }
    }

    fn fill(
        &self,
        recurrence: impl Recurrence + Send,
        output: &mut KernelOutput,
        threads: usize,
        context: &Context,
    ) -> Result<()> {
        let (bbox, mut filler) = (self.bbox(), Filler::new(self.rules, self.bbox(), context));
        let mut table = DenseTable { codes: vec![UNKNOWN; bbox.nowhere() + 1], recurrence };
        table.codes[bbox.nowhere()] = ABSENT;
        // Counts of losing options last only until the next batch.
        let can_share = threads > 1 && filler.lists_ahead() && self.want != Quantity::LosingOptions;
        let mut start = 0;
        while output.wanted().is_some() {
            context.advance(TASK, start as u64, Some(bbox.cells() as u64))?;
            let rest = start..start + LANES.min(bbox.width() - start % bbox.width());
            let cells = match recall(&mut table.recurrence, start, &mut table.codes[rest], output) {
                0 if can_share && !self.is_recorded_past(start, output) => {
                    return OrderedWorkers::new(self.rules, &self.closure, table, start, context)
                        .run(filler, output, threads);
                }
                0 => filler.fill(self.closure.batch(start), None, &mut table).map(|()| self.closure.batch(start))?,
                known => start..start + known,
            };
            start = cells.end;
            if !table.send(cells, output)? {
                break;
            }
        }
        Ok(())
    }

    /// Whether a checkpoint holds positions whose first coordinate is larger than that of `cell`.
    fn is_recorded_past(&self, cell: usize, output: &KernelOutput) -> bool {
        let mut point = self.bbox().point(cell);
        point[0] += 1;
        point[1..].fill(0);
        output.record.as_ref().is_some_and(|record| record.holds(&point))
    }
}

impl FittedKernel for Dense<'_> {
    fn kernel(&self) -> Kernel {
        if self.closure.strided * 2 > self.closure.options { Kernel::Strided } else { Kernel::Batched }
    }

    fn bbox(&self) -> &BoundingBox {
        &self.closure.bbox
    }

    fn memory(&self) -> u128 {
        let bits_per_cell = if self.rules.play == Play::Scoring { 160 } else { 33 };
        self.bbox().cells() as u128 * bits_per_cell / 8
    }

    fn work(&self) -> u128 {
        // The far corner has about twice the turns of the average cell.
        let each = (self.closure.options - self.closure.strided / 2).max(self.closure.work / 2);
        self.bbox().cells() as u128 * (30 + each as u128)
    }

    fn checkpoint_mode(&self) -> CheckpointMode {
        CheckpointMode::Cells(self.coding())
    }

    fn run(&self, output: &mut KernelOutput, threads: usize, context: &Context) -> Result<()> {
        let (rules, bbox) = (self.rules, self.bbox());
        match self.coding() {
            Coding::Stops => self.fill(StopsRecurrence::new(rules, bbox, self.want, context), output, threads, context),
            Coding::Values => self.fill(GrundyRecurrence::default(), output, threads, context),
            _ => self.fill(OutcomeRecurrence::new(rules.conventions(), bbox, self.want), output, threads, context),
        }
    }
}
