//! Sets of sampled points.

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bits(Box<[u64]>);

impl Bits {
    pub fn of<T: Copy>(items: &[T], holds: impl Fn(T) -> bool) -> Self {
        let word = |items: &[T]| (0..).zip(items).fold(0, |word, (at, &item)| word | u64::from(holds(item)) << at);
        Self(items.chunks(64).map(word).collect())
    }

    pub fn all(count: usize) -> Self {
        Self::of(&vec![(); count], |()| true)
    }

    pub fn count(&self) -> u32 {
        self.count_within(self)
    }

    pub fn count_within(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & !b).collect())
    }

    pub fn places(&self) -> Vec<usize> {
        let in_word = |(index, &word): (usize, &u64)| {
            let rests = std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
            rests.take_while(|&bits| bits != 0).map(move |bits| index * 64 + bits.trailing_zeros() as usize)
        };
        self.0.iter().enumerate().flat_map(in_word).collect()
    }
}
