//! The listed positions of a table, one at a time.

use std::fmt;

use mexly_context::{ByPlayer, Context, Error, Result};
use mexly_numbers::Int;
use mexly_rules::{Play, Position, Rules, Ruleset};
use mexly_solve::table::{Axis, Cell, Plan, Want};
use mexly_solve::{Fate, Outcome};

use super::{Column, Cursor, Report, Table};

/// What a table says of one position.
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
    /// A partizan or scoring value, in the calculator's notation.
    Value(String),
}

pub struct Row<'a> {
    pub position: &'a Position,
    pub entry: Entry,
    /// `None` if it is unknown, or if the table holds palace numbers.
    pub outcome: Option<Outcome>,
}

/// A table whose kernel is chosen, and which is known to fit in memory.
pub struct Rows<'a> {
    table: &'a Table<'a>,
    plan: Plan<'a>,
    context: &'a Context,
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

impl Table<'_> {
    /// Refuses a table that cannot fit in memory, before anything is computed.
    pub fn rows<'a>(&'a self, context: &'a Context) -> Result<Rows<'a>> {
        let plan = Plan::new(self.game.ruleset(), &self.layout.region, self.want(), context)?;
        Ok(Rows { table: self, plan, context })
    }

    /// The least that a kernel must compute.
    pub(super) fn want(&self) -> Want {
        let conventions = self.game.ruleset().conventions();
        match self.column {
            Column::PalaceNumbers => Want::LosingOptions,
            Column::Values if self.has_stops() || conventions.has_grundy_values() && !self.p_positions => Want::Values,
            _ => Want::Outcomes,
        }
    }

    pub(super) fn has_stops(&self) -> bool {
        self.column == Column::Values && self.game.ruleset().conventions().play == Play::Scoring
    }

    /// Whether entries are numbers, wherever every line of play ends.
    pub(super) fn has_numbers(&self) -> bool {
        self.column == Column::PalaceNumbers
            || self.column == Column::Values && self.game.ruleset().conventions().has_grundy_values()
    }
}

impl Rows<'_> {
    /// Visits the listed positions in order. A table without a filter has its absent rows too.
    pub fn for_each(&self, visit: &mut dyn FnMut(Row<'_>) -> Result<()>) -> Result<Report> {
        self.walk(false, visit)
    }

    /// Stops at the first unknown position, since a sequence cannot go on past a gap.
    pub(super) fn for_each_settled(&self, visit: &mut dyn FnMut(Row<'_>) -> Result<()>) -> Result<Report> {
        self.walk(true, visit)
    }

    fn walk(&self, stops_at_unknown: bool, visit: &mut dyn FnMut(Row<'_>) -> Result<()>) -> Result<Report> {
        let Self { table, context, .. } = *self;
        let (layout, rules) = (&table.layout, table.rules);
        let has_defaults = layout.region.axes.contains(&Axis::Fresh);
        let zero_is_known = table.p_positions && table.has_numbers();
        let mut position = layout.position(rules, &layout.first_numbers(), context)?;
        let (mut cursor, mut ticker) = (Cursor::new(layout, table.p_positions), context.ticker());
        let mut unknown = 0;
        let mut visit_cell = |numbers: &[u64], cell: &Cell| {
            ticker.tick()?;
            let outcome = outcome_of(cell);
            let entry = match (cell, outcome) {
                (Cell::Absent, _) if table.is_filtered() => return Ok(()),
                (_, Some(outcome)) if table.p_positions && outcome != Outcome::P => return Ok(()),
                (Cell::Absent, _) => Entry::Absent,
                (Cell::Grundy(number) | Cell::LosingOptions(number), _) if table.has_numbers() => {
                    Entry::Number(*number)
                }
                (Cell::Stops(stops), _) if table.has_stops() => Entry::Stops(stops.clone()),
                (_, Some(_)) if zero_is_known => Entry::Number(0),
                (_, Some(outcome)) => Entry::Outcome(outcome),
                (_, None) => Entry::Unknown,
            };
            if has_defaults && entry != Entry::Absent {
                position = layout.position(rules, numbers, context)?;
            }
            layout.runs.iter().zip(numbers).for_each(|(run, &number)| position[run.axis] = number.into());
            let row = Row { position: &position, entry, outcome };
            let is_unknown = row.entry == Entry::Unknown;
            let is_listed = match &table.condition {
                Some(condition) if is_unknown && condition.reads_value => None,
                Some(condition) => Some(condition.holds(rules, &row, context)?),
                None => Some(true),
            };
            unknown += u128::from(is_unknown && is_listed != Some(false));
            if stops_at_unknown && unknown > 0 {
                return Err(row.unfit(rules, "a term of a sequence"));
            }
            if is_listed == Some(true) && !(is_unknown && table.p_positions) { visit(row) } else { Ok(()) }
        };
        let kernel = self.plan.stream(&mut |cells| cursor.visit(cells, &mut visit_cell), context)?;
        Ok(Report { kernel, unknown })
    }
}

impl Row<'_> {
    /// Says that this row cannot be what `wanted` describes, such as "a term of a sequence".
    pub(super) fn unfit(&self, rules: &Rules, wanted: &str) -> Error {
        let position = rules.format_position(&self.position.clone().into());
        match &self.entry {
            Entry::Unknown => Error::too_large(format!("position {position} could not be settled")),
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
            Self::Value(value) => out.write_str(value),
        }
    }
}
