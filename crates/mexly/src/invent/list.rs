//! Reads a list of wanted P-positions, as people type it and as `mexly table` writes it.

use mexly_context::{Error, Result, Span};

use super::Wanted;
use super::board::{Board, MOST_HEAPS, Point};

const FORM: &str = "write one position on each line, such as `3 5`, or put each in parentheses; `#` starts a comment";

impl Wanted {
    /// The board runs to `last` in every heap, or else as far as the list does. A list whose positions
    /// are all in increasing order, or all in decreasing order, stands for every order of the heaps,
    /// unless it is to be taken `as_listed`. Messages call the text `origin`.
    pub fn from_list(text: &str, origin: &str, last: Option<u64>, as_listed: bool) -> Result<Self> {
        let rows = read(text).map_err(|error| error.in_text(origin, text))?;
        let Some(heaps) = rows.first().map(Vec::len) else {
            return Err(Error::input(format!("{origin} lists no P-position")).help(FORM));
        };
        let increasing = rows.iter().all(|row| row.is_sorted());
        let decreasing = rows.iter().all(|row| row.is_sorted_by(|a, b| a >= b));
        let unordered = !as_listed && increasing != decreasing;

        let reach = |heap: usize| {
            let heaps = rows.iter().flat_map(|row| if unordered { &row[..] } else { &row[heap..=heap] });
            last.or(heaps.max().copied()).unwrap_or(0)
        };
        let last: Vec<u64> = (0..heaps).map(reach).collect();
        let board = Board::new(&last)?;
        let on_board = rows.iter().filter(|row| row.iter().zip(&last).all(|(heap, last)| heap <= last));
        let points =
            on_board.map(|row| -> Point { std::array::from_fn(|heap| row.get(heap).map_or(0, |&n| n as u32)) });
        let (points, order) = match unordered {
            true => (points.flat_map(|point| board.arrangements(&point)).collect(), ", with the heaps in any order"),
            false => (points.collect(), ""),
        };
        Ok(Self::new(board, points, format!("{} and the listed positions{order}", board.show(&Point::default()))))
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;\"'()[]{}".contains(c)
}

fn fields(text: &str) -> Vec<&str> {
    text.split(is_separator).filter(|field| !field.is_empty()).collect()
}

/// A spreadsheet's error, such as `#DIV/0!` or `#N/A`, starts no comment: it is a damaged position.
fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let word = after.split(is_separator).next().unwrap_or(after);
    let is_error =
        word == "N/A" || (word.len() > 1 && word.ends_with(['!', '?']) && !word.contains(char::is_lowercase));
    if is_error { line } else { before }
}

/// It is mostly words, unlike a damaged first position, and holds no position in brackets.
fn is_heading(line: &str) -> bool {
    let opens_with_digit = |text: &str| text.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let fields = fields(line);
    2 * fields.iter().filter(|field| field.starts_with(char::is_alphabetic)).count() > fields.len()
        && fields[0].starts_with(char::is_alphabetic)
        && !line.split(['(', '[']).skip(1).any(opens_with_digit)
}

fn read(text: &str) -> Result<Vec<Vec<u64>>> {
    let span = |part: &str| {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        Span::new(start, start + part.len())
    };
    let mut rows: Vec<Vec<u64>> = Vec::new();
    // Under a header that ends with `value` or `outcome`, the last column says which rows are P.
    let (mut judged, mut started) = (false, false);
    for line in text.split(['\n', '\r']).map(without_comment) {
        let words = fields(line);
        if !started && is_heading(line) {
            judged = words.last().is_some_and(|word| ["value", "outcome"].contains(&word.to_lowercase().as_str()));
            continue;
        }
        for position in line.split_inclusive([')', ']']) {
            let mut words = fields(position);
            if words.is_empty() {
                continue;
            }
            started = true;
            if judged && !words.pop().map_or(Ok(false), |word| is_losing(word).map_err(|error| error.at(span(word))))? {
                continue;
            }
            let row = words.iter().map(|word| heap(word).map_err(|error| error.at(span(word))));
            let row = row.collect::<Result<Vec<u64>>>()?;
            let complaint = match rows.first() {
                Some(first) if first.len() != row.len() => format!("the first has {}", first.len()),
                None if !(1..=MOST_HEAPS).contains(&row.len()) => format!("there may be 1 to {MOST_HEAPS}"),
                _ => {
                    rows.push(row);
                    continue;
                }
            };
            let message = format!("the number of heaps in this position is {}, but {complaint}", row.len());
            return Err(Error::input(message).at(span(position.trim())).help(FORM));
        }
    }
    Ok(rows)
}

fn heap(word: &str) -> Result<u64> {
    // Data frames write whole numbers as 3.0.
    word.strip_suffix(".0")
        .unwrap_or(word)
        .parse()
        .map_err(|_| Error::input("a heap must be a whole number from 0 up, in at most 19 plain digits").help(FORM))
}

fn is_losing(word: &str) -> Result<bool> {
    match word {
        "P" | "p" => Ok(true),
        "N" | "n" => Ok(false),
        _ => word.parse().map(|value: u64| value == 0).map_err(|_| Error::input("this is not P, N or a Grundy value")),
    }
}
