//! The bytes of a checkpoint file, as `docs/checkpoints.md` lays them out.
//!
//! A change to any state's layout needs a new version or a new subject.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Take, Write};
use std::path::Path;

use crc32fast::Hasher;
use mexly::saved::{write_list, write_number};
use mexly::{Checkpoint, Error, Result};

const SIGNATURE: &str = "mexly checkpoint ";
const VERSION: &str = "1\n";
/// The second line of a file of parts.
const PARTS: &str = "tables";
/// An empty text, no `misere` and no arguments.
const NO_RULES: [u8; 24] = [0; 24];

pub type State<'a> = dyn Fn(&mut dyn Write) -> io::Result<()> + 'a;

/// What a file holds. The states stay on disk, since they may fill gigabytes.
#[derive(Clone, Default)]
pub struct Contents {
    pub rules: Option<Vec<u8>>,
    pub parts: Vec<SavedPart>,
}

/// Where a state lies in the file, and its checksum when the file was last read or written whole.
#[derive(Clone)]
pub struct SavedPart {
    pub subject: String,
    start: u64,
    len: u64,
    sum: u32,
}

impl Contents {
    /// Checks the whole file in one pass. The inner error is its refusal by `owner`.
    pub fn read(file: File, owner: &dyn Checkpoint) -> io::Result<Result<Self>> {
        let (end, mut file, mut line) = (file.metadata()?.len().saturating_sub(4), BufReader::new(file), Vec::new());
        file.by_ref().take(64).read_until(b'\n', &mut line)?;
        let Some(version) = line.strip_prefix(SIGNATURE.as_bytes()) else {
            let message = format!("{} is not a mexly checkpoint, or its beginning is damaged", owner.name());
            return Ok(Err(Error::input(message).help("it was left untouched; name another file")));
        };
        file.rewind()?;
        let (mut input, mut stored) = (Summed::new(file.by_ref().take(end)), [0; 4]);
        let contents = read_line(&mut input).and_then(|_| Self::list(&mut input, end));
        io::copy(&mut input, &mut io::sink())?;
        let sum = input.hasher.finalize();
        file.read_exact(&mut stored)?;
        Ok(if sum != u32::from_le_bytes(stored) {
            Err(owner.damaged("its checksum does not match"))
        } else if version != VERSION.as_bytes() {
            let message = format!("the checkpoint {} is in a format that this version cannot read", owner.name());
            Err(Error::input(message).help("it was left untouched; use the version of mexly that wrote it"))
        } else {
            contents.map_err(|error| owner.damaged(&error.to_string()))
        })
    }

    fn list(input: &mut Summed<impl Read>, end: u64) -> io::Result<Self> {
        let subject = read_line(input)?;
        if subject != PARTS {
            // Earlier releases gave a long run the file to itself: one state after its subject, and no rules.
            return Ok(Self { rules: None, parts: vec![SavedPart::pass(subject, end - input.len, input)?] });
        }
        let mut contents = Self { rules: Some(read_rules(input)?).filter(|rules| *rules != NO_RULES), parts: vec![] };
        while let len @ 1.. = read_number(input)? {
            let subject = io::read_to_string(input.take(len))?;
            contents.parts.push(SavedPart::pass(subject, read_number(input)?, input)?);
        }
        Ok(contents)
    }

    /// Writes to `out` the file at `path` with one part replaced, and returns what that holds. `out` leads to `file`.
    pub fn write_with(
        &self,
        subject: &str,
        state: &State<'_>,
        path: &Path,
        out: &mut dyn Write,
        mut file: &File,
    ) -> io::Result<Self> {
        let (mut out, mut parts) = (Summed::new(out), Vec::new());
        writeln!(out, "{SIGNATURE}{VERSION}{PARTS}")?;
        out.write_all(self.rules.as_deref().unwrap_or(&NO_RULES))?;
        for part in self.parts.iter().filter(|part| part.subject != subject) {
            write_list(&mut out, part.subject.as_bytes())?;
            out.write_all(&part.len.to_le_bytes())?;
            parts.push(SavedPart { start: out.len, ..part.clone() });
            part.copy(path, &mut out)?;
        }
        write_list(&mut out, subject.as_bytes())?;
        // The state is made only once, so its length is filled in afterwards.
        write_number(out.inner, 0)?;
        let mut body = Summed::new(&mut out.inner);
        state(&mut body).and_then(|()| body.flush())?;
        let Summed { len, hasher, .. } = body;
        file.seek(SeekFrom::Start(out.len))?;
        file.write_all(&len.to_le_bytes())?;
        file.seek(SeekFrom::End(0))?;
        out.hasher.update(&len.to_le_bytes());
        out.hasher.combine(&hasher);
        parts.push(SavedPart { subject: subject.to_owned(), start: out.len + 8, len, sum: hasher.finalize() });
        write_number(&mut out, 0)?;
        out.inner.write_all(&out.hasher.finalize().to_le_bytes())?;
        Ok(Self { rules: self.rules.clone(), parts })
    }
}

impl SavedPart {
    /// Reads past the state that comes next.
    fn pass(subject: String, len: u64, input: &mut Summed<impl Read>) -> io::Result<Self> {
        let (start, mut state) = (input.len, Summed::new(input.take(len)));
        io::copy(&mut state, &mut io::sink())?;
        Ok(Self { subject, start, len, sum: state.hasher.finalize() })
    }

    pub fn open(&self, path: &Path) -> io::Result<Take<BufReader<File>>> {
        let mut input = BufReader::with_capacity(1 << 16, File::open(path)?);
        input.seek(SeekFrom::Start(self.start)).map(|_| input.take(self.len))
    }

    /// Fails unless the state is still what it was, so that no damage gets a fresh checksum.
    pub fn copy(&self, path: &Path, out: &mut dyn Write) -> io::Result<()> {
        let mut state = Summed::new(self.open(path)?);
        let is_same = io::copy(&mut state, out)? == self.len && state.hasher.finalize() == self.sum;
        if is_same { Ok(()) } else { Err(io::Error::other("it was changed or damaged during this run")) }
    }
}

/// A text, a number, and a counted list of pairs of texts. What they mean is for `mexly_solve::resume`.
fn read_rules(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut rules = Vec::new();
    let mut field = |is_text: bool| {
        let number = read_number(input)?;
        rules.extend(number.to_le_bytes());
        input.take(if is_text { number } else { 0 }).read_to_end(&mut rules).map(|_| number)
    };
    field(true).and_then(|_| field(false))?;
    (0..field(false)?).try_for_each(|_| field(true).and_then(|_| field(true)).map(drop))?;
    Ok(rules)
}

fn read_number(input: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    input.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
}

fn read_line(input: &mut impl Read) -> io::Result<String> {
    let (mut line, mut byte) = (Vec::new(), [0]);
    while input.read_exact(&mut byte).map(|()| byte != *b"\n")? {
        line.extend(byte);
    }
    String::from_utf8(line).map_err(io::Error::other)
}

/// Counts and sums what is read or written through it.
struct Summed<T> {
    inner: T,
    len: u64,
    hasher: Hasher,
}

impl<T> Summed<T> {
    fn new(inner: T) -> Self {
        Self { inner, len: 0, hasher: Hasher::new() }
    }

    fn add(&mut self, bytes: &[u8]) {
        self.len += bytes.len() as u64;
        self.hasher.update(bytes);
    }
}

impl<R: Read> Read for Summed<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.inner.read(bytes).inspect(|&len| self.add(&bytes[..len]))
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&len| self.add(&bytes[..len]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
