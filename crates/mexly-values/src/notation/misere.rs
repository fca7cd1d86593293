//! Reads Conway's notation for misere games, such as `*2_2321`: options side by side, with subscripts.

use mexly_context::{Error, Result, Span};
use mexly_numbers::Int;

use super::Action;
use super::scan::{STAR, Scanner};

const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

/// Whether the arguments of this function are read as misere games.
pub fn takes_misere_games(function: &str) -> bool {
    ["genus", "misere"].iter().any(|name| function.eq_ignore_ascii_case(name))
}

/// The steps that make the game, if one starts here.
pub fn starred<'a>(scanner: &mut Scanner<'a>) -> Result<Option<Vec<Action<'a>>>> {
    let start = scanner.at;
    if !scanner.eat(STAR) {
        return Ok(None);
    }
    // The group in hand and those around it, each with how many games it has and where they start.
    let (mut steps, mut count, mut first, mut outer) = (Vec::new(), 0, scanner.at, Vec::new());
    if !scanner.rest().starts_with(|next: char| next.is_ascii_digit() || "([".contains(next)) {
        steps.push(Action::Heap(Int::ONE));
        count = 1;
    }
    loop {
        if count > 0 {
            subscripts(scanner, &mut steps)?;
        }
        if let Some(size) = heap(scanner)? {
            steps.push(Action::Heap(size));
            count += 1;
        } else if scanner.eat(&["("]) {
            outer.push((count, first));
            (count, first) = (0, scanner.at);
        } else {
            refuse_number(scanner, first)?;
            steps.extend((count != 1).then_some(Action::Options(count)));
            let Some((earlier, opening)) = outer.pop() else { return Ok(Some(steps)) };
            if !scanner.eat(&[")"]) {
                let error = Error::input("a parenthesis in this game is not closed").at(scanner.since(start));
                return Err(error.help("write the options side by side, without spaces, as in *(2_#0)32"));
            }
            (count, first) = (earlier + 1, opening);
        }
    }
}

/// A digit, or any number in square brackets.
fn heap(scanner: &mut Scanner<'_>) -> Result<Option<Int>> {
    if !scanner.eat(&["["]) {
        return Ok(digit(scanner, "0123456789"));
    }
    let size = scanner.take_while(|character| character.is_ascii_digit()).parse().ok().filter(|_| scanner.eat(&["]"]));
    size.map(Some).ok_or_else(|| Error::input("a large Nim heap is written as in *[12]").at(scanner.here()))
}

fn digit(scanner: &mut Scanner<'_>, digits: &str) -> Option<Int> {
    digits.chars().position(|digit| scanner.eat(&[digit.encode_utf8(&mut [0; 4])])).map(Int::from)
}

/// `#` makes the last game the only option of a new one, and a number adds that Nim heap to it.
fn subscripts(scanner: &mut Scanner<'_>, steps: &mut Vec<Action<'_>>) -> Result<()> {
    let mut is_in_braces = false;
    loop {
        is_in_braces = if is_in_braces { !scanner.eat(&["}"]) } else { scanner.eat(&["_{"]) };
        let is_due = is_in_braces || scanner.eat(&["_"]);
        if scanner.eat(&["#"]) {
            steps.push(Action::Options(1));
        } else if let Some(size) = if is_due { heap(scanner)? } else { digit(scanner, SUBSCRIPTS) } {
            steps.extend([Action::Heap(size), Action::Add]);
        } else if is_due {
            return Err(Error::input("a subscript is expected here").at(scanner.here()).help("as in *2_# or *2_{#1}"));
        } else {
            return Ok(());
        }
    }
}

/// `*12` and `*20` are no way that anybody lists options, so they must be slips for large heaps.
fn refuse_number(scanner: &Scanner<'_>, first: usize) -> Result<()> {
    let (text, span) = (scanner.text_since(first), Span::new(first, scanner.at));
    let digits = text.as_bytes();
    let is_a_list = digits.is_sorted_by(|a, b| a > b) && !matches!(digits, [_, b'0' | b'1']);
    if is_a_list || !digits.iter().all(u8::is_ascii_digit) {
        return Ok(());
    }
    let help = format!("write *[{text:.20}] for a Nim heap, or list the options in braces, as in {{*2, 0}}");
    Err(Error::input("in misere play, digits side by side are the options of a game").at(span).help(help))
}
