//! Standard output, buffered, and never mixed with a progress bar.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use mexly::{Error, Result};
use mexly_run::output::Stream;

use crate::progress;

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
        Self(BufWriter::with_capacity(
            1 << 16,
            Screen { stdout: Stream::new(io::stdout()), is_terminal: io::stdout().is_terminal() },
        ))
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
