//! Turns a kernel's cells into rows. A checkpoint can hold what came of them in place of the cells.

use std::io::{self, Write};

use mexly_context::saved::{Saved, push_short, take_short, write_list};
use mexly_context::{ByPlayer, Context, Result};
use mexly_numbers::Int;
use mexly_rules::Position;
use mexly_solve::table::{Axis, Cell, Cells, Tally};
use mexly_solve::{Fate, Outcome};
use mexly_values::GameValue;
use serde_json::json;

use super::filter::{RowFilter, RowSink};
use super::{Content, Cursor, TableEntry, TableRow, outcome_of};

/// Takes the cells of a kernel, and offers each to the filter as a row.
pub(super) struct RowTally<'c, 'a> {
    cursor: Cursor<'a>,
    maker: RowMaker<'c, 'a>,
}

struct RowMaker<'c, 'a> {
    filter: &'c mut RowFilter<'a>,
    has_defaults: bool,
    position: Position,
    /// Whether the numbers of `position` that never change are in it.
    is_filled: bool,
    /// The rows that were visited, if a checkpoint is to hold them: for each, its numbers and its cell's code.
    listed: Option<Vec<u8>>,
}

impl<'c, 'a> RowTally<'c, 'a> {
    pub fn new(filter: &'c mut RowFilter<'a>) -> Self {
        let table = filter.table;
        let has_defaults = table.layout.region.axes.contains(&Axis::Fresh);
        let position = Position::from_elem(Int::ZERO, table.layout.names.len());
        let maker = RowMaker { filter, has_defaults, position, is_filled: false, listed: None };
        Self { cursor: Cursor::new(&table.layout, table.p_positions), maker }
    }
}

impl RowMaker<'_, '_> {
    #[inline]
    fn offer(&mut self, numbers: &[u64], cell: &Cell, context: &Context) -> Result<()> {
        let (table, outcome) = (self.filter.table, outcome_of(cell));
        let entry = match (cell, outcome) {
            (Cell::Absent, _) if table.is_filtered() => return Ok(()),
            (_, Some(outcome)) if table.p_positions && outcome != Outcome::P => return Ok(()),
            (Cell::Absent, _) => TableEntry::Absent,
            (Cell::Grundy(own) | Cell::LosingOptions(own), _) if table.has_numbers() => TableEntry::Number(*own),
            (Cell::Stops(stops), _) if table.content == Content::Stops => TableEntry::Stops(stops.clone()),
            (Cell::Grundy(own), _) if table.content == Content::Canonical => TableEntry::Form(GameValue::nimber(*own)),
            (_, Some(_)) if table.has_forms() && (table.p_positions || cell.number().is_some()) => {
                TableEntry::Form(GameValue::nimber(0))
            }
            (_, Some(_)) if table.p_positions && table.has_numbers() => TableEntry::Number(0),
            (_, Some(outcome)) => TableEntry::Outcome(outcome),
            (_, None) => TableEntry::Unknown,
        };
        let (layout, position) = (&table.layout, &mut self.position);
        if entry != TableEntry::Absent && (self.has_defaults || !self.is_filled) {
            (*position, self.is_filled) = (layout.position(table.rules, numbers, context)?, true);
        }
        layout.runs.iter().zip(numbers).for_each(|(run, &number)| position[run.axis] = number.into());
        if self.filter.offer(TableRow { position, entry, outcome }, context)?
            && let Some(listed) = &mut self.listed
        {
            numbers.iter().chain([&code_of(cell)]).for_each(|&number| push_short(listed, number));
            context.check_memory(listed.len() as u128)?;
        }
        Ok(())
    }
}

/// The kernels that keep a tally in place of their cells have only these.
fn code_of(cell: &Cell) -> u64 {
    match *cell {
        Cell::Grundy(value) => 3 * value,
        Cell::LosingOptions(count) => 3 * count + 1,
        _ => 3 * u64::from(cell.is_losing()) + 2,
    }
}

fn cell_of(code: u64) -> Cell {
    match (code / 3, code % 3) {
        (value, 0) => Cell::Grundy(value),
        (count, 1) => Cell::LosingOptions(count),
        (loses, _) => Cell::Fates(ByPlayer::both(Fate::from_win(loses == 0))),
    }
}

impl Tally for RowTally<'_, '_> {
    fn add(&mut self, cells: Cells<'_>, context: &Context) -> Result<()> {
        let mut ticker = context.ticker();
        self.cursor.visit(cells, |numbers, cell| ticker.tick().and_then(|()| self.maker.offer(numbers, cell, context)))
    }

    /// A formula may use any name in the rules, so their very text counts.
    fn name(&self) -> String {
        let RowFilter { table, target, .. } = &*self.maker.filter;
        let (kind, sum) = match target {
            RowSink::Visit(_) => ("rows", None),
            RowSink::RunningTotals(sums) => ("sums", sums.sum.as_ref().map(|sum| &sum.text)),
        };
        let (condition, statement) = (table.condition.as_ref().map(|own| &own.text), &table.rules.source);
        let arguments = Vec::from_iter(statement.arguments.iter().map(|each| (&each.name, &each.value)));
        let names = (condition.is_some() || sum.is_some()).then_some((&statement.text, arguments));
        let runs = Vec::from_iter(table.layout.runs.iter().map(|run| run.axis));
        json!([kind, runs, table.has_numbers(), table.p_positions, condition, sum, names]).to_string()
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.maker.filter.target {
            RowSink::Visit(_) => write_list(out, self.maker.listed.as_deref().unwrap_or_default()),
            RowSink::RunningTotals(sums) => sums.write(out),
        }
    }

    fn resume(&mut self, saved: Option<(&mut Saved<'_>, u64)>, context: &Context) -> Result<()> {
        self.maker.listed = matches!(self.maker.filter.target, RowSink::Visit(_)).then(Vec::new);
        let Some((saved, cells)) = saved else { return Ok(()) };
        self.cursor.advance(cells);
        if let RowSink::RunningTotals(sums) = &mut self.maker.filter.target {
            return sums.read(saved);
        }
        let (listed, mut ticker) = (saved.whole_list()?, context.ticker());
        let (mut rest, mut numbers) = (&listed[..], vec![0; self.maker.filter.table.layout.runs.len()]);
        self.maker.listed = None;
        while !rest.is_empty() {
            ticker.tick()?;
            numbers.iter_mut().for_each(|number| *number = take_short(&mut rest).unwrap_or_default());
            let code = take_short(&mut rest);
            saved.require(code.is_some())?;
            self.maker.offer(&numbers, &cell_of(code.unwrap_or_default()), context)?;
        }
        self.maker.listed = Some(listed);
        Ok(())
    }
}
