//! Checkpoints as files: locking one, and replacing it safely at each save.

mod contents;

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use mexly::{Checkpoint, Error, RULES, Result};

use self::contents::{Contents, State};
use crate::output::{self, Destination};
use crate::stop::{Temporary, unsaved_work};

/// By default a run works at least this many times as long as it took to save.
const WORK_PER_SAVE: u32 = 20;
/// A run that was just killed holds its lock until the system has cleared it away.
const LOCK_WAIT: Duration = Duration::from_secs(1);
const USUAL_INTERVAL: Duration = Duration::from_secs(60);

/// A checkpoint on disk. Each save writes a new file beside it, which then takes its place.
pub struct CheckpointFile {
    /// As the user gave it.
    name: String,
    path: PathBuf,
    /// Held to the end, so that two runs never overwrite each other's work.
    _lock: File,
    _unsaved: Arc<()>,
    contents: Mutex<Contents>,
    /// The rules of this run, and the parts that they share if the file has others.
    claim: OnceLock<(Vec<u8>, Option<Vec<String>>)>,
    interval: Option<Duration>,
    /// When the last save ended, and how long to work before the next.
    schedule: Mutex<(Instant, Duration)>,
    warn: Box<dyn Fn(&str) + Send + Sync>,
}

impl CheckpointFile {
    /// Fails at once if the file is damaged or nothing could be saved there. Later failures go to `warn`,
    /// and the run goes on. Without an `interval` it saves each minute, or less often if saving is slow.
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
        let (contents, claim, _unsaved, warn) = (Mutex::default(), OnceLock::new(), unsaved_work(), Box::new(warn));
        let file = Self { name, path, _lock: lock, _unsaved, contents, claim, interval, schedule, warn };
        file.remove_partial();
        *file.contents() = match File::open(&file.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Contents::default(),
            input => input.and_then(|input| Contents::read(input, &file)).map_err(|error| file.unreadable(error))??,
        };
        Ok(file)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        // Whoever deletes the file during a run must not keep that run from saving.
        if !self.path.exists() {
            contents.parts.clear();
        }
        contents
    }

    /// The subject in the file. Another spelling of the file's game adds its own rules to it.
    fn stored(&self, subject: &str) -> String {
        match self.claim.get() {
            Some((rules, Some(shared))) if !shared.iter().any(|part| part == subject) => {
                format!("{subject}; by the rules {}", rules.escape_ascii())
            }
            _ => subject.to_owned(),
        }
    }

    fn unreadable(&self, error: io::Error) -> Error {
        Error::io(format!("read {}", self.name), error)
    }

    /// The partial file has a fixed name, so that runs killed while saving leave at most one behind.
    fn replace(&self, subject: &str, state: &State<'_>) -> io::Result<()> {
        let (partial, old) = (beside(&self.path, "partial"), self.contents().clone());
        self.remove_partial();
        let temporary = Temporary::new(|| Ok((File::create_new(&partial)?, partial)))?;
        let file = temporary.file.try_clone()?;
        let write = |out: &mut dyn Write| old.write_with(subject, state, &self.path, out, &file);
        output::replace(&self.path, temporary, write, |error| error).map(|new| *self.contents() = new)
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

    fn subjects(&self) -> Vec<String> {
        self.contents().parts.iter().map(|part| part.subject.clone()).collect()
    }

    fn claim(&self, rules: Vec<u8>, shared: Option<Vec<String>>) -> bool {
        self.contents().rules.get_or_insert_with(|| rules.clone());
        self.claim.set((rules, shared)).is_ok()
    }

    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>> {
        let contents = self.contents();
        if subject == RULES {
            let rules = self.claim.get().map(|(rules, _)| rules).or(contents.rules.as_ref());
            return Ok(rules.map(|rules| Box::new(Cursor::new(rules.clone())) as _));
        }
        let subject = self.stored(subject);
        let Some(part) = contents.parts.iter().find(|part| part.subject == subject) else { return Ok(None) };
        let input = part.copy(&self.path, &mut io::sink()).and_then(|()| part.open(&self.path));
        Ok(Some(Box::new(input.map_err(|error| self.unreadable(error))?)))
    }

    fn is_due(&self) -> bool {
        let (last_save, wait) = *self.schedule.lock().unwrap_or_else(PoisonError::into_inner);
        last_save.elapsed() >= wait
    }

    fn save(&self, subject: &str, state: &State<'_>) {
        let began = Instant::now();
        if let Err(error) = self.replace(&self.stored(subject), state) {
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
