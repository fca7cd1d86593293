//! The ways to find what holds for all positions.

mod automata;
mod claim_table;
mod guesses;
mod judge;
mod periods;
mod scan;

pub use automata::Automata;
pub use claim_table::ClaimTable;
pub use guesses::Guesses;
pub use judge::{has_proof, judge, remembered, sentence};
pub use periods::{EndlessTakes, LongTable, Periodicity};
pub(crate) use scan::{BoxLimit, Scan};
