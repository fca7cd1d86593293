//! Reads a list of wanted P-positions, as people type it and as tables are written.

use mexly_context::{Context, Error, LINE_ENDS, Result, message};

use super::board::{BYTES_PER_ROW, MOST_HEAPS, Wanted};
use super::columns::{ListColumns, looks_like_heap};
use crate::table::spreadsheet::{Heading, integer, names_an_entry, span_in, without_comment};

const FORM: &str = "write one position on each line, such as `3 5`, or put each in parentheses; `#` starts a comment";

impl Wanted {
    /// Reads the list for [`Wanted::from_positions`]. Messages call the text `origin`.
    pub fn from_list(text: &str, origin: &str, last: Option<u64>, as_listed: bool, context: &Context) -> Result<Self> {
        let rows = read(text, as_listed, context).map_err(|error| error.in_text(origin, text))?;
        if rows.is_empty() {
            return Err(Error::input(format!("{origin} lists no P-position")).help(FORM));
        }
        Self::from_positions(&rows, last, as_listed, context)
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;\"'()[]{}".contains(c)
}

fn fields(text: &str) -> Vec<&str> {
    text.split(is_separator).filter(|field| !field.is_empty()).collect()
}

/// It is mostly words, unlike a damaged first position, and holds no position in brackets.
fn is_heading(line: &str) -> bool {
    let opens_with_digit = |text: &str| text.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let fields = fields(line);
    2 * fields.iter().filter(|field| field.starts_with(char::is_alphabetic)).count() > fields.len()
        && fields[0].starts_with(char::is_alphabetic)
        && !line.split(['(', '[']).skip(1).any(opens_with_digit)
}

/// A comment such as `# x y value`, which is how NumPy writes a heading.
fn commented_heading(line: &str) -> Option<&str> {
    let line = line.trim_start().strip_prefix('#')?;
    let names = Heading::new(line).names;
    let is_known = |name: &&str| names_an_entry(name) || looks_like_heap(name) && !name.starts_with(char::is_numeric);
    (names.len() > 1 && has_entry(&names) && names.iter().all(is_known)).then_some(line)
}

/// Whether a line of words, such as units or `NaN`, stands under a heading that it would hide the values of.
fn is_row_of(heading: &str, line: &str) -> bool {
    let heading = Heading::new(heading);
    let is_row = |fields: Vec<&str>| !has_entry(&fields) && !fields.iter().all(|name| looks_like_heap(name));
    heading.separator.is_some() && has_entry(&heading.names) && heading.fields(line).is_some_and(is_row)
}

fn has_entry(names: &[&str]) -> bool {
    names.iter().any(|name| names_an_entry(name))
}

/// One field for each name of the heading, however the row is punctuated.
fn under<'a>(heading: &Heading<'_>, row: &'a str) -> Option<Vec<&'a str>> {
    let plain = heading.fields(row).filter(|_| !row.contains(['(', '[', '{']));
    plain.or_else(|| Some(fields(row)).filter(|words| words.len() == heading.names.len()))
}

/// How the rows are laid out, by the last line of text above the first of them.
enum ListFormat<'a> {
    OnlyHeaps,
    /// As in a table in text, under `position  value`.
    HeapsThenEntry,
    ListColumns(ListColumns<'a>),
}

impl<'a> ListFormat<'a> {
    fn new(heading: Option<&'a str>, first_row: &str, text: &str) -> Result<Self> {
        let Some(heading) = heading.map(Heading::new) else { return Ok(Self::OnlyHeaps) };
        let is_short_heap = |name: &str| name.len() <= 2 && looks_like_heap(name) && name != "P";
        match heading.names[..] {
            [first, last] if first.eq_ignore_ascii_case("position") && names_an_entry(last) => Ok(Self::HeapsThenEntry),
            _ if under(&heading, first_row).is_some() => ListColumns::new(heading, text).map(Self::ListColumns),
            [.., last] if names_an_entry(last) || heading.separator.is_some() && has_entry(&heading.names) => {
                Err(Error::input("this heading names a column of values, but does not have the columns of the rows")
                    .at(span_in(text, heading.line))
                    .help("give each column one name, as in x,y,value; if this is a title, start it with #"))
            }
            // Pandas prints an index without a name.
            ref names if names.iter().all(|name| is_short_heap(name)) && fields(first_row).len() == names.len() + 1 => {
                Err(Error::input("the rows have one column more than this heading names")
                    .at(span_in(text, heading.line))
                    .help("if the first column numbers the rows, put `index` in front of the heading"))
            }
            _ => Ok(Self::OnlyHeaps),
        }
    }

