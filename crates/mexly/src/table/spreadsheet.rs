//! Tables as spreadsheets and people keep them: fields that stay text, headings and comments.

use std::borrow::Cow;

use mexly_context::Span;
use mexly_numbers::Int;

pub(super) const MOST_DIGITS: usize = 10_000;
/// From 10^11 on, spreadsheets write an exponent and drop digits.
const MOST_EXPONENT: usize = 10;

/// A CSV field, with a leading `'` if it would be taken for a formula. A negative number or fraction is harmless.
pub fn guard_field(text: &str) -> Cow<'_, str> {
    let is_formula = match text.as_bytes() {
        [b'-', rest @ ..] => !rest.iter().all(|&byte| byte.is_ascii_digit() || byte == b'/'),
        [first, ..] => b"=+@\t\r".contains(first),
        [] => false,
    };
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// The line above the rows of a table that a person or a program has saved.
pub(crate) struct Heading<'a> {
    pub line: &'a str,
    pub names: Vec<&'a str>,
    /// `None` for spaces.
    pub separator: Option<char>,
}

impl<'a> Heading<'a> {
    pub fn new(line: &'a str) -> Self {
        let separator = ['\t', ';', ','].into_iter().find(|&mark| split(line, Some(mark)).len() > 1);
        Self { line, names: split(line, separator), separator }
    }

    /// One field for each name, without quotes or guard. Empty ones at the end may be missing or extra.
    pub fn fields<'r>(&self, row: &'r str) -> Option<Vec<&'r str>> {
        let (mut fields, count) = (split(row, self.separator), self.names.len());
        let is_blank = |rest: Option<&[&str]>| rest.unwrap_or_default().iter().all(|field| field.is_empty());
        let fits = is_blank(fields.get(count..)) && is_blank(self.names.get(fields.len()..));
        fields.resize(count, &row[row.len()..]);
        fits.then_some(fields)
    }
}

/// A whole number, also as data frames and NumPy write it: `3.0` or `1.200e+01`.
pub(crate) fn integer(word: &str) -> Option<Int> {
    let unsigned = word.strip_prefix(['-', '−', '+']).unwrap_or(word);
    let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent = exponent.parse().ok().filter(|&exponent: &usize| exponent <= MOST_EXPONENT)?;
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    // In some languages 1.000 is a thousand.
    let may_be_thousands = decimal == unsigned && fraction.len() == 3;
    let fraction = fraction.trim_end_matches('0');
    let digits = [whole, fraction, &"0".repeat(exponent.checked_sub(fraction.len())?)].concat();
    let is_plain = (1..=MOST_DIGITS).contains(&whole.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
    let size: Int = (is_plain && !may_be_thousands).then(|| digits.parse().ok())??;
    Some(if word.starts_with(['-', '−']) { -size } else { size })
}

/// Whether a column of this name says who wins, or gives the value.
pub(crate) fn names_an_entry(name: &str) -> bool {
    const NAMES: &str = "value outcome grundy grundyvalue grundynumber nimvalue nimber sg sgvalue spraguegrundy";
    let letters = String::from_iter(name.chars().filter(|letter| letter.is_alphabetic())).to_lowercase();
    // `value_` is a coordinate that mexly has renamed.
    !name.ends_with('_') && NAMES.split(' ').any(|known| known == letters.trim_end_matches('s'))
}

/// The same, or it gives another entry that a table can hold, which says neither.
pub(super) fn names_any_entry(name: &str) -> bool {
    names_an_entry(name) || ["remoteness", "genus"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a column of this name only numbers the rows.
pub(crate) fn names_an_index(name: &str) -> bool {
    ["index", "idx", "unnamed: 0"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a reader would take a column of this name for something other than a coordinate.
pub(super) fn is_reserved(name: &str) -> bool {
    names_any_entry(name) || names_an_index(name) || ["left_stop", "right_stop"].contains(&&*name.to_lowercase())
}

/// At each separator outside quotes and parentheses.
fn split(line: &str, separator: Option<char>) -> Vec<&str> {
    let (mut is_quoted, mut depth) = (false, 0usize);
    let is_separator = |letter: char| {
        is_quoted ^= letter == '"';
        depth = (depth + usize::from(letter == '(')).saturating_sub(usize::from(letter == ')'));
        !is_quoted && depth == 0 && separator.map_or(letter.is_whitespace(), |mark| letter == mark)
    };
    let fields = line.split(is_separator).filter(|field| separator.is_some() || !field.is_empty());
    let is_padding = |letter: char| letter.is_whitespace() || "\"'\u{feff}".contains(letter);
    fields.map(|field| field.trim_matches(is_padding)).collect()
}

/// A spreadsheet's error, such as `#DIV/0!` or `#N/A`, starts no comment: it stands where a number should be.
pub(crate) fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let word =
        after.split(|letter: char| letter.is_whitespace() || ",;\"')]}".contains(letter)).next().unwrap_or(after);
    let is_error =
        word == "N/A" || (word.len() > 1 && word.ends_with(['!', '?']) && !word.contains(char::is_lowercase));
    if is_error { line } else { before }
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(crate) fn span_in(text: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    Span::new(start, start + part.len())
}
