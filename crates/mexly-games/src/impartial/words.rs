//! Wording that keeps an explanation readable when the heaps are huge.

use mexly_numbers::Int;

const MOST_DIGITS: usize = 40;
const MOST_ITEMS: usize = 200;

/// The number, or its two ends and its length.
pub(super) fn brief(n: &Int) -> String {
    let digits = n.to_string();
    match digits.len() {
        ..=MOST_DIGITS => digits,
        length => format!("{}...{} ({length} digits)", &digits[..10], &digits[length - 10..]),
    }
}

pub(super) fn pair(x: &Int, y: &Int) -> String {
    format!("({}, {})", brief(x), brief(y))
}

/// The items between separators. A long list ends with dots, and the rest is never computed.
pub(super) fn listed(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let mut shown: Vec<String> = items.into_iter().take(MOST_ITEMS + 1).collect();
    if let Some(last) = shown.get_mut(MOST_ITEMS) {
        *last = "...".into();
    }
    shown.join(separator)
}

/// `yes` or `no`.
pub(super) fn either(condition: bool, yes: &'static str, no: &'static str) -> &'static str {
    if condition { yes } else { no }
}
