//! Measures the process against `--memory-limit`. Each method counts its own tables in advance, but only a measurement
//! sees them all together, with whatever they overlook.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::Instant;

use mexly::{Cause, Error, MemoryGauge, Result};

/// The program's code, stacks and buffers come on top of the limit.
const OVERHEAD: u64 = 20_000_000;

/// When the first gauge was made, and the memory that was in use then.
static START: LazyLock<(Instant, u64)> = LazyLock::new(|| (Instant::now(), resident_bytes()));

pub struct Resident {
    limit: u64,
    /// The last millisecond in which there was a reading. A reading takes some microseconds.
    read_at: AtomicU64,
    /// The first reading that was too large.
    excess: OnceLock<u64>,
}

impl Resident {
    pub fn within(limit: u64) -> Self {
        LazyLock::force(&START);
        Self { limit, read_at: AtomicU64::new(0), excess: OnceLock::new() }
    }
}

impl MemoryGauge for Resident {
    fn check(&self) -> Result<()> {
        let (start, bytes_at_start) = *START;
        let now = start.elapsed().as_millis() as u64;
        if self.read_at.load(Ordering::Relaxed) < now {
            self.read_at.store(now, Ordering::Relaxed);
            let gained = resident_bytes().saturating_sub(bytes_at_start);
            if gained.saturating_sub(OVERHEAD) > self.limit {
                self.excess.get_or_init(|| gained);
            }
        }
        let failure = |&gained: &u64| Err(Error::limit(Cause::Memory { needed: gained.into(), limit: self.limit }));
        self.excess.get().map_or(Ok(()), failure)
    }
}

fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}
