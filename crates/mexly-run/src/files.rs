//! Reading users' text files, and replacing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use mexly::{Error, Result, byte_size};

/// The UTF-8 text of a file of at most `most_bytes`, without a byte-order mark.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let failed = |error| Error::io(format!("read {}", path.display()), error);
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes)).map_err(failed)?;
    if bytes.len() as u64 > most_bytes {
        let limit = byte_size(most_bytes.into());
        return Err(Error::input(format!("{} is larger than the limit of {limit} for such a file", path.display())));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        Error::input(format!("line {line} of {} is not UTF-8 text", path.display())).help("save the file as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// The one name of a file that need not exist yet. `None` if its folder does not.
pub fn resolve(path: &Path) -> Option<PathBuf> {
    let in_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder)
}

/// Refuses an `-o` that names one of a command's inputs, each of which is given with what it is.
pub fn check_spared(output: &Path, inputs: &[(&str, Option<&Path>)]) -> Result<()> {
    let target = resolve(output);
    match inputs.iter().find(|(_, input)| target.is_some() && input.and_then(resolve) == target) {
        Some((what, _)) => {
            Err(Error::input(format!("-o {} would replace the {what}", output.display())).help("name another file"))
        }
        None => Ok(()),
    }
}

/// Writes beside `path` and renames on success, so a failure leaves the old file as it was.
pub fn write_atomically<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let failed = |error: io::Error| Error::io(format!("write {}", path.display()), error);
    let fill = |file: &File| {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        let written = write(&mut writer)?;
        writer.flush().map_err(failed).map(|()| written)
    };
    let existing = fs::metadata(path).ok();
    // A rename would replace a device or a pipe instead of writing to it.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fill(&File::options().write(true).open(path).map_err(failed)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let temporary = tempfile::Builder::new()
        .prefix(".mexly-")
        .make_in(target.parent().unwrap_or(&target), |name| File::create_new(name))
        .map_err(failed)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions()).map_err(failed)?;
    }
    let written = fill(temporary.as_file())?;
    temporary.as_file().sync_all().map_err(failed)?;
    temporary.persist(&target).map_err(|error| failed(error.error))?;
    Ok(written)
}
