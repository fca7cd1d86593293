//! Reading users' text files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use mexly::{Context, Error, Result, byte_size};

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
