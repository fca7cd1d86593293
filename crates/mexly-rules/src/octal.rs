//! Octal and hexadecimal codes, written out as rules.

use mexly_context::{Error, Result, Span};

/// Whether `text` was meant as an octal or hexadecimal code, rightly written or not.
pub fn is_octal_code(text: &str) -> bool {
    text.split_once('.').is_some_and(|(whole, places)| {
        // Other letters before the point are left to the names of files.
        let is_whole = whole.eq_ignore_ascii_case("c") || whole.bytes().all(|byte| byte.is_ascii_digit());
        text.len() > 1 && is_whole && places.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// The rules of a code such as `0.77` or `0.3F3`. Digit k says how k tokens may be taken from a heap:
/// 1 if they are all of it, 2 leaving one heap, 4 leaving two, 8 leaving three.
pub fn octal_rules(code: &str) -> Result<String> {
    let refuse = |message: &str, help: &str| {
        Err(Error::input(message).at(Span::new(0, 1)).help(help).in_text("the octal code", code))
    };
    let capitals = code.to_ascii_uppercase();
    let Some((whole, places)) = capitals.split_once('.').filter(|_| is_octal_code(code)) else {
        return refuse("this is not an octal code", "write one like 0.77, 4.07 or 0.3F3");
    };
    if !["", "0", "4", "8", "C"].contains(&whole) {
        let help = "a move that takes nothing can only split a heap: 4 in two, 8 in three, C either way";
        return refuse("an octal code has 0 or 4 before the point, and a hexadecimal one may have 8 or C", help);
    }
    let whole = if whole.is_empty() { "0" } else { whole };
    let digits = Vec::from_iter(whole.chars().chain(places.chars()).filter_map(|digit| digit.to_digit(16)));
    let kind = if digits.iter().all(|&digit| digit < 8) { "octal" } else { "hexadecimal" };
    let mut text = format!("game {kind}_{whole}_{}(n)\n", places.trim_end_matches('0'));
    for (taken, digit) in digits.into_iter().enumerate() {
        let rest = format!("n - {taken}");
        let lines = [
            format!("move (0) if n == {taken}\n"),
            format!("move ({rest}) if n > {taken}\n"),
            format!("move (a) + ({rest} - a) for a in 1..({rest})/2\n"),
            format!("move (a) + (b) + ({rest} - a - b) for a in 1..({rest})/3, b in a..({rest} - a)/2\n"),
        ];
        text.extend(lines.into_iter().enumerate().filter(|(bit, _)| digit >> bit & 1 == 1).map(|(_, line)| line));
    }
    Ok(text)
}
