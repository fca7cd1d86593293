//! Multi-track automata over a numeration system, and the first-order logic that they decide.

mod atoms;
mod carries;
mod compile;
mod dfa;
mod linear;
mod logic;
mod operations;
mod pruning;
mod query;

pub(crate) use atoms::{Digits, LARGEST_COEFFICIENT, Summand};
pub(crate) use dfa::{Dfa, DfaBuilder, Var};
pub(crate) use linear::{Linear, times};
pub(crate) use logic::{Bounds, Logic, Meaning, Predicate};
pub(crate) use query::Tally;
