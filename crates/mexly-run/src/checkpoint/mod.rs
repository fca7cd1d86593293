//! Checkpoints as files.
//!
//! A file holds the line `mexly checkpoint 1`, a line with the subject, the kernel's state, and the
//! CRC-32 of all that in four little-endian bytes. A change to any state's layout needs a new version
//! or a new subject.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use mexly::{Checkpoint, Error, Result};

use crate::output::{self, Destination};
use crate::stop::{Temporary, UnsavedWork};

const SIGNATURE: &str = "mexly checkpoint ";
const VERSION: &str = "1\n";
/// By default a run works at least this many times as long as it took to save.
const WORK_PER_SAVE: u32 = 20;
/// A run that was just killed holds its lock until the system has cleared it away.
const LOCK_WAIT: Duration = Duration::from_secs(1);
const USUAL_INTERVAL: Duration = Duration::from_secs(60);

pub struct CheckpointFile {
    /// As the user gave it.
    name: String,
    path: PathBuf,
    /// Held to the end, so that two runs never overwrite each other's work.
    _lock: File,
    _unsaved: UnsavedWork,
    interval: Option<Duration>,
    /// When the last save ended, and how long to work before the next.
    schedule: Mutex<(Instant, Duration)>,
    warn: Box<dyn Fn(&str) + Send + Sync>,
}

impl CheckpointFile {
    /// Fails at once if nothing could be saved there. Later failures go to `warn`, and the run goes on.
    /// Without an `interval` it saves each minute, or less often if saving is slow.
    pub fn open(
        destination: &Destination,
        interval: Option<Duration>,
        warn: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self> {
        let name = destination.name().to_owned();
        let failed = |error| Error::io(format!("keep a checkpoint in {name}"), error);
        let Some(path) = destination.file().map(Path::to_owned) else {
            return Err(Error::input(format!("the checkpoint {name} is not an ordinary file")).help("name a file"));
        };
        let lock = File::create(beside(&path, "lock")).map_err(failed)?;
        // Some network file systems have no locks, which is no reason to refuse them.
        let began = Instant::now();
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            if began.elapsed() >= LOCK_WAIT {
                return Err(Error::input(format!("another run is using the checkpoint {name}"))
                    .help("wait for that run to end, or name another file"));
            }
            std::thread::sleep(LOCK_WAIT / 50);
        }
        let schedule = Mutex::new((Instant::now(), interval.unwrap_or(USUAL_INTERVAL)));
        let file =
            Self { name, path, _lock: lock, _unsaved: UnsavedWork::begin(), interval, schedule, warn: Box::new(warn) };
        file.remove_partial();
        Ok(file)
    }

    /// Reads the whole file, and leaves `input` at the subject.
    fn verify(&self, input: &mut BufReader<File>) -> io::Result<Result<()>> {
        let mut first_line = Vec::new();
        input.take(64).read_until(b'\n', &mut first_line)?;
        let Some(version) = first_line.strip_prefix(SIGNATURE.as_bytes()) else {
            let message = format!("{} is not a mexly checkpoint, or its beginning is damaged", self.name);
            return Ok(Err(Error::input(message).help("it was left untouched; name another file")));
        };
        let covered = input.get_ref().metadata()?.len().saturating_sub(4);
        let (mut sum, mut stored) = (Summed::new(io::sink()), [0; 4]);
        input.rewind()?;
        io::copy(&mut input.take(covered), &mut sum)?;
        input.read_exact(&mut stored)?;
        if sum.hasher.finalize() != u32::from_le_bytes(stored) {
            return Ok(Err(self.damaged("its checksum does not match")));
        }
        if version != VERSION.as_bytes() {
            let message = format!("the checkpoint {} is in a format that this version cannot read", self.name);
            return Ok(
                Err(Error::input(message).help("it was left untouched; use the version of mexly that wrote it")),
            );
        }
        input.seek(io::SeekFrom::Start(first_line.len() as u64))?;
        Ok(Ok(()))
    }

    /// The partial file has a fixed name, so that runs killed while saving leave at most one behind.
    fn replace(&self, subject: &str, state: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let partial = beside(&self.path, "partial");
        self.remove_partial();
        let write = |out: &mut dyn Write| {
            let mut out = Summed::new(out);
            writeln!(out, "{SIGNATURE}{VERSION}{subject}")?;
            state(&mut out)?;
            out.inner.write_all(&out.hasher.finalize().to_le_bytes())
        };
        output::replace(&self.path, Temporary::new(|| Ok((File::create_new(&partial)?, partial)))?, write, |error| {
            error
        })
    }

    /// Nothing is lost if this fails: the next save starts the file afresh.
    fn remove_partial(&self) {
        fs::remove_file(beside(&self.path, "partial")).ok();
    }
}

impl Checkpoint for CheckpointFile {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>> {
        let failed = |error| Error::io(format!("read {}", self.name), error);
        let mut input = match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => BufReader::with_capacity(1 << 16, file.map_err(failed)?),
        };
        self.verify(&mut input).map_err(failed)??;
        let mut line = Vec::new();
        input.by_ref().take(subject.len() as u64 + 1).read_to_end(&mut line).map_err(failed)?;
        if line.strip_suffix(b"\n") != Some(subject.as_bytes()) {
            return Err(self.of_other_work());
        }
        Ok(Some(Box::new(input)))
    }

    fn is_due(&self) -> bool {
        let (last_save, wait) = *self.schedule.lock().unwrap_or_else(PoisonError::into_inner);
        last_save.elapsed() >= wait
    }

    fn save(&self, subject: &str, state: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        let began = Instant::now();
        if let Err(error) = self.replace(subject, state) {
            (self.warn)(&format!("cannot save the latest work in {}, which stays as it was: {error}", self.name));
        }
        let wait = self.interval.unwrap_or(USUAL_INTERVAL.max(began.elapsed() * WORK_PER_SAVE));
        *self.schedule.lock().unwrap_or_else(PoisonError::into_inner) = (Instant::now(), wait);
    }
}

impl Drop for CheckpointFile {
    fn drop(&mut self) {
        // A lock file that stays behind is unlocked, and does no harm.
        fs::remove_file(beside(&self.path, "lock")).ok();
    }
}

/// A hidden file in the same folder.
fn beside(path: &Path, role: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(format!(".mexly-{role}"));
    path.with_file_name(name)
}

/// Sums what is written through it.
struct Summed<W> {
    inner: W,
    hasher: crc32fast::Hasher,
}

impl<W> Summed<W> {
    fn new(inner: W) -> Self {
        Self { inner, hasher: crc32fast::Hasher::new() }
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