    /// The fields of a row that are heaps, and those that say whether it is wanted.
    fn parts<'r>(&self, row: &'r str) -> Result<[Vec<&'r str>; 2]> {
        let Self::ListColumns(ListColumns { heading, heaps, entries, blank }) = self else {
            let before_brackets = row.split_once(['(', '[']).map_or("", |(before, _)| before);
            if matches!(self, Self::OnlyHeaps) && !fields(before_brackets).is_empty() {
                return Err(Error::input("this has something in front of a position in brackets")
                    .help("remove the numbers of the lines, and put every heap inside the brackets"));
            }
            let mut heaps = fields(row);
            let entry = heaps.pop_if(|_| matches!(self, Self::HeapsThenEntry));
            return Ok([heaps, entry.into_iter().collect()]);
        };
        let fields = under(heading, row).filter(|fields| blank.iter().all(|&column| fields[column].is_empty()));
        let fault =
            || Error::input(format!("this row does not have the columns of the heading `{}`", heading.line.trim()));
        let fields = fields.ok_or_else(|| fault().help("give each column a name, and each row a field for it"))?;
        Ok([heaps, entries].map(|columns| columns.iter().map(|&column| fields[column]).collect()))
    }
}

fn read(text: &str, as_listed: bool, context: &Context) -> Result<Vec<Vec<u64>>> {
    let at = |part| move |error: Error| error.at(span_in(text, part));
    let mut rows: Vec<Vec<u64>> = Vec::new();
    let (mut heading, mut start, mut ticker) = (None, None, context.ticker());
    for whole in text.split(LINE_ENDS) {
        let line = without_comment(whole);
        ticker.tick()?;
        context.check_memory((text.len() + rows.len() * BYTES_PER_ROW + line.len() * size_of::<&str>()) as u128)?;
        let is_text = |line| is_heading(line) && !heading.is_some_and(|heading| is_row_of(heading, line));
        if start.is_none() && (is_text(line) || commented_heading(whole).is_some()) {
            heading = commented_heading(whole).or(Some(line));
            continue;
        } else if heading == Some(line) {
            // Files that were joined bring their own headings.
            continue;
        }
        for position in line.split_inclusive([')', ']']).filter(|position| !position.chars().all(is_separator)) {
            ticker.tick()?;
            let (layout, _) = match &start {
                Some(start) => start,
                None => start.insert((ListFormat::new(heading, position, text)?, position)),
            };
            let [heaps, entries] = layout.parts(position).map_err(at(position.trim()))?;
            let verdicts = entries.iter().map(|word| is_losing(word).map_err(at(word))).collect::<Result<Vec<_>>>()?;
            if verdicts.contains(&false) && verdicts.contains(&true) {
                let message = "the columns of values in this row disagree on who wins";
                return Err(at(position.trim())(Error::input(message)).help("keep one of them"));
            } else if verdicts.contains(&false) {
                continue;
            }
            let row = heaps.iter().map(|word| heap(word).map_err(at(word))).collect::<Result<Vec<u64>>>()?;
            let complaint = match rows.first() {
                Some(first) => (first.len() != row.len()).then(|| format!("the first has {}", first.len())),
                None => (!(1..=MOST_HEAPS).contains(&row.len())).then(|| format!("there may be 1 to {MOST_HEAPS}")),
            };
            if let Some(complaint) = complaint {
                let message = format!("the number of heaps in this position is {}, but {complaint}", row.len());
                return Err(at(position.trim())(Error::input(message)).help(FORM));
            }
            rows.push(row);
        }
    }
    let numbered = start.filter(|_| !as_listed && is_numbered(&rows)).filter(|(layout, first)| match layout {
        ListFormat::OnlyHeaps => !first.contains(['(', '[']),
        ListFormat::HeapsThenEntry => false,
        ListFormat::ListColumns(columns) => columns.may_start_with_index(),
    });
    let Some((_, first)) = numbered else { return Ok(rows) };
    let message = "the first column counts up, so it may number the lines, as in a b-file, or be a heap";
    let how = "head the columns, as in `index x`, `n value` for Grundy values, or `x y` for two heaps";
    Err(at(first.trim())(Error::input(message)).help(message!("{}; or add {AsListed}", how)))
}

/// Whether the first of several columns counts up, other than in a list that has each row's mirror image, as Nim's has.
fn is_numbered(rows: &[Vec<u64>]) -> bool {
    // Two lines from 0, as in `0 0` and `1 2`, start too many lists of pairs.
    let counts_up = (rows.len() > 2 || rows.len() == 2 && rows[0][0] == 1)
        && rows[0].len() > 1
        && rows.windows(2).all(|pair| pair[0][0].checked_add(1) == Some(pair[1][0]));
    let partner = |row: &Vec<u64>| rows.get(usize::try_from(row[1].checked_sub(rows[0][0])?).ok()?);
    let has_mirror = |row: &Vec<u64>| row.len() == 2 && partner(row).is_some_and(|other| other[1] == row[0]);
    counts_up && !rows.iter().all(has_mirror)
}

fn heap(word: &str) -> Result<u64> {
    integer(word)
        .and_then(|number| u64::try_from(number).ok())
        .ok_or_else(|| Error::input("a heap must be a whole number from 0 up, in at most 19 plain digits").help(FORM))
}

fn is_losing(word: &str) -> Result<bool> {
    match word {
        "P" | "p" => Ok(true),
        "N" | "n" => Ok(false),
        _ => heap(word).map(|value| value == 0).map_err(|_| Error::input("this is not P, N or a Grundy value")),
    }
}
