//! The games that mexly knows by name, and what is published about them.

mod entry;
pub mod hanoi;
pub mod impartial;
pub mod n_heap;
pub mod partizan;
pub mod scoring;

pub use entry::{Build, Definition, Entry, Native};
use mexly_context::{Error, Result, closest};
use mexly_engine::Strategy;
pub use partizan::functions::FUNCTIONS;

/// Methods for games of the catalog that know their game by its moves, and so serve a user's own rules too.
pub const STRATEGIES: &[&dyn Strategy] = &[&n_heap::Layers];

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
