//! A list of small numbers that hardly vary, in a few bits each.

const CHUNK: usize = 512;

#[derive(Debug, Default)]
pub struct Packed {
    chunks: Vec<Chunk>,
    words: Vec<u64>,
    /// The numbers after the last chunk, which can still be set.
    open: Vec<i32>,
}

#[derive(Debug)]
struct Chunk {
    lowest: i32,
    /// Bits for each number's excess over `lowest`: 0 or a power of two.
    width: u32,
    first_word: usize,
}

impl Packed {
    #[inline]
    pub fn len(&self) -> usize {
        self.chunks.len() * CHUNK + self.open.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.chunks[..]) + size_of_val(&self.words[..]) + self.open.capacity() * size_of::<i32>()
    }

    #[inline]
    pub fn get(&self, at: usize) -> i32 {
        match self.chunks.get(at / CHUNK) {
            None => self.open[at - self.chunks.len() * CHUNK],
            Some(chunk) if chunk.width == 0 => chunk.lowest,
            Some(chunk) => {
                let bit = at % CHUNK * chunk.width as usize;
                let excess = self.words[chunk.first_word + bit / 64] >> (bit % 64) & ((1 << chunk.width) - 1);
                chunk.lowest.wrapping_add_unsigned(excess as u32)
            }
        }
    }

    #[inline]
    pub fn push(&mut self, number: i32) {
        self.open.push(number);
    }

    /// Changes a number that was pushed since the last packing.
    #[inline]
    pub fn set(&mut self, at: usize, number: i32) {
        self.open[at - self.chunks.len() * CHUNK] = number;
    }

    pub fn pack(&mut self) {
        for numbers in self.open.chunks_exact(CHUNK) {
            let (lowest, highest) =
                numbers.iter().fold((i32::MAX, i32::MIN), |(low, high), &number| (low.min(number), high.max(number)));
            let width = highest.abs_diff(lowest).checked_ilog2().map_or(0, |top| (top + 1).next_power_of_two());
            self.chunks.push(Chunk { lowest, width, first_word: self.words.len() });
            if let Some(per_word) = u64::BITS.checked_div(width) {
                self.words.extend(numbers.chunks_exact(per_word as usize).map(|group| {
                    group.iter().rev().fold(0, |word, number| word << width | u64::from(number.abs_diff(lowest)))
                }));
            }
        }
        self.open.drain(..self.open.len() / CHUNK * CHUNK);
    }

    /// Gives back the spare room of a list that has stopped growing.
    pub fn shrink(&mut self) {
        self.chunks.shrink_to_fit();
        self.words.shrink_to_fit();
        self.open.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_every_number() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut packed, mut expected) = (Packed::default(), Vec::new());
        for spread in [0, 1, 3, 9, 200, 60_000, i32::MAX, 0] {
            for _ in 0..2 * CHUNK + 7 {
                expected.push(random.i32(-spread / 2..=spread));
                packed.push(expected[packed.len()]);
            }
            packed.pack();
        }
        assert!((0..packed.len()).map(|at| packed.get(at)).eq(expected));
    }
}
