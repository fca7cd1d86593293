//! What a table says of one position.

use std::fmt;

use mexly_context::{ByPlayer, Error};
use mexly_numbers::Int;
use mexly_rules::{Position, Rules, Ruleset};
use mexly_solve::table::Cell;
use mexly_solve::{Fate, Outcome};
use mexly_values::GameValue;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    /// The position fails a requirement.
    Absent,
    /// A limit kept it from being settled.
    Unknown,
    /// A Grundy value, or a palace number.
    Number(u64),
    Outcome(Outcome),
    /// Left's final lead when each player starts.
    Stops(ByPlayer<Int>),
    /// A canonical or reduced form.
    Form(GameValue),
}

pub struct Row<'a> {
    pub position: &'a Position,
    pub entry: Entry,
    /// `None` if it is unknown, or was not needed for the entry.
    pub outcome: Option<Outcome>,
}

pub(crate) fn outcome_of(cell: &Cell) -> Option<Outcome> {
    match cell {
        Cell::Absent | Cell::LosingOptions(_) => None,
        Cell::Grundy(value) => Some(if *value == 0 { Outcome::P } else { Outcome::N }),
        Cell::Fates(fates) => Outcome::from_fates(*fates),
        Cell::Stops(stops) => {
            Outcome::from_fates(ByPlayer::from_fn(|starter| Fate::from_lead(starter, &stops[starter])))
        }
    }
}

impl Row<'_> {
    /// Says that this row cannot be what `wanted` describes, such as "a term of a sequence".
    pub(super) fn unfit(&self, rules: &Rules, wanted: &str) -> Error {
        let position = rules.format_position(&self.position.clone().into());
        match &self.entry {
            Entry::Unknown => Error::too_large(format!("position {position} could not be settled")),
            Entry::Form(_) => Error::input(format!("position {position} has a game value, which cannot be {wanted}")),
            entry => Error::input(format!("position {position} has the entry {entry}, which cannot be {wanted}")),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => out.write_str("-"),
            Self::Unknown => out.write_str("?"),
            Self::Number(number) => number.fmt(out),
            Self::Outcome(outcome) => outcome.fmt(out),
            Self::Stops(ByPlayer([left, right])) => write!(out, "{left}, {right}"),
            Self::Form(form) => form.fmt(out),
        }
    }
}
