//! A table that is ready to run.

use mexly_context::saved::with_resume_hint;
use mexly_context::{Context, Error, Result, Work};
use mexly_rules::Ruleset;

use super::batch::unless_failed;
use super::keep::{Bookmark, Keeping, Record, for_each_stage};
use super::kernel::{Method, check_room};
use super::output::Output;
use super::planner::{Planner, attainable, numeric_rules, threads_for};
use super::tally::Receiver;
use super::{Cells, Kernel, Quantity, Region, Sink, Tally, Totals, plain};
use crate::resume::claim;

/// A table of one game, with the kernel that will fill it.
pub struct Plan<'a> {
    ruleset: &'a dyn Ruleset,
    region: Region,
    want: Quantity,
    /// `None` leaves everything to the plain solver.
    method: Option<Box<dyn Method + 'a>>,
    /// The kernel was asked for by name, so it uses its threads on the smallest table too.
    is_forced: bool,
}

impl<'a> Plan<'a> {
    /// Refuses a table that cannot fit in memory.
    pub fn new(ruleset: &'a dyn Ruleset, region: &Region, want: Quantity, context: &Context) -> Result<Self> {
        let (plan, refused_memory) = Self::fit(ruleset, region, want, None, context)?;
        let plain_memory = region.cell_count().saturating_mul(plain::BYTES_PER_CELL);
        match &plan.method {
            Some(method) => check_room(method.memory(), context)?,
            None => context.check_memory(refused_memory.unwrap_or(plain_memory).min(plain_memory))?,
        }
        Ok(plan)
    }

    /// For tests and measurements. `None` if the rules, or the memory, do not suit the kernel.
    pub fn with_kernel(
        kernel: Kernel,
        ruleset: &'a dyn Ruleset,
        region: &Region,
        want: Quantity,
        context: &Context,
    ) -> Result<Option<Self>> {
        let (plan, _) = Self::fit(ruleset, region, want, Some(kernel), context)?;
        Ok((plan.kernel() == kernel).then_some(Self { is_forced: true, ..plan }))
    }

    /// Also returns the least memory of the kernels that need too much.
    fn fit(
        ruleset: &'a dyn Ruleset,
        region: &Region,
        want: Quantity,
        only: Option<Kernel>,
        context: &Context,
    ) -> Result<(Self, Option<u128>)> {
        region.check(ruleset)?;
        if want == Quantity::LosingOptions && ruleset.conventions().players().len() > 1 {
            return Err(Error::input("losing options are counted only in impartial games without scores"));
        }
        let want = attainable(want, ruleset);
        let mut plan = Self { ruleset, region: region.clone(), want, method: None, is_forced: false };
        let Some(rules) = numeric_rules(ruleset) else { return Ok((plan, None)) };
        let Some(board) = region.board(rules, context)? else { return Ok((plan, None)) };
        let planner = Planner::run(rules, &board, want, only, context)?;
        plan.method = planner.best;
        Ok((plan, planner.refused_memory))
    }

    /// What the table is expected to take. The plain solver, like a kernel, mostly works up from the origin.
    pub fn work(&self) -> Work {
        let plainly = || self.region.cells_from_origin().saturating_mul(plain::WORK_PER_CELL);
        Work::of_estimate(self.method.as_ref().map_or_else(plainly, |method| method.work()))
    }

    pub fn kernel(&self) -> Kernel {
        self.method.as_ref().map_or(Kernel::Plain, |method| method.kernel())
    }

    /// Sends every cell to `sink` in order, and returns the kernel that finished the work. That is
    /// the plain solver if the planned kernel met a cell that it could not vouch for.
    pub fn stream(&self, sink: &mut Sink<'_>, context: &Context) -> Result<Kernel> {
        self.send(&mut Receiver::Sink(&mut |cells| sink(cells)), context)
    }

    /// Like [`Plan::stream`], but a checkpoint may hold the tally in place of the cells that it has had.
    pub fn tally(&self, tally: &mut dyn Tally, context: &Context) -> Result<Kernel> {
        self.send(&mut Receiver::Tally(tally), context)
    }

