//! Guesses patterns, proves them, and fills in certificates.

pub mod argument;
mod automata;
pub mod automatic;
pub mod bounds;
pub mod conjecture;
pub mod family;
mod finding;
pub mod fit;
mod formula;
pub mod layers;
mod learn;
mod limits;
mod lists;
mod needed;
pub mod periodic;
pub mod quotient;
pub mod statement;
mod walk;

pub use finding::{CountQuery, Counts, Diagram, Finding, Goal, Pattern, Period, counted_axes};
pub use limits::{limit_clause, within_reach};
pub use walk::for_each_solved;
