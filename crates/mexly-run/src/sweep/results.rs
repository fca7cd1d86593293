//! The file of a sweep's rows. It grows by whole lines, and a row goes only once a better one is in it.

use std::collections::{BTreeMap, HashMap};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use mexly::sweep::{Member, RowFailure, RowWorth, Sweep, SweepRow};
use mexly::{Context, Error, Result};

use super::RowFormat;
use super::stored::{self, StoredRow};
use crate::output::{Destination, Files, sync_folder};

/// The open file of a sweep, and what its rows say of each game.
pub struct ResultsFile {
    destination: Destination,
    out: Box<dyn Write + Send>,
    /// What `out` leads to, locked and at its end. A stream has no rows to resume from.
    file: Option<Arc<File>>,
    format: RowFormat,
    line_end: &'static [u8],
    /// The games that need not be tried again, and how each failed if it did.
    done: HashMap<Member, Option<RowFailure>>,
    /// Where the rows are that later ones may replace.
    weak: HashMap<Member, Vec<(Range<u64>, RowWorth)>>,
}

impl ResultsFile {
    /// Creates the file, or shows `visit` those of its rows that this run cannot improve on. A last line
    /// that a crash cut short is dropped. A file that holds anything but rows of this sweep is refused,
    /// and left as it is.
    pub fn open(
        path: &Path,
        format: Option<RowFormat>,
        sweep: &Sweep,
        context: &Context,
        visit: &mut dyn FnMut(SweepRow),
    ) -> Result<Self> {
        let mut files = Files::default();
        files.game(&sweep.definition().game);
        sweep.definition().files.keys().for_each(|name| files.input("rules", Path::new(name)));
        let destination = files.output("output", path)?;
        let (name, format) = (destination.name(), format.unwrap_or_else(|| RowFormat::of_file(path)));
        let failed = |error| destination.failure(error);
        let (mut done, mut weak) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let (mut start, mut line_end) = (format.header(sweep), &b"\n"[..]);
        let (out, file): (Box<dyn Write + Send>, _) = match destination.file() {
            None => (Box::new(destination.stream()?), None),
            Some(path) => {
                // Not opened to append, since Windows would then refuse to shorten it.
                let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
                let mut file = Arc::new(opened.map_err(failed)?);
                // Some cluster file systems have no locks, and there the shards' own files keep them apart.
                if let Err(TryLockError::WouldBlock) = file.try_lock() {
                    return Err(Error::input(format!("another sweep is writing {name}"))
                        .help("give each shard a file of its own, and join them afterwards"));
                }
                let layout = stored::read((&file, name), format, sweep, context, &mut |stored| {
                    if stored.is_weak {
                        weak.entry(stored.member).or_default().push((stored.place, sweep.worth(&stored.row)));
                    } else if done.insert(stored.member, RowFailure::of(&stored.row)).is_none() {
                        visit(stored.row);
                    }
                })?;
                file.set_len(layout.end).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
                if !layout.is_blank {
                    start.clear();
                }
                start.splice(..0, layout.lacks_line_end.then_some(b'\n'));
                line_end = layout.line_end;
                sync_folder(path);
                (Box::new(Arc::clone(&file)), Some(file))
            }
        };
        let mut results = Self { destination, out, file, format, line_end, done, weak };
        results.append(&start).map(|()| results)
    }

    pub fn holds(&self, member: &Member) -> bool {
        self.done.contains_key(member)
    }

    /// How a game that the file holds failed, if it did.
    pub fn failure(&self, member: &Member) -> Option<RowFailure> {
        *self.done.get(member)?
    }

    /// Whether the file has a row for the game that this run may improve on.
    pub fn has_weak_row(&self, member: &Member) -> bool {
        self.weak.contains_key(member)
    }

    pub fn format(&self) -> RowFormat {
        self.format
    }

    /// Whole lines, in the file's format.
    pub fn append(&mut self, lines: &[u8]) -> Result<()> {
        let ended = || Vec::from_iter(lines.split(|&byte| byte == b'\n')).join(self.line_end);
        let written = if self.line_end == b"\n" { self.out.write_all(lines) } else { self.out.write_all(&ended()) };
        written.map_err(|error| self.destination.failure(error))
    }

    /// Of the rows of a game that was tried again, keeps the one that says most, in the place of the first.
    pub fn close(mut self, sweep: &Sweep) -> Result<()> {
        let Some(file) = self.file.as_deref() else { return Ok(()) };
        let failed = |error| self.destination.failure(error);
        file.sync_all().map_err(failed)?;
        if self.weak.is_empty() {
            return Ok(());
        }
        // By its start, where a line ends and what takes its place.
        let mut changes = BTreeMap::new();
        let mut replace = |StoredRow { member, place, row, .. }| {
            if self.weak.get(&member).is_some_and(|old| old.iter().all(|(old, _)| old.start != place.start)) {
                let mut lines = self.weak.remove(&member).unwrap_or_default();
                lines.push((place, sweep.worth(&row)));
                // Among equals this is the last, which is the new one.
                let mut best = lines.iter().max_by_key(|(_, worth)| *worth).map(|(line, _)| line.clone());
                lines.sort_by_key(|(line, _)| line.start);
                changes.extend(lines.into_iter().map(|(line, _)| (line.start, (line.end, best.take()))));
            }
        };
        let name = self.destination.name();
        stored::read((file, name), self.format, sweep, &Context::default(), &mut replace)?;
        if changes.is_empty() {
            return Ok(());
        }
        self.destination.write(|out| {
            let mut copy = |part: Range<u64>| {
                let mut file = file;
                file.seek(SeekFrom::Start(part.start))?;
                io::copy(&mut file.take(part.end - part.start), out).map(drop)
            };
            let mut reached = 0;
            for (start, (end, best)) in changes {
                copy(reached..start).and_then(|()| best.map_or(Ok(()), &mut copy)).map_err(failed)?;
                reached = end;
            }
            copy(reached..u64::MAX).map_err(failed)
        })
    }
}
