//! Shares memory among the games that run at once, without their rows showing it.
//!
//! Every game has its whole limit, and starts with a share of the pool. One that outgrows its share is
//! stopped, and begun again when a larger one is free.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use mexly::Context;

pub(super) struct MemoryPool {
    free: Mutex<u64>,
    returned: Condvar,
    /// Held by the game that is next, so that small games do not keep a large one waiting.
    turn: Mutex<()>,
    first_share: u64,
    game_limit: u64,
}

impl MemoryPool {
    pub fn new(bytes: u64, game_limit: u64, threads: usize) -> Self {
        let bytes = bytes.max(game_limit);
        let first_share = game_limit.min(bytes / threads as u64);
        Self { free: Mutex::new(bytes), returned: Condvar::new(), turn: Mutex::new(()), first_share, game_limit }
    }

    /// What `work` gives in a run that no share cut short. It must not panic.
    pub fn run<T>(&self, context: &Context, work: impl Fn(&Context) -> T) -> T {
        let mut share = self.first_share;
        loop {
            let wanted = Arc::new(AtomicU64::new(0));
            self.take(share);
            let result = work(&context.clone().with_memory_share(share, Arc::clone(&wanted)));
            *self.free.lock().unwrap_or_else(PoisonError::into_inner) += share;
            self.returned.notify_all();
            match wanted.load(Ordering::Relaxed) {
                0 => return result,
                bytes => share = bytes.saturating_add(share.saturating_mul(2)).min(self.game_limit),
            }
        }
    }

    fn take(&self, share: u64) {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        *self.returned.wait_while(free, |free| *free < share).unwrap_or_else(PoisonError::into_inner) -= share;
    }
}

#[cfg(test)]
#[path = "../../tests/unit/memory.rs"]
mod tests;
