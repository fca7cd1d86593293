//! The notation of values, as CGSuite prints them: reading it and writing it.

mod arithmetic;
mod game_value;
mod misere;
mod name;
mod program;
mod read;
mod scan;

pub use game_value::{GameValue, Subgame};
pub use name::{Infinitesimal, Name, Style};
pub(crate) use program::{Action, Bracket, Program, RELATIONS, Relation};
pub(crate) use read::read;
