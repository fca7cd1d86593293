//! The ways to find what holds for all positions.

mod automata;
mod claim_table;
mod guesses;
mod judge;
mod periods;
mod quotients;
mod scan;
mod tame;

pub use automata::Automata;
pub use claim_table::ClaimTable;
pub use guesses::Guesses;
pub use judge::{has_proof, judge, remembered, sentence};
pub use periods::{EndlessTakes, LongTable, Periodicity};
pub use quotients::MisereSums;
pub(crate) use scan::{BoxLimit, Scan};
