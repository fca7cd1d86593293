//! Fills a table in order. It searches from a cell of the core whose options are not yet known, and leaves other such
//! cells until they are needed.
//!
//! Threads take turns at the table. Each lists the options of its next cells while the others fill theirs, and then
//! fills those cells itself, so the options never travel from one core to another.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use mexly_compile::Point;
use mexly_context::{Error, Result};

use super::filler::Filler;
use super::listers::Listers;
use super::order::{Segment, Walk};
use super::sample::Sample;
use super::search::CellSearch;
use super::table::Scope;
use crate::table::kernel::TASK;
use crate::table::threads::Threads;

/// More would only wait for each other.
const MOST_THREADS: usize = 4;
/// The options of a batch fit the second cache, and the limits are checked between batches.
const WORDS_OF_A_BATCH: u64 = 1 << 15;
const WORK_OF_A_BATCH: u64 = 1 << 19;
/// A batch is often over in less time than a thread takes to fall asleep and wake.
const SPINS: u32 = 1 << 12;
/// With this many options to list, it pays to look for a good one among the first.
const MANY_WORDS: u64 = 96;

struct Sweep<'a> {
    filler: Filler<'a>,
    cells_of_a_batch: usize,
    goes_beyond: bool,
    claims: Mutex<Claims>,
    /// The number of the batch that is due.
    due: AtomicUsize,
    baton: Mutex<Baton<'a>>,
    passed: Condvar,
}

/// What no thread has taken on.
struct Claims {
    walk: Walk,
    sizes: Point,
    next_batch: usize,
    lists_ahead: bool,
}

/// What the thread whose batch is due holds.
struct Baton<'a> {
    search: &'a mut CellSearch,
    swept: usize,
    is_over: bool,
    failure: Option<Error>,
}

/// Ends the work when the thread that holds it leaves, however it does.
struct Leaving<'s, 'a>(&'s Sweep<'a>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        self.0.baton.lock().unwrap_or_else(PoisonError::into_inner).is_over = true;
        self.0.passed.notify_all();
    }
}

/// Gives `take` each next stretch of the core once it is filled, while it returns true. The cells of the core before
/// `known` may be known already.
pub fn sweep<'a>(
    search: &'a mut CellSearch,
    (sample, known, threads): (&Sample, usize, usize),
    scope: Scope<'a>,
    mut take: impl FnMut(&mut CellSearch, Range<usize>) -> Result<bool>,
) -> Result<()> {
    search.is_lazy = sample.words >= MANY_WORDS && search.may_be_lazy(scope);
    let (core, moves, is_lazy) = (search.table.core.clone(), search.table.listers.moves.clone(), search.is_lazy);
    let goes_beyond = sample.reach[..] != *core.sizes() && !is_lazy;
    let is_in_order = sample.order.is_natural() && !goes_beyond;
    search.is_out_of_order |= !is_in_order;
    // How far the sweep goes beyond the core, and so its work, would depend on the threads.
    let is_metered_beyond = goes_beyond && scope.meter.work_left().is_some();
    let may_share = !is_lazy && !is_metered_beyond;
    // Neighbouring diagonals share their cache lines, which would then travel between the cores.
    let least_listing = if sample.order.step().falling.is_some() { 3 * sample.reading } else { sample.reading / 3 };
    let threads = if may_share && sample.listing >= least_listing { threads.min(MOST_THREADS) } else { 1 };
    let sizes = if goes_beyond { search.table.layout.sizes() } else { core.sizes() }.into();
    let walk = sample.order.walk(&core.corner(), goes_beyond);
    let sweep = Sweep {
        filler: Filler { scope, step: sample.order.step(), work_per_cell: sample.work() },
        cells_of_a_batch: (WORDS_OF_A_BATCH / (sample.words + 2)).min(WORK_OF_A_BATCH / sample.work()).max(1) as usize,
        goes_beyond,
        claims: Mutex::new(Claims { walk, sizes, next_batch: 0, lists_ahead: known == 0 && !is_lazy }),
        due: AtomicUsize::new(0),
        baton: Mutex::new(Baton { search, swept: 0, is_over: false, failure: None }),
        passed: Condvar::new(),
    };
    let help = || {
        let (_leaving, mut own) = (Leaving(&sweep), Listers::new(moves.clone()));
        while !sweep.fill_batch(&mut own).is_over {}
    };
    Threads::with_caller(threads).alongside(&help, || {
        let (_leaving, mut own, mut taken) = (Leaving(&sweep), Listers::new(moves.clone()), 0);
        loop {
            let mut baton = sweep.fill_batch(&mut own);
            let (swept, cells) =
                (baton.swept, taken..if is_in_order { baton.swept } else { baton.search.table.filled_until(taken) });
            taken = cells.end;
            if !take(baton.search, cells)? || taken == core.cells() {
                return Ok(());
            } else if baton.is_over {
                return baton.failure.take().map_or(Ok(()), Err);
            }
            drop(baton);
            sweep.claims().lists_ahead = taken >= known && !is_lazy;
            scope.context.advance(TASK, swept as u64, (!goes_beyond).then_some(core.cells() as u64))?;
        }
    })
}

