//! Chooses vector instructions at run time. All unsafe code of the table kernels is here.
#![allow(unsafe_code)]

use mexly_context::{Context, VectorWidth};

/// How many heaps [`Vectors::note_values`] serves at once.
pub const BLOCK: usize = 16;

/// For each heap of a block, a set of 32 consecutive values.
pub type Plane = [u32; BLOCK];

/// Proof that this processor has the instructions of a width.
#[derive(Debug, Clone, Copy)]
pub struct Vectors(#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))] VectorWidth);

impl Vectors {
    pub const PORTABLE: Self = Self(VectorWidth::Portable);

    pub fn new(context: &Context) -> Self {
        Self(context.vector_width())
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
            for (index, group) in planes.chunks_mut(8).enumerate() {
                let note = match group.len() {
                    1 => x86::note::<1, _>,
                    2 => x86::note::<2, _>,
                    3 => x86::note::<3, _>,
                    4 => x86::note::<4, _>,
                    5 => x86::note::<5, _>,
                    6 => x86::note::<6, _>,
                    7 => x86::note::<7, _>,
                    _ => x86::note::<8, _>,
                };
                note(self, sources.clone(), 256 * index as i32, group);
            }
            return;
        }
        for source in sources {
            for (heap, &value) in source.iter().enumerate() {
                if let Some(plane) = planes.get_mut(usize::from(value / 32)) {
                    plane[heap] |= 1 << (value % 32);
                }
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

    use super::{BLOCK, Plane, VectorWidth, Vectors};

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

    /// Fills `N` planes, of which the first begins at the value `least`. A shift by 32 or more gives 0,
    /// so `1 << (value - least)` marks a value in its own plane only.
    pub fn note<'a, const N: usize, I>(vectors: Vectors, sources: I, least: i32, planes: &mut [Plane])
    where
        I: Iterator<Item = &'a [u16; BLOCK]> + Clone,
    {
        let Some(planes) = planes.first_chunk_mut::<N>() else { return };
        // The next blocks read on from each source, and there are too many for the processor to notice.
        // SAFETY: every x86-64 processor has this instruction, and it accepts any address.
        let sources =
            sources.inspect(|source| unsafe { _mm_prefetch::<_MM_HINT_T1>(source.as_ptr().wrapping_add(96).cast()) });
        match vectors.0 {
            // SAFETY: the context found these features on this processor.
            VectorWidth::Avx512 => unsafe { note_avx512(sources, least, planes) },
            // SAFETY: as above.
            VectorWidth::Avx2 => unsafe { note_avx2(sources, least, planes) },
            VectorWidth::Portable => unreachable!("the caller has a scalar loop"),
        }
    }

    #[target_feature(enable = "avx512f")]
    fn note_avx512<'a, const N: usize>(
        mut sources: impl Iterator<Item = &'a [u16; BLOCK]>,
        least: i32,
        planes: &mut [Plane; N],
    ) {
        // SAFETY: both types are 32 bytes of plain integers.
        let widen =
            |source: &[u16; BLOCK]| _mm512_cvtepu16_epi32(unsafe { transmute::<[u16; BLOCK], __m256i>(*source) });
        let mut sets = [_mm512_setzero_si512(); N];
        // Two sources a turn let one instruction do both unions.
        while let Some(first) = sources.next() {
            let (first, second) = (widen(first), widen(sources.next().unwrap_or(first)));
            for (index, set) in sets.iter_mut().enumerate() {
                let least = _mm512_set1_epi32(least + 32 * index as i32);
                let bit = |values| _mm512_sllv_epi32(_mm512_set1_epi32(1), _mm512_sub_epi32(values, least));
                *set = _mm512_ternarylogic_epi32::<0xfe>(*set, bit(first), bit(second));
            }
        }
        for (plane, set) in planes.iter_mut().zip(sets) {
            // SAFETY: both types are 64 bytes of plain integers.
            let set = unsafe { transmute::<__m512i, Plane>(set) };
            plane.iter_mut().zip(set).for_each(|(kept, new)| *kept |= new);
        }
    }

    #[target_feature(enable = "avx2")]
    fn note_avx2<'a, const N: usize>(
        sources: impl Iterator<Item = &'a [u16; BLOCK]> + Clone,
        least: i32,
        planes: &mut [Plane; N],
    ) {
        for half in 0..2 {
            let mut sets = [_mm256_setzero_si256(); N];
            for source in sources.clone() {
                // SAFETY: both types are 32 bytes of plain integers.
                let values = _mm256_cvtepu16_epi32(unsafe { transmute::<[u16; BLOCK], [__m128i; 2]>(*source) }[half]);
                for (index, set) in sets.iter_mut().enumerate() {
                    let shifts = _mm256_sub_epi32(values, _mm256_set1_epi32(least + 32 * index as i32));
                    *set = _mm256_or_si256(*set, _mm256_sllv_epi32(_mm256_set1_epi32(1), shifts));
                }
            }
            for (plane, set) in planes.iter_mut().zip(sets) {
                // SAFETY: both types are 32 bytes of plain integers.
                let set = unsafe { transmute::<__m256i, [u32; 8]>(set) };
                plane[8 * half..].iter_mut().zip(set).for_each(|(kept, new)| *kept |= new);
            }
        }
    }
}
