//! Kernels for long runs of one heap, which can stop and resume.
//!
//! A game that splits heaps is recognised in `splitting`, with the help of `horizon`, and driven by
//! `run`. Small heaps and unbounded values go through `direct`, and the rest through `blocks`, which
//! draws on `census`, `rare`, `witnesses` and `sweep`. Once rare heaps stop coming, `ahead` takes over.
//! Outcomes of subtraction games have a `sieve`.

mod ahead;
mod blocks;
mod census;
mod direct;
mod horizon;
mod period;
mod rare;
mod run;
mod sieve;
mod splitting;
mod sweep;
pub(crate) mod values;
mod witnesses;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use period::Period;
pub use run::Run;
pub use sieve::Sieve;
pub use splitting::Splitting;
pub use values::Values;
