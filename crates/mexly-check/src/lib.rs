//! Certificates, and a checker that trusts nothing in them.
//!
//! Each kind of proof has one module with a `verify` function, which derives the [`Theorem`] from
//! the rules and the proof. A certificate is accepted only if it states exactly that theorem.

pub mod automatic;
mod certificate;
mod claim;
pub mod layers;
pub mod periodic;
pub mod sparse;
mod verdict;

pub use certificate::{Certificate, Checked, Proof};
pub use claim::{Claim, Conjecture};
pub use verdict::{Failure, ProvedQuantity, Theorem, Verdict};
