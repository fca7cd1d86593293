//! The threads and vector instructions that a run may use.

use mexly_context::{Context, VectorWidth};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::table::vectors::Vectors;

/// More would only wait on the one that settles heaps in order.
pub(super) const MOST_THREADS: usize = 64;

pub(super) struct Workers {
    /// Always one that this processor has.
    width: VectorWidth,
    vectors: Vectors,
    pool: Option<ThreadPool>,
}

impl Workers {
    /// Starts threads only if the work `is_large`, and does without any that the system refuses.
    pub fn new(is_large: bool, context: &Context) -> Self {
        let threads = if is_large { context.threads().min(MOST_THREADS) } else { 1 };
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten();
        Self { width: context.vector_width(), vectors: Vectors::new(context), pool }
    }

    pub fn width(&self) -> VectorWidth {
        self.width
    }

    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `work` inside the pool, where `join` and `each` wake no sleeping thread.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn join<R: Send>(&self, lead: impl FnOnce() -> R + Send, rest: impl FnOnce() + Send) -> R {
        match &self.pool {
            Some(pool) => pool.join(lead, rest).0,
            None => (lead(), rest()).0,
        }
    }

    pub fn each<J: Send>(&self, jobs: Vec<J>, work: impl Fn(J) + Send + Sync) {
        match &self.pool {
            Some(pool) => pool.install(|| jobs.into_par_iter().with_max_len(1).for_each(work)),
            None => jobs.into_iter().for_each(work),
        }
    }

    /// Compiles `work`, as far as it is inlined, once for each vector width.
    #[inline(always)]
    pub fn vectorised<R>(&self, work: impl FnOnce() -> R) -> R {
        self.vectors.run(
            #[inline(always)]
            |_| work(),
        )
    }
}
