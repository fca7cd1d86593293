//! Sets of small numbers as words: number `i` is bit `i % 64` of word `i / 64`.

use std::ops::Range;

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
