//! What the formats write to.

use std::cell::Cell;
use std::io::{self, Write};

use mexly_context::Error;

/// Holds a heading back until there is a position, so that work which is refused at its start, as
/// with another game's checkpoint, prints nothing.
pub struct Held<'a> {
    pub out: &'a mut dyn Write,
    pub heading: Vec<u8>,
    pub has_begun: &'a Cell<bool>,
}

impl Held<'_> {
    const MOST_BYTES: usize = 1 << 20;

    pub fn release(&mut self) -> io::Result<()> {
        if self.heading.is_empty() { Ok(()) } else { self.out.write_all(&std::mem::take(&mut self.heading)) }
    }
}

impl Write for Held<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.has_begun.get() && self.heading.len() < Self::MOST_BYTES {
            return self.heading.write(bytes);
        }
        self.release().and_then(|()| self.out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub fn failed(error: io::Error) -> Error {
    Error::io("write the table", error)
}