impl<'a> Sweep<'a> {
    /// Fills the next cells. With none left, it ends the work.
    fn fill_batch(&self, own: &mut Listers) -> MutexGuard<'_, Baton<'a>> {
        let (batch, segments, is_last, lists_ahead) = self.claim();
        let listed = if lists_ahead { self.filler.list(&segments, own) } else { Ok(0) };
        (0..SPINS).take_while(|_| self.due.load(Relaxed) < batch).for_each(|_| std::hint::spin_loop());
        let is_early = |baton: &mut Baton| self.due.load(Relaxed) < batch && !baton.is_over;
        let mut baton = self
            .passed
            .wait_while(self.baton.lock().expect("no thread has panicked"), is_early)
            .expect("no thread has panicked");
        if !baton.is_over {
            let count: usize = segments.iter().map(|segment| segment.len).sum();
            baton.failure = listed.and_then(|listed| self.filler.fill(segments, listed, own, baton.search)).err();
            baton.swept += if baton.failure.is_none() { count } else { 0 };
            baton.is_over = is_last || baton.failure.is_some();
            let (table, mut claims) = (&baton.search.table, self.claims());
            if self.goes_beyond && table.store.bytes_per_turn().is_some() && claims.sizes[..] != *table.layout.sizes() {
                // Later cells beyond the core rest on earlier ones that the smaller box left out.
                claims.sizes = table.layout.sizes().into();
                claims.walk.restart();
            }
            drop(claims);
            self.due.store(batch + 1, Relaxed);
            self.passed.notify_all();
        }
        baton
    }

    /// The number of a batch, its cells, whether they are the last, and whether to list them before it is due.
    fn claim(&self) -> (usize, Vec<Segment>, bool, bool) {
        let Claims { walk, sizes, next_batch, lists_ahead } = &mut *self.claims();
        let (mut segments, mut count, mut is_last) = (Vec::new(), 0, false);
        // Cycles mostly lie between two breaks, and are quickest to decide within one batch.
        while !is_last
            && count < self.cells_of_a_batch * if walk.is_at_a_break() { 1 } else { 4 } / 2 + usize::from(count == 0)
        {
            match walk.next(sizes, 2 * self.cells_of_a_batch + 1 - count) {
                Some(segment) => {
                    count += segment.len.max(1);
                    segments.extend(Some(segment).filter(|segment| segment.len > 0));
                }
                None => is_last = true,
            }
        }
        *next_batch += 1;
        (*next_batch - 1, segments, is_last, *lists_ahead)
    }

    fn claims(&self) -> MutexGuard<'_, Claims> {
        self.claims.lock().expect("no thread has panicked")
    }
}
