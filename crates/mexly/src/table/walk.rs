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

use super::rows::{Chooser, Target};
use super::{Content, Cursor, Entry, Row, outcome_of};

pub(super) struct Walk<'c, 'a> {
    cursor: Cursor<'a>,
    maker: RowMaker<'c, 'a>,
}

struct RowMaker<'c, 'a> {
    chooser: &'c mut Chooser<'a>,
    has_defaults: bool,
    position: Position,
    /// Whether the numbers of `position` that never change are in it.
    is_filled: bool,
    /// The rows that were visited, if a checkpoint is to hold them: for each, its numbers and its cell's code.
    listed: Option<Vec<u8>>,
}

impl<'c, 'a> Walk<'c, 'a> {
    pub fn new(chooser: &'c mut Chooser<'a>) -> Self {
        let table = chooser.table;
        let has_defaults = table.layout.region.axes.contains(&Axis::Fresh);
        let position = Position::from_elem(Int::ZERO, table.layout.names.len());
        let maker = RowMaker { chooser, has_defaults, position, is_filled: false, listed: None };
        Self { cursor: Cursor::new(&table.layout, table.p_positions), maker }
    }
}

impl RowMaker<'_, '_> {
    #[inline]
    fn offer(&mut self, numbers: &[u64], cell: &Cell, context: &Context) -> Result<()> {
        let (table, outcome) = (self.chooser.table, outcome_of(cell));
        let entry = match (cell, outcome) {
            (Cell::Absent, _) if table.is_filtered() => return Ok(()),
            (_, Some(outcome)) if table.p_positions && outcome != Outcome::P => return Ok(()),
            (Cell::Absent, _) => Entry::Absent,
            (Cell::Grundy(number) | Cell::LosingOptions(number), _) if table.has_numbers() => Entry::Number(*number),
            (Cell::Stops(stops), _) if table.content == Content::Stops => Entry::Stops(stops.clone()),
            (Cell::Grundy(number), _) if table.content == Content::Canonical => Entry::Form(GameValue::nimber(*number)),
            (_, Some(_)) if table.has_forms() && (table.p_positions || cell.number().is_some()) => {
                Entry::Form(GameValue::nimber(0))
            }
            (_, Some(_)) if table.p_positions && table.has_numbers() => Entry::Number(0),
            (_, Some(outcome)) => Entry::Outcome(outcome),
            (_, None) => Entry::Unknown,
        };
        let (layout, position) = (&table.layout, &mut self.position);
        if entry != Entry::Absent && (self.has_defaults || !self.is_filled) {
            (*position, self.is_filled) = (layout.position(table.rules, numbers, context)?, true);
        }
        layout.runs.iter().zip(numbers).for_each(|(run, &number)| position[run.axis] = number.into());
        if self.chooser.offer(Row { position, entry, outcome }, context)?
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

impl Tally for Walk<'_, '_> {
    fn add(&mut self, cells: Cells<'_>, context: &Context) -> Result<()> {
        let mut ticker = context.ticker();
        self.cursor.visit(cells, |numbers, cell| ticker.tick().and_then(|()| self.maker.offer(numbers, cell, context)))
    }

    /// A formula may use any name in the rules, so their very text counts.
    fn name(&self) -> String {
        let Chooser { table, target, .. } = &*self.maker.chooser;
        let (kind, sum) = match target {
            Target::Visit(_) => ("rows", None),
            Target::Sums(sums) => ("sums", sums.sum.as_ref().map(|sum| &sum.text)),
        };
        let (condition, statement) = (table.condition.as_ref().map(|own| &own.text), &table.rules.source);
        let arguments = Vec::from_iter(statement.arguments.iter().map(|each| (&each.name, &each.value)));
        let names = (condition.is_some() || sum.is_some()).then_some((&statement.text, arguments));
        let runs = Vec::from_iter(table.layout.runs.iter().map(|run| run.axis));
        json!([kind, runs, table.has_numbers(), table.p_positions, condition, sum, names]).to_string()
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.maker.chooser.target {
            Target::Visit(_) => write_list(out, self.maker.listed.as_deref().unwrap_or_default()),
            Target::Sums(sums) => sums.write(out),
        }
    }

    fn resume(&mut self, saved: Option<(&mut Saved<'_>, u64)>, context: &Context) -> Result<()> {
        self.maker.listed = matches!(self.maker.chooser.target, Target::Visit(_)).then(Vec::new);
        let Some((saved, cells)) = saved else { return Ok(()) };
        self.cursor.advance(cells);
        if let Target::Sums(sums) = &mut self.maker.chooser.target {
            return sums.read(saved);
        }
        let (listed, mut ticker) = (saved.whole_list()?, context.ticker());
        let (mut rest, mut numbers) = (&listed[..], vec![0; self.maker.chooser.table.layout.runs.len()]);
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
