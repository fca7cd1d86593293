//! Tables: every position of a region, in order, by the fastest kernel that fits the rules.

mod cells;

pub use cells::{Axis, Cell, Cells, Region, Sink, Totals, Want};
