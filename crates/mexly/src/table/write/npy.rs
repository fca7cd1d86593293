//! NumPy's array format, version 1.0.

use std::io::Write;

use mexly_context::{Error, Result, message};
use mexly_numbers::Int;
use mexly_solve::Outcome;

use super::sink::failed;
use crate::table::{Content, Rows, Table, TableEntry, TableReport};

/// An outcome's code is its place here.
const OUTCOMES: [Outcome; 5] = [Outcome::P, Outcome::N, Outcome::L, Outcome::R, Outcome::D];
const ABSENT: i64 = -1;
const UNKNOWN: i64 = -2;
/// In a table of remoteness.
const DRAW: i64 = -3;

/// A whole table has one dimension for each run. A filtered one is a list of coordinates and entries.
pub(super) fn write(table: &Table<'_>, rows: &Rows<'_>, out: &mut dyn Write) -> Result<TableReport> {
    let is_list = table.is_filtered();
    let mut shape: Vec<u128> = table.layout.runs.iter().map(|run| run.count()).collect();
    if is_list {
        // The header comes first and needs the count, so the table is computed twice rather than held.
        let mut count = 0;
        rows.for_each(&mut |_| {
            count += 1;
            Ok(())
        })?;
        shape = vec![count, table.column_names().len() as u128];
    } else if table.has_stops() {
        shape.push(2);
    }
    let width = if is_list || table.has_numbers() || table.has_stops() { 8 } else { 1 };
    out.write_all(&header(width, &shape)).map_err(failed)?;

    let mut written = 0u128;
    let mut put = |number: i64| {
        written += 1;
        out.write_all(&number.to_le_bytes()[..width]).map_err(failed)
    };
    let report = rows.for_each(&mut |row| {
        if is_list {
            table.layout.declared.iter().try_for_each(|&axis| put(narrow(&row.position[axis])?))?;
        }
        match &row.entry {
            TableEntry::Number(number) => put(narrow(&(*number).into())?),
            TableEntry::Stops(stops) => stops.0.iter().try_for_each(|stop| put(narrow(stop)?)),
            // Any small number could be a stop.
            TableEntry::Absent | TableEntry::Unknown if table.has_stops() => (0..2).try_for_each(|_| put(i64::MIN)),
            TableEntry::Absent => put(ABSENT),
            TableEntry::Unknown => put(UNKNOWN),
            TableEntry::Outcome(Outcome::D) if table.content == Content::Remoteness => put(DRAW),
            TableEntry::Outcome(outcome) if !table.has_numbers() && !table.has_stops() => {
                put(OUTCOMES.iter().take_while(|&other| other != outcome).count() as i64)
            }
            _ => Err(row.unfit(table.rules, "put in an array of integers").help(message!("ask for {Outcomes}"))),
        }
    })?;
    if written != shape.iter().product() {
        return Err(Error::too_large("the listed positions could not be settled alike in two passes"));
    }
    Ok(report)
}

fn narrow(number: &Int) -> Result<i64> {
    let narrowed = i64::try_from(number).ok().filter(|&number| number != i64::MIN);
    narrowed.ok_or_else(|| Error::too_large("a number does not fit an array of 64-bit integers").help("use CSV"))
}

fn header(width: usize, shape: &[u128]) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let text = format!("{{'descr': '<i{width}', 'fortran_order': False, 'shape': ({shape})}}");
    // The data starts at a multiple of 64 bytes, after a newline.
    let length = (MAGIC.len() + 2 + text.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
    [MAGIC, &(length as u16).to_le_bytes(), format!("{text:<0$}\n", length - 1).as_bytes()].concat()
}
