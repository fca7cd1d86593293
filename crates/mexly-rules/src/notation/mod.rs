//! Positions as users type and read them.

mod describe;
mod items;
mod read;
mod write;

pub(crate) use describe::describe;
pub(crate) use read::read;
pub(crate) use write::write;
