//! The kernel for any moves that lead to earlier cells: one table, filled in order.
//!
//! Nothing proves that order in advance. A cell that is not yet computed reads as unknown, as do
//! cells outside the box and those where the rules raise an error, and what reads an unknown cell
//! becomes unknown. So a cell that is known is right, and the kernel stops at a wanted one that is not.

mod filler;
mod workers;

use mexly_context::Result;
use mexly_rules::{Play, Rules, Ruleset};

use self::filler::{DenseTable, Filler};
use self::workers::OrderedWorkers;
use super::batch::LANES;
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

    pub fn fit(self) -> FittedKernel<'a> {
        let (closure, conventions) = (&self.closure, self.rules.conventions());
        let kernel = if closure.strided * 2 > closure.options { Kernel::Strided } else { Kernel::Batched };
        let (coding, bits_per_cell) = match self.want {
            _ if conventions.play == Play::Scoring => (Coding::Stops, 160),
            _ if conventions.splits => (Coding::Values, 33),
            want => (Coding::of(want), 33),
        };
        let (bbox, cells) = (closure.bbox.clone(), closure.bbox.cells() as u128);
        // The far corner has about twice the turns of the average cell.
        let each = (closure.options - closure.strided / 2).max(closure.work / 2);
        let (memory, work) = (cells * bits_per_cell / 8, cells * (30 + each as u128));
        let run = Box::new(move |output: &mut KernelOutput, threads| self.run(coding, output, threads));
        FittedKernel { kernel, bbox, memory, work, mode: CheckpointMode::Cells(coding), run }
    }

    fn run(&self, coding: Coding, output: &mut KernelOutput, threads: usize) -> Result<()> {
        let (rules, bbox) = (self.rules, &self.closure.bbox);
        match coding {
            Coding::Stops => self.fill(StopsRecurrence::new(rules, bbox, self.want, output.context), output, threads),
            Coding::Values => self.fill(GrundyRecurrence::default(), output, threads),
            _ => self.fill(OutcomeRecurrence::new(rules.conventions(), bbox, self.want), output, threads),
        }
    }

    fn fill(&self, recurrence: impl Recurrence + Send, output: &mut KernelOutput, threads: usize) -> Result<()> {
        let (bbox, context) = (&self.closure.bbox, output.context);
        let mut filler = Filler::new(self.rules, bbox, context);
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
                    return OrderedWorkers::new(&filler, &self.closure, table, start).run(filler, output, threads);
                }
                0 => table.fill(self.closure.batch(start), None, &mut filler).map(|()| self.closure.batch(start))?,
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
        let mut point = self.closure.bbox.point(cell);
        point[0] += 1;
        point[1..].fill(0);
        output.record.as_ref().is_some_and(|record| record.holds(&point))
    }
}
