//! The ways to fill a table, and what they have in common.

use std::fmt;

use mexly_context::{Context, Error, Result, byte_size};

use super::bounding_box::BoundingBox;
use super::keep::CheckpointMode;
use super::output::KernelOutput;

/// A way to fill a table, made for one shape of rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// Moves that subtract the same amounts everywhere, in any number of heaps.
    Rays,
    /// The same moves under `block`, and their counts of losing options.
    Counters,
    /// One heap, and a few ranges of amounts.
    Windows,
    /// One heap, and scattered amounts.
    Subtraction,
    /// One heap, scattered amounts, and outcomes only.
    Sieve,
    /// One heap that moves may split.
    Splitting,
    /// One heap that moves may split in three.
    ThreeWay,
    /// Loops `for k in 1..limit`, where the position remembers `limit`.
    Nested,
    /// Any other rules whose positions are a fixed number of heaps.
    Compiled,
    Plain,
}

impl Kernel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rays => "ray sieve",
            Self::Counters => "line counters",
            Self::Windows => "sliding windows",
            Self::Subtraction => "subtraction blocks",
            Self::Sieve => "one-heap sieve",
            Self::Splitting => "heap splitting",
            Self::ThreeWay => "three-way splitting",
            Self::Nested => "nested ranges",
            Self::Compiled => "compiled moves",
            Self::Plain => "plain solver",
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// What progress reports call the work of a kernel.
pub(super) const TASK: &str = "positions";

/// A kernel, fitted to some rules and a box.
pub(super) struct FittedKernel<'a> {
    pub kernel: Kernel,
    pub bbox: BoundingBox,
    /// Bytes that it is sure to need. What may grow past that is checked as it grows.
    pub memory: u128,
    /// Nanoseconds on one core, roughly. It is the same on every machine, since it is what a run pays as its work.
    pub work: u128,
    pub mode: CheckpointMode,
    pub run: Box<KernelRun<'a>>,
}

/// Sends cells, on so many threads, until all that are wanted are sent, or until it meets one that it cannot vouch
/// for. The plain solver then goes on from there.
type KernelRun<'a> = dyn Fn(&mut KernelOutput, usize) -> Result<()> + Send + Sync + 'a;

/// Fails if `bytes` pass the memory limit, or are more than the system will grant, which would abort.
pub(super) fn check_room(bytes: u128, context: &Context) -> Result<()> {
    context.check_memory(bytes)?;
    let mut trial = Vec::<u8>::new();
    if bytes > 1 << 28 && trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX)).is_err() {
        return Err(Error::too_large(format!("this needs {} of memory, which the system refuses", byte_size(bytes)))
            .help("ask a smaller question"));
    }
    std::hint::black_box(trial);
    Ok(())
}
