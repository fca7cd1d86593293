//! Compact stores: the row of each diagonal's cell, and a set of taken numbers.

use std::ops::Range;

use mexly_context::{Error, Result};

use super::golden::floor_phi;

const CHUNK: usize = 512;
/// The words of a chunk that has one bit for each offset.
const LINE: usize = CHUNK / 64;
const EMPTY: i32 = i32::MAX;

/// For each diagonal c from 0, the row x(c) of its cell, if it has one.
///
/// What is kept is the *offset* x(c) - floor(c * phi). It hardly varies, so it packs into a bit or two.
#[derive(Debug, Default)]
pub struct Rows {
    chunks: Vec<Chunk>,
    words: Vec<u64>,
    /// The offsets after the last chunk, which can still be set.
    open: Vec<i32>,
}

#[derive(Debug)]
struct Chunk {
    lowest: i32,
    highest: i32,
    /// Bits for each offset's excess over `lowest`: 0 or a power of two.
    width: u32,
    /// Where its words start, in units of [`LINE`] words.
    first_line: u32,
}

impl Rows {
    #[inline]
    pub fn len(&self) -> i64 {
        (self.chunks.len() * CHUNK + self.open.len()) as i64
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.chunks[..]) + size_of_val(&self.words[..]) + self.open.capacity() * size_of::<i32>()
    }

    #[inline]
    fn offset(&self, diagonal: i64) -> i32 {
        let at = diagonal as usize;
        match self.chunks.get(at / CHUNK) {
            None => self.open.get(at - self.chunks.len() * CHUNK).copied().unwrap_or(EMPTY),
            Some(chunk) if chunk.width == 0 => chunk.lowest,
            Some(chunk) => {
                let bit = at % CHUNK * chunk.width as usize;
                let excess =
                    self.words[chunk.first_line as usize * LINE + bit / 64] >> (bit % 64) & ((1 << chunk.width) - 1);
                chunk.lowest.wrapping_add_unsigned(excess as u32)
            }
        }
    }

    /// `None` for an empty diagonal, and for one that is not stored.
    #[inline]
    pub fn get(&self, diagonal: i64) -> Option<i64> {
        let offset = self.offset(diagonal);
        (offset != EMPTY).then(|| floor_phi(diagonal) + i64::from(offset))
    }

    /// The row on a diagonal that is known to have a cell.
    #[inline]
    pub fn taken(&self, diagonal: i64) -> i64 {
        self.get(diagonal).expect("diagonals taken in order leave no gap")
    }

    #[inline]
    pub fn push_empty(&mut self) {
        self.open.push(EMPTY);
    }

    /// Puts a cell on a diagonal that has been pushed and not yet packed.
    #[inline]
    pub fn set(&mut self, diagonal: i64, row: i64) -> Result<()> {
        let offset = i32::try_from(row - floor_phi(diagonal)).ok().filter(|&offset| offset != EMPTY);
        self.open[diagonal as usize - self.chunks.len() * CHUNK] =
            offset.ok_or_else(|| Error::too_large("a pair lies more than 2^31 from the line of slope phi"))?;
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, row: i64) -> Result<()> {
        self.push_empty();
        self.set(self.len() - 1, row)
    }

    /// Packs the diagonals below `end`, which will not be set again.
    pub fn pack_below(&mut self, end: i64) {
        let count = (end as usize / CHUNK).saturating_sub(self.chunks.len()) * CHUNK;
        for offsets in self.open[..count].chunks_exact(CHUNK) {
            let (lowest, highest) =
                offsets.iter().fold((i32::MAX, i32::MIN), |(low, high), &offset| (low.min(offset), high.max(offset)));
            let width = highest.abs_diff(lowest).checked_ilog2().map_or(0, |top| (top + 1).next_power_of_two());
            let first_line = u32::try_from(self.words.len() / LINE).expect("a store stays below 256 GiB");
            self.chunks.push(Chunk { lowest, highest, width, first_line });
            if let Some(per_word) = u64::BITS.checked_div(width) {
                self.words.extend(offsets.chunks_exact(per_word as usize).map(|group| {
                    group.iter().rev().fold(0, |word, offset| word << width | u64::from(offset.abs_diff(lowest)))
                }));
            }
        }
        self.open.drain(..count);
    }

    /// Gives back the spare room of a store that has stopped growing.
    pub fn shrink(&mut self) {
        self.pack_below(self.len());
        self.chunks.shrink_to_fit();
        self.words.shrink_to_fit();
        self.open.shrink_to_fit();
    }

    /// A lower bound on the offsets of the cells stored on `diagonals`, which are not negative.
    pub fn lowest_offset(&self, diagonals: Range<i64>) -> i64 {
        let (start, end) = (diagonals.start as usize, diagonals.end as usize);
        let packed = self.chunks.iter().take(end.div_ceil(CHUNK)).skip(start / CHUNK).map(|chunk| chunk.lowest);
        let base = self.chunks.len() * CHUNK;
        let open = self.open.iter().take(end.saturating_sub(base)).skip(start.saturating_sub(base));
        packed.chain(open.copied()).min().unwrap_or(EMPTY).into()
    }

    /// The diagonals whose offset is more than `slack` from `usual`. Empty ones are among them.
    pub fn outliers(&self, diagonals: Range<i64>, usual: i64, slack: u64) -> impl DoubleEndedIterator<Item = i64> {
        let Range { start, end } = diagonals;
        let is_far = move |offset: i32| usual.abs_diff(offset.into()) > slack;
        (start as usize / CHUNK..(end as usize).div_ceil(CHUNK))
            .filter(move |&index| {
                self.chunks.get(index).is_none_or(|chunk| is_far(chunk.lowest) || is_far(chunk.highest))
            })
            .flat_map(move |index| start.max((index * CHUNK) as i64)..end.min(((index + 1) * CHUNK) as i64))
            .filter(move |&diagonal| is_far(self.offset(diagonal)))
    }
}