    fn send(&self, receiver: &mut Receiver<'_>, context: &Context) -> Result<Kernel> {
        claim(self.ruleset, &|_| false, context)?;
        let with_hint = |error| with_resume_hint(error, context);
        let sent = match self.method.as_deref() {
            Some(method) if context.checkpoint().is_some() => {
                self.resume(method, receiver, context).map_err(with_hint)?
            }
            Some(method) => self.run(method, receiver, (None, None), context)?,
            None => 0,
        };
        if sent == self.region.cell_count() {
            return Ok(self.kernel());
        }
        let mut sink = |cells: Cells<'_>| receiver.add(cells, context);
        plain::stream(self.ruleset, (&self.region, self.want), sent, &mut sink, context).map_err(with_hint)?;
        Ok(Kernel::Plain)
    }

    /// Returns how many cells the receiver has had.
    fn run(
        &self,
        method: &dyn Method,
        receiver: &mut Receiver<'_>,
        (record, bookmark): (Option<&mut Record>, Option<Bookmark<'_>>),
        context: &Context,
    ) -> Result<u128> {
        let context = &context.prepay(Work::of_estimate(method.work()))?;
        let spans =
            self.region.spans(self.ruleset, method.board(), bookmark.as_ref().map_or(0, Bookmark::sent), context);
        let mut output = Output::new(spans, self.want, receiver, context)?.resumed(record, bookmark);
        let threads = if self.is_forced { context.threads() } else { threads_for(method, context) };
        method.run(&mut output, threads, context).map(|()| output.sent())
    }

    /// Runs the kernel from the checkpoint, and saves however the work ends.
    fn resume(&self, method: &dyn Method, receiver: &mut Receiver<'_>, context: &Context) -> Result<u128> {
        let keeping = method.keeping();
        let open_record = || Record::open(keeping.form(), method.board(), method.memory(), context);
        if let (Keeping::CellsOrFrontier(_), Some(tally)) = (keeping, receiver.tally()) {
            let bookmark = Bookmark::open(&self.region, self.want, tally, context)?;
            // One heap may have been recorded while its moves were still long beside it.
            let mut record = (self.region.axes.len() == 1).then(open_record).transpose()?;
            let context = &context.clone().with_grace(Bookmark::GRACE);
            return self.run(method, receiver, (record.as_mut(), Some(bookmark)), context);
        }
        let mut record = open_record()?;
        let staged = match keeping {
            Keeping::CellsInStages(_) => self.record_stages(method, &mut record, context),
            _ => Ok(()),
        };
        let sent = staged.and_then(|()| self.run(method, receiver, (Some(&mut record), None), context));
        record.save();
        sent
    }

    /// Records ever wider parts of the board. A stop loses the stage in hand.
    fn record_stages(&self, method: &dyn Method, record: &mut Record, context: &Context) -> Result<()> {
        for_each_stage(method.board(), record, context, |region, record| {
            let (plan, _) = Self::fit(self.ruleset, region, self.want, Some(method.kernel()), context)?;
            let Some(method) = plan.method.as_deref() else { return Ok(true) };
            record.turn_to(method.board());
            let ran = plan.run(method, &mut Receiver::Sink(&mut |_| Ok(())), (Some(record), None), context);
            // A fault in the rules may lie outside the region. The run itself will tell.
            Ok(unless_failed(ran)? == Some(region.cell_count()))
        })
    }

    pub fn totals(&self, context: &Context) -> Result<(Totals, Kernel)> {
        let mut totals = Totals::default();
        let kernel = self.tally(&mut totals, context)?;
        if self.want == Quantity::LosingOptions {
            // The count alone does not decide an ending, or misere play.
            let outcomes = Plan::new(self.ruleset, &self.region, Quantity::Outcomes, context)?;
            totals.p_positions = outcomes.totals(context)?.0.p_positions;
        }
        Ok((totals, kernel))
    }
}
