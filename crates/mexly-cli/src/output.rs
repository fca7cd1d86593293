//! What a command gives back: its output, never mixed with a progress bar, its remarks and errors, and its status.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::atomic::Ordering;

use mexly::{Cause, Error, Result};
use mexly_run::output::Stream;

use crate::progress;
use crate::spelling::flags;

pub struct Output(BufWriter<Screen>);

struct Screen {
    stdout: Stream,
    is_terminal: bool,
}

pub fn failure(error: io::Error) -> Error {
    Error::io("write the output", error)
}

/// A remark on standard error. With the terminal gone there is nobody left to tell.
pub fn note(text: impl Display) {
    progress::clear();
    writeln!(io::stderr(), "{text}").ok();
}

impl Output {
    pub fn new() -> Self {
        let screen = Screen { stdout: Stream::new(io::stdout()), is_terminal: io::stdout().is_terminal() };
        Self(BufWriter::with_capacity(1 << 16, screen))
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        writeln!(self, "{text}").map_err(failure)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_terminal {
            progress::clear();
        }
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Answered = 0,
    /// A claim is false, or a certificate is rejected.
    False = 1,
    BadInput = 2,
    /// A limit was reached, or something is unknown.
    Limit = 3,
    /// What shells report for SIGINT.
    Interrupted = 130,
}

pub fn report(error: Error) -> Status {
    let is_stopping = mexly_run::stop::flag().load(Ordering::Relaxed);
    // A pipe that was given up on, or whose reader got the same signal, is not the cause.
    let error = if is_stopping && matches!(error, Error::Io(_)) { Error::limit(Cause::Cancelled) } else { error };
    let (label, status) = match &error {
        // The reader has seen enough, as with `| head`.
        Error::Io(failure) if failure.1.kind() == ErrorKind::BrokenPipe => return Status::Answered,
        Error::Input(_) | Error::Io(_) => ("error", Status::BadInput),
        Error::Limit(limit) if limit.cause == Cause::Cancelled => ("stopped", Status::Interrupted),
        Error::Limit(_) => ("stopped", Status::Limit),
    };
    writeln!(io::stderr(), "{label}: {}", error.spelled(flags)).ok();
    status
}
