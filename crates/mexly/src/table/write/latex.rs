//! LaTeX that needs no package but, for game values, amsmath: one `tabular`, or as many as it takes to fit the page.

use std::io::Write;

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_values::Style;

use super::latex_cell::{LatexCell, USUAL_BYTES, WIDEST_VALUE, math, names, plain};
use super::sink::failed;
use crate::table::{Rows, Table, TableEntry, TableReport};

/// The text of the standard classes is at least this many hundredths of an em wide, after an indent.
const PAGE_WIDTH: usize = 3150;
/// It has room for this many lines, even if all have fractions.
const PAGE_LINES: usize = 32;
/// The space on both sides of a column, and that between two tabulars.
const GAP: usize = 120;

pub(super) fn write(table: &Table<'_>, rows: &Rows<'_>, out: &mut dyn Write) -> Result<TableReport> {
    let (layout, context, grid) = (&table.layout, rows.context, table.grid());
    let (labels, repeats_labels) = if grid.is_some() { (1, true) } else { (layout.names.len(), false) };
    let (heading, lines) = Default::default();
    let mut pages = Pages { out, context, labels, repeats_labels, heading, lines, line_width: None };
    let mut cells = Vec::new();
    let report = if let Some([down, across]) = grid {
        context.check_memory(across.count().saturating_mul((PAGE_LINES as u128 + 2) * USUAL_BYTES))?;
        let corner = names(&[layout.name_of(down), layout.name_of(across)]);
        let numbers = (across.first..=across.last).map(|number| context.check().map(|()| plain(number)));
        pages.heading = lines_of(std::iter::once(Ok(corner)).chain(numbers).collect::<Result<_>>()?);
        let [first, last] = [across.first, across.last].map(Int::from);
        rows.for_each(&mut |row| {
            if row.position[across.axis] == first {
                cells.push(plain(&row.position[down.axis]));
            }
            cells.push(match &row.entry {
                TableEntry::Absent => plain(""),
                TableEntry::Genus(genus) => math(&genus.write(Style::Latex)),
                entry => plain(entry),
            });
            if row.position[across.axis] == last { pages.add(std::mem::take(&mut cells)) } else { Ok(()) }
        })
    } else {
        pages.heading = lines_of(table.column_names().iter().map(|name| names(&[name])).collect());
        rows.for_each(&mut |row| {
            cells.extend(layout.declared.iter().map(|&axis| plain(&row.position[axis])));
            match &row.entry {
                TableEntry::Absent => cells.clear(),
                TableEntry::Stops(stops) => cells.extend(stops.0.iter().map(|stop| math(&stop.to_string()))),
                TableEntry::Form(form) => cells.push(math(&form.write(Style::Latex))),
                TableEntry::Genus(genus) => cells.push(math(&genus.write(Style::Latex))),
                entry => cells.extend(table.entry_fields(entry).iter().map(plain)),
            }
            if cells.iter().flatten().any(|&(_, width)| width > WIDEST_VALUE) {
                let position = table.show(row.position);
                let message = format!("the value of position {position} has a part that is wider than a page");
                return Err(Error::too_large(message).help("write the table as text or CSV"));
            }
            pages.add(std::mem::take(&mut cells))
        })
    };
    // The rows that were reached before a limit are still worth seeing.
    let finished = pages.set(true);
    report.and_then(|report| finished.map(|()| report))
}

/// The text and width of each column's part of one printed line.
type LatexLine = Vec<(String, usize)>;

fn lines_of(cells: Vec<LatexCell>) -> Vec<LatexLine> {
    let mut lines = vec![LatexLine::new(); cells.iter().map(Vec::len).max().unwrap_or(0)];
    for cell in cells {
        let mut parts = cell.into_iter();
        lines.iter_mut().for_each(|line| line.push(parts.next().unwrap_or_default()));
    }
    lines
}

/// Holds one page's height of lines, and sets them as tabulars side by side and below each other.
struct Pages<'a> {
    out: &'a mut dyn Write,
    context: &'a Context,
    /// How many columns stand before the vertical rule.
    labels: usize,
    repeats_labels: bool,
    heading: Vec<LatexLine>,
    lines: Vec<LatexLine>,
    /// How much of the page's width the tabulars side by side have taken. `None` before the first.
    line_width: Option<usize>,
}

impl Pages<'_> {
    fn add(&mut self, cells: Vec<LatexCell>) -> Result<()> {
        let (lines, room) = (lines_of(cells), PAGE_LINES - self.heading.len());
        if lines.len() <= room && self.lines.len() + lines.len() > room {
            self.set(false)?;
        }
        for line in lines {
            if self.lines.len() == room {
                self.context.check()?;
                self.set(false)?;
            }
            self.lines.push(line);
        }
        Ok(())
    }

    /// Writes the lines that are held, in as many bands of columns as they need.
    fn set(&mut self, is_last: bool) -> Result<()> {
        let lines = std::mem::take(&mut self.lines);
        let width =
            |column: usize| GAP + self.heading.iter().chain(&lines).map(|line| line[column].1).max().unwrap_or(0);
        let widths = Vec::from_iter((0..self.heading[0].len()).map(width));
        let mut next = usize::from(self.repeats_labels);
        let is_only = is_last && self.line_width.is_none() && widths.iter().sum::<usize>() <= PAGE_WIDTH;
        while next < widths.len() {
            let mut band = Vec::from_iter(self.repeats_labels.then_some(0).into_iter().chain([next]));
            let mut taken: usize = band.iter().map(|&column| widths[column]).sum();
            next += 1;
            while widths.get(next).is_some_and(|width| taken + width <= PAGE_WIDTH) {
                band.push(next);
                (taken, next) = (taken + widths[next], next + 1);
            }
            let (opening, before) = match self.line_width {
                None => (if is_only { "" } else { "\\begin{flushleft}\n" }, 0),
                Some(used) if used + GAP + taken <= PAGE_WIDTH && !self.repeats_labels => ("\\quad\n", used + GAP),
                Some(_) => ("\\par\\medskip\n", 0),
            };
            self.line_width = (!is_only).then_some(before + taken);
            let text = self.tabular(&band, &lines, if is_only { "" } else { "[t]" });
            write!(self.out, "{opening}{text}").map_err(failed)?;
        }
        let closing = if is_last && self.line_width.is_some() { "\\end{flushleft}\n" } else { "" };
        self.out.write_all(closing.as_bytes()).map_err(failed)
    }

    fn tabular(&self, band: &[usize], lines: &[LatexLine], alignment: &str) -> String {
        let labels = band.iter().filter(|&&column| column < self.labels).count();
        let [before, after] = [labels, band.len() - labels].map(|count| "r".repeat(count));
        let columns = match self.repeats_labels {
            true => format!("r|*{{{}}}{{r}}", after.len()),
            false if before.is_empty() || after.is_empty() => before + &after,
            false => format!("{before}|{after}"),
        };
        let set = |line: &LatexLine| {
            Vec::from_iter(band.iter().map(|&column| line[column].0.as_str())).join(" & ") + " \\\\\n"
        };
        let [heading, body] = [&self.heading[..], lines].map(|lines| String::from_iter(lines.iter().map(set)));
        format!("\\begin{{tabular}}{alignment}{{{columns}}}\n{heading}\\hline\n{body}\\end{{tabular}}\n")
    }
}
