//! The listed positions of a table, one at a time.

use std::cell::{Cell, RefCell};

use mexly_context::{Context, Error, Result, message};
use mexly_engine::{Basis, CellStream, FormQuery, RowsQuery};
use mexly_rules::{Ruleset, Sum};
use mexly_solve::search::{Checkpointed, Solver};
use mexly_solve::table::{Quantity, Tally};
use mexly_solve::values::FormSearch;
use mexly_solve::{Outcome, ValueKind};
use mexly_values::GameValue;

use super::filter::{RowFilter, RowSink, Visit};
use super::row_tally::RowTally;
use super::searched::LEAST_BYTES_PER_CELL;
use super::{Content, Table, TableEntry, TableReport, TableRow};

/// The search remembers every position, with its form.
const LEAST_BYTES_PER_FORM: u128 = 32;

/// A table whose method is chosen, and which is known to fit in memory.
pub struct Rows<'a> {
    table: &'a Table<'a>,
    /// `None` for the columns that no kernel has.
    cells: Option<CellStream<'a>>,
    pub(super) context: &'a Context,
    /// A sequence cannot go on past a gap.
    pub(super) stops_at_unknown: bool,
    /// Whether the work has got as far as the first position.
    pub(super) has_begun: Cell<bool>,
}

impl Table<'_> {
    /// Refuses a table that cannot fit in memory, before anything is computed.
    pub fn rows<'a>(&'a self, context: &'a Context) -> Result<Rows<'a>> {
        if let Content::Remoteness | Content::Genus = self.content {
            if context.checkpoint().is_some() {
                return Err(Error::input("a table of remoteness or of genera cannot be saved as it goes")
                    .help(message!("leave out {Checkpoint}")));
            }
            context.check_memory(self.layout.region.cell_count().saturating_mul(LEAST_BYTES_PER_CELL))?;
            return Ok(Rows::new(self, None, context));
        }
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

    /// Returns the name of the method. A position that has no form gets its outcome.
    fn search_forms(&self, offer: &mut Visit<'_>, context: &Context) -> Result<String> {
        self.game.session().claim_checkpoint(self.rules, context)?;
        let region = &self.layout.region;
        let mut list = |forms: &mut Checkpointed<'_, FormSearch>, solver: &mut Checkpointed<'_, Solver<'_>>| {
            for (done, position) in (0..).zip(region.positions(self.rules, context)) {
                context.advance("values", done, region.cell_count().try_into().ok())?;
                let sum = Sum::from(position?);
                let position = &sum.parts[0].position;
                let mut outcome = || solver.ask(|solver, context| solver.fates(&sum, context)).map(Outcome::from_fates);
                let entry = match self.rules.exists(position, context)? {
                    false if self.is_filtered() => continue,
                    false => TableEntry::Absent,
                    true if self.p_positions && outcome()?.is_some_and(|outcome| outcome != Outcome::P) => continue,
                    true => match forms.ask(|search, context| self.form(&sum, search, context))? {
                        Some(form) => TableEntry::Form(form),
                        None => outcome()?.map_or(TableEntry::Unknown, TableEntry::Outcome),
                    },
                };
                offer(TableRow { position, entry, outcome: None })?;
            }
            Ok("search of canonical forms".to_owned())
        };
        Checkpointed::run(FormSearch::default(), context, |forms| {
            Checkpointed::run(Solver::new(self.rules), context, |solver| list(forms, solver))
        })
    }

    /// `None` if play can go on for ever, or if it is a scoring game that is not guaranteed.
    fn form(&self, position: &Sum, search: &mut FormSearch, context: &Context) -> Result<Option<GameValue>> {
        let (game, FormSearch { valuer, values, forms }) = (self.rules, search);
        if ValueKind::of(game.conventions()) == ValueKind::Score {
            forms.set_context(context);
            let form = valuer.form(game, position, forms)?.filter(|&form| forms.is_guaranteed(form));
            return form.map(|form| forms.export(form)).transpose();
        }
        values.set_context(context);
        let (is_reduced, store) = (self.content == Content::Reduced, &RefCell::new((&mut *values, valuer)));
        let query = FormQuery { game, position, is_reduced, store, context };
        self.game.session().form(query)?.value.map(|value| values.export(value)).transpose()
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
    pub fn for_each(&self, visit: &mut Visit<'_>) -> Result<TableReport> {
        self.send(RowSink::Visit(&mut |row| visit(row)))
    }

    pub(super) fn for_each_present(&self, mut visit: impl FnMut(TableRow<'_>) -> Result<()>) -> Result<TableReport> {
        self.for_each(&mut |row| if row.entry == TableEntry::Absent { Ok(()) } else { visit(row) })
    }

    pub(super) fn send<'a>(&'a self, target: RowSink<'a>) -> Result<TableReport> {
        let Self { table, context, stops_at_unknown, .. } = *self;
        let is_brief = table.is_filtered() || matches!(target, RowSink::RunningTotals(_));
        let mut filter = RowFilter { table, target, stops_at_unknown, has_begun: &self.has_begun, unknown: 0 };
        let method = match &self.cells {
            Some(cells) if is_brief => cells.tally(&mut RowTally::new(&mut filter), context)?,
            Some(cells) => {
                let mut tally = RowTally::new(&mut filter);
                cells.stream(&mut |cells| tally.add(cells, context), context)?
            }
            None => {
                let offer: &mut Visit<'_> = &mut |row| filter.offer(row, context).map(drop);
                match table.content {
                    Content::Remoteness => table.search_remoteness(offer, context)?,
                    Content::Genus => table.search_genera(offer, context)?,
                    _ => table.search_forms(offer, context)?,
                }
            }
        };
        Ok(TableReport { basis: self.basis(), method, unknown: filter.unknown, shortfall: None })
    }
}
