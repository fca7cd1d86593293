//! A row as one line of JSON or CSV, and back.

use std::io::{Cursor, SeekFrom};
use std::path::Path;
use std::str::FromStr;

use mexly::sweep::{Blank, ProvedGame, Shortcut, Sweep, SweepRow};
use mexly::table::guard_field;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowFormat {
    Json,
    Csv,
}

/// A line that is formatted once, and then filled in for game after game.
pub(super) struct LineTemplate {
    format: RowFormat,
    /// What comes before each blank.
    parts: Vec<(Vec<u8>, Blank)>,
    ending: Vec<u8>,
}

/// Reads line after line, since making a CSV parser takes far longer than a line does.
pub(super) struct LineReader {
    format: RowFormat,
    csv: csv::Reader<Cursor<Vec<u8>>>,
}

impl FromStr for RowFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "json" | "jsonl" => Ok(Self::Json),
            "csv" => Ok(Self::Csv),
            _ => Err("the formats are json and csv".into()),
        }
    }
}

impl RowFormat {
    pub fn of_file(path: &Path) -> Self {
        path.extension().and_then(|extension| extension.to_str()?.parse().ok()).unwrap_or(Self::Json)
    }

    /// Empty for JSON.
    pub fn header(self, sweep: &Sweep) -> Vec<u8> {
        if self == Self::Csv { csv_line(sweep.columns().map(str::to_owned)) } else { Vec::new() }
    }

    /// With its line break, and with none inside it.
    pub fn line(self, row: &SweepRow) -> Vec<u8> {
        if self == Self::Csv {
            return csv_line(row.values().map(cell));
        }
        let mut line = Vec::with_capacity(1024);
        serde_json::to_writer(&mut line, row).expect("a map of strings can be written to memory");
        line.push(b'\n');
        line
    }
}

impl LineReader {
    pub fn new(format: RowFormat) -> Self {
        Self { format, csv: csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(Cursor::default()) }
    }

    /// The row on a line, if the line has every column. From CSV each field is text, or null if empty.
    pub fn read(&mut self, line: &[u8], sweep: &Sweep) -> Option<SweepRow> {
        let row: SweepRow = match self.format {
            RowFormat::Json => serde_json::from_slice(line).ok()?,
            RowFormat::Csv => {
                let record = self.record(line)?;
                let field = |bytes| str::from_utf8(bytes).ok().map(|text| (!text.is_empty()).then_some(text).into());
                let fields = record.iter().map(field).collect::<Option<Vec<Value>>>()?;
                (fields.len() == sweep.columns().count())
                    .then(|| sweep.columns().map(str::to_owned).zip(fields).collect())?
            }
        };
        sweep.columns().all(|column| row.contains_key(column)).then_some(row)
    }

    /// Whether the line is the start of a row or of the header, and less than the whole.
    pub fn is_cut_short(&mut self, line: &[u8], sweep: &Sweep) -> bool {
        let opens_with = |opening: String| opening.as_bytes().starts_with(line) || line.starts_with(opening.as_bytes());
        if self.format == RowFormat::Json {
            return opens_with(format!("{{\"sweep\":\"{}", sweep.id()))
                && serde_json::from_slice::<Value>(line).is_err_and(|error| error.is_eof());
        }
        let header = self.format.header(sweep);
        if header.starts_with(line) {
            return line != header.trim_ascii();
        }
        let Some(record) = self.record(line).filter(|_| opens_with(sweep.id().to_owned())) else { return false };
        let is_in_quotes = line.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
        // A whole row has an answer or an error.
        let says_nothing = record.iter().skip(2 + sweep.variables().len()).all(<[u8]>::is_empty);
        let columns = sweep.columns().count();
        record.len() < columns || record.len() == columns && (is_in_quotes || says_nothing)
    }

    fn record(&mut self, line: &[u8]) -> Option<csv::ByteRecord> {
        line.clone_into(self.csv.get_mut().get_mut());
        self.csv.seek_raw(SeekFrom::Start(0), csv::Position::new()).ok()?;
        self.csv.byte_records().next()?.ok()
    }
}

impl LineTemplate {
    /// Finds each blank as the places where a line changes with it, so that [`RowFormat::line`] alone does the escaping.
    pub fn new(format: RowFormat, sweep: &Sweep, shortcut: &Shortcut) -> Self {
        let line = |marked| format.line(&shortcut.sample_row(sweep, marked));
        let variables = (0..sweep.variables().len()).map(Blank::Variable);
        let blanks = variables.chain([Blank::Preperiod, Blank::Period, Blank::Statement]);
        let marked = Vec::from_iter(blanks.map(|blank| (blank, line(Some(blank)))));
        let (mut parts, mut ending) = (Vec::new(), Vec::new());
        for (at, byte) in line(None).into_iter().enumerate() {
            match marked.iter().find(|(_, line)| line[at] != byte) {
                Some(&(blank, _)) => parts.push((std::mem::take(&mut ending), blank)),
                None => ending.push(byte),
            }
        }
        Self { format, parts, ending }
    }

    /// Appends what [`RowFormat::line`] would make of the game's row.
    pub fn fill(&self, game: &ProvedGame<'_>, lines: &mut Vec<u8>) {
        let line_break = if self.format == RowFormat::Json { "\\n" } else { " " };
        for (before, blank) in &self.parts {
            lines.extend_from_slice(before);
            let start = lines.len();
            game.write(*blank, line_break, lines);
            if self.format == RowFormat::Csv && *blank == Blank::Statement && lines[start..].contains(&b',') {
                lines.insert(start, b'"');
                lines.push(b'"');
            }
        }
        lines.extend_from_slice(&self.ending);
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => guard_field(&text.replace(['\r', '\n'], " ")).into_owned(),
        other => other.to_string(),
    }
}

fn csv_line(fields: impl Iterator<Item = String>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
    writer.write_record(fields).ok().and_then(|()| writer.into_inner().ok()).expect("a row can be written to memory")
}
