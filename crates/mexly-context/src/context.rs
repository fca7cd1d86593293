//! The one value through which limits, progress and cancellation reach a computation.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::{Cause, Checkpoint, Control, Error, Message, Result, Spelling, Work};

/// What a check of the limits and a tick stand for, so that every loop that heeds the limits also spends work.
const WORK_PER_CHECK: Work = Work(100);
const WORK_PER_TICK: Work = Work(10);
const TICKS_PER_CHECK: u64 = 1024;

/// Receives progress, from any thread and often: an implementation throttles its own drawing.
pub trait Progress: Send + Sync {
    fn update(&self, task: &str, done: u64, total: Option<u64>);
}

/// Measures the memory that is really in use. It is asked from any thread and often, so it throttles its own readings.
pub trait MemoryGauge: Send + Sync {
    /// Once it has failed it must always fail, as the clock does: work that drops a part relies on the next check.
    fn check(&self) -> Result<()>;
}

/// A ceiling on the vector instructions that kernels may choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum VectorWidth {
    Portable,
    Avx2,
    Avx512,
}

/// Cheap to clone. Clones share the cancellation flag and the progress receiver.
#[derive(Clone)]
pub struct Context {
    /// When time runs out, and the limit that set that moment.
    deadline: Option<(Instant, Duration)>,
    /// The work that has been spent, and the most that may be.
    meter: Option<(Arc<AtomicU64>, Work)>,
    memory_limit: u64,
    gauge: Option<Arc<dyn MemoryGauge>>,
    /// See [`Context::with_memory_share`].
    memory_share: Option<(u64, Arc<AtomicU64>)>,
    threads: Option<usize>,
    vector_width: VectorWidth,
    patient: bool,
    cancelled: Arc<AtomicBool>,
    /// How long work may go on once it should stop, and when that was first seen.
    grace: Option<Arc<(Duration, OnceLock<Instant>)>>,
    progress: Option<Arc<dyn Progress>>,
    checkpoint: Option<Arc<dyn Checkpoint>>,
    spelling: Spelling,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            deadline: None,
            meter: None,
            memory_limit: 4_000_000_000,
            gauge: None,
            memory_share: None,
            threads: None,
            vector_width: VectorWidth::Avx512,
            patient: false,
            cancelled: Arc::default(),
            grace: None,
            progress: None,
            checkpoint: None,
            spelling: Control::words,
        }
    }
}

