//! The listed positions of a table, one at a time.

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_rules::Position;
use mexly_solve::Outcome;
use mexly_solve::search::Solver;
use mexly_solve::table::{Axis, Cell, Want};

use super::{Content, Cursor, Entry, Report, Row, Table, outcome_of};
use crate::catalog::n_heap::TablePlan;
use crate::eval::{self, Style};

/// The search remembers every position, with its form.
const LEAST_BYTES_PER_FORM: u128 = 32;

/// A table whose kernel is chosen, and which is known to fit in memory.
pub struct Rows<'a> {
    table: &'a Table<'a>,
    /// Canonical forms have no kernel.
    plan: Option<TablePlan<'a>>,
    context: &'a Context,
    pub(super) style: Style,
    /// A sequence cannot go on past a gap.
    pub(super) stops_at_unknown: bool,
}

type Visit<'v> = dyn FnMut(Row<'_>) -> Result<()> + 'v;

impl Table<'_> {
    /// Refuses a table that cannot fit in memory, before anything is computed.
    pub fn rows<'a>(&'a self, context: &'a Context) -> Result<Rows<'a>> {
        if self.has_forms() {
            context.check_memory(self.layout.region.cell_count().saturating_mul(LEAST_BYTES_PER_FORM))?;
        }
        let plan = (!self.has_forms()).then(|| self.plan(context)).transpose()?;
        Ok(Rows { table: self, plan, context, style: Style::Text, stops_at_unknown: false })
    }

    /// Plans the least that a kernel must compute.
    pub(super) fn plan(&self, context: &Context) -> Result<TablePlan<'_>> {
        let want = match self.content {
            Content::PalaceNumbers => Want::LosingOptions,
            Content::Stops => Want::Values,
            Content::Grundy if !self.p_positions => Want::Values,
            _ => Want::Outcomes,
        };
        TablePlan::new(self.rules, &self.layout.region, want, context)
    }
}

impl Rows<'_> {
    /// Visits the listed positions in order. A table without a filter has its absent rows too.
    pub fn for_each(&self, visit: &mut Visit<'_>) -> Result<Report> {
        let Self { table, context, .. } = *self;
        let mut unknown = 0;
        let mut offer = |row: Row<'_>| {
            let is_unknown = row.entry == Entry::Unknown;
            let is_listed = match &table.condition {
                Some(condition) if is_unknown && condition.reads_value => None,
                Some(condition) => Some(condition.holds(table.rules, &row, context)?),
                None => Some(true),
            };
            unknown += u128::from(is_unknown && is_listed != Some(false));
            if self.stops_at_unknown && unknown > 0 {
                return Err(row.unfit(table.rules, "a term of a sequence"));
            }
            if is_listed == Some(true) && !(is_unknown && table.p_positions) { visit(row) } else { Ok(()) }
        };
        let method = match &self.plan {
            Some(plan) => self.stream_cells(plan, &mut offer)?,
            None => self.search_forms(&mut offer)?,
        };
        Ok(Report { method, unknown })
    }

    /// Offers the rows that `--where` has yet to choose among, and names the method.
    fn stream_cells(&self, plan: &TablePlan<'_>, offer: &mut Visit<'_>) -> Result<String> {
        let Self { table, context, .. } = *self;
        let (layout, rules) = (&table.layout, table.rules);
        let has_defaults = layout.region.axes.contains(&Axis::Fresh);
        let mut position = Position::from_elem(Int::ZERO, layout.names.len());
        let mut is_filled = false;
        let (mut cursor, mut ticker) = (Cursor::new(layout, table.p_positions), context.ticker());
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
                (Cell::Stops(stops), _) if table.content == Content::Stops => Entry::Stops(stops.clone()),
                (_, Some(_)) if table.p_positions && table.has_numbers() => Entry::Number(0),
                (_, Some(outcome)) => Entry::Outcome(outcome),
                (_, None) => Entry::Unknown,
            };
            if entry != Entry::Absent && (has_defaults || !is_filled) {
                (position, is_filled) = (layout.position(rules, numbers, context)?, true);
            }
            layout.runs.iter().zip(numbers).for_each(|(run, &number)| position[run.axis] = number.into());
            offer(Row { position: &position, entry, outcome })
        };
        Ok(plan.stream(&mut |cells| cursor.visit(cells, &mut visit_cell), context)?.to_string())
    }

    fn search_forms(&self, offer: &mut Visit<'_>) -> Result<String> {
        let Self { table, context, .. } = *self;
        context.refuse_checkpoint()?;
        let forms = eval::Column::new(table.game, table.content == Content::Reduced, context);
        let mut forms = forms.ok_or_else(|| Error::input("the positions of this game have no values that add"))?;
        let (region, mut solver) = (&table.layout.region, Solver::new(table.rules));
        for (done, position) in (0..).zip(region.positions(table.rules, context)) {
            context.advance("values", done, region.cell_count().try_into().ok())?;
            let position = &position?;
            let mut outcome = || solver.fates(&position.clone().into(), context).map(Outcome::from_fates);
            let entry = match table.rules.exists(position, context)? {
                false if table.is_filtered() => continue,
                false => Entry::Absent,
                true if table.p_positions && outcome()?.is_some_and(|outcome| outcome != Outcome::P) => continue,
                true => match forms.value(position, self.style)? {
                    Some(form) => Entry::Form(form),
                    None => outcome()?.map_or(Entry::Unknown, Entry::Outcome),
                },
            };
            offer(Row { position, entry, outcome: None })?;
        }
        Ok("search of canonical forms".to_owned())
    }
}
