//! Whole numbers that a text leaves open. The unknown `k` is written `{k}`, where its digits will stand.

use mexly_numbers::Int;

/// The unknowns of a [`RulesFamily`](crate::RulesFamily). A single game has none.
#[derive(Debug, Clone, Default)]
pub struct Unknowns {
    pub names: Vec<String>,
    /// Whether they stand in the text of the rules too. If not, `{k}` is a set there, as in a rules file.
    pub in_text: bool,
}

impl Unknowns {
    /// Names a member, as in `a = 1, b = 2`.
    pub fn member(&self, values: &[Int]) -> String {
        self.equations(values, "=", ", ")
    }

    /// The condition that picks out a member.
    pub fn condition_for(&self, values: &[Int]) -> String {
        self.equations(values, "==", " and ")
    }

    fn equations(&self, values: &[Int], sign: &str, link: &str) -> String {
        Vec::from_iter(self.names.iter().zip(values).map(|(name, value)| format!("{name} {sign} {value}"))).join(link)
    }

    pub(crate) fn of_text(&self) -> &[String] {
        if self.in_text { &self.names } else { &[] }
    }
}

/// The index of the unknown with which `text` starts, and what follows it.
pub(crate) fn strip_unknown<'t>(text: &'t str, names: &[String]) -> Option<(usize, &'t str)> {
    let inside = text.strip_prefix('{')?;
    (0..).zip(names).find_map(|(index, name)| Some((index, inside.strip_prefix(name.as_str())?.strip_prefix('}')?)))
}

/// `text` with each `{NAME}` replaced by its value.
pub fn fill_unknowns(mut text: &str, names: &[String], values: &[String]) -> String {
    let mut filled = String::new();
    while let Some(open) = text.find('{') {
        let unknown = strip_unknown(&text[open..], names).map(|(index, rest)| (values[index].as_str(), rest));
        let (value, rest) = unknown.unwrap_or(("{", &text[open + 1..]));
        // In parentheses, so that `n - {k}` and `{k}^2` mean what they say.
        let [before, after] = if value.starts_with('-') { ["(", ")"] } else { [""; 2] };
        filled.extend([&text[..open], before, value, after]);
        text = rest;
    }
    filled + text
}
