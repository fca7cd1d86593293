//! Reads a known sequence: an OEIS b-file, or a list of terms as people type or paste it.

use mexly_context::{Error, Result, Span};
use mexly_numbers::Int;

const LONGEST_TERM: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Terms {
    /// The index of the first term, if the text gives indices.
    pub offset: Option<i128>,
    pub values: Vec<Int>,
}

/// The numbers of one line, and where it is.
struct Line {
    numbers: Vec<Int>,
    span: Span,
}

impl Terms {
    /// Lines that each hold an index and a term are a b-file. Anything else is a list of terms.
    pub fn parse(text: &str, origin: &str) -> Result<Self> {
        Self::of_lines(lines(text).map_err(|error| error.in_text(origin, text))?, origin)
            .map_err(|error| error.in_text(origin, text))
    }

    fn of_lines(lines: Vec<Line>, origin: &str) -> Result<Self> {
        let index_of = |line: &Line| i64::try_from(&line.numbers[0]).ok().map(i128::from);
        let offset = match &lines[..] {
            [] => return Err(Error::input(format!("{origin} holds no terms"))),
            [first, second, ..] if first.numbers.len() == 2 && second.numbers.len() == 2 => index_of(first),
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

/// The lines that hold numbers. Comments are dropped, and so are headings above the first number.
fn lines(text: &str) -> Result<Vec<Line>> {
    let is_separator = |letter: char| letter.is_whitespace() || ",;[]{}()\"'…\u{feff}".contains(letter);
    let span_of = |part: &str| {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        Span::new(start, start + part.len())
    };
    let mut lines = Vec::new();
    for line in text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default()) {
        let words = line.split(is_separator).map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty());
        let words: Vec<(&str, Option<Int>)> = words.map(|word| (word, integer(word))).collect();
        if words.iter().all(|(_, number)| number.is_none()) && (lines.is_empty() || words.is_empty()) {
            continue;
        }
        let number = |(word, number): (&str, Option<Int>)| {
            number.ok_or_else(|| {
                Error::input(format!("expected a whole number of at most {LONGEST_TERM} digits here"))
                    .at(span_of(word))
                    .help("a line that starts with # is a comment")
            })
        };
        lines.push(Line { numbers: words.into_iter().map(number).collect::<Result<_>>()?, span: span_of(line) });
    }
    Ok(lines)
}

fn integer(word: &str) -> Option<Int> {
    let digits = word.strip_prefix(['-', '−', '+']).unwrap_or(word);
    let is_plain = digits.len() <= LONGEST_TERM && digits.bytes().all(|byte| byte.is_ascii_digit());
    let size: Int = is_plain.then(|| digits.parse().ok())??;
    Some(if word.starts_with(['-', '−']) { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(offset: Option<i128>, values: &[i32]) -> Terms {
        Terms { offset, values: values.iter().map(|&value| value.into()).collect() }
    }

    #[test]
    fn lists_are_read_as_people_type_them() {
        for text in ["0,1,-2", "[0, 1, −2, ...]", "0\r\n1\r\n\r\n-2\r\n", "A000001\n0; 1;\n-2.", "0 1 -2…"] {
            assert_eq!(Terms::parse(text, "list").unwrap(), terms(None, &[0, 1, -2]), "{text}");
        }
    }

    #[test]
    fn indexed_lines_give_the_offset() {
        for text in ["# b-file\n1 5\n2 7\n3 7\n\n", "n,value\r\n1,5\r\n2,7\r\n3,7", "1\t5\r2\t7 # note\r\"3\";\"7\""] {
            assert_eq!(Terms::parse(text, "b.txt").unwrap(), terms(Some(1), &[5, 7, 7]), "{text}");
        }
    }

    #[test]
    fn faults_name_their_line() {
        for (text, place) in [("1 5\n2 7\n4 7", "b.txt:3:1"), ("1, 2\n3, x, 4", "b.txt:2:4"), ("1, 2.5", "b.txt:1:4")] {
            let message = Terms::parse(text, "b.txt").unwrap_err().to_string();
            assert!(message.contains(place), "{message}");
        }
    }
}
