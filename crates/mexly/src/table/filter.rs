//! What becomes of each row: it is left out, visited, or added to running totals.

use std::cell::Cell;
use std::io::{self, Write};

use mexly_context::saved::{Saved, write_list};
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Expr, Rules};
use mexly_solve::Outcome;

use super::entry::RowFormula;
use super::{Content, Table, TableEntry, TableRow};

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
        let is_draw = table.content == Content::Remoteness && row.outcome == Some(Outcome::D);
        let holds = match &table.condition {
            Some(condition) if is_unknown && condition.reads_value => None,
            // A draw has no remoteness to compare.
            Some(condition) if is_draw && condition.reads_value => Some(false),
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

pub(super) struct RunningTotals {
    pub sum: Option<RowFormula<Expr>>,
    pub positions: u128,
    pub p_positions: u128,
    /// Of `sum`.
    pub total: Int,
    /// The largest entry and the sum of all, while every one is a number.
    pub numbers: Option<(u64, u128)>,
}

impl RunningTotals {
    #[inline]
    pub fn add(&mut self, rules: &Rules, row: &TableRow<'_>, context: &Context) -> Result<()> {
        self.numbers = match row.entry {
            TableEntry::Absent => return Ok(()),
            TableEntry::Number(number) => self.numbers.map(|(max, sum)| (number.max(max), sum + u128::from(number))),
            _ => None,
        };
        self.positions += 1;
        self.p_positions += u128::from(row.outcome == Some(Outcome::P));
        if let Some(sum) = self.sum.as_ref().filter(|sum| row.entry != TableEntry::Unknown || !sum.reads_value) {
            self.total += sum.evaluate(rules, row, context)?;
        }
        Ok(())
    }

    /// Five lists of bytes, each an integer in two's complement. The sum of entries is -1 if there is none.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (max, sum) = self.numbers.map_or((0, Int::NEG_ONE), |(max, sum)| (max, sum.into()));
        let all = [self.positions.into(), self.p_positions.into(), max.into(), sum, self.total.clone()];
        all.iter().try_for_each(|number| write_list(out, &number.to_le_bytes()))
    }

    pub fn read(&mut self, saved: &mut Saved<'_>) -> Result<()> {
        let mut next = || saved.whole_list().map(|bytes| Int::from_le_bytes(&bytes));
        let mut count = || next().map(|number| u128::try_from(number).ok());
        (self.positions, self.p_positions) = (count()?.unwrap_or_default(), count()?.unwrap_or_default());
        self.numbers = count()?.map(|max| max as u64).zip(count()?);
        self.total = next()?;
        Ok(())
    }
}
