//! The plain reference solver, the fast kernels, and the planner that picks among them.

mod cell_memo;
pub mod genus;
pub mod long;
pub mod repeat;
pub mod resume;
pub mod search;
mod solution;
pub mod table;
pub mod values;

pub use solution::{Fate, Outcome, Solution, ValueKind, WinningMove};
