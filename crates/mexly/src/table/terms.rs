//! Reads a known sequence: an OEIS b-file, or a list of terms as people type or paste it.

use mexly_context::{Context, Error, LINE_ENDS, Result, Span};
use mexly_numbers::Int;

use super::spreadsheet::{MOST_DIGITS, integer, span_in, without_comment};

/// What reading takes for a term on a line of its own.
const BYTES_PER_WORD: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Terms {
    /// The index of the first term, if the text gives indices.
    pub offset: Option<i128>,
    pub values: Vec<Int>,
}

/// The numbers of one line, and where it is.
struct TermLine {
    numbers: Vec<Int>,
    span: Span,
}

impl Terms {
    /// Lines that each hold an index and a term are a b-file. Anything else is a list of terms.
    pub fn parse(text: &str, origin: &str, context: &Context) -> Result<Self> {
        let terms = lines(text, context).and_then(|(columns, lines)| Self::of_lines(columns, lines, origin));
        terms.map_err(|error| error.in_text(origin, text))
    }

    fn of_lines(columns: usize, lines: Vec<TermLine>, origin: &str) -> Result<Self> {
        let index_of = |line: &TermLine| i64::try_from(&line.numbers[0]).ok().map(i128::from);
        let has_pairs = lines.windows(2).any(|pair| pair.iter().all(|line| line.numbers.len() == 2));
        // Rows whose terms are blank, as unknown ones are in a CSV file, may leave no two pairs together.
        let has_gaps = lines.iter().map(|line| line.numbers.len()).max() == Some(2) && counts_up(&lines);
        let is_indexed = has_pairs || has_gaps || columns == 2;
        let offset = match &lines[..] {
            [] => return Err(Error::input(format!("{origin} holds no terms"))),
            [first, ..] if columns > 2 => {
                return Err(Error::input(format!("this is a table of {columns} columns, not a sequence"))
                    .at(first.span)
                    .help("keep the terms, and at most their indices"));
            }
            [first, ..] if is_indexed && lines.iter().take(2).all(|line| line.numbers.len() <= 2) => index_of(first),
            _ => None,
        };
        for (line, index) in lines.iter().zip(offset.into_iter().flat_map(|offset| offset..)) {
            if line.numbers.len() != 2 || index_of(line) != Some(index) {
                return Err(Error::input(format!("expected the index {index} and one term here")).at(line.span).help(
                    "a b-file has consecutive indices; for a plain list, put the terms on one line or one to a line",
                ));
            }
        }
        let values = lines.into_iter().flat_map(|line| line.numbers.into_iter().skip(usize::from(offset.is_some())));
        Ok(Self { offset, values: values.collect() })
    }
}

/// How many columns a header names, and the lines that hold numbers. Comments and other headings are dropped.
fn lines(text: &str, context: &Context) -> Result<(usize, Vec<TermLine>)> {
    let is_separator = |letter: char| letter.is_whitespace() || ",;[]{}()\"'`…\u{feff}".contains(letter);
    let span_of = |part| span_in(text, part);
    let (mut bytes, mut ticker) = (text.len(), context.ticker());
    let (mut heading, mut columns, mut lines) = ("", 0, Vec::new());
    for line in text.split(LINE_ENDS).map(without_comment) {
        let words = line.split(is_separator).map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty());
        let read = |word| {
            bytes += BYTES_PER_WORD;
            ticker.tick().and_then(|()| context.check_memory(bytes as u128)).map(|()| (word, integer(word)))
        };
        let words: Vec<(&str, Option<Int>)> = words.map(read).collect::<Result<_>>()?;
        let Some((first, _)) = words.first() else { continue };
        let is_text = first.starts_with(char::is_alphabetic) && words.iter().all(|(_, number)| number.is_none());
        if lines.is_empty() && is_text {
            heading = line;
            continue;
        } else if lines.is_empty() {
            columns = column_count(heading, line);
        }
        let fault = || Error::input(format!("expected a whole number of at most {MOST_DIGITS} digits here"));
        let number = |(word, number): (_, Option<Int>)| {
            number.ok_or_else(|| fault().at(span_of(word)).help("a line that starts with # is a comment"))
        };
        lines.push(TermLine { numbers: words.into_iter().map(number).collect::<Result<_>>()?, span: span_of(line) });
    }
    let is_index = heading.trim_matches(is_separator).eq_ignore_ascii_case("n");
    if is_index && counts_up(&lines) && lines.iter().all(|line| line.numbers.len() == 1) {
        return Err(Error::input("this column holds indices, and there is none of terms")
            .at(span_of(heading))
            .help("add the terms; if these are the terms, remove the heading"));
    }
    Ok((columns, lines))
}

/// Whether several lines start with consecutive numbers.
fn counts_up(lines: &[TermLine]) -> bool {
    lines.len() > 2 && lines.windows(2).all(|pair| &pair[0].numbers[0] + Int::ONE == pair[1].numbers[0])
}

/// How many columns `heading` stands over, or 0 if it is only a title.
fn column_count(heading: &str, first_row: &str) -> usize {
    // The OEIS sets its columns two tabs apart, and spreadsheets may end each row with a separator.
    let width =
        |line: &str| line.replace("\t\t", "\t").trim_end_matches([',', ';', '\t', ' ']).split([',', ';', '\t']).count();
    let named = width(heading);
    let words: Vec<&str> = heading.split_whitespace().collect();
    let count = words.len();
    match words[..] {
        [_, .., "value" | "outcome"] if named == 1 && first_row.split_whitespace().count() == count => count,
        _ if count > 1 && !first_row.contains([',', ';', '\t']) => 0,
        _ if width(first_row) <= named => named,
        _ => 0,
    }
}
