//! The plain reference solver. It knows nothing but the moves, and every faster method is tested against it.

mod algebras;
mod answers;
mod effort;
mod findings;
mod fold;
mod kept;
mod retrograde;
mod solver;
mod space;
mod store;

pub use answers::{by_fates, by_stops, by_values};
pub use fold::{Algebra, Fold, Options};
pub use kept::KeptSolver;
pub use solver::{Solver, solve};
