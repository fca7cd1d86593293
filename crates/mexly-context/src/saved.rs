//! Lists of numbers in a saved state: a length in eight bytes, then the items, all little-endian.

use std::io::{self, Read, Write};

use crate::memory::reserve;
use crate::{Cause, Checkpoint, Context, Error, Result};

const CHUNK: usize = 1 << 14;

pub fn write_list<T: Copy + Into<u64>>(out: &mut dyn Write, list: &[T]) -> io::Result<()> {
    out.write_all(&(list.len() as u64).to_le_bytes())?;
    let mut bytes = vec![0; CHUNK.min(list.len()) * size_of::<T>()];
    list.chunks(CHUNK).try_for_each(|chunk| {
        for (bytes, &item) in bytes.chunks_exact_mut(size_of::<T>()).zip(chunk) {
            bytes.copy_from_slice(&item.into().to_le_bytes()[..size_of::<T>()]);
        }
        out.write_all(&bytes[..size_of_val(chunk)])
    })
}

pub fn write_number(out: &mut dyn Write, number: usize) -> io::Result<()> {
    out.write_all(&(number as u64).to_le_bytes())
}

/// Appends a number in groups of seven bits, the low ones first. Every byte but the last has its top bit set.
#[inline]
pub fn push_short(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes such a number from the front of `bytes`, if one is there.
#[inline]
pub fn take_short(bytes: &mut &[u8]) -> Option<u64> {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f).checked_shl(shift)?;
        if byte < 0x80 {
            return Some(number);
        }
        shift += 7;
    }
}

/// Tells whoever stopped a run, or let its time run out, how to go on.
pub fn with_resume_hint(error: Error, context: &Context) -> Error {
    match (error.cause(), context.checkpoint()) {
        (Some(Cause::Time(_) | Cause::Cancelled), Some(checkpoint)) => {
            error.help(format!("run the same command again to resume from {}", checkpoint.name()))
        }
        _ => error,
    }
}

/// A state that is being read back.
pub struct Saved<'a> {
    pub checkpoint: &'a dyn Checkpoint,
    input: Box<dyn Read + 'a>,
    context: &'a Context,
}

impl<'a> Saved<'a> {
    pub fn open(subject: &str, context: &'a Context) -> Result<Option<Self>> {
        let Some(checkpoint) = context.checkpoint() else { return Ok(None) };
        Ok(checkpoint.load(subject)?.map(|input| Self { checkpoint, input, context }))
    }

    pub fn number(&mut self) -> Result<usize> {
        let mut bytes = [0; 8];
        self.fill(&mut bytes)?;
        usize::try_from(u64::from_le_bytes(bytes)).map_err(|_| self.checkpoint.damaged("a length is out of range"))
    }

    /// Reads a list, or only its first `most` items if it is the last thing wanted.
    pub fn list<T: Copy + Default + TryFrom<u64>>(&mut self, list: &mut Vec<T>, most: usize) -> Result<()> {
        let len = self.number()?.min(most);
        self.context.check_memory(len as u128 * size_of::<T>() as u128)?;
        reserve(list, len)?;
        let mut bytes = vec![0; CHUNK.min(len) * size_of::<T>()];
        while list.len() < len {
            let bytes = &mut bytes[..CHUNK.min(len - list.len()) * size_of::<T>()];
            self.fill(bytes)?;
            list.extend(bytes.chunks_exact(size_of::<T>()).map(|item| {
                let mut padded = [0; 8];
                padded[..item.len()].copy_from_slice(item);
                T::try_from(u64::from_le_bytes(padded)).unwrap_or_default()
            }));
        }
        Ok(())
    }

    pub fn whole_list<T: Copy + Default + TryFrom<u64>>(&mut self) -> Result<Vec<T>> {
        let mut list = Vec::new();
        self.list(&mut list, usize::MAX).map(|()| list)
    }

    /// Refuses the state as damaged unless what was read `is_sound`.
    pub fn require(&self, is_sound: bool) -> Result<()> {
        if is_sound { Ok(()) } else { Err(self.checkpoint.damaged("its contents do not fit together")) }
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.input.read_exact(bytes).map_err(|error| self.checkpoint.damaged(&error.to_string()))
    }
}
