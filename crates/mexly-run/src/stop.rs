//! What it takes to end the process on request: the flag that asks, and the files that must be seen to first.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long a pipe may keep a run waiting that has been asked to stop.
const PATIENCE: Duration = Duration::from_millis(200);

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static UNSAVED_WORK: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The flag that asks all work in the process to stop.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&REQUESTED)
}

/// Whether ending the process now could lose work that a checkpoint is about to hold.
pub fn has_unsaved_work() -> bool {
    Arc::strong_count(&UNSAVED_WORK) > 1
}

/// Removes the temporary files, and lets no more be made while `end` ends the process.
pub fn tidy_and(end: impl FnOnce()) {
    let paths = temporary_files();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    end();
}

/// Makes a call that may wait on a pipe for ever. A run with unsaved work cannot simply be ended
/// there, so it leaves the call to another thread, and gives up on it when asked to stop.
pub(crate) fn wait_for<T: Send + 'static>(call: impl FnOnce() -> io::Result<T> + Send + 'static) -> io::Result<T> {
    if !has_unsaved_work() {
        return call();
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(call())))?;
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) if !REQUESTED.load(Ordering::Relaxed) => {}
            Err(_) => return Err(io::Error::other("interrupted")),
        }
    }
}

/// Counts as unsaved work for as long as the result lives.
pub(crate) fn unsaved_work() -> Arc<()> {
    Arc::clone(&UNSAVED_WORK)
}

/// A file that is removed when this is dropped, or when the process is ended.
pub(crate) struct Temporary {
    pub file: File,
    pub path: PathBuf,
}

impl Temporary {
    pub fn new(create: impl FnOnce() -> io::Result<(File, PathBuf)>) -> io::Result<Self> {
        let mut paths = temporary_files();
        let (file, path) = create()?;
        paths.push(path.clone());
        Ok(Self { file, path })
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // This fails once the file has been renamed into place.
        fs::remove_file(&self.path).ok();
        temporary_files().retain(|path| *path != self.path);
    }
}

fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}
