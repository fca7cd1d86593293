//! Sets of small numbers, which grow as members are added.

#[derive(Debug, Clone, Default)]
pub struct BitSet(pub Vec<u64>);

impl BitSet {
    #[inline]
    pub fn has(&self, member: usize) -> bool {
        self.0.get(member / 64).is_some_and(|word| word >> (member % 64) & 1 == 1)
    }

    /// Returns whether the member is new.
    #[inline]
    pub fn insert(&mut self, member: usize) -> bool {
        let is_new = !self.has(member);
        self.reach(member / 64 + 1);
        self.0[member / 64] |= 1 << (member % 64);
        is_new
    }

    #[inline]
    pub fn add_all(&mut self, other: &Self) {
        self.reach(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(word, other)| word & other != 0)
    }

    /// The numbers below `end` that are not members.
    pub fn others(&self, end: usize) -> impl Iterator<Item = usize> {
        let words = (0..end.div_ceil(64)).map(|index| !self.0.get(index).copied().unwrap_or(0));
        places(words).take_while(move |&number| number < end)
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        places(self.0.iter().copied())
    }

    #[inline]
    fn reach(&mut self, words: usize) {
        if self.0.len() < words {
            self.0.resize(words, 0);
        }
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut set = Self::default();
        members.into_iter().for_each(|member| _ = set.insert(member));
        set
    }
}

fn places(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}
