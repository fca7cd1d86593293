//! Computations that reproduce or extend published results, and that no command covers. Each has a
//! program under `crates/mexly/examples/`.

mod automaton;
mod building;
mod complementary;
mod wythoff_rows;

pub use automaton::QueenAutomaton;
pub use building::BuildingSearch;
pub use complementary::complementary_values;
pub use wythoff_rows::{AdditivePeriod, wythoff_row_periods};
