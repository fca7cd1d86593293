//! Shares a kernel's jobs among threads.

use std::sync::Mutex;

use mexly_context::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The calling thread works too, so one thread starts no pool. Nor does a pool that the system refuses.
pub struct Threads(Option<ThreadPool>);

impl Threads {
    pub fn new(count: usize) -> Self {
        Self((count > 1).then(|| ThreadPoolBuilder::new().num_threads(count - 1).build().ok()).flatten())
    }

    /// Starts the jobs in order, so that a job may wait for an earlier one. Returns the first error.
    pub fn in_order<J: Send>(
        &self,
        jobs: impl IntoIterator<Item = J, IntoIter: Send>,
        work: impl Fn(J) -> Result<()> + Sync,
    ) -> Result<()> {
        let Some(pool) = &self.0 else { return jobs.into_iter().try_for_each(work) };
        let (jobs, outcome) = (Mutex::new(jobs.into_iter()), Mutex::new(Ok(())));
        let drain = || {
            for job in std::iter::from_fn(|| jobs.lock().expect("no job has panicked").next()) {
                if let Err(error) = work(job) {
                    let mut outcome = outcome.lock().expect("no job has panicked");
                    *outcome = std::mem::replace(&mut *outcome, Ok(())).and(Err(error));
                }
            }
        };
        pool.in_place_scope(|scope| {
            (0..pool.current_num_threads()).for_each(|_| scope.spawn(|_| drain()));
            drain();
        });
        outcome.into_inner().expect("no job has panicked")
    }
}
