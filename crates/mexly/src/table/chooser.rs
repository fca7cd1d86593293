//! Chooses the rows that a table lists.

use std::cell::Cell;

use mexly_context::{Context, Result};

use super::sums::Sums;
use super::{Entry, Row, Table};

pub(super) type Visit<'v> = dyn FnMut(Row<'_>) -> Result<()> + 'v;

/// Where the listed rows go.
pub(super) enum Target<'a> {
    Visit(&'a mut Visit<'a>),
    Sums(&'a mut Sums),
}

pub(super) struct Chooser<'a> {
    pub table: &'a Table<'a>,
    pub target: Target<'a>,
    pub stops_at_unknown: bool,
    pub has_begun: &'a Cell<bool>,
    pub unknown: u128,
}

impl Chooser<'_> {
    /// Whether the row is listed.
    #[inline]
    pub fn offer(&mut self, row: Row<'_>, context: &Context) -> Result<bool> {
        self.has_begun.set(true);
        let (table, is_unknown) = (self.table, row.entry == Entry::Unknown);
        let holds = match &table.condition {
            Some(condition) if is_unknown && condition.reads_value => None,
            Some(condition) => Some(condition.holds(table.rules, &row, context)?),
            None => Some(true),
        };
        self.unknown += u128::from(is_unknown && holds != Some(false));
        if self.stops_at_unknown && self.unknown > 0 {
            return Err(row.unfit(table.rules, "a term of a sequence"));
        }
        if holds != Some(true) || is_unknown && table.p_positions {
            return Ok(false);
        }
        match &mut self.target {
            Target::Visit(visit) => visit(row)?,
            Target::Sums(sums) => sums.add(table.rules, &row, context)?,
        }
        Ok(true)
    }
}
