//! What a table says of one position, and users' formulas that read it.

use std::fmt;

use mexly_context::{ByPlayer, Context, Control, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, Position, Rules, Ruleset};
use mexly_solve::table::Cell;
use mexly_solve::{Fate, Outcome};
use mexly_values::{GameValue, Genus};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TableEntry {
    /// The position fails a requirement.
    Absent,
    /// A limit kept it from being settled.
    Unknown,
    /// A Grundy value, a palace number or a remoteness.
    Number(u64),
    Outcome(Outcome),
    /// Left's final lead when each player starts.
    Stops(ByPlayer<Int>),
    /// A canonical or reduced form.
    Form(GameValue),
    Genus(Genus),
}

/// One position of a table, with its entry.
pub struct TableRow<'a> {
    pub position: &'a Position,
    pub entry: TableEntry,
    /// `None` if it is unknown, or was not needed for the entry.
    pub outcome: Option<Outcome>,
}

pub(crate) fn outcome_of(cell: &Cell) -> Option<Outcome> {
    match cell {
        Cell::Absent | Cell::LosingOptions(_) => None,
        Cell::Grundy(value) => Some(if *value == 0 { Outcome::P } else { Outcome::N }),
        Cell::Fates(fates) => Outcome::from_fates(*fates),
        Cell::Stops(stops) => Outcome::from_fates(ByPlayer::from_fn(|first| Fate::from_lead(first, &stops[first]))),
    }
}

impl TableRow<'_> {
    /// Says that this row cannot be what `wanted` describes, such as "a term of a sequence".
    pub(super) fn unfit(&self, rules: &Rules, wanted: &str) -> Error {
        let position = rules.format_position(&self.position.clone().into());
        let held = match &self.entry {
            TableEntry::Unknown => return Error::too_large(format!("position {position} could not be settled")),
            TableEntry::Form(_) => "a game value".to_owned(),
            entry => format!("the entry {entry}"),
        };
        Error::input(format!("position {position} has {held}, which cannot be {wanted}"))
    }
}

impl fmt::Display for TableEntry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => out.write_str("-"),
            Self::Unknown => out.write_str("?"),
            Self::Number(number) => number.fmt(out),
            Self::Outcome(outcome) => outcome.fmt(out),
            Self::Stops(ByPlayer([left, right])) => write!(out, "{left}, {right}"),
            Self::Form(form) => form.fmt(out),
            Self::Genus(genus) => genus.fmt(out),
        }
    }
}

/// A user's condition or expression about a row, in which `value` names its entry.
#[derive(Clone)]
pub(crate) struct RowFormula<T> {
    pub compiled: mexly_rules::Formula<T>,
    pub reads_value: bool,
    pub text: String,
}

impl<T> RowFormula<T> {
    fn value_in(&self, rules: &Rules, row: &TableRow<'_>) -> Result<[Int; 1]> {
        Ok([match &row.entry {
            _ if !self.reads_value => Int::ZERO,
            TableEntry::Number(number) => (*number).into(),
            TableEntry::Stops(stops) => stops[Player::Left].clone(),
            _ => return Err(row.unfit(rules, "read as the number `value`")),
        }])
    }
}

impl RowFormula<Cond> {
    pub fn condition(rules: &Rules, text: &str, context: &Context) -> Result<Self> {
        let compiled = rules.compile_condition(text, context.name(Control::Filter), &["value"], context)?;
        Ok(Self { reads_value: compiled.reads(0), compiled, text: text.to_owned() })
    }

    pub fn holds(&self, rules: &Rules, row: &TableRow<'_>, context: &Context) -> Result<bool> {
        self.compiled.holds(rules, row.position, &self.value_in(rules, row)?, context)
    }
}

impl RowFormula<Expr> {
    pub fn expression(rules: &Rules, text: &str, origin: &str, context: &Context) -> Result<Self> {
        let compiled = rules.compile_expression(text, origin, &["value"], context)?;
        Ok(Self { reads_value: compiled.reads(0), compiled, text: text.to_owned() })
    }

    pub fn evaluate(&self, rules: &Rules, row: &TableRow<'_>, context: &Context) -> Result<Int> {
        self.compiled.value(rules, row.position, &self.value_in(rules, row)?, context)
    }
}
