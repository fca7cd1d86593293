//! The notation of values, as CGSuite prints them: reading it and writing it.

mod arithmetic;
mod graph;
mod program;
mod read;
mod scan;
mod write;

pub use graph::{GameGraph, GraphNode};
pub(crate) use program::{Bracket, Literal, Program, Relation, Step};
pub(crate) use read::read;
pub use write::Style;
