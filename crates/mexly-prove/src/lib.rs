//! Guesses patterns, proves them, and fills in certificates.

pub mod automata;
pub mod automatic;
pub mod formula;
pub mod layers;
pub mod learn;
