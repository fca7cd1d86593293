//! The listed positions of a table, one at a time.

use std::cell::Cell;

use mexly_context::{Context, Error, Result, message};
use mexly_engine::{Basis, CellStream, RowsQuery};
use mexly_solve::Outcome;
use mexly_solve::search::Solver;
use mexly_solve::table::{Quantity, Tally};

use super::filter::{RowFilter, RowSink, Visit};
use super::row_tally::RowTally;
use super::sums::RunningTotals;
use super::{Content, Table, TableEntry, TableReport, TableRow};
use crate::eval::{self, Style};

/// The search remembers every position, with its form.
const LEAST_BYTES_PER_FORM: u128 = 32;

/// A table whose method is chosen, and which is known to fit in memory.
pub struct Rows<'a> {
    table: &'a Table<'a>,
    /// `None` for canonical forms, which are found one by one.
    cells: Option<CellStream<'a>>,
    pub(super) context: &'a Context,
    pub(super) style: Style,
    /// A sequence cannot go on past a gap.
    pub(super) stops_at_unknown: bool,
    /// Whether the work has got as far as the first position.
    pub(super) has_begun: Cell<bool>,
}

impl Table<'_> {
    /// Refuses a table that cannot fit in memory, before anything is computed.
    pub fn rows<'a>(&'a self, context: &'a Context) -> Result<Rows<'a>> {
        if self.has_forms() {
            if let Some(checkpoint) = context.checkpoint() {
                let refusal = checkpoint.of_no_use("a table of canonical forms");
                return Err(refusal.help(message!("leave out {Checkpoint}, or ask for {Outcomes}")));
            }
            context.check_memory(self.layout.region.cell_count().saturating_mul(LEAST_BYTES_PER_FORM))?;
        }
        let cells = (!self.has_forms()).then(|| self.game.session().rows(self.rows_query(context)));
        Ok(Rows::new(self, cells.transpose()?, context))
    }

    /// Asks for the least that the table needs.
    pub(super) fn rows_query<'a>(&'a self, context: &'a Context) -> RowsQuery<'a> {
        let quantity = match self.content {
            Content::PalaceNumbers => Quantity::LosingOptions,
            Content::Stops => Quantity::Values,
            Content::Grundy if !self.p_positions => Quantity::Values,
            _ => Quantity::Outcomes,
        };
        RowsQuery { rules: self.rules, region: &self.layout.region, quantity, context }
    }
}

impl<'r> Rows<'r> {
    pub(super) fn new(table: &'r Table<'r>, cells: Option<CellStream<'r>>, context: &'r Context) -> Self {
        Self { table, cells, context, style: Style::Text, stops_at_unknown: false, has_begun: false.into() }
    }

    pub fn basis(&self) -> Basis {
        self.cells.as_ref().map_or(Basis::Search, |cells| cells.basis)
    }

    /// Visits the listed positions in order. A table without a filter has its absent rows too.
    pub fn for_each(&self, visit: &mut Visit<'_>) -> Result<TableReport> {
        self.send(RowSink::Visit(&mut |row| visit(row)))
    }

    pub(super) fn add_to(&self, sums: &mut RunningTotals) -> Result<TableReport> {
        self.send(RowSink::RunningTotals(sums))
    }

    fn send<'a>(&'a self, target: RowSink<'a>) -> Result<TableReport> {
        let Self { table, context, stops_at_unknown, .. } = *self;
        let is_brief = table.is_filtered() || matches!(target, RowSink::RunningTotals(_));
        let mut filter = RowFilter { table, target, stops_at_unknown, has_begun: &self.has_begun, unknown: 0 };
        let method = match &self.cells {
            Some(cells) if is_brief => cells.tally(&mut RowTally::new(&mut filter), context)?,
            Some(cells) => {
                let mut tally = RowTally::new(&mut filter);
                cells.stream(&mut |cells| tally.add(cells, context), context)?
            }
            None => self.search_forms(&mut |row| filter.offer(row, context).map(drop))?,
        };
        Ok(TableReport { basis: self.basis(), method, unknown: filter.unknown, shortfall: None })
    }

    fn search_forms(&self, offer: &mut Visit<'_>) -> Result<String> {
        let Self { table, context, .. } = *self;
        let forms = eval::Column::new(table.game, table.content == Content::Reduced, context);
        let mut forms = forms.ok_or_else(|| Error::input("the positions of this game have no values that add"))?;
        let (region, mut solver) = (&table.layout.region, Solver::new(table.rules));
        for (done, position) in (0..).zip(region.positions(table.rules, context)) {
            context.advance("values", done, region.cell_count().try_into().ok())?;
            let position = &position?;
            let mut outcome = || solver.fates(&position.clone().into(), context).map(Outcome::from_fates);
            let entry = match table.rules.exists(position, context)? {
                false if table.is_filtered() => continue,
                false => TableEntry::Absent,
                true if table.p_positions && outcome()?.is_some_and(|outcome| outcome != Outcome::P) => continue,
                true => match forms.value(position, self.style)? {
                    Some(form) => TableEntry::Form(form),
                    None => outcome()?.map_or(TableEntry::Unknown, TableEntry::Outcome),
                },
            };
            offer(TableRow { position, entry, outcome: None })?;
        }
        Ok("search of canonical forms".to_owned())
    }
}
