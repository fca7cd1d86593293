//! Reading users' text files, and opening a game that may be named by one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use mexly::rules::MOST_TEXT_BYTES;
use mexly::{Context, Error, Game, Result, Settings, Source, Spec, byte_size};

use crate::stop;

const MOST_LIST_BYTES: u64 = 100_000_000;

/// The text of a list of terms or positions.
pub fn read_list(path: &Path, context: &Context) -> Result<String> {
    context.check_memory(path.metadata().map_or(0, |metadata| metadata.len()).min(MOST_LIST_BYTES).into())?;
    read_text(path, MOST_LIST_BYTES)
}

/// The UTF-8 text of a file of at most `most_bytes`, without a byte-order mark.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let failed = |error| Error::io(format!("read {}", path.display()), error);
    let (owned, mut bytes) = (path.to_owned(), Vec::new());
    let read = move || File::open(owned)?.take(most_bytes + 1).read_to_end(&mut bytes).map(|_| bytes);
    let bytes = stop::wait_for(read).map_err(failed)?;
    if bytes.len() as u64 > most_bytes {
        let limit = byte_size(most_bytes.into());
        return Err(Error::input(format!("{} is larger than the limit of {limit} for such a file", path.display())));
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        Error::input(format!("line {line} of {} is not UTF-8 text", path.display())).help("save the file as UTF-8")
    })?;
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

pub fn open_game(name: &str, settings: Settings, context: &Context) -> Result<Game> {
    Game::from_spec(&read_spec(name)?, settings, context)
}

/// Parses a game's name, and reads its rules if it is a file. A catalog name never means a file.
pub fn read_spec(name: &str) -> Result<Spec> {
    let mut spec = Spec::parse(name)?;
    let is_file = |name: &&str| name.contains(['.', '/', '\\']) || Path::new(name).is_file();
    if let Some(origin) = spec.unknown_name().filter(is_file).map(str::to_owned) {
        spec.source = Source::Text { text: read_text(Path::new(&origin), MOST_TEXT_BYTES as u64)?, origin };
    }
    Ok(spec)
}
