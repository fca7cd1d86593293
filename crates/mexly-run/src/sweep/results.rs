//! The file of a sweep's rows. It only ever grows, by whole lines.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use mexly::sweep::{Member, Row, Sweep};
use mexly::{Error, Result};

use super::Format;
use super::format::LineReader;

/// Far longer than any row, so that a file of another kind is refused without being read whole.
const LONGEST_LINE: u64 = 1 << 28;

pub struct Results {
    file: File,
    path: PathBuf,
    format: Format,
    done: HashSet<Member>,
}

impl Results {
    /// Creates the file, or shows `visit` the rows that it holds. A last line that a crash cut short
    /// is dropped. A file that holds anything but rows of this sweep is refused, and left as it is.
    pub fn open(path: &Path, format: Option<Format>, sweep: &Sweep, visit: &mut dyn FnMut(Row)) -> Result<Self> {
        let failed = |error| Error::io(format!("use {}", path.display()), error);
        let file = File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        let format = format.unwrap_or_else(|| Format::of_file(path));
        let mut results = Self { file, path: path.to_owned(), format, done: HashSet::new() };
        let mut kept = 0;
        // A pipe or a device has no rows to resume from.
        if results.file.metadata().map_err(failed)?.is_file() {
            // Some cluster file systems have no locks, and there the shards' own files keep them apart.
            if let Err(TryLockError::WouldBlock) = results.file.try_lock() {
                return Err(Error::input(format!("another sweep is writing {}", path.display()))
                    .help("give each shard a file of its own, and join them afterwards"));
            }
            let end;
            (end, kept) = results.read(sweep, visit)?;
            results.file.set_len(end).map_err(failed)?;
        }
        if kept == 0 {
            results.append(&format.header(sweep))?;
        }
        Ok(results)
    }

    pub fn holds(&self, member: &Member) -> bool {
        self.done.contains(member)
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Whole lines, in the file's format.
    pub fn append(&mut self, lines: &[u8]) -> Result<()> {
        self.file.write_all(lines).map_err(|error| Error::io(format!("write {}", self.path.display()), error))
    }

    /// Returns where the last whole line ends, and how many lines are not blank.
    fn read(&mut self, sweep: &Sweep, visit: &mut dyn FnMut(Row)) -> Result<(u64, usize)> {
        let failed = |error: io::Error| Error::io(format!("read {}", self.path.display()), error);
        let mut rows = LineReader::new(self.format);
        let header = rows.read(&self.format.header(sweep), sweep);
        let openings = [self.format.opening(sweep).into_bytes(), self.format.header(sweep)];
        let mut reader = BufReader::new(&self.file);
        let (mut end, mut kept, mut bytes) = (0, 0, Vec::new());
        for number in 1.. {
            bytes.clear();
            let len = (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(failed)? as u64;
            let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            let refuse = || {
                Error::input(format!("line {number} of {} is not a row of this sweep", self.path.display())).help(
                    "the file was left untouched; to resume, give the game, variables, question and format \
                     that made it, or else name another file",
                )
            };
            if !bytes.ends_with(b"\n") {
                let starts_alike =
                    |opening: &Vec<u8>| opening.starts_with(line) || (!opening.is_empty() && line.starts_with(opening));
                if len == LONGEST_LINE || !openings.iter().any(starts_alike) {
                    return Err(refuse());
                }
                break;
            }
            end += len;
            if line.iter().all(|&byte| byte == b',') {
                continue;
            }
            kept += 1;
            let row = rows.read(line, sweep).ok_or_else(refuse)?;
            // Shards that were joined bring their own headers.
            if Some(&row) != header.as_ref() {
                let member =
                    sweep.variables().iter().map(|name| row[name].as_str()?.parse().ok()).collect::<Option<_>>();
                if self.done.insert(member.filter(|_| row["sweep"] == sweep.id()).ok_or_else(refuse)?) {
                    visit(row);
                }
            }
        }
        Ok((end, kept))
    }
}
