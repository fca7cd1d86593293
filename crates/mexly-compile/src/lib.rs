//! Compiles rules into a program that lists options as numbered cells of a box.
//!
//! `lower` writes the program, and either `x86` turns it into machine code or `interpreter` runs it. A program knows no
//! values. Wherever a number outgrows a word, or the rules may raise an error, it stops at a *fault*, and the
//! [`Lister`] asks the exact evaluator about that one position.

mod interpreter;
mod layout;
mod lister;
mod listing;
mod lower;
mod numeric_rules;
mod program;
mod routines;
mod target;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use layout::{Layout, Point, Step};
pub use lister::{CompiledMoves, Lister};
pub use listing::{Line, Listing, Options, Run, Status};
pub use numeric_rules::NumericRules;
pub use routines::{MOST_LISTED, gcd, room_to_list};
pub use target::{Symmetry, Target};
