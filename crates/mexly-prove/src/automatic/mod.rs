//! Proofs by automata: learn a candidate from a table, and decide the conditions that make it right.

mod answer;
mod census;
mod claim;
mod faults;
mod first_fault;
mod line;
mod model;
mod rank;
mod search;
mod systems;
mod theorem;
mod translate;
mod trial;
mod walnut;

pub(crate) use self::faults::Candidate;
pub(crate) use self::model::{Model, define};
pub use self::search::{Persistence, prove};
pub(crate) use self::translate::{Barrier, Bindings, Translation};
