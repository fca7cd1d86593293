//! Refuses school arithmetic that would read as a value, such as `2*3*4`. Whatever a program prints is let through.

use mexly_context::{Error, Result, Span};

use super::scan::{MINUS, Scanner};

pub const PRODUCT: &str = "a product is written times(2, 3)";
pub const POWER: &str = "a power is written pow(2, 10)";

/// What joined parts can be. Printed values have them in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum JoinedPart<'a> {
    Number(&'a str),
    /// With the count, as it was typed.
    Ups(&'a str),
    /// A power of up, a tiny or a miny.
    Small,
    Star(&'a str),
}

impl<'a> JoinedPart<'a> {
    fn of(text: &'a str) -> Self {
        let count = &text[text.trim_end_matches(is_digit).len()..];
        match text.chars().next() {
            Some('*' | '∗') => Self::Star(count),
            Some('^' | '↑' | '⇑' | 'v' | '↓' | '⇓') if !text.ends_with(['>', ']']) => Self::Ups(count),
            Some('0'..='9' | '.') => Self::Number(text),
            _ if Scanner::new(text).sees(MINUS) => Self::Number(text),
            _ => Self::Small,
        }
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// Checks that the part at `next` may be joined to the one at `last`.
pub fn check_join(line: &str, last: Span, next: Span) -> Result<()> {
    let (before, after) = (&line[..last.start], &line[next.end..]);
    let [first, second] = [last, next].map(|span| &line[span.start..span.end]);
    let is_arithmetic = match (JoinedPart::of(first), JoinedPart::of(second)) {
        // Nobody means a product of 1, or of nothing.
        (JoinedPart::Star(""), JoinedPart::Small | JoinedPart::Ups(_)) => {
            !["", "1"].contains(&&before[before.trim_end_matches(|c| is_digit(c) || c == '/' || c == '.').len()..])
        }
        (JoinedPart::Number(_) | JoinedPart::Star(_), JoinedPart::Ups("") | JoinedPart::Star("")) => {
            ["^", "*", "∗"].contains(&second) && starts_with_negative(after.trim_start())
        }
        // The other arrows are no signs of arithmetic.
        (_, JoinedPart::Ups(count)) if count.is_empty() || !second.starts_with('^') => false,
        (JoinedPart::Star(_), JoinedPart::Ups(_) | JoinedPart::Star(_))
        | (JoinedPart::Ups(_) | JoinedPart::Small, JoinedPart::Ups(_)) => true,
        (_, JoinedPart::Star(count)) if count == "1" || count.starts_with('0') => true,
        (JoinedPart::Small, JoinedPart::Star(count)) => !count.is_empty() && first.ends_with(')'),
        (JoinedPart::Number(number), JoinedPart::Ups(count) | JoinedPart::Star(count)) => {
            let is_spelled_out = second.starts_with('^') && (["1", "2"].contains(&count) || count.starts_with('0'));
            is_spelled_out || !is_printed(number) || is_in_formula(before, after)
        }
        _ => false,
    };
    if !is_arithmetic {
        return Ok(());
    }
    let meant = if second.starts_with('^') { POWER } else { PRODUCT };
    Err(Error::input("this looks like arithmetic, but here * is a star and ^ is an up")
        .at(last.to(next))
        .help(format!("{meant}; to add stars and ups, put spaces and signs between them, as in 2 + ^3 + *4 - 1")))
}

/// Whether a program could write this number before a star or an up: not 0, and no decimal.
fn is_printed(number: &str) -> bool {
    let (top, bottom) = number.split_once('/').unwrap_or((number, ""));
    let is_in_lowest_terms = bottom.is_empty() || bottom != "1" && top.ends_with(['1', '3', '5', '7', '9']);
    is_in_lowest_terms && !number.contains('.') && !top.trim_start_matches(|c| !is_digit(c)).starts_with('0')
}

/// As after the sign in `2^-1` and `2*-(3)`.
fn starts_with_negative(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    scanner.eat(MINUS) && scanner.rest().starts_with(|first| is_digit(first) || first == '.' || first == '(')
}

/// Whether a sign with no space ties the value to another number, as in `2^10-1` and `1+2*3`.
fn is_in_formula(before: &str, after: &str) -> bool {
    MINUS.iter().chain(&["+"]).any(|sign| {
        before.strip_suffix(sign).is_some_and(|rest| rest.ends_with(is_digit))
            || after.strip_prefix(sign).is_some_and(|rest| rest.starts_with(is_digit))
    })
}

/// Checks what follows a value: `7//2` is no comment, and `1,000` no list.
pub fn check_sequel(line: &str, end: usize) -> Result<()> {
    let (before, after) = line.split_at(end);
    if let Some(comment) = after.trim_start_matches([' ', '\t']).strip_prefix("//")
        && let Some(comment) = comment.lines().next()
        && comment.contains(is_digit)
        && comment.chars().all(|character| is_digit(character) || " +-*/^().".contains(character))
    {
        return Err(Error::input("this looks like a division, but // starts a comment")
            .at(Span::new(end, end + after.find("//").unwrap_or(0) + 2))
            .help("a fraction is written 7/2, and a comment can start with #"));
    }
    let group = after.strip_prefix(",0").map(|rest| rest.len() - rest.trim_start_matches(is_digit).len());
    if before.ends_with(is_digit) && group == Some(2) {
        return Err(Error::input("this could be one number or several")
            .at(Span::new(end, end + 4))
            .help("write a number without commas, and a list without leading zeros"));
    }
    Ok(())
}
