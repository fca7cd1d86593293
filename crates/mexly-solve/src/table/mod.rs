//! Tables: every position of a region, in order, by the fastest kernel that fits the rules.

mod bits;
mod cells;
mod grid;
mod kernel;
mod plan;
mod region;

pub use cells::{Cell, Cells, Sink, Totals, Want};
pub use grid::Grid;
pub use kernel::Kernel;
pub use plan::{Plan, solve_by_kernel};
pub use region::{Axis, Region};
