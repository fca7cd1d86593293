//! Opens a game by any of its names, rules files included.

use std::path::Path;

use mexly::rules::MOST_TEXT_BYTES;
use mexly::{Context, Game, Result, Settings, Source, Spec};

use crate::files::read_text;

pub fn open_game(name: &str, settings: Settings, context: &Context) -> Result<Game> {
    Game::from_spec(&read_spec(name)?, settings, context)
}

/// Parses a game's name, and reads its rules if it is a file. A catalog name never means a file.
pub fn read_spec(name: &str) -> Result<Spec> {
    let mut spec = Spec::parse(name)?;
    if let Some(name) = spec.unknown_name().filter(|name| name.contains(['.', '/', '\\']) || Path::new(name).is_file())
    {
        spec.source =
            Source::Text { text: read_text(Path::new(name), MOST_TEXT_BYTES as u64)?, origin: name.to_owned() };
    }
    Ok(spec)
}
