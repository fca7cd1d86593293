//! One machine word for each position. A short position is packed into it, so that its result is one look-up away.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::Position;

/// From the highest bit down, a short position is a 1 and then each number, last first, followed by its length.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

const LENGTH_BITS: u32 = 6;
/// Marks the key of any other position, whose remaining bits are its place in the list.
const LONG: u64 = 1 << 63;

#[derive(Default)]
pub struct Keys {
    /// The numbers of all long positions, one after another, and where each position ends.
    numbers: Vec<Int>,
    ends: Vec<usize>,
    /// Each place with its hash, so that the table can grow without reading positions.
    index: HashTable<(usize, u64)>,
    hasher: RandomState,
    /// What the numbers hold outside themselves.
    digit_bytes: usize,
}

impl Keys {
    #[inline]
    pub fn key(&mut self, position: &[Int]) -> Key {
        let packed = position.iter().rev().try_fold(1u64, |packed, number| {
            let number = u64::try_from(number).ok()?;
            let length = u64::BITS - number.leading_zeros();
            let fits = length + LENGTH_BITS < packed.leading_zeros();
            fits.then(|| (packed << length | number) << LENGTH_BITS | u64::from(length))
        });
        Key(packed.unwrap_or_else(|| LONG | self.place(position) as u64))
    }

    #[inline]
    pub fn position(&self, Key(mut packed): Key) -> Position {
        if packed >= LONG {
            return self.long((packed - LONG) as usize).into();
        }
        let mut take = |bits: u64| {
            let taken = (packed > 1).then(|| packed & ((1 << bits) - 1));
            packed >>= bits;
            taken
        };
        let mut position = Position::new();
        while let Some(length) = take(LENGTH_BITS.into()) {
            position.push(take(length).unwrap_or(0).into());
        }
        position
    }

    pub fn bytes(&self) -> usize {
        self.numbers.capacity() * size_of::<Int>()
            + self.ends.capacity() * size_of::<usize>()
            + self.index.allocation_size()
            + self.digit_bytes
    }

    fn place(&mut self, position: &[Int]) -> usize {
        let hash = self.hasher.hash_one(position);
        if let Some(&(place, _)) =
            self.index.find(hash, |&(place, other)| other == hash && self.long(place) == position)
        {
            return place;
        }
        self.digit_bytes += position.iter().map(|number| bit_length(number) / 128 * 16).sum::<usize>();
        self.numbers.extend_from_slice(position);
        self.index.insert_unique(hash, (self.ends.len(), hash), |&(_, hash)| hash);
        self.ends.push(self.numbers.len());
        self.ends.len() - 1
    }

    fn long(&self, place: usize) -> &[Int] {
        &self.numbers[place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_gives_its_position_back() {
        let (mut keys, mut random) = (Keys::default(), fastrand::Rng::with_seed(1));
        let mut short = 0;
        for _ in 0..20_000 {
            let most_bits = [1, 12, 30, 70][random.usize(..4)];
            let count = random.usize(..most_bits.max(12) / most_bits + 3);
            let position: Position =
                (0..count).map(|_| Int::from(random.u128(..) >> 1 >> (127 - random.usize(..=most_bits)))).collect();
            let key = keys.key(&position);
            assert!(keys.position(key) == position && keys.key(&position) == key, "{position:?}");
            short += usize::from(key.0 < LONG);
        }
        assert!((10_000..19_000).contains(&short), "{short}");
    }
}
