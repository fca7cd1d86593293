//! A row as one line of JSON or CSV, and back.

use std::io::{Cursor, SeekFrom};
use std::path::Path;
use std::str::FromStr;

use mexly::sweep::{Blank, Proved, Row, Sweep};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Csv,
}

/// A line that is formatted once, and then filled in for game after game.
pub(super) struct Form {
    format: Format,
    /// What comes before each blank.
    parts: Vec<(String, Blank)>,
    ending: String,
}

/// Reads line after line, since making a CSV parser takes far longer than a line does.
pub(super) struct LineReader {
    format: Format,
    csv: csv::Reader<Cursor<Vec<u8>>>,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "json" | "jsonl" => Ok(Self::Json),
            "csv" => Ok(Self::Csv),
            _ => Err("the formats are json and csv".into()),
        }
    }
}

impl Format {
    pub fn of_file(path: &Path) -> Self {
        path.extension().and_then(|extension| extension.to_str()?.parse().ok()).unwrap_or(Self::Json)
    }

    /// Empty for JSON.
    pub fn header(self, sweep: &Sweep) -> Vec<u8> {
        match self {
            Self::Json => Vec::new(),
            Self::Csv => csv_line(sweep.columns().map(str::to_owned)),
        }
    }

    /// With its line break, and with none inside it.
    pub fn line(self, row: &Row) -> Vec<u8> {
        match self {
            Self::Json => {
                let mut line = Vec::with_capacity(1024);
                serde_json::to_writer(&mut line, row).expect("a map of strings can be written to memory");
                line.push(b'\n');
                line
            }
            Self::Csv => csv_line(row.values().map(cell)),
        }
    }

    /// How every row of `sweep` begins.
    pub(super) fn opening(self, sweep: &Sweep) -> String {
        match self {
            Self::Json => format!("{{\"sweep\":\"{}\"", sweep.id()),
            Self::Csv => format!("{},", sweep.id()),
        }
    }
}

impl LineReader {
    pub fn new(format: Format) -> Self {
        Self { format, csv: csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(Cursor::default()) }
    }

    /// The row on a line, if the line has every column. From CSV each field is text, or null if empty.
    pub fn read(&mut self, line: &[u8], sweep: &Sweep) -> Option<Row> {
        let row: Row = match self.format {
            Format::Json => serde_json::from_slice(line).ok()?,
            Format::Csv => {
                line.clone_into(self.csv.get_mut().get_mut());
                self.csv.seek_raw(SeekFrom::Start(0), csv::Position::new()).ok()?;
                let record = self.csv.records().next()?.ok()?;
                let fields = record.iter().map(|field| Some(field).filter(|field| !field.is_empty()).into());
                (record.len() == sweep.columns().count())
                    .then(|| sweep.columns().map(str::to_owned).zip(fields).collect())?
            }
        };
        sweep.columns().all(|column| row.contains_key(column)).then_some(row)
    }
}

impl Form {
    pub fn new(format: Format, row: &Row) -> Self {
        let (mut parts, mut ending) = (Vec::new(), String::new());
        for letter in String::from_utf8_lossy(&format.line(row)).chars() {
            match Blank::of(letter) {
                Some(blank) => parts.push((std::mem::take(&mut ending), blank)),
                None => ending.push(letter),
            }
        }
        Self { format, parts, ending }
    }

    /// Appends what [`Format::line`] would make of the game's row.
    pub fn fill(&self, game: &Proved<'_>, lines: &mut Vec<u8>) {
        let line_break = if self.format == Format::Json { "\\n" } else { " " };
        for (before, blank) in &self.parts {
            lines.extend_from_slice(before.as_bytes());
            let start = lines.len();
            game.write(*blank, line_break, lines);
            if self.format == Format::Csv && *blank == Blank::Statement && lines[start..].contains(&b',') {
                lines.insert(start, b'"');
                lines.push(b'"');
            }
        }
        lines.extend_from_slice(self.ending.as_bytes());
    }
}

fn cell(value: &Value) -> String {
    let text = match value {
        Value::Null => return String::new(),
        Value::String(text) => text.replace(['\r', '\n'], " "),
        other => other.to_string(),
    };
    // A spreadsheet would take these for formulas. A negative number or fraction is harmless.
    let is_number = text.bytes().skip(1).all(|byte| byte.is_ascii_digit() || byte == b'/');
    if text.starts_with(['=', '+', '@', '\t']) || (text.starts_with('-') && !is_number) {
        format!("'{text}")
    } else {
        text
    }
}

fn csv_line(fields: impl Iterator<Item = String>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
    writer.write_record(fields).ok().and_then(|()| writer.into_inner().ok()).expect("a row can be written to memory")
}
