//! The inner loops that the compiler does not vectorise well by itself.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::rare::{GROUP, Splits};
use super::values::Value;
use super::witnesses::{Anchor, Row};
use crate::table::bits;

/// For each heap of a group, the low and the high half of one word of its set.
pub(super) type Halves = [[u32; GROUP]; 2];

/// The values of `splits` that fall in `WORDS` words from `first_word` on.
#[target_feature(enable = "avx512f")]
pub(super) fn mark_avx512<'a, T: Value, const WORDS: usize>(
    splits: impl Iterator<Item = Splits<'a, T>>,
    first_word: usize,
) -> [Halves; WORDS] {
    let mut words = [[_mm512_setzero_si512(); 2]; WORDS];
    for (value, others) in splits {
        let start = others.as_ptr();
        // SAFETY: each load reads exactly the sixteen values, which are plain integers.
        let others = unsafe {
            match size_of::<T>() {
                1 => _mm512_cvtepu8_epi32(_mm_loadu_si128(start.cast())),
                2 => _mm512_cvtepu16_epi32(_mm256_loadu_si256(start.cast())),
                _ => _mm512_loadu_si512(start.cast()),
            }
        };
        let sums = _mm512_xor_si512(others, _mm512_set1_epi32(value as i32));
        // A shift by 32 or more gives 0, so each sum shows in one half only.
        let bit = _mm512_and_si512(sums, _mm512_set1_epi32(63));
        let low = _mm512_sllv_epi32(_mm512_set1_epi32(1), bit);
        let high = _mm512_xor_si512(low, _mm512_rolv_epi32(_mm512_set1_epi32(1), sums));
        let word = _mm512_srli_epi32::<6>(sums);
        for (index, [lows, highs]) in words.iter_mut().enumerate() {
            let is_here = _mm512_cmpeq_epi32_mask(word, _mm512_set1_epi32((first_word + index) as i32));
            *lows = _mm512_mask_or_epi32(*lows, is_here, *lows, low);
            *highs = _mm512_mask_or_epi32(*highs, is_here, *highs, high);
        }
    }
    // SAFETY: both types are 128 bytes of plain integers.
    words.map(|word| unsafe { transmute::<[__m512i; 2], Halves>(word) })
}

/// Like [`mark_avx512`], for eight heaps at a time.
#[target_feature(enable = "avx2")]
pub(super) fn mark_avx2<'a, T: Value, const WORDS: usize>(
    splits: impl Iterator<Item = Splits<'a, T>> + Clone,
    first_word: usize,
) -> [Halves; WORDS] {
    let mut marked = [[[_mm256_setzero_si256(); 2]; 2]; WORDS];
    for side in 0..2 {
        let mut words = [[_mm256_setzero_si256(); 2]; WORDS];
        for (value, others) in splits.clone() {
            let start = others[8 * side..].as_ptr();
            // SAFETY: each load reads exactly eight of the values, which are plain integers.
            let others = unsafe {
                match size_of::<T>() {
                    1 => _mm256_cvtepu8_epi32(_mm_loadl_epi64(start.cast())),
                    2 => _mm256_cvtepu16_epi32(_mm_loadu_si128(start.cast())),
                    _ => _mm256_loadu_si256(start.cast()),
                }
            };
            let sums = _mm256_xor_si256(others, _mm256_set1_epi32(value as i32));
            for (index, half) in words.as_flattened_mut().iter_mut().enumerate() {
                let bit = _mm256_xor_si256(sums, _mm256_set1_epi32(32 * (2 * first_word + index) as i32));
                *half = _mm256_or_si256(*half, _mm256_sllv_epi32(_mm256_set1_epi32(1), bit));
            }
        }
        marked.as_flattened_mut().iter_mut().zip(words.as_flattened()).for_each(|(both, &half)| both[side] = half);
    }
    // SAFETY: both types are 128 bytes of plain integers.
    marked.map(|word| unsafe { transmute::<[[__m256i; 2]; 2], Halves>(word) })
}

