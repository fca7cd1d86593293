//! Positions as users type and read them.

mod items;
mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::{describe, write};
