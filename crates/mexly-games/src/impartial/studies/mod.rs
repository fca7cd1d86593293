//! Computations that reproduce or extend published results, and that no command covers. The
//! cargo example `studies` runs them.

mod automaton;
mod building;
mod complementary;
mod growth;
mod wythoff_rows;

pub use automaton::automaton_mismatch;
pub use building::BuildingSearch;
pub use complementary::complementary_values;
pub use growth::{Claim, Growth, fibonacci_growth};
pub use wythoff_rows::{AdditivePeriod, wythoff_row_periods};