/// A set of non-negative numbers.
#[derive(Debug, Default)]
pub struct Taken {
    words: Vec<u64>,
}

impl Taken {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    #[inline]
    pub fn contains(&self, number: i64) -> bool {
        self.words.get(number as usize / 64).is_some_and(|word| word >> (number & 63) & 1 == 1)
    }

    #[inline]
    pub fn insert(&mut self, number: i64) {
        let index = number as usize / 64;
        if index >= self.words.len() {
            self.words.resize(index + 64, 0);
        }
        self.words[index] |= 1 << (number & 63);
    }

    /// Bit i says that `64 * index + i` is not in the set.
    #[inline]
    pub fn free_in_word(&self, index: i64) -> u64 {
        !self.words.get(index as usize).copied().unwrap_or(0)
    }

    /// The least number from `start` on that is not in the set.
    #[inline]
    pub fn next_free(&self, start: i64) -> i64 {
        (start..).find(|&number| !self.contains(number)).expect("the set is finite")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_every_row() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut rows, mut expected) = (Rows::default(), Vec::new());
        for spread in [0, 1, 3, 9, 200, 60_000, 1 << 30, 0] {
            for _ in 0..2 * CHUNK + 7 {
                let row = floor_phi(rows.len()) - 50 + random.i64(0..=spread);
                let row = (spread != 9 || random.u8(..) > 0).then_some(row);
                row.into_iter().try_for_each(|row| rows.push(row)).unwrap();
                if row.is_none() {
                    rows.push_empty();
                }
                expected.push(row);
            }
            rows.pack_below(rows.len());
        }
        assert!((0..rows.len()).map(|diagonal| rows.get(diagonal)).eq(expected.iter().copied()));
        let unusual = (5..rows.len()).filter(|&c| expected[c as usize] != Some(floor_phi(c) - 50));
        assert!(rows.outliers(5..rows.len(), -50, 0).eq(unusual));
    }
}
