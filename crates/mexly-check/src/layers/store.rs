//! The row x(c) of the cell on each diagonal c >= 0, kept as its offset x(c) - floor(c * phi).

pub const BLOCK: usize = 1024;

/// The offset of a diagonal that has no cell. It is above every other.
const NO_CELL: i64 = i64::MAX;

/// floor(c * phi) for 0 <= c < 2^62.
#[inline]
pub fn floor_phi(c: i64) -> i64 {
    // 2^64/phi rounded down gives the answer or one less, and t <= c*phi exactly when t(t - c) <= c^2.
    let c = c as u64;
    let above = c + ((u128::from(c) * 0x9e37_79b9_7f4a_7c15) >> 64) as u64 + 1;
    (above - u64::from(u128::from(above) * u128::from(above - c) > u128::from(c) * u128::from(c))) as i64
}

enum Block {
    /// Every offset is the block's lowest.
    Level,
    /// Two bits for each offset's excess over the lowest.
    Narrow(Box<[u8]>),
    Wide(Box<[i64]>),
}

#[derive(Default)]
pub struct Store {
    blocks: Vec<Block>,
    lowest: Vec<i64>,
    /// The offsets after the last block.
    recent: Vec<i64>,
    bytes: usize,
}

impl Store {
    #[inline]
    pub fn len(&self) -> i64 {
        (self.blocks.len() * BLOCK + self.recent.len()) as i64
    }

    pub fn bytes(&self) -> usize {
        self.bytes + 8 * self.recent.capacity()
    }

    #[inline(always)]
    pub fn offset(&self, diagonal: i64) -> i64 {
        let (block, at) = (diagonal as usize / BLOCK, diagonal as usize % BLOCK);
        match self.blocks.get(block) {
            Some(Block::Level) => self.lowest[block],
            Some(Block::Narrow(bits)) => self.lowest[block] + i64::from(bits[at / 4] >> (at % 4 * 2) & 3),
            Some(Block::Wide(offsets)) => offsets[at],
            None => self.recent[diagonal as usize - self.blocks.len() * BLOCK],
        }
    }

    #[inline(always)]
    pub fn row(&self, diagonal: i64) -> Option<i64> {
        let offset = self.offset(diagonal);
        (offset != NO_CELL).then(|| floor_phi(diagonal) + offset)
    }

    #[inline]
    pub fn push(&mut self, offset: Option<i64>) {
        self.recent.push(offset.unwrap_or(NO_CELL));
    }

    /// Gives a cell to a diagonal that is not sealed.
    pub fn set(&mut self, diagonal: i64, offset: i64) {
        self.recent[diagonal as usize - self.blocks.len() * BLOCK] = offset;
    }

    /// Packs the diagonals below `end`, which can no longer be set.
    pub fn seal(&mut self, end: i64) {
        let count = (end as usize / BLOCK).saturating_sub(self.blocks.len()) * BLOCK;
        for offsets in self.recent[..count].chunks(BLOCK) {
            let lowest = offsets.iter().fold(NO_CELL, |lowest, &offset| lowest.min(offset));
            let excess_bits = offsets.iter().fold(0, |bits, offset| bits | offset.abs_diff(lowest));
            let pack = |four: &[i64]| four.iter().rev().fold(0, |byte, offset| byte << 2 | (offset - lowest) as u8);
            let (block, bytes) = match excess_bits {
                0 => (Block::Level, 0),
                1..4 => (Block::Narrow(offsets.chunks_exact(4).map(pack).collect()), BLOCK / 4 + 16),
                _ => (Block::Wide(offsets.into()), BLOCK * 8),
            };
            self.bytes += bytes + size_of::<Block>() + 8;
            self.blocks.push(block);
            self.lowest.push(lowest);
        }
        self.recent.drain(..count);
    }

    pub fn finish(&mut self) {
        self.seal(self.len());
        self.recent.shrink_to_fit();
    }

    /// The least offset stored on the diagonals `start..end`.
    pub fn lowest_in(&self, start: i64, end: i64) -> i64 {
        let end = end.min(self.len());
        let whole = (start as usize).div_ceil(BLOCK)..(end as usize / BLOCK).min(self.blocks.len());
        let singly = |diagonals: std::ops::Range<i64>| diagonals.map(|diagonal| self.offset(diagonal)).min();
        let parts = if whole.is_empty() {
            [singly(start..end), None, None]
        } else {
            let (before, after) = (start..(whole.start * BLOCK) as i64, (whole.end * BLOCK) as i64..end);
            [singly(before), self.lowest[whole].iter().copied().min(), singly(after)]
        };
        parts.into_iter().flatten().min().unwrap_or(NO_CELL)
    }
}

#[cfg(test)]
mod tests {
    use mexly_numbers::Quadratic;
    use mexly_numbers::fibonacci::fibonacci;

    use super::*;

    #[test]
    fn floors_are_exact_even_at_fibonacci_numbers() {
        for c in (0..=90).map(|index| i64::try_from(fibonacci(index)).unwrap()).chain(0..200) {
            assert_eq!(Quadratic::phi().floor_times(&c.into()), floor_phi(c).into(), "{c}");
        }
    }

    #[test]
    fn sealing_keeps_offsets_and_minima() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut store = Store::default();
        let spreads = [0, 3, 4, 1, 900].into_iter().flat_map(|spread| std::iter::repeat_n(spread, 2 * BLOCK + 9));
        let offsets: Vec<i64> = spreads.map(|spread| -random.i64(0..=spread)).collect();
        offsets.iter().for_each(|&offset| store.push(Some(offset)));
        store.finish();
        assert!((0..store.len()).map(|diagonal| store.offset(diagonal)).eq(offsets.iter().copied()));
        for _ in 0..200 {
            let start = random.usize(..offsets.len());
            let end = random.usize(start + 1..=offsets.len());
            assert_eq!(Some(&store.lowest_in(start as i64, end as i64)), offsets[start..end].iter().min());
        }
    }
}
