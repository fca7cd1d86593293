//! Chooses vector instructions at run time.
#![allow(unsafe_code)]

use mexly_context::{Context, VectorWidth};

use crate::long::grundy_list::Nimber;

/// How many heaps [`Vectors::note_values`] serves at once.
pub const BLOCK: usize = 16;

/// For each heap of a block, a set of 32 consecutive values.
pub type Plane = [u32; BLOCK];

/// A number, and for each heap of a block a value to be xored with it.
pub type XorBlock<'a, T> = (usize, &'a [T; BLOCK]);

/// Proof that this processor has the instructions of a width.
#[derive(Debug, Clone, Copy)]
pub struct Vectors(VectorWidth);

impl Vectors {
    pub const PORTABLE: Self = Self(VectorWidth::Portable);

    pub fn new(context: &Context) -> Self {
        Self(context.vector_width())
    }

    pub fn width(self) -> VectorWidth {
        self.0
    }

    /// Runs `work` compiled for these instructions. It, and what it calls, must be `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        match self.0 {
            // SAFETY: the context found these features on this processor.
            VectorWidth::Avx512 => return unsafe { x86::with_avx512(work) },
            // SAFETY: as above.
            VectorWidth::Avx2 => return unsafe { x86::with_avx2(work) },
            VectorWidth::Portable => {}
        }
        work(Self::PORTABLE)
    }

    /// Bit `i` is set if `counts[i]` is below `bound`.
    #[inline(always)]
    pub fn below(self, counts: &[i16; 64], bound: i16) -> u64 {
        #[cfg(target_arch = "x86_64")]
        match self.0 {
            // SAFETY: the context found these features on this processor.
            VectorWidth::Avx512 => return unsafe { x86::below_avx512(counts, bound) },
            // SAFETY: as above.
            VectorWidth::Avx2 => return unsafe { x86::below_avx2(counts, bound) },
            VectorWidth::Portable => {}
        }
        if counts.iter().fold(i16::MAX, |least, &count| least.min(count)) >= bound {
            return 0;
        }
        counts.iter().rev().fold(0, |mask, &count| mask << 1 | u64::from(count < bound))
    }

    /// For each amount, and each heap `i` of a block, adds `values[start + i - amount]` to that heap's
    /// set. Values past the last plane are ignored.
    pub fn note_values(self, values: &[u16], start: usize, amounts: &[usize], planes: &mut [Plane]) {
        let sources = amounts.iter().filter_map(|amount| values[start - amount..].first_chunk::<BLOCK>());
        // Vector work grows with the number of planes, and scalar work does not.
        #[cfg(target_arch = "x86_64")]
        if self.0 != VectorWidth::Portable && planes.len() <= 24 {
            // The next blocks read on from each source, and there are too many for the processor to notice.
            let blocks = sources.inspect(|source| x86::prefetch_later(source)).map(|source| (0, source));
            return self.mark_planes(
                blocks,
                planes.len(),
                #[inline(always)]
                |first, marked| {
                    let kept = planes[first..][..marked.len()].as_flattened_mut();
                    kept.iter_mut().zip(marked.as_flattened()).for_each(|(kept, new)| *kept |= new);
                },
            );
        }
        for source in sources {
            for (heap, &value) in source.iter().enumerate() {
                if let Some(plane) = planes.get_mut(usize::from(value / 32)) {
                    plane[heap] |= 1 << (value % 32);
                }
            }
        }
    }

    /// Marks the xors of `blocks` in `count` planes, with one heap in each vector lane. `take` gets up to eight planes
    /// at a time, with the number of the first. Only for a width that has vectors.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn mark_planes<'a, T: Nimber>(
        self,
        blocks: impl Iterator<Item = XorBlock<'a, T>> + Clone,
        count: usize,
        mut take: impl FnMut(usize, &[Plane]),
    ) {
        for first in (0..count).step_by(8) {
            match count - first {
                1 => take(first, &x86::mark::<T, 1>(self, blocks.clone(), first)),
                2 => take(first, &x86::mark::<T, 2>(self, blocks.clone(), first)),
                3 => take(first, &x86::mark::<T, 3>(self, blocks.clone(), first)),
                4 => take(first, &x86::mark::<T, 4>(self, blocks.clone(), first)),
                5 => take(first, &x86::mark::<T, 5>(self, blocks.clone(), first)),
                6 => take(first, &x86::mark::<T, 6>(self, blocks.clone(), first)),
                7 => take(first, &x86::mark::<T, 7>(self, blocks.clone(), first)),
                _ => take(first, &x86::mark::<T, 8>(self, blocks.clone(), first)),
            }
        }
    }
}

