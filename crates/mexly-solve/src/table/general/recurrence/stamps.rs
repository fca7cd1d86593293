//! A set of codes that is quick to add to and to empty.
//!
//! The innermost loops are functions of their own, so that all they need stays in registers.

use mexly_compile::{Line, Options, Run};
use wide::u8x16;

use crate::table::general::store::{Code, Codes, NUMBER};
use crate::table::vectors::Vectors;

/// There is a place for every code of a narrow store, which spares the loops a check of each index.
const LEAST_PLACES: usize = 1 << 16;
/// Sums are xored so many at a time.
const CHUNK: usize = 256;

/// A code is in the set while its place holds `stamp`.
#[derive(Default)]
pub struct Stamps {
    places: Vec<u8>,
    stamp: u8,
    sums: Vec<u32>,
}

/// The code of a sum of two parts.
#[inline(always)]
fn add(a: Code, b: Code) -> Code {
    if a.min(b) < NUMBER { a.min(b) } else { ((a - NUMBER) ^ (b - NUMBER)) + NUMBER }
}

impl Stamps {
    /// Empties the set, and makes room for so many words of 64 codes.
    #[inline(always)]
    pub fn clear(&mut self, words: usize) {
        if self.places.len() < 64 * words {
            *self = Self { places: vec![0; LEAST_PLACES.max(64 * words)], stamp: 0, sums: vec![0; CHUNK] };
        } else if self.stamp == u8::MAX {
            self.places[..64 * words].fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    /// The codes from `64 * word` on, as bits.
    #[inline(always)]
    pub fn word(&self, word: usize) -> u64 {
        let stamped = |bytes: &[u8; 16]| u8x16::from_array(*bytes).simd_eq(u8x16::splat(self.stamp)).to_bitmask();
        let (quarters, _) = self.places[64 * word..][..64].as_chunks();
        quarters.iter().rev().fold(0, |bits, bytes| bits << 16 | u64::from(stamped(bytes)))
    }

    #[inline(always)]
    fn adder(&mut self) -> impl FnMut(Code) {
        let (places, stamp) = (&mut self.places[..], self.stamp);
        assert!(places.len() >= LEAST_PLACES);
        move |code| places[code as usize] = stamp
    }

    #[inline(never)]
    pub fn add_line<C: Codes + ?Sized>(&mut self, turns: Line, count: usize, codes: &C) {
        codes.for_each(turns, count, self.adder());
    }

    #[inline(never)]
    pub fn add_cells<C: Codes + ?Sized>(&mut self, cells: &[i64], codes: &C) {
        cells.iter().map(|&cell| codes.code(cell as usize)).for_each(self.adder());
    }

    #[inline(never)]
    pub fn add_sums<C: Codes + ?Sized>(&mut self, options: Options, codes: &C, vectors: Vectors) {
        let sum = |sum, part: i64| add(sum, codes.code(part as usize));
        match options.width {
            2 => {
                options.words.as_chunks().0.iter().map(|&[a, b]| sum(codes.code(a as usize), b)).for_each(self.adder())
            }
            width => options
                .words
                .chunks_exact(width)
                .map(|parts| parts.iter().copied().fold(NUMBER, sum))
                .for_each(self.adder()),
        }
        for run in options.runs() {
            for start in (0..run.count()).step_by(CHUNK) {
                let len = CHUNK.min(run.count() - start);
                let has_values = vectors.run(
                    #[inline(always)]
                    |_| xor_values(run, start, options.width, codes, &mut self.sums[..len]),
                );
                if has_values {
                    self.add_values(len);
                } else {
                    let parts = |step| (0..options.width).map(move |place| run.line(place).at(step));
                    (start..start + len).map(|step| parts(step).fold(NUMBER, sum)).for_each(self.adder());
                }
            }
        }
    }

    #[inline(never)]
    fn add_values(&mut self, len: usize) {
        let (places, stamp, (eights, rest)) =
            (&mut self.places[NUMBER as usize..], self.stamp, self.sums[..len].as_chunks::<8>());
        eights.iter().for_each(|eight| eight.iter().for_each(|&value| places[value as usize] = stamp));
        rest.iter().for_each(|&value| places[value as usize] = stamp);
    }
}

/// Finds the values of a run's sums from number `start` on. False if some part has no value.
#[inline(always)]
fn xor_values<C: Codes + ?Sized>(run: Run, start: usize, width: usize, codes: &C, sums: &mut [u32]) -> bool {
    let mut all = 0;
    sums.fill(0);
    for place in 0..width {
        codes.zip(run.line(place).skip(start), sums, |sum, code| {
            let value = (code as u32).wrapping_sub(NUMBER as u32);
            (*sum, all) = (*sum ^ value, all | value);
        });
    }
    all < 1 << 31
}
