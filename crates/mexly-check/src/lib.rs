//! Certificates, and a checker that trusts nothing in them.
//!
//! Each kind of proof has one module with a `verify` function, which derives the [`Theorem`] from
//! the rules and the proof. A certificate is accepted only if it states exactly that theorem.
//! A theorem is a tree, and the only prose here is the reason for a rejection.

pub mod automatic;
mod certificate;
mod claim;
mod formula;
pub mod layers;
pub mod periodic;
pub mod quotient;
pub mod sparse;
mod theorem;
mod verdict;

pub use certificate::{Certificate, Checked, Opened, Proof};
pub use claim::{Claim, Conjecture};
pub use formula::Formula;
pub use theorem::{Statement, Theorem};
pub use verdict::{Failure, ProvedQuantity, Verdict};
