//! Proofs by automata: learn a candidate from a table, and decide the conditions that make it right.

mod answer;
mod bounding;
mod claim;
mod coding;
mod faults;
mod fitting;
mod learning;
pub(crate) mod lemma_words;
mod model;
mod proved;
mod rank;
mod search;
mod starters;
mod system_search;
mod systems;
mod test_result;
mod translate;
mod trial;
mod true_moves;
mod walnut;

pub(crate) use self::faults::Candidate;
pub use self::learning::LONGEST_SIDE;
pub(crate) use self::model::{GameLogic, define};
pub use self::search::{Hints, Persistence, prove};
pub(crate) use self::systems::distinct_systems;
pub(crate) use self::translate::{Bindings, Translation, Translator, UnsupportedSyntax};
