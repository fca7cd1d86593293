//! Threads take turns at the table. Each lists the options of its next batches while the others fill
//! theirs, and then fills those batches itself, so the options never travel from one core to another.

use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use mexly_context::{Context, Error, Result};
use mexly_rules::Rules;

use super::filler::{DenseTable, Filler};
use crate::table::batch::{LANES, Matrix};
use crate::table::closure::Closure;
use crate::table::kernel::TASK;
use crate::table::output::KernelOutput;
use crate::table::recurrence::Recurrence;
use crate::table::threads::Threads;

/// More would only wait for their turns.
const MOST_THREADS: usize = 4;
/// The options of a turn fit the second cache, and take far longer to list than a thread takes to wake.
const OPTIONS_OF_A_TURN: usize = 1 << 17;

/// The threads that fill one table, each in its turn.
pub(super) struct OrderedWorkers<'a, R> {
    rules: &'a Rules,
    closure: &'a Closure,
    context: &'a Context,
    /// The first cell that no thread has taken on.
    unclaimed: Mutex<usize>,
    baton: Mutex<Baton<R>>,
    passed: Condvar,
}

/// What the thread whose turn it is holds.
struct Baton<R> {
    table: DenseTable<R>,
    filled: usize,
    is_over: bool,
    failure: Option<Error>,
}

/// Ends the work when the thread that holds it leaves, however it does.
struct Leaving<'r, 'a, R>(&'r OrderedWorkers<'a, R>);

impl<R> Drop for Leaving<'_, '_, R> {
    fn drop(&mut self) {
        self.0.baton.lock().unwrap_or_else(PoisonError::into_inner).is_over = true;
        self.0.passed.notify_all();
    }
}

impl<'a, R: Recurrence + Send> OrderedWorkers<'a, R> {
    pub fn new(filler: &Filler<'a>, closure: &'a Closure, table: DenseTable<R>, filled: usize) -> Self {
        let &Filler { rules, context, .. } = filler;
        let baton = Mutex::new(Baton { table, filled, is_over: false, failure: None });
        Self { rules, closure, context, unclaimed: Mutex::new(filled), baton, passed: Condvar::new() }
    }

    /// This thread also sends the cells, at each of its turns.
    pub fn run(&self, mut filler: Filler<'_>, output: &mut KernelOutput, threads: usize) -> Result<()> {
        let (cells, mut sent) = (self.closure.bbox.cells(), self.lock().filled);
        Threads::with_caller(threads.min(MOST_THREADS)).alongside(&|| self.help(), || {
            let _leaving = Leaving(self);
            let mut matrices = Vec::new();
            while let Some(mut baton) = self.take_turn(&mut filler, &mut matrices)? {
                let Baton { table, filled, .. } = &mut *baton;
                while sent < *filled {
                    let batch = sent..(*filled).min(sent + LANES);
                    sent = batch.end;
                    if !table.send(batch, output)? || output.wanted().is_none() {
                        return Ok(());
                    }
                }
                drop(baton);
                if sent == cells {
                    break;
                }
                self.context.advance(TASK, sent as u64, Some(cells as u64))?;
            }
            self.lock().failure.take().map_or(Ok(()), Err)
        })
    }

    fn help(&self) {
        let _leaving = Leaving(self);
        let (mut filler, mut matrices) = (Filler::new(self.rules, &self.closure.bbox, self.context), Vec::new());
        loop {
            match self.take_turn(&mut filler, &mut matrices) {
                Ok(Some(baton)) if baton.filled < self.closure.bbox.cells() => {}
                Ok(_) => return,
                Err(error) => return self.lock().failure = Some(error),
            }
        }
    }

    /// Fills the next batches, or with none left waits for the table to be full. `None` if the work ended early.
    fn take_turn(&self, filler: &mut Filler, matrices: &mut Vec<Matrix>) -> Result<Option<MutexGuard<'_, Baton<R>>>> {
        let batches = self.claim();
        matrices.resize_with(matrices.len().max(batches.len()), Matrix::default);
        let are_whole: Vec<bool> =
            batches.iter().zip(&mut *matrices).map(|(cells, matrix)| filler.list(cells.clone(), matrix)).collect();
        let first = batches.first().map_or(self.closure.bbox.cells(), |cells| cells.start);
        let is_early = |baton: &mut Baton<R>| baton.filled < first && !baton.is_over;
        let mut baton = self.passed.wait_while(self.lock(), is_early).expect("no thread has panicked");
        if baton.is_over && baton.filled < self.closure.bbox.cells() {
            return Ok(None);
        }
        for ((cells, matrix), is_whole) in batches.into_iter().zip(&*matrices).zip(are_whole) {
            baton.table.fill(cells.clone(), is_whole.then_some(matrix), filler)?;
            baton.filled = cells.end;
        }
        self.passed.notify_all();
        Ok(Some(baton))
    }

    fn claim(&self) -> Vec<Range<usize>> {
        let mut unclaimed = self.unclaimed.lock().expect("no thread has panicked");
        let count = (OPTIONS_OF_A_TURN / (LANES * self.closure.options).max(1)).clamp(1, 64);
        let batches = std::iter::repeat_with(|| {
            let batch = self.closure.batch(*unclaimed);
            *unclaimed = batch.end;
            batch
        });
        batches.take(count).take_while(|batch| !batch.is_empty()).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Baton<R>> {
        self.baton.lock().expect("no thread has panicked")
    }
}
