//! The kernel for any rules whose positions are a fixed number of heaps.
//!
//! The moves are compiled. A *sweep* fills the box that was asked for, the *core*, in order, and a *search* settles
//! whatever a cell needs first, inside the core or beyond it. A cell that rests on an error in the rules has *failed*,
//! and the kernel stops at a wanted one that has.

mod cycles;
mod filler;
mod listers;
mod order;
mod position;
mod recurrence;
mod sample;
mod saved;
mod search;
mod send;
mod shapes;
mod store;
mod sweep;
mod table;

use mexly_compile::NumericRules;
use mexly_context::{Context, Result};
use mexly_rules::Sum;

pub use self::position::CompiledSearch;
use self::position::solve_in;
use self::recurrence::planes_of;
use self::sample::Sample;
use self::search::CellSearch;
use self::send::Sender;
use self::sweep::sweep;
use self::table::{CodeTable, Scope};
use super::bounding_box::BoundingBox;
use super::codes::Coding;
use super::failure::unless_too_large;
use super::keep::CheckpointMode;
use super::kernel::FittedKernel;
use super::output::KernelOutput;
use super::{Kernel, Quantity};
use crate::Solution;

#[derive(Clone)]
pub struct General<'a> {
    rules: NumericRules<'a>,
    core: BoundingBox,
    want: Quantity,
    coding: Coding,
    sample: Sample,
}

impl<'a> General<'a> {
    /// The least that a table takes.
    pub fn memory(rules: &NumericRules, core: &BoundingBox) -> u128 {
        core.cells() as u128 * planes_of(rules) as u128
    }

    pub fn new(
        rules: &NumericRules<'a>,
        core: &BoundingBox,
        want: Quantity,
        context: &Context,
    ) -> Result<Option<Self>> {
        let Some(coding) = Coding::for_rules(rules, want) else { return Ok(None) };
        let sample = Sample::of(rules, core, context)?;
        Ok(Some(Self { rules: rules.clone(), core: core.clone(), want, coding, sample }))
    }

    pub fn fit(self) -> FittedKernel<'a> {
        let (bbox, mode) = (self.core.clone(), CheckpointMode::Cells(self.coding));
        let (memory, work) = (Self::memory(&self.rules, &bbox), bbox.cells() as u128 * u128::from(self.sample.work()));
        let run = Box::new(move |output: &mut KernelOutput, threads| {
            unless_too_large(self.run(output, threads))?.unwrap_or(Ok(()))
        });
        FittedKernel { kernel: Kernel::Compiled, work: work + 60 * bbox.rows() as u128, bbox, memory, mode, run }
    }

    fn search(&self, scope: Scope) -> Result<CellSearch> {
        Ok(CellSearch::new(
            CodeTable::new(self.coding, &self.core, &self.sample.order, Some(&self.sample.reach), scope)?,
            true,
            scope,
        ))
    }

    /// The inner error is the output's own.
    fn run(&self, output: &mut KernelOutput, threads: usize) -> Result<Result<()>> {
        let scope = Scope { rules: &self.rules, context: output.context, meter: output.meter };
        let (mut search, mut sender, mut sent) = (self.search(scope)?, Sender::default(), Ok(true));
        let mut known = saved::recall(&mut search.table, output, scope)?;
        if !search.table.is_filled() {
            let searched = saved::load_whole(&mut search.table, scope)?;
            (known, search.is_out_of_order) = (known.max(searched), searched > 0);
        }
        if search.table.is_filled() {
            return Ok(sender.send(&mut search.table, 0..self.core.cells(), self.want, output).map(drop));
        }
        search.pause = |table, scope| {
            if scope.context.checkpoint().is_some_and(|checkpoint| checkpoint.is_due()) {
                saved::save_whole(table, scope);
            }
        };
        let swept = sweep(&mut search, (&self.sample, known, threads), scope, |search, cells| {
            saved::record(&mut search.table, cells.clone(), output);
            if search.is_out_of_order {
                (search.pause)(&search.table, scope);
            }
            output.pause(cells.end, &|_| Ok(()))?;
            sent = sender.send(&mut search.table, cells, self.want, output);
            Ok(matches!(sent, Ok(true)) && output.wanted().is_some())
        });
        if search.is_out_of_order {
            saved::save_whole(&search.table, scope);
        }
        swept.map(|()| sent.map(drop))
    }

    /// Fills the core, which must hold the parts of `sum`. The work on it must have been paid for.
    pub fn solve(&self, sum: &Sum, threads: usize, meter: &Context) -> Result<Solution> {
        let scope = Scope { rules: &self.rules, context: &meter.clone().unmetered(), meter };
        let mut search = self.search(scope)?;
        sweep(&mut search, (&self.sample, 0, threads), scope, |_, _| Ok(true))?;
        solve_in(&mut search, sum, self.want, scope)
    }
}
