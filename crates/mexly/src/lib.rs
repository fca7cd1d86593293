//! A workbench for combinatorial games on heaps.

pub mod analyze;
mod answer;
pub mod catalog;
pub mod eval;
mod expectations;
mod explanation;
mod game;
pub mod invent;
pub mod play;
pub mod plot;
mod report;
mod solving;
mod spec;
pub mod sweep;
pub mod table;

pub use answer::{Answer, Basis, Detail};
pub use game::{Game, Question, Settings};
pub use mexly_check as check;
pub use mexly_context::*;
pub use mexly_numbers::{self as numbers, Int};
pub use mexly_prove as prove;
pub use mexly_rules::{self as rules, Position, Ruleset, Sum};
pub use mexly_solve::{self as solve, Fate, Outcome, Solution, WinningMove};
pub use mexly_values as values;
pub use spec::{Source, Spec};
