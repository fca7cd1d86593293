//! Computations that reproduce or extend published results, and that no command covers. The tests include them too.

mod automaton;
mod complementary;
mod growth;
mod wythoff_rows;

pub use automaton::automaton_mismatch;
pub use complementary::complementary_values;
pub use growth::fibonacci_growth;
pub use wythoff_rows::wythoff_row_periods;
