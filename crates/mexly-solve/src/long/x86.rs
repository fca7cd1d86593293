//! The two inner loops that the compiler does not vectorise well by itself.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::rare::{GROUP, Splits};
use super::values::Value;
use super::witnesses::{Anchor, Row};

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
