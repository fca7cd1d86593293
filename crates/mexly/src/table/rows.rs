//! The listed positions of a table, one at a time.

use std::cell::Cell;

use mexly_context::{Context, Result};
use mexly_engine::{Basis, CellStream, RowsQuery};
use mexly_solve::table::{Quantity, Tally};

use super::sums::Sums;
use super::walk::Walk;
use super::{Content, Entry, Report, Row, Table};

/// The search remembers every position, with its form.
const LEAST_BYTES_PER_FORM: u128 = 32;

/// A table whose method is chosen, and which is known to fit in memory.
pub struct Rows<'a> {
    table: &'a Table<'a>,
    /// `None` for canonical forms, which are found one by one.
    cells: Option<CellStream<'a>>,
    pub(super) context: &'a Context,
    /// A sequence cannot go on past a gap.
    pub(super) stops_at_unknown: bool,
    /// Whether the work has got as far as the first position.
    pub(super) has_begun: Cell<bool>,
}

type Visit<'v> = dyn FnMut(Row<'_>) -> Result<()> + 'v;

/// Where the listed rows go.
pub(super) enum Target<'a> {
    Visit(&'a mut Visit<'a>),
    Sums(&'a mut Sums),
}

/// Chooses the rows that are listed.
pub(super) struct Chooser<'a> {
    pub table: &'a Table<'a>,
    pub target: Target<'a>,
    stops_at_unknown: bool,
    has_begun: &'a Cell<bool>,
    unknown: u128,
}

impl Table<'_> {
    /// Refuses a table that cannot fit in memory, before anything is computed.
    pub fn rows<'a>(&'a self, context: &'a Context) -> Result<Rows<'a>> {
        // The form of an impartial position is the nimber of its Grundy value.
        if self.has_forms() && !self.game.ruleset().conventions().has_grundy_values() {
            context.check_memory(self.layout.region.cell_count().saturating_mul(LEAST_BYTES_PER_FORM))?;
            return Ok(Rows::new(self, None, context));
        }
        Ok(Rows::new(self, Some(self.game.session().rows(self.rows_query(context))?), context))
    }

    /// Asks for the least that the table needs.
    pub(super) fn rows_query<'a>(&'a self, context: &'a Context) -> RowsQuery<'a> {
        let quantity = match self.content {
            Content::PalaceNumbers => Quantity::LosingOptions,
            Content::Stops => Quantity::Values,
            Content::Grundy | Content::Canonical | Content::Reduced if !self.p_positions => Quantity::Values,
            _ => Quantity::Outcomes,
        };
        RowsQuery { rules: self.rules, region: &self.layout.region, quantity, context }
    }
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

impl<'r> Rows<'r> {
    pub(super) fn new(table: &'r Table<'r>, cells: Option<CellStream<'r>>, context: &'r Context) -> Self {
        Self { table, cells, context, stops_at_unknown: false, has_begun: false.into() }
    }

    pub fn basis(&self) -> Basis {
        self.cells.as_ref().map_or(Basis::Search, |cells| cells.basis)
    }

    /// Visits the listed positions in order. A table without a filter has its absent rows too.
    pub fn for_each(&self, visit: &mut Visit<'_>) -> Result<Report> {
        self.send(Target::Visit(&mut |row| visit(row)))
    }

    pub(super) fn add_to(&self, sums: &mut Sums) -> Result<Report> {
        self.send(Target::Sums(sums))
    }

    fn send<'a>(&'a self, target: Target<'a>) -> Result<Report> {
        let Self { table, context, stops_at_unknown, .. } = *self;
        let is_brief = table.is_filtered() || matches!(target, Target::Sums(_));
        let mut chooser = Chooser { table, target, stops_at_unknown, has_begun: &self.has_begun, unknown: 0 };
        let method = match &self.cells {
            Some(cells) if is_brief => cells.tally(&mut Walk::new(&mut chooser), context)?,
            Some(cells) => {
                let mut walk = Walk::new(&mut chooser);
                cells.stream(&mut |cells| walk.add(cells, context), context)?
            }
            None => table.search_forms(&mut |row| chooser.offer(row, context).map(drop), context)?,
        };
        Ok(Report { basis: self.basis(), method, unknown: chooser.unknown, shortfall: None })
    }
}
