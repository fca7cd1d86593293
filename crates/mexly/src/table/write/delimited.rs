//! CSV and JSON: one record for each listed position.

use std::io::{self, Write};

use mexly_context::{ByPlayer, Result};
use mexly_numbers::Int;
use serde_json::json;

use super::sink::failed;
use crate::table::{Rows, Table, TableEntry, TableReport, TableRow, guard_field};

/// Visits a row's fields. One that is unknown is `None`.
fn for_each_field(
    table: &Table<'_>,
    row: &TableRow<'_>,
    mut visit: impl FnMut(Option<&str>) -> io::Result<()>,
) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    let mut integer = |number: &Int| match i64::try_from(number) {
        Ok(small) => visit(Some(digits.format(small))),
        Err(_) => visit(Some(&number.to_string())),
    };
    table.layout.declared.iter().try_for_each(|&axis| integer(&row.position[axis]))?;
    match &row.entry {
        TableEntry::Number(number) => integer(&(*number).into()),
        TableEntry::Stops(ByPlayer([left, right])) => [left, right, left].into_iter().try_for_each(integer),
        TableEntry::Unknown => {
            (0..table.entry_names().len() + usize::from(table.has_stops())).try_for_each(|_| visit(None))
        }
        entry => visit(Some(&entry.to_string())),
    }
}

pub(super) fn write_csv(table: &Table<'_>, rows: &Rows<'_>, out: &mut dyn Write) -> Result<TableReport> {
    let mut writer = csv::Writer::from_writer(out);
    // The kind of a failure must survive, so that a closed pipe is recognised.
    let cause = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    writer.write_record(table.record_names()).map_err(cause).map_err(failed)?;
    let mut record = csv::ByteRecord::new();
    let report = rows.for_each_present(|row| {
        record.clear();
        let filled = for_each_field(table, &row, |field| {
            record.push_field(guard_field(field.unwrap_or_default()).as_bytes());
            Ok(())
        });
        filled.and_then(|()| writer.write_byte_record(&record).map_err(cause)).map_err(failed)
    })?;
    writer.flush().map_err(failed)?;
    Ok(report)
}

pub(super) fn write_json(table: &Table<'_>, rows: &Rows<'_>, out: &mut dyn Write) -> Result<TableReport> {
    write!(out, "{{\"columns\":{},\"rows\":[", json!(table.record_names())).map_err(failed)?;
    let (mut line, mut opening) = (Vec::new(), "\n[");
    let report = rows.for_each_present(|row| {
        line.clear();
        let filled = for_each_field(table, &row, |field| {
            line.extend(std::mem::replace(&mut opening, ",").bytes());
            Ok(serde_json::to_writer(&mut line, &field)?)
        });
        line.push(b']');
        opening = ",\n[";
        filled.and_then(|()| out.write_all(&line)).map_err(failed)
    })?;
    let (unknown, basis, method) = (report.unknown, report.basis.name(), json!(report.method));
    writeln!(out, "\n],\"unknown\":\"{unknown}\",\"basis\":\"{basis}\",\"method\":{method}}}").map_err(failed)?;
    Ok(report)
}
