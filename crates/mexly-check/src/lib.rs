//! Certificates, and a checker that trusts nothing in them.
//!
//! Each kind of proof has one module with a `verify` function, which derives the [`Theorem`] from
//! the rules and the proof. A certificate is accepted only if it states exactly that theorem.

pub mod automatic;
mod certificate;
pub mod layers;
pub mod periodic;
pub mod sparse;
mod verdict;

pub use certificate::{Certificate, Checked, Claim, Proof};
pub use verdict::{About, Failure, Theorem, Verdict};
