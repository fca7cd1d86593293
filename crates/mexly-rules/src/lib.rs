//! The rule language: parse and check a game, and list a position's options, plainly.

mod cutoff;
mod expr;
mod rules;
mod ruleset;

pub use expr::*;
pub use rules::*;
pub use ruleset::*;
