//! A table that is ready to run.

use mexly_context::{Context, Error, Result};
use mexly_rules::Ruleset;

use super::kernel::{Method, check_room};
use super::output::Output;
use super::planner::{Planner, attainable, numeric_rules, threads_for};
use super::vectors::Vectors;
use super::{Kernel, Region, Sink, Totals, Want, plain};
use crate::search::Solver;

pub struct Plan<'a> {
    ruleset: &'a dyn Ruleset,
    region: Region,
    want: Want,
    /// `None` leaves everything to the plain solver.
    method: Option<Box<dyn Method + 'a>>,
    /// The kernel was asked for by name, so it uses its threads on the smallest table too.
    is_forced: bool,
}

impl<'a> Plan<'a> {
    /// Refuses a table that cannot fit in memory.
    pub fn new(ruleset: &'a dyn Ruleset, region: &Region, want: Want, context: &Context) -> Result<Self> {
        let (mut plan, refused_memory) = Self::fit(ruleset, region, want, None, context)?;
        let plain_memory = region.cell_count().saturating_mul(plain::BYTES_PER_CELL);
        if context.checkpoint().is_none()
            && context.check_memory(plain_memory).is_ok()
            && plan.is_quicker_plainly(context)?
        {
            plan.method = None;
        }
        if let Some(method) = &plan.method {
            check_room(method.memory(), context)?;
        } else {
            if refused_memory.is_none() {
                context.refuse_checkpoint()?;
            }
            context.check_memory(refused_memory.unwrap_or(plain_memory).min(plain_memory))?;
            context.refuse_checkpoint()?;
        }
        Ok(plan)
    }

    /// For tests and measurements. `None` if the rules, or the memory, do not suit the kernel.
    pub fn with_kernel(
        kernel: Kernel,
        ruleset: &'a dyn Ruleset,
        region: &Region,
        want: Want,
        context: &Context,
    ) -> Result<Option<Self>> {
        let (plan, _) = Self::fit(ruleset, region, want, Some(kernel), context)?;
        Ok((plan.kernel() == kernel).then_some(plan))
    }

    /// Also returns the least memory of the kernels that need too much.
    fn fit(
        ruleset: &'a dyn Ruleset,
        region: &Region,
        want: Want,
        only: Option<Kernel>,
        context: &Context,
    ) -> Result<(Self, Option<u128>)> {
        region.check(ruleset)?;
        if want == Want::LosingOptions && ruleset.conventions().players().len() > 1 {
            return Err(Error::input("losing options are counted only in impartial games without scores"));
        }
        let want = attainable(want, ruleset);
        let mut plan = Self { ruleset, region: region.clone(), want, method: None, is_forced: only.is_some() };
        let Some(rules) = numeric_rules(ruleset) else { return Ok((plan, None)) };
        let Some(board) = region.board(rules, context)? else { return Ok((plan, None)) };
        let planner = Planner::run(rules, &board, want, only, context)?;
        plan.method = planner.best;
        Ok((plan, planner.refused_memory))
    }

    /// A kernel computes its whole board, but a few far positions may reach little of it.
    fn is_quicker_plainly(&self, context: &Context) -> Result<bool> {
        let Some(method) = &self.method else { return Ok(false) };
        let (count, effort) = (self.region.cell_count(), plain::effort_beside(&**method));
        if count.saturating_mul(64) > method.board().cells() as u128 || count > effort.into() {
            return Ok(false);
        }
        let mut solver = Solver::new(self.ruleset);
        solver.limit_effort(effort);
        let attempt = self
            .region
            .positions(self.ruleset, context)
            .try_for_each(|position| plain::cell(&mut solver, self.ruleset, position?, self.want, context).map(drop));
        Ok(super::batch::unless_failed(attempt)?.is_some())
    }

    pub fn kernel(&self) -> Kernel {
        self.method.as_ref().map_or(Kernel::Plain, |method| method.kernel())
    }

    /// Sends every cell to `sink` in order, and returns the kernel that finished the work. That is
    /// the plain solver if the planned kernel met a cell that it could not vouch for.
    pub fn stream(&self, sink: &mut Sink<'_>, context: &Context) -> Result<Kernel> {
        let mut sent = 0;
        if let Some(method) = self.method.as_deref() {
            let mut output = Output::new(self.region.spans(self.ruleset, method.board(), context), self.want, sink)?;
            method.run(&mut output, self.threads(method, context), context)?;
            if output.wanted().is_none() {
                return Ok(method.kernel());
            }
            sent = output.sent();
        }
        plain::stream(self.ruleset, (&self.region, self.want), sent, sink, context).map(|()| Kernel::Plain)
    }

    fn threads(&self, method: &dyn Method, context: &Context) -> usize {
        if self.is_forced { context.threads() } else { threads_for(method, context) }
    }

    pub fn totals(&self, context: &Context) -> Result<(Totals, Kernel)> {
        if let Some(method) = self.method.as_deref()
            && self.region == Region::of(method.board())
            && let Some(totals) = method.totals(self.threads(method, context), context)?
        {
            return Ok((totals, method.kernel()));
        }
        let (mut totals, vectors) = (Totals::default(), Vectors::new(context));
        let mut add = |cells: super::Cells<'_>| {
            vectors.run(
                #[inline(always)]
                |_| totals.add(cells),
            );
            Ok(())
        };
        let kernel = self.stream(&mut add, context)?;
        if self.want == Want::LosingOptions {
            // The count alone does not decide an ending, or misere play.
            let outcomes = Plan::new(self.ruleset, &self.region, Want::Outcomes, context)?;
            totals.p_positions = outcomes.totals(context)?.0.p_positions;
        }
        Ok((totals, kernel))
    }
}
