//! What is known of each turn, in as few bytes as its numbers allow. A *turn* is a position with a player to move.

use foldhash::HashMap;
use mexly_compile::Line;

pub type Code = u64;

pub const UNKNOWN: Code = 0;
/// On the line of play that a search is following.
pub const OPEN: Code = 1;
/// Play can repeat from here, and the search has yet to find who wins.
pub const UNDECIDED: Code = 2;
/// It rests on an error in the rules, or on a limit. This and the later codes are final.
pub const FAILED: Code = 3;
pub const ABSENT: Code = 4;
pub const DRAW: Code = 5;
pub const WIN: Code = 6;
pub const LOSE: Code = 7;
/// The code of the number 0. Each recurrence says what its numbers mean.
pub const NUMBER: Code = 8;

/// Tables of codes by turn. Each kind gets machine code of its own for reading options.
pub trait Codes {
    const MOST: Code;

    fn code(&self, turn: usize) -> Code;

    fn put(&mut self, turn: usize, code: Code);

    /// Visits the first `count` codes along `line`.
    #[inline(always)]
    fn for_each(&self, line: Line, count: usize, mut visit: impl FnMut(Code)) {
        (0..count).for_each(|step| visit(self.code(line.at(step) as usize)));
    }

    /// Gives `visit` each item with the next code along `line`.
    #[inline(always)]
    fn zip<T>(&self, line: Line, items: &mut [T], mut visit: impl FnMut(&mut T, Code)) {
        items.iter_mut().enumerate().for_each(|(step, item)| visit(item, self.code(line.at(step) as usize)));
    }
}

pub trait Word: Copy + Default + PartialEq + Into<Code> {
    const MOST: Code;

    fn cut(code: Code) -> Self;
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const MOST: Code = <$word>::MAX as Code & i64::MAX as Code;

            #[inline(always)]
            fn cut(code: Code) -> Self {
                code as Self
            }
        }
    )*};
}
words!(u8, u16, u32, u64);

impl<W: Word> Codes for [W] {
    const MOST: Code = W::MOST;

    #[inline(always)]
    fn code(&self, turn: usize) -> Code {
        self[turn].into()
    }

    #[inline(always)]
    fn put(&mut self, turn: usize, code: Code) {
        self[turn] = W::cut(code);
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn for_each(&self, line: Line, count: usize, mut visit: impl FnMut(Code)) {
        let last = i128::from(line.first) + i128::from(line.stride) * (count as i128 - 1);
        assert!(count == 0 || (line.first as u64) < self.len() as u64 && (last as u128) < self.len() as u128);
        // SAFETY: both ends of the line lie in the slice, and so do the turns between them.
        let mut read = |step: usize| visit((*unsafe { self.get_unchecked(line.at(step) as usize) }).into());
        (0..count / 4).for_each(|group| (0..4).for_each(|step| read(4 * group + step)));
        (count / 4 * 4..count).for_each(read);
    }

    /// The usual strides become vector instructions.
    #[inline(always)]
    fn zip<T>(&self, line: Line, items: &mut [T], mut visit: impl FnMut(&mut T, Code)) {
        let (first, len, items) = (line.first as usize, items.len(), items.iter_mut());
        match line.stride {
            0 => {
                let code = self.code(first);
                items.for_each(|item| visit(item, code));
            }
            1 => items.zip(&self[first..first + len]).for_each(|(item, &code)| visit(item, code.into())),
            -1 => {
                items.zip(self[first + 1 - len..=first].iter().rev()).for_each(|(item, &code)| visit(item, code.into()))
            }
            _ => items.enumerate().for_each(|(step, item)| visit(item, self.code(line.at(step) as usize))),
        }
    }
}

impl Codes for HashMap<usize, Code> {
    const MOST: Code = u64::MOST;

    #[inline(always)]
    fn code(&self, turn: usize) -> Code {
        self.get(&turn).copied().unwrap_or(UNKNOWN)
    }

    #[inline(always)]
    fn put(&mut self, turn: usize, code: Code) {
        self.insert(turn, code);
    }
}

/// An array takes memory only where it has been written.
pub enum Store {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Halves(Vec<u32>),
    Words(Vec<u64>),
    Hashed(HashMap<usize, Code>),
}

/// Evaluates `$body` with `$codes` as the store's own kind of [`Codes`].
macro_rules! with_codes {
    ($store:expr, |$codes:ident| $body:expr) => {
        with_codes!(@ $store, $codes, $body, Bytes, Shorts, Halves, Words)
    };
    (@ $store:expr, $codes:ident, $body:expr, $($array:ident),*) => {
        match $store {
            $(Store::$array(array) => {
                let $codes = &mut array[..];
                $body
            })*
            Store::Hashed($codes) => $body,
        }
    };
}
pub(super) use with_codes;

impl Store {
    /// For `len` turns, with `bytes` for each.
    pub fn array(len: usize, bytes: usize) -> Self {
        match bytes {
            1 => Self::Bytes(vec![0; len]),
            2 => Self::Shorts(vec![0; len]),
            4 => Self::Halves(vec![0; len]),
            _ => Self::Words(vec![0; len]),
        }
    }

    /// What an array needs for each turn, if it is to hold this code.
    pub fn bytes_for(code: Code) -> usize {
        ((code | 1).ilog2() as usize / 8 + 1).next_power_of_two()
    }

    /// `None` for a hash table.
    pub fn bytes_per_turn(&self) -> Option<usize> {
        match self {
            Self::Bytes(_) => Some(1),
            Self::Shorts(_) => Some(2),
            Self::Halves(_) => Some(4),
            Self::Words(_) => Some(8),
            Self::Hashed(_) => None,
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Bytes(array) => size_of_val(&array[..]),
            Self::Shorts(array) => size_of_val(&array[..]),
            Self::Halves(array) => size_of_val(&array[..]),
            Self::Words(array) => size_of_val(&array[..]),
            // A table that grows holds its old and new buffers for a moment.
            Self::Hashed(table) => 30 * table.capacity(),
        }
    }

    #[inline]
    pub fn code(&mut self, turn: usize) -> Code {
        with_codes!(self, |codes| codes.code(turn))
    }

    /// The store must be wide enough.
    #[inline]
    pub fn put(&mut self, turn: usize, code: Code) {
        with_codes!(self, |codes| codes.put(turn, code))
    }

    /// Visits the turns before `end` that are not unknown, in increasing order.
    pub fn for_each_known(&self, end: usize, mut visit: impl FnMut(usize, Code)) {
        fn scan<W: Word>(array: &[W], visit: &mut impl FnMut(usize, Code)) {
            for (start, chunk) in (0..).step_by(64).zip(array.chunks(64)) {
                if chunk.iter().fold(false, |any, &code| any | (code != W::default())) {
                    let codes = (start..).zip(chunk.iter().map(|&code| code.into()));
                    codes.filter(|&(_, code)| code != UNKNOWN).for_each(|(turn, code)| visit(turn, code));
                }
            }
        }
        match self {
            Self::Bytes(array) => scan(&array[..end], &mut visit),
            Self::Shorts(array) => scan(&array[..end], &mut visit),
            Self::Halves(array) => scan(&array[..end], &mut visit),
            Self::Words(array) => scan(&array[..end], &mut visit),
            Self::Hashed(table) => {
                let mut turns =
                    Vec::from_iter(table.keys().copied().filter(|&turn| turn < end && table[&turn] != UNKNOWN));
                turns.sort_unstable();
                turns.into_iter().for_each(|turn| visit(turn, table[&turn]));
            }
        }
    }
}
