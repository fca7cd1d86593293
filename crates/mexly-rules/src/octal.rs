//! Octal codes, written out as rules.

use mexly_context::{Error, Result, Span};

/// Whether `text` was meant as an octal code, rightly written or not.
pub fn is_octal_code(text: &str) -> bool {
    let is_digits = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    text.split_once('.').is_some_and(|(whole, places)| text.len() > 1 && is_digits(whole) && is_digits(places))
}

/// The rules of a code such as `0.77`. Digit k says how k tokens may be taken from a heap:
/// 1 if they are all of it, 2 leaving one heap, 4 leaving two.
pub fn octal_rules(code: &str) -> Result<String> {
    let refuse = |message: &str, at: usize, help: &str| {
        Err(Error::input(message).at(Span::new(at, at + 1)).help(help).in_text("the octal code", code))
    };
    let Some((whole, places)) = code.split_once('.').filter(|_| is_octal_code(code)) else {
        return refuse("this is not an octal code", 0, "write one like 0.77 or 4.07");
    };
    if !["", "0", "4"].contains(&whole) {
        let help = "a move that takes nothing can only split a heap, which is 4";
        return refuse("an octal code has 0 or 4 before the point", 0, help);
    }
    if let Some(at) = code.find(['8', '9']) {
        let help = "for a game that leaves three heaps, write its rules: move (a) + (b) + (n - 1 - a - b) ...";
        return refuse("an octal code has only the digits 0 to 7", at, help);
    }
    let whole = if whole.is_empty() { "0" } else { whole };
    let mut text = format!("game octal_{whole}_{}(n)\n", places.trim_end_matches('0'));
    for (taken, digit) in whole.bytes().chain(places.bytes()).map(|digit| digit - b'0').enumerate() {
        let lines = [
            format!("move (0) if n == {taken}\n"),
            format!("move (n - {taken}) if n > {taken}\n"),
            format!("move (a) + (n - {taken} - a) for a in 1..(n - {taken})/2\n"),
        ];
        text.extend(lines.into_iter().enumerate().filter(|(bit, _)| digit >> bit & 1 == 1).map(|(_, line)| line));
    }
    Ok(text)
}
