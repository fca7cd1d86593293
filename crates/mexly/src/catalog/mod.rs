//! The games that mexly knows by name, and what is published about them.

pub mod hanoi;
pub mod impartial;
pub mod n_heap;
pub mod partizan;
pub mod scoring;

use std::sync::Arc;

use mexly_context::{Context, Error, Result, closest};
use mexly_rules::{Argument, Ruleset};

use crate::{Answer, Question};

pub struct Entry {
    /// In lower case, with hyphens.
    pub name: &'static str,
    /// One line.
    pub summary: &'static str,
    pub definition: Definition,
    /// Known results, a sentence each.
    pub known: &'static [&'static str],
    pub sources: &'static [&'static str],
    /// Words that may follow `mexly solve`.
    pub examples: &'static [&'static str],
    /// Answers from published results. `--no-theorems` skips it.
    pub theorem: Option<Method>,
}

/// A way to answer. It returns `None` where it does not apply, which it must check for itself:
/// the parameters, the play convention, and whether the position is a sum.
pub type Method = fn(Question<'_>) -> Result<Option<Answer>>;

pub enum Definition {
    /// Text in the rule language.
    Rules(&'static str),
    /// A game that the language cannot state well.
    Native(Native),
}

pub struct Native {
    /// The rules in words.
    pub description: &'static str,
    /// Each parameter's name and default. Other names are refused before `build` is called.
    pub parameters: &'static [(&'static str, &'static str)],
    pub build: Build,
    /// The game's own search, tried before the plain solver, with or without theorems.
    pub search: Option<Method>,
}

/// Receives every parameter, named and in the declared order, and whether play is misere.
pub type Build = fn(&[Argument], bool, &Context) -> Result<Arc<dyn Ruleset>>;

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    [impartial::ENTRIES, n_heap::ENTRIES, hanoi::ENTRIES, partizan::ENTRIES, scoring::ENTRIES].into_iter().flatten()
}

/// Ignores letter case, and takes `_` for `-`.
pub fn find(name: &str) -> Result<&'static Entry> {
    let wanted = name.trim().to_lowercase().replace('_', "-");
    entries().find(|entry| entry.name == wanted).ok_or_else(|| {
        let names = || entries().map(|entry| entry.name);
        let meant =
            closest(&wanted, names()).or_else(|| names().find(|known| wanted.len() > 3 && known.contains(&wanted)));
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                "`mexly games` lists the catalog; a game can also be an octal code, a rules file or rules".to_owned()
            }
        };
        Error::input(format!("there is no game `{name}`")).help(help)
    })
}
