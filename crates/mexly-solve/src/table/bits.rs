//! Sets of small numbers as words: number `i` is bit `i % 64` of word `i / 64`.

use std::ops::Range;

#[inline(always)]
pub fn get(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

#[inline(always)]
pub fn set(words: &mut [u64], index: usize) {
    words[index / 64] |= 1 << (index % 64);
}

/// The 64 bits from `start` on. Bits past the end are 0.
#[inline(always)]
pub fn window(words: &[u64], start: usize) -> u64 {
    let word = |index: usize| words.get(index).copied().unwrap_or(0);
    join(word(start / 64), word(start / 64 + 1), start)
}

/// The 64 bits that begin at bit `start % 64` of `low` and go on into `high`.
#[inline(always)]
pub fn join(low: u64, high: u64, start: usize) -> u64 {
    low >> (start % 64) | high << 1 << (!start % 64)
}

/// Adds the bits `range` of `source` to `target`, from its bit `start` on. They must fit.
pub fn copy(source: &[u64], range: Range<usize>, target: &mut [u64], start: usize) {
    let mut done = 0;
    while done < range.len() {
        let at = start + done;
        let count = (64 - at % 64).min(range.len() - done);
        target[at / 64] |= (window(source, range.start + done) & u64::MAX >> (64 - count)) << (at % 64);
        done += count;
    }
}

/// The least member that is at least `start`.
pub fn next(words: &[u64], start: usize) -> Option<usize> {
    let from = |index: usize| if index == start / 64 { u64::MAX << (start % 64) } else { u64::MAX };
    let first = |index: usize| Some(words[index] & from(index)).filter(|&word| word != 0);
    (start / 64..words.len()).find_map(|index| Some(64 * index + first(index)?.trailing_zeros() as usize))
}

pub fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    std::iter::successors(next(words, 0), |&last| next(words, last + 1))
}

/// Adds every number of `range`.
pub fn fill(words: &mut [u64], range: Range<usize>) {
    let mut at = range.start;
    while at < range.end {
        let count = (64 - at % 64).min(range.end - at);
        words[at / 64] |= u64::MAX >> (64 - count) << (at % 64);
        at += count;
    }
}

/// The set of the `flags` that are 1. The others are 0.
#[inline(always)]
pub fn pack(flags: &[u8; 64]) -> u64 {
    // The product lines the lowest bits of eight bytes up in its top byte.
    let byte = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | byte(eight))
}

/// The least number that is not in `set`, given that it is at least `floor`.
#[inline(always)]
pub fn first_gap(set: &[u64], floor: usize) -> usize {
    let word = (floor / 64..set.len()).find(|&word| set[word] != u64::MAX);
    word.map_or(set.len() * 64, |word| word * 64 + set[word].trailing_ones() as usize)
}
