//! The ways to name a game.

use mexly_context::{Error, Result};
use mexly_rules::{Argument, is_octal_code};

/// A game as it was named, such as `NAME:a=2`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    pub source: Source,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// A catalog name, an octal code or a path.
    Name(String),
    /// Rules, and what messages call them.
    Text { text: String, origin: String },
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self> {
        let start = text.trim_start_matches(|next: char| next.is_whitespace() || next == '\u{feff}');
        let (first_word, _) = start.split_once(char::is_whitespace).unwrap_or_default();
        let opens_like_rules = first_word.eq_ignore_ascii_case("game") || first_word.eq_ignore_ascii_case("move");
        let extension = text.to_ascii_lowercase().find(".game");
        if text.trim().contains(['\n', ';']) || opens_like_rules && extension.is_none() {
            return Ok(Self::of_text(text, "rules"));
        }
        // A path may hold a colon of its own.
        let searched = extension.unwrap_or(0);
        let name_length = text[searched..].find(':').map_or(text.len(), |colon| searched + colon);
        let arguments = text[name_length..].split(':').skip(1).map(argument).collect::<Result<_>>()?;
        Ok(Self { source: Source::Name(text[..name_length].trim().to_owned()), arguments })
    }

    pub fn of_text(text: &str, origin: &str) -> Self {
        Self { source: Source::Text { text: text.to_owned(), origin: origin.to_owned() }, arguments: Vec::new() }
    }

    /// The name, if it is neither in the catalog nor an octal code, and so can only be a file.
    pub fn unknown_name(&self) -> Option<&str> {
        match &self.source {
            Source::Name(name) if crate::catalog::find(name).is_err() && !is_octal_code(name) => Some(name),
            _ => None,
        }
    }
}

fn argument(text: &str) -> Result<Argument> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
    let (name, value) = match text.split_once('=') {
        Some((name, value)) if is_name(name.trim()) => (Some(name.trim().to_owned()), value.trim()),
        _ => (None, text.trim()),
    };
    if value.is_empty() {
        return Err(Error::input("a parameter has no value").help("write it as in GAME:a=2; the empty set is {}"));
    }
    Ok(Argument { name, value: value.to_owned() })
}
