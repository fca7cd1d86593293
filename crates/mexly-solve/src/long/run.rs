//! A run of a splitting game: its values so far, extended step by step, saved and resumed.

use mexly_context::memory::reserve;
use mexly_context::saved::{Saved, with_resume_hint, write_list, write_number};
use mexly_context::{Context, Error, Result, VectorWidth, Work};

use super::Splitting;
use super::ahead::Ahead;
use super::direct::MexFinder;
use super::grundy_list::{GrundyList, Nimber, extend_converted, with_list};
use super::sparse_space::SparseStats;
use crate::repeat::{Repeat, find_repeat};
use crate::table::threads::{MOST_FOR_ONE_HEAP, Threads};
use crate::table::vectors::Vectors;
use crate::table::{Cells, Sink};

const TASK: &str = "heaps";
/// A step keeps one colouring and one choice of witnesses.
const LONGEST_STEP: usize = 1 << 19;
const MOST_BOUND: usize = 1 << 31;
/// How many values there are when a period is first looked for.
const FIRST_LOOK: usize = 128;
/// Below this many heaps, starting threads costs more than they save.
const THREADED_FROM: usize = 1 << 13;

/// The Grundy values of a splitting game so far, and what it takes to find more.
pub struct SplittingRun<'a> {
    splitting: &'a Splitting,
    values: GrundyList,
    /// A power of two above all the values, from 64 on.
    bound: usize,
    stats: SparseStats,
    /// While it lasts, it settles the heaps and `stats` stands still.
    ahead: Option<Ahead>,
    /// Once it is proved, values are copied.
    period: Option<Repeat>,
    /// How many values the checkpoint holds.
    saved: usize,
}

type Observer<'o> = dyn FnMut(&GrundyList) -> Result<()> + 'o;

/// What a run goes on until.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    Heaps,
    Period,
}

impl Splitting {
    /// The least memory for the heaps up to `last`. It doubles if a value passes 255.
    pub fn memory(&self, last: u64) -> u128 {
        (u128::from(last) + 1) * if self.take_any.is_some() { 4 } else { 1 }
    }

    /// Rough nanoseconds for the heaps up to `last`, if the game has a sparse space where it can. Before a long run,
    /// the first heaps show how sparse that is.
    pub fn work(&self, last: u64, context: &Context) -> Result<u128> {
        let heaps = u128::from(last) + 1;
        let searched = if self.take_any.is_some() { heaps / 50 } else { (heaps / 50).min(300) };
        let mut each = (20 + searched) * self.splits.len() as u128;
        if self.take_any.is_none() && heaps > 32 * THREADED_FROM as u128 {
            let quiet = &context.clone().without_checkpoint().without_progress();
            let mut trial = SplittingRun::start(self, quiet)?;
            trial.advance(THREADED_FROM, Until::Heaps, quiet, &mut |_| Ok(()))?;
            let stats = &mut SparseStats::default();
            let price = trial.price_of_a_heap(stats);
            each = if stats.is_sparse() { each.min(price.into()) } else { each };
        }
        Ok(heaps.saturating_mul(each))
    }

    /// Sends the values of the heaps from 0 to `last` to `sink`, as they are found.
    pub fn stream(&self, last: u64, sink: &mut Sink<'_>, context: &Context) -> Result<()> {
        context.check_memory(self.memory(last))?;
        let heaps = as_length(last).saturating_add(1);
        let (mut sent, mut cells) = (0, Vec::new());
        SplittingRun::start(self, context)?.advance(heaps, Until::Heaps, context, &mut |values| {
            while sent < values.len().min(heaps) {
                context.check()?;
                let end = values.len().min(heaps).min(sent + (1 << 13));
                cells.clear();
                with_list!(values, list => extend_converted(&mut cells, &list[sent..end]));
                sink(Cells::Grundy(&cells))?;
                sent = end;
            }
            Ok(())
        })
    }
}

impl<'a> SplittingRun<'a> {
    /// Starts from the context's checkpoint, if that holds anything.
    pub fn start(splitting: &'a Splitting, context: &Context) -> Result<Self> {
        let bound =
            splitting.opening.iter().map(|&value| (value as usize + 1).next_power_of_two()).fold(64, usize::max);
        let values = GrundyList::below(bound);
        let mut run =
            Self { splitting, values, bound, stats: SparseStats::default(), ahead: None, period: None, saved: 0 };
        match Saved::open(&splitting.subject(), context)? {
            Some(saved) => run.restore(saved)?,
            None => run.values.append(&splitting.opening)?,
        }
        Ok(run)
    }

