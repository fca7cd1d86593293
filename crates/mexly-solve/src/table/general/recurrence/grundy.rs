//! Grundy values. A position from which play can repeat has none, and gets its fate instead.

use mexly_compile::{Options, Run};
use mexly_context::Player;
use mexly_rules::Ending;
use wide::u8x16;

use super::reader::{CodeSet, Reader, Recurrence, few_codes, set_of, unsettled};
use crate::table::general::store::{ABSENT, Code, Codes, DRAW, FAILED, LOSE, NUMBER, UNKNOWN, WIN};
use crate::table::vectors::Vectors;

/// The mex of so many options lies within one [`CodeSet`].
const FEW_OPTIONS: usize = 54;
const MOST_VALUE: Code = 1 << 30;
/// Sums are xored so many at a time.
const CHUNK: usize = 256;
const NOT_VALUES: CodeSet = (1 << NUMBER) - 1 - (1 << ABSENT);

pub struct Grundy {
    /// A power of two above every value so far, and so above their xors.
    bound: Code,
    /// Holds `stamp` at the codes of the options that were read one by one. Empty while all codes are below 64.
    stamps: Vec<u8>,
    stamp: u8,
    /// The codes in the shared runs.
    recalled: Vec<u64>,
    sums: Box<[u32; CHUNK]>,
}

impl Default for Grundy {
    fn default() -> Self {
        Self { bound: 32, stamps: Vec::new(), stamp: 0, recalled: Vec::new(), sums: Box::new([0; CHUNK]) }
    }
}

/// The least code of a value that is not in the set.
#[inline(always)]
fn mex_of(seen: CodeSet) -> Code {
    (seen | (set_of(NUMBER) - 1)).trailing_ones().into()
}

/// The code of a sum of two parts.
#[inline(always)]
fn add(a: Code, b: Code) -> Code {
    if a.min(b) < NUMBER { a.min(b) } else { ((a - NUMBER) ^ (b - NUMBER)) + NUMBER }
}

impl Grundy {
    /// Must be told of each code before it is read.
    #[inline(always)]
    pub fn admit(&mut self, code: Code, reader: &mut Reader) -> Code {
        if code >= NUMBER + self.bound { self.make_room(code, reader) } else { code }
    }

    #[cold]
    fn make_room(&mut self, code: Code, reader: &mut Reader) -> Code {
        if code > MOST_VALUE {
            return FAILED;
        }
        self.bound = 2 << (code - NUMBER).ilog2();
        self.recalled.resize(self.bound as usize / 64 + 1, 0);
        self.stamps = vec![0; (64 * self.recalled.len()).max(1 << 16)];
        reader.shared.restart(self.recalled.len());
        code
    }

    /// Returns the first 64 codes of the options, and the least code of a value that none of them has.
    #[inline(always)]
    fn read_many<C: Codes + ?Sized>(
        &mut self,
        reader: &mut Reader,
        own: usize,
        options: Options,
        codes: &C,
    ) -> (CodeSet, Code) {
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.stamps[..64 * self.recalled.len()].fill(0);
            1
        });
        let (stamps, stamp, recalled) = (&mut self.stamps[..], self.stamp, &mut self.recalled[..]);
        // With room for every code of a narrow store, no index needs a check.
        assert!(stamps.len() > u16::MAX.into());
        recalled.fill(0);
        if options.width > 1 {
            for_each_sum(options, codes, (&mut self.sums, reader.vectors), |code| stamps[code as usize] = stamp);
        } else {
            options.words.iter().for_each(|&cell| stamps[codes.code(cell as usize) as usize] = stamp);
            for run in options.of_width(1).runs() {
                let (turns, count) = reader.recall(own, 0, run, codes, recalled);
                codes.for_each(turns, count, |code| stamps[code as usize] = stamp);
            }
        }
        let (chunks, _) = stamps.as_chunks::<64>();
        let seen = |word: usize| {
            let stamped =
                |bytes: &[u8; 16]| u64::from(u8x16::from_array(*bytes).simd_eq(u8x16::splat(stamp)).to_bitmask());
            recalled[word] | chunks[word].as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 16 | stamped(bytes))
        };
        let (first, mut word) = (seen(0), 0);
        let mut last = first | (set_of(NUMBER) - 1);
        while last == u64::MAX {
            word += 1;
            last = if recalled[word] == u64::MAX { u64::MAX } else { seen(word) };
        }
        (first, 64 * word as Code + Code::from(last.trailing_ones()))
    }
}

