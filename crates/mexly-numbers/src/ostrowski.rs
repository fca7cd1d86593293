//! The Ostrowski digits of a quadratic irrational.
