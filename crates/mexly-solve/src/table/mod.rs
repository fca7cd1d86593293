//! Tables: every position of a region, in order, by the fastest kernel that fits the rules.

pub(crate) mod bits;
mod bounding_box;
mod cells;
mod codes;
mod failure;
mod general;
mod grid;
mod invariant;
mod keep;
mod kernel;
mod long_runs;
mod nested;
mod output;
mod plain;
mod plan;
mod planner;
mod question;
mod rays;
mod region;
mod single;
mod statuses;
mod subtraction;
mod tally;
pub(crate) mod threads;
pub(crate) mod vectors;
mod windows;

pub use cells::{Cell, Cells, Quantity, Sink, Totals};
pub use general::CompiledSearch;
pub use grid::Grid;
pub use kernel::Kernel;
pub(crate) use long_runs::sieve_part_of;
pub use plain::plain_cell;
pub use plan::Plan;
pub use region::{Axis, Region};
pub use single::Lookup;
pub use tally::Tally;
