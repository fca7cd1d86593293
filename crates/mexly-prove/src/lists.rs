//! Lists in a sentence.

/// As in "1, 2 or 3", where `link` is "or".
pub fn spoken(items: impl IntoIterator<Item = impl ToString>, link: &str) -> String {
    let all = Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ");
    all.rsplit_once(", ").map_or(all.clone(), |(most, last)| format!("{most} {link} {last}"))
}
