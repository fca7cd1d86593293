//! Reads the rows that a file holds, whichever way an editor has ended its lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::ops::Range;

use mexly::sweep::{Member, Sweep, SweepRow};
use mexly::{Context, Error, Result};

use super::RowFormat;
use super::format::LineReader;

/// Far longer than any row, so that a file of another kind is refused without being read whole.
const LONGEST_LINE: usize = 1 << 28;

/// A line that holds a row.
pub(super) struct StoredRow {
    pub member: Member,
    pub row: SweepRow,
    /// With its line end.
    pub place: Range<u64>,
    /// This run can do better, or a crash may have cut its message short.
    pub is_weak: bool,
}

/// What a file is like, beside its rows.
pub(super) struct FileLayout {
    /// Where the rows end. After that comes at most the start of a row, which a crash cut short.
    pub end: u64,
    pub is_blank: bool,
    pub line_end: &'static [u8],
    pub lacks_line_end: bool,
}

/// Fails at a line that is not a row of `sweep`. Messages call the file `name`.
pub(super) fn read(
    (mut file, name): (&File, &str),
    format: RowFormat,
    sweep: &Sweep,
    context: &Context,
    visit: &mut dyn FnMut(StoredRow),
) -> Result<FileLayout> {
    let failed = |error| Error::io(format!("read {name}"), error);
    let (mut rows, columns) = (LineReader::new(format), Vec::from_iter(sweep.columns()).join(","));
    let wrong_form = match format {
        RowFormat::Csv => format!("it must have just the columns {columns}, with commas between them"),
        RowFormat::Json => format!("it must be one JSON object with the fields {columns}"),
    };
    let header = rows.read(&format.header(sweep), sweep);
    file.rewind().map_err(failed)?;
    let (mut reader, mut bytes, mut ticker) = (BufReader::new(file), Vec::new(), context.ticker());
    let mut layout = FileLayout { end: 0, is_blank: true, line_end: b"\n", lacks_line_end: false };
    for number in 1u64.. {
        ticker.tick()?;
        let line_end = read_line(&mut reader, &mut bytes).map_err(failed)?;
        let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let refuse = |cause: &str| {
            Error::input(format!("line {number} of {name} is not a row of this sweep: {cause}")).help(
                "the file was left untouched; to resume, give the game, variables, question and format \
                 that made it, or undo the edit; or else name another file",
            )
        };
        if bytes.len() >= LONGEST_LINE {
            return Err(refuse("it is too long"));
        } else if line_end.is_empty() && (line.is_empty() || rows.is_cut_short(line, sweep)) {
            break;
        }
        let place = layout.end..layout.end + (bytes.len() + line_end.len()) as u64;
        (layout.end, layout.lacks_line_end) = (place.end, line_end.is_empty());
        if !line_end.is_empty() {
            layout.line_end = line_end;
        }
        if line.iter().all(|byte| b",\"".contains(byte)) {
            continue;
        }
        layout.is_blank = false;
        let row = rows.read(line, sweep).ok_or_else(|| refuse(&wrong_form))?;
        // Shards that were joined bring their own headers.
        if Some(&row) != header.as_ref() {
            let member = sweep.member_of(&row).ok_or_else(|| refuse(&wrong_content(&row, sweep, &columns)))?;
            let may_be_cut = layout.lacks_line_end && format == RowFormat::Csv && !row["error"].is_null();
            visit(StoredRow { is_weak: may_be_cut || sweep.may_improve(&member, &row), member, row, place });
        }
    }
    Ok(layout)
}

fn wrong_content(row: &SweepRow, sweep: &Sweep, columns: &str) -> String {
    let is_damaged = |name: &&String| row[*name].as_str().is_none_or(|text| text.parse::<i64>().is_err());
    match (row["sweep"].as_str().unwrap_or_default(), sweep.variables().iter().find(is_damaged)) {
        (id, Some(name)) if id.starts_with(sweep.id()) => format!("its `{name}` is not a whole number in plain digits"),
        (id, None) if id.starts_with('v') => "it answers another question, or is of other rules".into(),
        _ => format!("it is neither a row nor the heading {columns}"),
    }
}

/// Returns what ends the line, which is nothing at the end of the file.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<&'static [u8]> {
    line.clear();
    while line.len() < LONGEST_LINE {
        let buffer = reader.fill_buf()?;
        let length = buffer.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(buffer.len());
        line.extend_from_slice(&buffer[..length]);
        let mark = buffer.get(length).copied();
        reader.consume(length + usize::from(mark.is_some()));
        match mark {
            Some(b'\n') => return Ok(b"\n"),
            Some(_) if reader.fill_buf()?.starts_with(b"\n") => {
                reader.consume(1);
                return Ok(b"\r\n");
            }
            Some(_) => return Ok(b"\r"),
            None if length == 0 => break,
            None => {}
        }
    }
    Ok(b"")
}
