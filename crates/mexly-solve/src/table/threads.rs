//! Shares a kernel's jobs among threads.

use std::sync::Mutex;

use mexly_context::Result;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// More would only wait on the one that settles heaps in order.
pub const MOST_FOR_ONE_HEAP: usize = 64;

/// A pool of threads. Without one, as when the system refuses it, the calling thread does all the jobs.
#[derive(Default)]
pub struct Threads(Option<ThreadPool>);

impl Threads {
    /// `count` threads, of which the caller is one: for [`Self::alongside`] and [`Self::in_order`].
    pub fn with_caller(count: usize) -> Self {
        Self::start(count.saturating_sub(1))
    }

    /// `count` threads that the caller waits for: for [`Self::install`], [`Self::join`] and [`Self::each`].
    pub fn without_caller(count: usize) -> Self {
        Self::start(if count > 1 { count } else { 0 })
    }

    fn start(count: usize) -> Self {
        Self((count > 0).then(|| ThreadPoolBuilder::new().num_threads(count).build().ok()).flatten())
    }

    /// How many work inside [`Self::install`].
    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `lead` here and `help` on each thread of the pool, and waits for them all.
    pub fn alongside<R>(&self, help: &(impl Fn() + Sync), lead: impl FnOnce() -> R) -> R {
        let Some(pool) = &self.0 else { return lead() };
        pool.in_place_scope(|scope| {
            (0..pool.current_num_threads()).for_each(|_| scope.spawn(|_| help()));
            lead()
        })
    }

    /// Starts the jobs in order, so that a job may wait for an earlier one. Returns the first error.
    pub fn in_order<J: Send>(
        &self,
        jobs: impl IntoIterator<Item = J, IntoIter: Send>,
        work: impl Fn(J) -> Result<()> + Sync,
    ) -> Result<()> {
        if self.0.is_none() {
            return jobs.into_iter().try_for_each(work);
        }
        let (jobs, failure) = (Mutex::new(jobs.into_iter()), Mutex::new(None));
        let drain = || {
            for job in std::iter::from_fn(|| jobs.lock().expect("no job has panicked").next()) {
                if let Err(error) = work(job) {
                    failure.lock().expect("no job has panicked").get_or_insert(error);
                }
            }
        };
        self.alongside(&drain, drain);
        failure.into_inner().expect("no job has panicked").map_or(Ok(()), Err)
    }

    /// Runs `work` inside the pool, where `join` and `each` wake no sleeping thread.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let Some(pool) = &self.0 else { return work() };
        pool.install(work)
    }

    /// Runs both, at once if a thread is free.
    pub fn join<R: Send>(&self, lead: impl FnOnce() -> R + Send, rest: impl FnOnce() + Send) -> R {
        let Some(pool) = &self.0 else { return (lead(), rest()).0 };
        pool.join(lead, rest).0
    }

    /// Does the jobs in any order.
    pub fn each<J: Send>(&self, jobs: Vec<J>, work: impl Fn(J) + Send + Sync) {
        let Some(pool) = &self.0 else { return jobs.into_iter().for_each(work) };
        pool.install(|| jobs.into_par_iter().with_max_len(1).for_each(work));
    }
}
