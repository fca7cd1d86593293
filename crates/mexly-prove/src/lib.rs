//! Guesses patterns, proves them, and fills in certificates.

pub mod automata;
pub mod automatic;
mod finding;
pub mod formula;
pub mod layers;
pub mod learn;
pub mod periodic;

pub use finding::{Census, Counts, Diagram, Finding, Goal, Pattern, Period};