    /// Every value found so far, also after a limit has stopped the run.
    pub fn values(&self) -> &GrundyList {
        &self.values
    }

    pub fn into_values(self) -> GrundyList {
        self.values
    }

    /// Goes on until the values prove a period, or there are `most_heaps` of them.
    pub fn seek_period(&mut self, most_heaps: u64, context: &Context) -> Result<Option<Repeat>> {
        self.advance(as_length(most_heaps), Until::Period, context, &mut |_| Ok(()))?;
        Ok(self.period)
    }

    /// Shows the values to `observe` as they grow, and saves them however the work ends.
    fn advance(&mut self, heaps: usize, goal: Until, context: &Context, observe: &mut Observer) -> Result<()> {
        let (meter, context) = (context, &context.clone().unmetered());
        let mut bill = SparseStats::default();
        let total = (goal == Until::Heaps).then_some(heaps as u64);
        let is_due = || context.checkpoint().is_some_and(|checkpoint| checkpoint.is_due());
        let should_stop = &|known: usize| context.advance(TASK, known as u64, total).is_err() || is_due();
        let (mut threads, alone, splitting) = (None, Threads::default(), self.splitting);
        let mut next_look = FIRST_LOOK.min(heaps);
        let mut steps = || loop {
            let known = self.values.len();
            observe(&self.values)?;
            if known >= next_look && (known < heaps || goal == Until::Period) {
                next_look = self.look_for_period(goal, context)?.min(heaps);
                if self.period.is_none() && known < heaps {
                    next_look = self.pay_for(next_look, &mut bill, meter)?;
                }
            }
            if known >= heaps || (goal == Until::Period && self.period.is_some()) {
                return Ok(());
            }
            context.advance(TASK, known as u64, total)?;
            if known >= THREADED_FROM && threads.is_none() && self.period.is_none() && !self.stats.is_light() {
                threads = Some(Threads::without_caller(context.threads().min(MOST_FOR_ONE_HEAP)));
            }
            let end = next_look.min(known + (known / 4).clamp(1024, LONGEST_STEP));
            let (threads, vectors) = (threads.as_ref().unwrap_or(&alone), Vectors::new(context));
            let finder = MexFinder { splitting, bound: self.bound, heaps, threads, vectors, should_stop, context };
            self.step(&finder, end).map_err(|error| error.reached(format!("{TASK}: {known}")))?;
            if is_due() {
                self.save(context);
            }
        };
        let result = steps();
        self.ahead = None;
        if self.values.len() > self.saved {
            self.save(context);
        }
        result.map_err(|error| with_resume_hint(error, context))
    }

    /// The work for each of the next heaps. It depends on the values alone, and not on the threads or vectors.
    fn price_of_a_heap(&self, stats: &mut SparseStats) -> u64 {
        let (Self { splitting, values, bound, .. }, width) = (self, VectorWidth::Portable);
        let rare = with_list!(values, list => stats.count(splitting, list, *bound, width));
        let splits = if stats.is_sparse() { rare / 10 } else { values.len() * splitting.splits.len() / 50 };
        (10 + stats.ceiling / 8 + splits) as u64
    }

    /// Pays for the heaps up to `end`, or as many as the work that is left allows, and returns where those end.
    fn pay_for(&self, end: usize, stats: &mut SparseStats, meter: &Context) -> Result<usize> {
        let (Some(left), known) = (meter.work_left(), self.values.len()) else { return Ok(end) };
        let each = self.price_of_a_heap(stats);
        let heaps = ((end - known) as u64).min(left.0 / each).max(1);
        meter.prepay(Work(heaps * each)).map(|_| known + heaps as usize)
    }