#[inline(always)]
fn for_each_sum<C: Codes + ?Sized>(
    options: Options,
    codes: &C,
    (sums, vectors): (&mut [u32; CHUNK], Vectors),
    mut visit: impl FnMut(Code),
) {
    match options.width {
        2 => options
            .words
            .as_chunks()
            .0
            .iter()
            .for_each(|&[a, b]| visit(add(codes.code(a as usize), codes.code(b as usize)))),
        width => {
            let sum = |parts: &[i64]| parts.iter().fold(NUMBER, |sum, &part| add(sum, codes.code(part as usize)));
            options.words.chunks_exact(width).for_each(|parts| visit(sum(parts)));
        }
    }
    for run in options.runs() {
        for start in (0..run.count()).step_by(CHUNK) {
            let sums = &mut sums[..CHUNK.min(run.count() - start)];
            if vectors.run(
                #[inline(always)]
                |_| xor_values(run, start, options.width, codes, sums),
            ) {
                let (fours, rest) = sums.as_chunks::<4>();
                fours.iter().for_each(|four| four.iter().for_each(|&value| visit(NUMBER + Code::from(value))));
                rest.iter().for_each(|&value| visit(NUMBER + Code::from(value)));
                continue;
            }
            for step in start..start + sums.len() {
                visit(
                    (0..options.width)
                        .fold(NUMBER, |sum, place| add(sum, codes.code(run.line(place).at(step) as usize))),
                );
            }
        }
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

impl Recurrence for Grundy {
    #[inline(always)]
    fn read_few<C: Codes + ?Sized>(&self, options: Options, reply: impl Fn(i64) -> usize, codes: &C) -> Code {
        let Some(seen) = few_codes(options, FEW_OPTIONS, reply, codes) else { return UNKNOWN };
        if seen & NOT_VALUES == 0 && mex_of(seen) < NUMBER + self.bound { mex_of(seen) } else { UNKNOWN }
    }

    #[inline(always)]
    fn read<C: Codes + ?Sized>(
        &mut self,
        reader: &mut Reader,
        own: usize,
        _: usize,
        options: Options,
        codes: &C,
    ) -> Code {
        let with_mex = |seen: CodeSet| (seen, mex_of(seen));
        let (seen, mex) = match options.width {
            1 if !options.has_runs() && options.words.len() <= FEW_OPTIONS => {
                with_mex(reader.every_code(0, options, codes))
            }
            _ if !self.stamps.is_empty() => self.read_many(reader, own, options, codes),
            1 => with_mex(reader.codes_of(own, 0, options, codes, 0)),
            _ => {
                let mut seen = 0;
                for_each_sum(options, codes, (&mut self.sums, reader.vectors), |code| seen |= 1 << (code % 64));
                with_mex(seen)
            }
        };
        if seen & NOT_VALUES == 0 { self.admit(mex, reader) } else { without_value(seen, reader.may_stop) }
    }

    fn ended(&self, _: Ending, _: Player) -> Code {
        NUMBER
    }
}

#[cold]
fn without_value(seen: CodeSet, may_stop: bool) -> Code {
    let is_endless = seen & NOT_VALUES & !(set_of(UNKNOWN) | set_of(FAILED)) != 0;
    let has_good_option = seen & (set_of(LOSE) | set_of(NUMBER)) != 0;
    match unsettled(seen) {
        Some(code) if !(may_stop && is_endless && has_good_option) => code,
        _ if has_good_option => WIN,
        _ if seen & set_of(DRAW) != 0 => DRAW,
        _ => LOSE,
    }
}
