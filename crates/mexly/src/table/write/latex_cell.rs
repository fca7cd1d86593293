//! The text of one cell of a LaTeX table, broken into lines that fit a page.
//!
//! Widths are in hundredths of an em, and are upper bounds for the standard fonts.

use std::fmt::Display;

use mexly_context::latex_name;

/// Leaves room for a few coordinates beside a value.
pub const WIDEST_VALUE: usize = 2300;
/// Leaves room for a number of twenty digits beside a name.
const WIDEST_NAME: usize = 1700;
/// Only a name of a hundred letters or so is cut short.
const MOST_NAME_LINES: usize = 8;

/// The lines of a cell, each with its width.
pub(super) type LatexCell = Vec<(String, usize)>;

pub const USUAL_BYTES: u128 = 80;

/// Digits, or an outcome.
pub fn plain(text: impl Display) -> LatexCell {
    let text = text.to_string();
    wrapped(text.split_inclusive(|_| true).map(|letter| (letter, text_width(letter))), WIDEST_VALUE)
}

/// A backslash parts the names.
pub fn names(names: &[&str]) -> LatexCell {
    let mut pieces = Vec::new();
    for name in names {
        pieces.extend((!pieces.is_empty()).then(|| (" $\\backslash$ ".to_owned(), 120)));
        for letter in name.split_inclusive(|_| true) {
            let text = if name.len() == 1 && letter != "_" { format!("${name}$") } else { latex_name(letter) };
            let usual = if name.len() == 1 { 110 } else { text_width(letter) };
            let width = if text.contains("[U+") { 600 } else { usual };
            pieces.push((text, width));
        }
    }
    let mut cell = wrapped(pieces.iter().map(|(text, width)| (text.as_str(), *width)), WIDEST_NAME);
    if cell.len() > MOST_NAME_LINES {
        cell.splice(MOST_NAME_LINES - 1.., [("\\dots".to_owned(), 150)]);
    }
    cell
}

pub fn math(formula: &str) -> LatexCell {
    let mut rest = formula;
    let pieces = std::iter::from_fn(|| (!rest.is_empty()).then(|| take_option(&mut rest)));
    let mut cell = wrapped(pieces, WIDEST_VALUE);
    cell.iter_mut().for_each(|(line, _)| *line = format!("${line}$"));
    cell
}

fn wrapped<'a>(pieces: impl Iterator<Item = (&'a str, usize)>, widest: usize) -> LatexCell {
    let mut lines = LatexCell::new();
    for (piece, width) in pieces {
        match lines.last_mut() {
            Some((line, taken)) if *taken + width <= widest => {
                line.push_str(piece);
                *taken += width;
            }
            _ => lines.push((piece.to_owned(), width)),
        }
    }
    lines
}

fn text_width(letter: &str) -> usize {
    match letter.as_bytes() {
        [b'0'..=b'9'] => 50,
        [b'm' | b'w' | b'P' | b'N' | b'L' | b'R' | b'D'] => 84,
        [b'a'..=b'z' | b'_'] => 56,
        _ => 125,
    }
}

/// Takes as far as the next comma or bar, or as much of that as fits a line, so that a sign stays with its digits.
fn take_option<'a>(rest: &mut &'a str) -> (&'a str, usize) {
    let (start, mut width) = (*rest, 0);
    loop {
        let (taken, mut after) = (&start[..start.len() - rest.len()], *rest);
        let more = take_atom(&mut after);
        let ends = rest.is_empty() || taken.ends_with(',') || taken.ends_with("\\mid") || width + more > WIDEST_VALUE;
        if ends && !taken.is_empty() {
            return (taken, width);
        }
        (*rest, width) = (after, width + more);
    }
}

/// Takes what no line break may part, such as a fraction, or a symbol with its scripts. Returns its width.
fn take_atom(rest: &mut &str) -> usize {
    let mut width = take_symbol(rest);
    while let Some(script) = rest.strip_prefix(['_', '^']) {
        *rest = script;
        width += take_symbol(rest) * 17 / 20 + 10;
    }
    width
}

fn take_symbol(rest: &mut &str) -> usize {
    let first = rest.chars().next().map_or(0, char::len_utf8);
    let word = rest[first..].bytes().take_while(u8::is_ascii_alphabetic).count().max(1);
    let symbol;
    (symbol, *rest) = rest.split_at(rest.ceil_char_boundary(if rest.starts_with('\\') { 1 + word } else { first }));
    match symbol {
        "{" => {
            let mut width = 0;
            while !rest.is_empty() && !rest.starts_with('}') {
                width += take_atom(rest);
            }
            *rest = rest.strip_prefix('}').unwrap_or(rest);
            width
        }
        "\\frac" => take_symbol(rest).max(take_symbol(rest)) * 17 / 20 + 25,
        "\\boldsymbol" => take_symbol(rest),
        " " => 0,
        "," | ";" | "[" | "]" | "(" | ")" | "\\ " | "\\langle" | "\\rangle" => 45,
        "\\{" | "\\}" | "\\ast" | "\\uparrow" | "\\downarrow" | "\\emptyset" | "g" => 52,
        "\\mid" => 85,
        _ if symbol.bytes().all(|byte| byte.is_ascii_digit()) => 50,
        _ => 135,
    }
}
