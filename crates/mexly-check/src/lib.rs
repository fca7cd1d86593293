//! Certificates, and a checker that trusts nothing in them.

pub mod automatic;
pub mod layers;
pub mod sparse;
