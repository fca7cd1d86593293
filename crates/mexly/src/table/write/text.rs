//! Aligned text: a grid for two coordinates, and otherwise a list of positions.

use std::io::{self, Write};

use mexly_context::Result;
use mexly_numbers::Int;

use super::sink::failed;
use crate::table::{Rows, Table, TableReport};

/// Fields are held back, to learn their widths, until there are this many bytes of them.
const HELD_BYTES: usize = 1 << 16;

pub(super) fn write(table: &Table<'_>, rows: &Rows<'_>, out: &mut dyn Write) -> Result<TableReport> {
    let (layout, grid) = (&table.layout, table.grid());
    let mut page = Page { out, is_grid: grid.is_some(), held: String::new(), widths: [0; 2], starts_line: [true; 2] };
    let report = if let Some([down, across]) = grid {
        page.add(&format!("{}\\{}", layout.name_of(down), layout.name_of(across)), false).map_err(failed)?;
        let mut ticker = rows.context.ticker();
        for number in across.first..=across.last {
            ticker.tick()?;
            page.add(&number.to_string(), number == across.last).map_err(failed)?;
        }
        let [first, last] = [across.first, across.last].map(Int::from);
        rows.for_each(&mut |row| {
            if row.position[across.axis] == first {
                page.add(&row.position[down.axis].to_string(), false).map_err(failed)?;
            }
            page.add(&row.entry.to_string(), row.position[across.axis] == last).map_err(failed)
        })
    } else {
        // A bare list of positions can be pasted into other commands.
        let is_bare = table.p_positions;
        if !is_bare {
            let heading = if layout.names.len() == 1 { &table.column_names()[0] } else { "position" };
            page.add_line(heading, table.entry_names()).map_err(failed)?;
        }
        rows.for_each_present(|row| {
            let fields = if is_bare { Vec::new() } else { table.entry_fields(&row.entry) };
            page.add_line(&table.show(row.position), &fields).map_err(failed)
        })
    };
    // The rows that were reached before a limit are still worth seeing.
    let released = page.release().map_err(failed);
    report.and_then(|report| released.map(|()| report))
}

/// Pads fields to widths that only ever grow.
struct Page<'a> {
    out: &'a mut dyn Write,
    /// Fields of a grid are set to the right, and those of a list to the left.
    is_grid: bool,
    /// Fields not yet written, each ended by a tab or, if it is last in its line, a newline.
    held: String,
    /// Of the first column, and of the others.
    widths: [usize; 2],
    /// Whether the next field to be added starts a line, and whether the first one held does.
    starts_line: [bool; 2],
}

impl Page<'_> {
    fn add(&mut self, field: &str, ends_line: bool) -> io::Result<()> {
        let width = &mut self.widths[usize::from(!self.starts_line[0])];
        if self.is_grid || !ends_line {
            *width = field.chars().count().max(*width);
        }
        self.starts_line[0] = ends_line;
        self.held.push_str(field);
        self.held.push(if ends_line { '\n' } else { '\t' });
        if self.held.len() >= HELD_BYTES { self.release() } else { Ok(()) }
    }

    fn add_line(&mut self, first: &str, rest: &[impl AsRef<str>]) -> io::Result<()> {
        self.add(first, rest.is_empty())?;
        (1..).zip(rest).try_for_each(|(count, field)| self.add(field.as_ref(), count == rest.len()))
    }

    fn release(&mut self) -> io::Result<()> {
        let mut text = String::new();
        for ended in self.held.split_inclusive(['\t', '\n']) {
            let (field, end) = ended.split_at(ended.len() - 1);
            let is_first = std::mem::replace(&mut self.starts_line[1], end == "\n");
            let padding = self.widths[usize::from(!is_first)].saturating_sub(field.chars().count());
            let [before, after] = if self.is_grid { [padding, 1 + usize::from(is_first)] } else { [0, padding + 2] };
            text.extend(std::iter::repeat_n(' ', before));
            text.push_str(field);
            text.extend(if end == "\n" { std::iter::repeat_n('\n', 1) } else { std::iter::repeat_n(' ', after) });
        }
        self.held.clear();
        self.out.write_all(text.as_bytes())
    }
}
