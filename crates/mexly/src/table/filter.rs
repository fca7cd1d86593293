//! Chooses the rows that a table lists.

use std::cell::Cell;

use mexly_context::{Context, Result};

use super::sums::RunningTotals;
use super::{Table, TableEntry, TableRow};

pub(super) type Visit<'v> = dyn FnMut(TableRow<'_>) -> Result<()> + 'v;

/// Where the listed rows go.
pub(super) enum RowSink<'a> {
    Visit(&'a mut Visit<'a>),
    RunningTotals(&'a mut RunningTotals),
}

/// Passes on the rows that are listed, and counts those that are unknown.
pub(super) struct RowFilter<'a> {
    pub table: &'a Table<'a>,
    pub target: RowSink<'a>,
    pub stops_at_unknown: bool,
    pub has_begun: &'a Cell<bool>,
    pub unknown: u128,
}

impl RowFilter<'_> {
    /// Whether the row is listed.
    #[inline]
    pub fn offer(&mut self, row: TableRow<'_>, context: &Context) -> Result<bool> {
        self.has_begun.set(true);
        let (table, is_unknown) = (self.table, row.entry == TableEntry::Unknown);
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
            RowSink::Visit(visit) => visit(row)?,
            RowSink::RunningTotals(sums) => sums.add(table.rules, &row, context)?,
        }
        Ok(true)
    }
}