/// Adds to `row` the bits of `plane` that begin at each anchor.
#[inline]
#[target_feature(enable = "avx512f")]
pub(super) fn cover_avx512(row: Row, plane: &[u64], anchors: &[Anchor]) -> Row {
    // SAFETY: both types are 128 bytes of plain integers.
    let vectors = |words: &[u64]| unsafe { transmute::<Row, [__m512i; 2]>(words.as_chunks().0[0]) };
    let mut row = vectors(&row);
    for anchor in anchors {
        let (words, right) = (anchor.words(plane), _mm512_set1_epi64(anchor.shift.into()));
        let left = _mm512_sub_epi64(_mm512_set1_epi64(64), right);
        let (lows, highs) = (vectors(words), vectors(&words[1..]));
        for half in 0..2 {
            let (low, high) = (_mm512_srlv_epi64(lows[half], right), _mm512_sllv_epi64(highs[half], left));
            row[half] = _mm512_ternarylogic_epi64::<0xfe>(row[half], low, high);
        }
    }
    // SAFETY: as above.
    unsafe { transmute::<[__m512i; 2], Row>(row) }
}

/// Adds to `set` the xors of `smaller` with `larger` reversed, as far as they come in whole batches,
/// and returns how far that is. Vectors find the few that are new to the set. Values take at most two bytes.
#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn sweep_avx512<T: Value>(smaller: &[T], larger: &[T], ceiling: usize, set: &mut [u64]) -> usize {
    const BATCH: usize = 128;
    /// Two vectors hold the set's bits for 1024 values.
    const PAGE: usize = 16;
    if set.len() < PAGE {
        let mut page = [0; PAGE];
        page[..set.len()].copy_from_slice(set);
        let done = sweep_avx512(smaller, larger, ceiling, &mut page);
        set.copy_from_slice(&page[..set.len()]);
        return done;
    }
    // SAFETY: each load reads exactly the 32 values, which are plain integers.
    let load = |values: &[T; 32]| unsafe {
        match size_of::<T>() {
            1 => _mm512_cvtepu8_epi16(_mm256_loadu_si256(values.as_ptr().cast())),
            _ => _mm512_loadu_si512(values.as_ptr().cast()),
        }
    };
    // SAFETY: both types are 64 bytes of plain integers.
    let reversal = unsafe { transmute::<[u16; 32], __m512i>(std::array::from_fn(|lane| 31 - lane as u16)) };
    for (smaller, larger) in smaller.as_chunks::<BATCH>().0.iter().zip(larger.as_rchunks::<BATCH>().1.iter().rev()) {
        let (smaller, larger) = (smaller.as_chunks().0, larger.as_chunks().0);
        let (mut sums, mut found) = ([_mm512_setzero_si512(); 4], [_mm512_set1_epi16(-1); 4]);
        for index in 0..4 {
            sums[index] =
                _mm512_xor_si512(load(&smaller[index]), _mm512_permutexvar_epi16(reversal, load(&larger[3 - index])));
        }
        for (number, &page) in set.as_chunks::<PAGE>().0.iter().take(ceiling.div_ceil(64 * PAGE)).enumerate() {
            // SAFETY: both types are 128 bytes of plain integers.
            let [low, high] = unsafe { transmute::<[u64; PAGE], [__m512i; 2]>(page) };
            for (found, sums) in found.iter_mut().zip(sums) {
                let is_here = _mm512_cmpeq_epi16_mask(_mm512_srli_epi16::<10>(sums), _mm512_set1_epi16(number as i16));
                let bits = _mm512_permutex2var_epi16(low, _mm512_srli_epi16::<4>(sums), high);
                *found = _mm512_mask_mov_epi16(*found, is_here, bits);
            }
        }
        let mut new = 0;
        for index in 0..4 {
            let bit = _mm512_sllv_epi16(_mm512_set1_epi16(1), _mm512_and_si512(sums[index], _mm512_set1_epi16(15)));
            new |= u128::from(_mm512_testn_epi16_mask(found[index], bit)) << (32 * index);
        }
        // SAFETY: both types are 256 bytes of plain integers.
        let sums = unsafe { transmute::<[__m512i; 4], [u16; BATCH]>(sums) };
        while new != 0 {
            bits::set(set, sums[new.trailing_zeros() as usize].into());
            new &= new - 1;
        }
    }
    smaller.len() / BATCH * BATCH
}