    /// Returns how many values to have before looking again.
    fn look_for_period(&mut self, goal: Until, context: &Context) -> Result<usize> {
        if self.period.is_some() || !self.splitting.has_periodicity_theorem() {
            return Ok(usize::MAX);
        }
        let known = self.values.len();
        // A table gains only speed from a period, and looking takes a good part of a light game's time.
        let later = if goal == Until::Heaps && self.stats.is_light() { known * 16 } else { known + known.div_ceil(2) };
        // A true period shows in the last eighth well before the values can prove it, at about half the length.
        let (window, check) = (known.div_ceil(8), || context.check());
        let found = with_list!(&self.values, list => find_repeat(list, u64::from, window, 0, check))?;
        let Some(period) = found else { return Ok(later) };
        let needed = self.splitting.heaps_to_prove(period);
        if known < needed {
            return Ok(needed.min(later));
        }
        self.period = Some(period);
        Ok(usize::MAX)
    }

    /// Adds at least one value, and stops at `end` heaps at the latest.
    fn step(&mut self, finder: &MexFinder, end: usize) -> Result<()> {
        let context = finder.context;
        context.check_memory((end * self.values.bytes_each() + self.bound / 4) as u128)?;
        with_list!(&mut self.values, list => reserve(list, end))?;
        if let Some(period) = self.period {
            self.ahead = None;
            with_list!(&mut self.values, list => repeat(list, period.period, end));
            return Ok(());
        }
        let is_in_blocks = finder.has_blocks(self.values.len());
        let memory = end * self.values.bytes_each() + Ahead::memory(self.bound, &self.stats, context);
        if !is_in_blocks || context.check_memory(memory as u128).is_err() {
            self.ahead = None;
        } else if self.ahead.is_none() {
            self.ahead = with_list!(&self.values, list => Ahead::start(finder, &self.stats, list));
        }
        if let Some(ahead) = &mut self.ahead {
            if with_list!(&mut self.values, list => ahead.grow(finder, list, end))? {
                return Ok(());
            }
            self.ahead = None;
        }
        let is_outgrown = match &mut self.values {
            GrundyList::Narrow(list) if is_in_blocks => finder.grow_in_blocks(list, end, &mut self.stats)?,
            GrundyList::Medium(list) if is_in_blocks => finder.grow_in_blocks(list, end, &mut self.stats)?,
            values => with_list!(values, list => finder.grow_directly(list, end)),
        };
        if is_outgrown { self.push_bound(context) } else { Ok(()) }
    }

    /// Appends the first value that reaches the bound, in wider storage if need be.
    fn push_bound(&mut self, context: &Context) -> Result<()> {
        if self.bound >= MOST_BOUND {
            return Err(Error::too_large("a Grundy value has passed 2^31"));
        }
        let mut wider = GrundyList::below(2 * self.bound);
        if wider.bytes_each() > self.values.bytes_each() {
            let bytes_each = wider.bytes_each() + self.values.bytes_each();
            context.check_memory(self.values.len() as u128 * bytes_each as u128)?;
            with_list!(&self.values, list => wider.append(list))?;
            self.values = wider;
        }
        self.values.append(&[self.bound as u32])?;
        self.bound *= 2;
        Ok(())
    }

    fn save(&mut self, context: &Context) {
        if let Some(checkpoint) = context.checkpoint() {
            checkpoint.save(&self.splitting.subject(), &|out| {
                write_number(out, self.bound)?;
                with_list!(&self.values, list => write_list(out, list))
            });
            self.saved = self.values.len();
        }
    }

    fn restore(&mut self, mut saved: Saved) -> Result<()> {
        self.bound = saved.number()?;
        self.values = GrundyList::below(self.bound);
        with_list!(&mut self.values, list => saved.list(list, usize::MAX))?;
        self.saved = self.values.len();
        let largest = with_list!(&self.values, list => list.iter().copied().max().map_or(0, Nimber::index));
        saved.require(
            self.saved >= self.splitting.opening.len() && self.bound == (largest + 1).next_power_of_two().max(64),
        )
    }
}

fn as_length(heaps: u64) -> usize {
    usize::try_from(heaps).unwrap_or(usize::MAX)
}

/// Extends a periodic list to `end` items, by copies that double in length.
fn repeat<T: Nimber>(list: &mut Vec<T>, period: usize, end: usize) {
    let start = list.len() - period;
    while list.len() < end {
        list.extend_from_within(start..list.len().min(start + end - list.len()));
    }
}