impl Context {
    /// Stops work `limit` from now, or at the existing deadline if that comes sooner.
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        let proposed = Instant::now().checked_add(limit).map(|end| (end, limit));
        self.deadline = self.deadline.into_iter().chain(proposed).min();
        self
    }

    /// Stops after `limit` more work, or at the existing limit if that comes sooner. Clones share what is spent.
    pub fn with_work_limit(mut self, limit: Work) -> Self {
        let end = Work(self.work_spent().0.saturating_add(limit.0));
        self.meter.get_or_insert_with(|| (Arc::default(), end)).1 = self.work_end().min(end);
        self
    }

    /// For work that was paid for in advance. Threads need this, since they share out a job differently in each run.
    pub fn unmetered(self) -> Self {
        Self { meter: None, ..self }
    }

    /// Gets `parts` in `whole` of the work and of the time that are left, so that later steps have the rest.
    pub fn share(&self, parts: u32, whole: u32) -> Self {
        let time = self.time_left().map(|left| left / whole * parts);
        let share = time.into_iter().fold(self.clone(), Self::with_time_limit);
        self.work_left().into_iter().fold(share, |all, left| all.with_work_limit(left / whole.into() * parts.into()))
    }

    /// The front end's words for what results name, such as the limit that stopped a proof. It passes the same to
    /// [`Error::spelled`].
    pub fn with_spelling(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    pub fn spelling(&self) -> Spelling {
        self.spelling
    }

    pub fn name(&self, control: Control) -> &'static str {
        (self.spelling)(control)
    }

    /// A message as it goes into a result.
    pub fn say(&self, message: Message) -> String {
        message.spelled(self.spelling)
    }

    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    pub fn with_memory_gauge(self, gauge: Option<Arc<dyn MemoryGauge>>) -> Self {
        Self { gauge, ..self }
    }

    /// Work that would pass `bytes`, though not its limit, is cancelled, and leaves what it needs in `wanted`.
    pub fn with_memory_share(self, bytes: u64, wanted: Arc<AtomicU64>) -> Self {
        Self { memory_share: Some((bytes, wanted)), ..self }
    }

    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    pub fn with_vector_width(self, ceiling: VectorWidth) -> Self {
        Self { vector_width: ceiling, ..self }
    }

    /// Lets open-ended work go on until a limit stops it, past the effort it would make by default.
    pub fn with_patience(self, patient: bool) -> Self {
        Self { patient, ..self }
    }

    /// Work stops soon after `flag` is set.
    pub fn with_cancellation(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, ..self }
    }

    /// Time and cancellation stop it only after `grace`, so that it can reach a point where it may be saved.
    pub fn with_grace(self, grace: Duration) -> Self {
        Self { grace: Some(Arc::new((grace, OnceLock::new()))), ..self }
    }

    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { progress: Some(progress), ..self }
    }

    pub fn without_progress(self) -> Self {
        Self { progress: None, ..self }
    }

    /// Long runs resume from `checkpoint`, and save to it now and then and when they stop.
    pub fn with_checkpoint(self, checkpoint: Arc<dyn Checkpoint>) -> Self {
        Self { checkpoint: Some(checkpoint), ..self }
    }

    /// For side computations, which must not touch the state of the main one.
    pub fn without_checkpoint(self) -> Self {
        Self { checkpoint: None, ..self }
    }

    pub fn checkpoint(&self) -> Option<&dyn Checkpoint> {
        self.checkpoint.as_deref()
    }

    pub fn memory_limit(&self) -> u64 {
        self.memory_limit
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// The widest vectors that both the ceiling and this processor allow.
    pub fn vector_width(&self) -> VectorWidth {
        self.vector_width.min(VectorWidth::detect())
    }

    pub fn is_patient(&self) -> bool {
        self.patient
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|(end, _)| end.saturating_duration_since(Instant::now()))
    }

    /// Since the first limit on work was set.
    pub fn work_spent(&self) -> Work {
        Work(self.meter.as_ref().map_or(0, |(spent, _)| spent.load(Ordering::Relaxed)))
    }

    /// `None` if there is no limit.
    pub fn work_left(&self) -> Option<Work> {
        (self.work_end() < Work::UNLIMITED).then(|| Work(self.work_end().0.saturating_sub(self.work_spent().0)))
    }

    fn work_end(&self) -> Work {
        self.meter.as_ref().map_or(Work::UNLIMITED, |&(_, end)| end)
    }

    /// Counts work that has been done. The next check fails if it was too much.
    #[inline]
    pub fn count(&self, work: Work) {
        // One thread at a time holds a meter, so this needs no lock.
        if let Some((spent, _)) = &self.meter {
            spent.store(spent.load(Ordering::Relaxed).saturating_add(work.0), Ordering::Relaxed);
        }
    }

    /// Pays for a job in advance, and returns the context in which to do it. One that is too dear costs nothing.
    pub fn prepay(&self, work: Work) -> Result<Self> {
        if self.work_left().is_some_and(|left| work > left) {
            return Err(Error::limit(Cause::Effort));
        }
        self.count(work);
        Ok(self.clone().unmetered())
    }

    /// Fails once the work is cancelled, or out of time, effort or memory. Inner loops use a [`Ticker`] instead.
    pub fn check(&self) -> Result<()> {
        self.count(WORK_PER_CHECK);
        let cause = match self.deadline {
            _ if self.cancelled.load(Ordering::Relaxed) => Cause::Cancelled,
            Some((end, limit)) if Instant::now() >= end => Cause::Time(limit),
            _ if self.work_spent() > self.work_end() => return Err(Error::limit(Cause::Effort)),
            _ => return self.gauge.as_ref().map_or(Ok(()), |gauge| gauge.check()),
        };
        match self.grace.as_deref() {
            Some((grace, since)) if since.get_or_init(Instant::now).elapsed() < *grace => Ok(()),
            _ => Err(Error::limit(cause)),
        }
    }

    /// Fails if a computation that holds `bytes` in all would pass the memory limit.
    pub fn check_memory(&self, bytes: u128) -> Result<()> {
        if bytes > u128::from(self.memory_limit) {
            return Err(Error::limit(Cause::Memory { needed: bytes, limit: self.memory_limit }));
        }
        if let Some((_, wanted)) = self.memory_share.as_ref().filter(|(share, _)| bytes > u128::from(*share)) {
            wanted.fetch_max(bytes as u64, Ordering::Relaxed);
            return Err(Error::limit(Cause::Cancelled));
        }
        Ok(())
    }

    /// Reports progress and checks the limits. A limit's message then says how far `task` got.
    pub fn advance(&self, task: &str, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(progress) = &self.progress {
            progress.update(task, done, total);
        }
        let out_of = || total.map_or(String::new(), |total| format!(" of {total}"));
        self.check().map_err(|error| error.reached(format!("{task}: {done}{}", out_of())))
    }

    pub fn ticker(&self) -> Ticker<'_> {
        self.ticker_of(WORK_PER_TICK)
    }

    /// For steps that each take about `each`.
    pub fn ticker_of(&self, each: Work) -> Ticker<'_> {
        Ticker { context: self, steps: 0, each }
    }
}

impl VectorWidth {
    /// `Avx2` includes BMI 1 and 2, LZCNT and POPCNT; `Avx512` adds F, BW, CD, DQ and VL.
    fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
                let wide =
                    has!("avx512f") && has!("avx512bw") && has!("avx512cd") && has!("avx512dq") && has!("avx512vl");
                return if wide { Self::Avx512 } else { Self::Avx2 };
            }
        }
        Self::Portable
    }
}

/// Counts small steps as work, and checks the limits only once in a while.
pub struct Ticker<'a> {
    context: &'a Context,
    steps: u64,
    each: Work,
}

impl Drop for Ticker<'_> {
    #[inline]
    fn drop(&mut self) {
        self.context.count(self.each * (self.steps % TICKS_PER_CHECK));
    }
}

impl<'a> Ticker<'a> {
    /// A step that fails is not counted, so the next fails too: a caller that drops the error cannot lose the stop.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        if (self.steps + 1).is_multiple_of(TICKS_PER_CHECK) {
            self.context.count(self.each * TICKS_PER_CHECK);
            self.context.check()?;
        }
        self.steps += 1;
        Ok(())
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn context(&self) -> &'a Context {
        self.context
    }
}
