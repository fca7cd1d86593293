//! A LaTeX `tabular` that needs no package but, for game values, amsmath.

use std::io::Write;

use mexly_context::{Result, latex_name};
use mexly_numbers::Int;

use super::failed;
use crate::table::{Entry, Report, Rows, Table};

pub(super) fn write(table: &Table<'_>, rows: &Rows<'_>, out: &mut dyn Write) -> Result<Report> {
    let layout = &table.layout;
    let mut put = |text: &str| out.write_all(text.as_bytes()).map_err(failed);
    let report = if let Some([down, across]) = table.grid() {
        let [rows_name, columns_name] = [down, across].map(|run| name(layout.name_of(run)));
        put(&format!("\\begin{{tabular}}{{r|*{{{}}}{{r}}}}\n", across.count()))?;
        put(&format!("{rows_name} $\\backslash$ {columns_name}"))?;
        let mut ticker = rows.context.ticker();
        (across.first..=across.last)
            .try_for_each(|number| ticker.tick().and_then(|()| put(&format!(" & {number}"))))?;
        put(" \\\\\n\\hline\n")?;
        let [first, last] = [across.first, across.last].map(Int::from);
        rows.for_each(&mut |row| {
            if row.position[across.axis] == first {
                put(&row.position[down.axis].to_string())?;
            }
            let end = if row.position[across.axis] == last { " \\\\\n" } else { "" };
            put(&format!(" & {}{end}", fields(table, &row.entry)))
        })?
    } else {
        let [coordinates, entries] = [layout.names.len(), table.entry_names().len()].map(|count| "r".repeat(count));
        let names: Vec<String> = table.column_names().iter().map(|column| name(column)).collect();
        put(&format!("\\begin{{tabular}}{{{coordinates}|{entries}}}\n{} \\\\\n\\hline\n", names.join(" & ")))?;
        rows.for_each(&mut |row| {
            if row.entry == Entry::Absent {
                return Ok(());
            }
            layout.declared.iter().try_for_each(|&axis| put(&format!("{} & ", row.position[axis])))?;
            put(&format!("{} \\\\\n", fields(table, &row.entry)))
        })?
    };
    put("\\end{tabular}\n")?;
    Ok(report)
}

fn name(name: &str) -> String {
    if name.len() == 1 && name != "_" { format!("${name}$") } else { latex_name(name) }
}

fn fields(table: &Table<'_>, entry: &Entry) -> String {
    match entry {
        Entry::Absent => String::new(),
        Entry::Stops(stops) => format!("${}$ & ${}$", stops.0[0], stops.0[1]),
        Entry::Form(form) => format!("${form}$"),
        _ => table.entry_fields(entry).join(" & "),
    }
}