/// Asks for `item` to be brought into the first cache.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it changes no memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(item).cast())
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Nimber, Plane, VectorWidth, Vectors, XorBlock};

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
    pub fn with_avx512<R>(work: impl FnOnce(Vectors) -> R) -> R {
        work(Vectors(VectorWidth::Avx512))
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn with_avx2<R>(work: impl FnOnce(Vectors) -> R) -> R {
        work(Vectors(VectorWidth::Avx2))
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw")]
    pub fn below_avx512(counts: &[i16; 64], bound: i16) -> u64 {
        // SAFETY: both types are 128 bytes of plain integers.
        let [low, high] = unsafe { transmute::<[i16; 64], [__m512i; 2]>(*counts) };
        let bound = _mm512_set1_epi16(bound);
        u64::from(_mm512_cmplt_epi16_mask(low, bound)) | u64::from(_mm512_cmplt_epi16_mask(high, bound)) << 32
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn below_avx2(counts: &[i16; 64], bound: i16) -> u64 {
        // SAFETY: both types are 128 bytes of plain integers.
        let [a, b, c, d] = unsafe { transmute::<[i16; 64], [__m256i; 4]>(*counts) };
        let bound = _mm256_set1_epi16(bound);
        let mask = |low, high| {
            let bytes = _mm256_packs_epi16(_mm256_cmpgt_epi16(bound, low), _mm256_cmpgt_epi16(bound, high));
            u64::from(_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(bytes)) as u32)
        };
        mask(a, b) | mask(c, d) << 32
    }

    /// Asks for the values a few blocks on to be brought into the second cache.
    #[inline(always)]
    pub fn prefetch_later(values: &[u16; super::BLOCK]) {
        // SAFETY: every x86-64 processor has this instruction, and it accepts any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(values.as_ptr().wrapping_add(96).cast()) }
    }

    #[inline(always)]
    pub fn mark<'a, T: Nimber, const N: usize>(
        vectors: Vectors,
        blocks: impl Iterator<Item = XorBlock<'a, T>> + Clone,
        first_plane: usize,
    ) -> [Plane; N] {
        match vectors.0 {
            // SAFETY: the context found these features on this processor.
            VectorWidth::Avx512 => unsafe { mark_avx512(blocks, first_plane) },
            // SAFETY: as above.
            VectorWidth::Avx2 => unsafe { mark_avx2(blocks, first_plane) },
            VectorWidth::Portable => unreachable!("the caller has a scalar loop"),
        }
    }

    /// The xors of `blocks` that fall in `N` planes, from `first_plane` on.
    #[target_feature(enable = "avx512f")]
    fn mark_avx512<'a, T: Nimber, const N: usize>(
        mut blocks: impl Iterator<Item = XorBlock<'a, T>>,
        first_plane: usize,
    ) -> [Plane; N] {
        let sums = |(value, others): XorBlock<T>| {
            let start = others.as_ptr();
            // SAFETY: each load reads exactly the sixteen values, which are plain integers.
            let others = unsafe {
                match size_of::<T>() {
                    1 => _mm512_cvtepu8_epi32(_mm_loadu_si128(start.cast())),
                    2 => _mm512_cvtepu16_epi32(_mm256_loadu_si256(start.cast())),
                    _ => _mm512_loadu_si512(start.cast()),
                }
            };
            _mm512_xor_si512(others, _mm512_set1_epi32(value as i32))
        };
        let mut planes = [_mm512_setzero_si512(); N];
        // Two blocks a turn let one instruction do both unions.
        while let Some(first) = blocks.next() {
            let (first, second) = (sums(first), sums(blocks.next().unwrap_or(first)));
            for (index, plane) in planes.iter_mut().enumerate() {
                // A shift by 32 or more gives 0, so each sum shows in one plane only.
                let least = _mm512_set1_epi32(32 * (first_plane + index) as i32);
                let bit = |sums| _mm512_sllv_epi32(_mm512_set1_epi32(1), _mm512_sub_epi32(sums, least));
                *plane = _mm512_ternarylogic_epi32::<0xfe>(*plane, bit(first), bit(second));
            }
        }
        // SAFETY: both types are 64 bytes of plain integers.
        planes.map(|plane| unsafe { transmute::<__m512i, Plane>(plane) })
    }

    /// Like [`mark_avx512`], for eight heaps at a time.
    #[target_feature(enable = "avx2")]
    fn mark_avx2<'a, T: Nimber, const N: usize>(
        blocks: impl Iterator<Item = XorBlock<'a, T>> + Clone,
        first_plane: usize,
    ) -> [Plane; N] {
        let mut marked = [[_mm256_setzero_si256(); 2]; N];
        for side in 0..2 {
            let mut planes = [_mm256_setzero_si256(); N];
            for (value, others) in blocks.clone() {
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
                for (index, plane) in planes.iter_mut().enumerate() {
                    let bit = _mm256_sub_epi32(sums, _mm256_set1_epi32(32 * (first_plane + index) as i32));
                    *plane = _mm256_or_si256(*plane, _mm256_sllv_epi32(_mm256_set1_epi32(1), bit));
                }
            }
            marked.iter_mut().zip(planes).for_each(|(both, plane)| both[side] = plane);
        }
        // SAFETY: both types are 64 bytes of plain integers.
        marked.map(|plane| unsafe { transmute::<[__m256i; 2], Plane>(plane) })
    }
}
