//! Kernels for moves that subtract the same vectors everywhere. They keep what they know by line,
//! so that a whole ray of options costs one look.

mod counters;
mod history;
mod known;
mod lines;
mod moves;
mod palaces;
mod pipeline;
mod row;
mod sieve;
mod tile;

pub use counters::Counters;
pub use moves::RayMoves;
pub use sieve::RaySieve;
