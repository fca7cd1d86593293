//! Kernels for long runs of one heap, which can stop and resume.
//!
//! A game that splits heaps is recognised in `splitting`, with the help of `horizon`, and driven by
//! `run`. Small heaps and unbounded values go through `direct`, and the rest through `blocks`, which
//! draws on `sparse_space`, `rare`, `witnesses` and `sweep`. Once rare heaps stop coming, `ahead` takes over.
//! Splits in three are for `three_way`. Outcomes of subtraction games have a `sieve`.

mod ahead;
mod blocks;
mod direct;
pub(crate) mod grundy_list;
mod horizon;
mod rare;
mod run;
mod sieve;
mod sparse_space;
mod splitting;
mod sweep;
pub(crate) mod three_way;
mod witnesses;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use grundy_list::GrundyList;
pub use run::SplittingRun;
pub use sieve::Sieve;
pub use splitting::Splitting;
