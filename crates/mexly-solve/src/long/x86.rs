//! The inner loops that the compiler does not vectorise well by itself.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::grundy_list::Nimber;
use crate::table::bits;

/// Adds to `row` the bits of each of `shifted`, which are 17 words and the bit to begin at.
#[inline]
#[target_feature(enable = "avx512f")]
pub(super) fn cover_avx512<'a>(row: [u64; 16], shifted: impl Iterator<Item = (&'a [u64], u32)>) -> [u64; 16] {
    // SAFETY: both types are 128 bytes of plain integers.
    let vectors = |words: &[u64]| unsafe { transmute::<[u64; 16], [__m512i; 2]>(words.as_chunks().0[0]) };
    let mut row = vectors(&row);
    for (words, shift) in shifted {
        let right = _mm512_set1_epi64(shift.into());
        let left = _mm512_sub_epi64(_mm512_set1_epi64(64), right);
        let (lows, highs) = (vectors(words), vectors(&words[1..]));
        for half in 0..2 {
            let (low, high) = (_mm512_srlv_epi64(lows[half], right), _mm512_sllv_epi64(highs[half], left));
            row[half] = _mm512_ternarylogic_epi64::<0xfe>(row[half], low, high);
        }
    }
    // SAFETY: as above.
    unsafe { transmute::<[__m512i; 2], [u64; 16]>(row) }
}

/// Adds to `set` the xors of `smaller` with `larger` reversed, as far as they come in whole batches,
/// and returns how far that is. Vectors find the few that are new to the set. Values take at most two bytes.
#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn sweep_avx512<T: Nimber>(smaller: &[T], larger: &[T], ceiling: usize, set: &mut [u64]) -> usize {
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

/// Like [`sweep_avx512`], for a set of at most 256 bytes. It looks them up in pages of 16.
#[target_feature(enable = "avx2")]
pub(super) fn sweep_avx2<T: Nimber>(smaller: &[T], larger: &[T], set: &mut [u64]) -> usize {
    const BATCH: usize = 128;
    if set.len() == 1 {
        let mut page = [set[0], 0];
        let done = sweep_avx2(smaller, larger, &mut page);
        set[0] = page[0];
        return done;
    }
    // SAFETY: each load reads exactly the 16 values, which are plain integers.
    let load = |values: &[T; 16]| unsafe {
        match size_of::<T>() {
            1 => _mm256_cvtepu8_epi16(_mm_loadu_si128(values.as_ptr().cast())),
            _ => _mm256_loadu_si256(values.as_ptr().cast()),
        }
    };
    let reversal = _mm256_broadcastsi128_si256(_mm_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1));
    let reversed = |values| _mm256_permute4x64_epi64::<0b01_00_11_10>(_mm256_shuffle_epi8(values, reversal));
    let powers = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
    for (smaller, larger) in smaller.as_chunks::<BATCH>().0.iter().zip(larger.as_rchunks::<BATCH>().1.iter().rev()) {
        let (smaller, larger) = (smaller.as_chunks().0, larger.as_chunks().0);
        let (mut bytes, mut bits) = ([_mm256_setzero_si256(); 4], [_mm256_setzero_si256(); 4]);
        for index in 0..4 {
            let sums = |at: usize| _mm256_xor_si256(load(&smaller[at]), reversed(load(&larger[7 - at])));
            let (first, second, seven) = (sums(2 * index), sums(2 * index + 1), _mm256_set1_epi16(7));
            bytes[index] = _mm256_packus_epi16(_mm256_srli_epi16::<3>(first), _mm256_srli_epi16::<3>(second));
            bits[index] = _mm256_packus_epi16(_mm256_and_si256(first, seven), _mm256_and_si256(second, seven));
        }
        let mut found = [_mm256_setzero_si256(); 4];
        for (number, &[low, high]) in set.as_chunks().0.iter().enumerate() {
            let page = _mm256_broadcastsi128_si256(_mm_set_epi64x(high as i64, low as i64));
            for (found, bytes) in found.iter_mut().zip(bytes) {
                // The sum sets the top bit of an index that is not on this page, and that looks up 0.
                let index = _mm256_sub_epi8(bytes, _mm256_set1_epi8((16 * number) as i8));
                let index = _mm256_adds_epu8(index, _mm256_set1_epi8(0x70));
                *found = _mm256_or_si256(*found, _mm256_shuffle_epi8(page, index));
            }
        }
        let mut new = 0;
        for index in 0..4 {
            let found = _mm256_and_si256(found[index], _mm256_shuffle_epi8(powers, bits[index]));
            let lanes = _mm256_movemask_epi8(_mm256_cmpeq_epi8(found, _mm256_setzero_si256())) as u32;
            new |= u128::from(lanes) << (32 * index);
        }
        // SAFETY: both types are 256 bytes of plain integers.
        let [bytes, bits] = unsafe { transmute::<[[__m256i; 4]; 2], [[u8; BATCH]; 2]>([bytes, bits]) };
        while new != 0 {
            let lane = new.trailing_zeros() as usize;
            bits::set(set, 8 * usize::from(bytes[lane]) + usize::from(bits[lane]));
            new &= new - 1;
        }
    }
    smaller.len() / BATCH * BATCH
}
