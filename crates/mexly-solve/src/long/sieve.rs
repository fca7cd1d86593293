//! Who wins a subtraction game with few amounts, at one bit a heap.
//!
//! Every P-position makes an N-position of each heap that is an amount above it. Done in that order,
//! each mark misses the cache. Here the heaps come in segments that fit in it, and each segment
//! gathers its marks from the earlier ones, amount by amount.

use std::io::{self, Write};
use std::ops::Range;

use mexly_context::saved::{Saved, with_resume_hint, write_list, write_number};
use mexly_context::{Context, Result};

use super::values::reserve;
use super::workers::Workers;
use crate::table::{Cells, Sink, bits};

const SEGMENT: usize = 1 << 17;
const WORDS: usize = SEGMENT / 64;
/// With more P-positions than this, a segment is shifted word by word instead of listing them.
const MOST_LISTED: usize = WORDS / 2;

pub struct Sieve {
    amounts: Vec<u64>,
    misere: bool,
    last: u64,
}

/// The segments that are finished. The last may go past the heaps that were asked for.
#[derive(Default)]
struct Segments {
    /// A bit is set at each P-position.
    losing: Vec<u64>,
    /// For each segment that has few P-positions, their offsets in it.
    listed: Vec<Option<Box<[u32]>>>,
}

impl Sieve {
    /// For the heaps from 0 to `last`. `amounts` are positive, increasing, and all there are up to `last`.
    pub fn new(amounts: Vec<u64>, misere: bool, last: u64) -> Self {
        Self { amounts, misere, last }
    }

    /// At most: the lists of P-positions add up to a quarter to the bits.
    pub fn memory(&self) -> u128 {
        (u128::from(self.last) + SEGMENT as u128) / 8 * 5 / 4 + self.amounts.len() as u128 * 8
    }

    /// Rough nanoseconds, if about one heap in a hundred is a P-position.
    pub fn work(&self) -> u128 {
        (u128::from(self.last) + 1).saturating_mul(self.amounts.len() as u128 + 100) / 200
    }

    /// Sends the outcomes to `sink` as they are found.
    pub fn stream(&self, sink: &mut Sink<'_>, context: &Context) -> Result<()> {
        context.check_memory(self.memory())?;
        let heaps = usize::try_from(self.last).unwrap_or(usize::MAX).saturating_add(1);
        let mut segments = Segments::default();
        reserve(&mut segments.losing, heaps.div_ceil(SEGMENT) * WORDS)?;
        let mut saved = self.restore(heaps, &mut segments.losing, context)?;
        let workers = Workers::new(self.work() > 10_000_000, context);
        let mut done = 0;
        let mut save = |losing: &[u64], done: usize, only_if_due: bool| {
            if let Some(checkpoint) = context.checkpoint()
                && done > saved
                && (!only_if_due || checkpoint.is_due())
            {
                checkpoint.save(self.subject(), &|out| self.write(out, done, losing));
                saved = done;
            }
        };
        let result = (0..heaps).step_by(SEGMENT).try_for_each(|first| {
            context.advance("heaps", first as u64, Some(heaps as u64))?;
            let len = SEGMENT.min(heaps - first);
            if segments.losing.len() == first / 64 {
                let mut winning = self.gather(first, &segments, &workers, context)?;
                self.sift(first, len, &mut winning, context)?;
                segments.losing.extend(winning.iter().map(|word| !word));
            }
            let words = &segments.losing[first / 64..][..WORDS];
            segments.listed.push(list(words));
            done = first + len;
            save(&segments.losing, done, true);
            let mut cells = vec![0; len.div_ceil(64)];
            bits::copy(words, 0..len, &mut cells, 0);
            sink(Cells::Losing { words: &cells, len })
        });
        save(&segments.losing, done, false);
        result.map_err(|error| with_resume_hint(error, context))
    }

    /// The heaps of the segment at `first` that have a move to a P-position in an earlier one.
    fn gather(&self, first: usize, segments: &Segments, workers: &Workers, context: &Context) -> Result<Vec<u64>> {
        let amounts = self.amounts_below(first + SEGMENT);
        let shares = if amounts.len() < 256 { 1 } else { 4 * workers.threads() };
        let mut marks = vec![[0; WORDS]; shares];
        let jobs = amounts.chunks(amounts.len().div_ceil(shares).max(1)).zip(&mut marks).collect();
        workers.each(jobs, |(amounts, marks)| {
            workers.vectorised(
                #[inline(always)]
                || {
                    for amounts in amounts.chunks(4096).take_while(|_| context.check().is_ok()) {
                        for &amount in amounts {
                            segments.mark(first / SEGMENT, amount as usize, marks);
                        }
                    }
                },
            );
        });
        context.check()?;
        Ok((0..WORDS).map(|word| marks.iter().fold(0, |all, marks| all | marks[word])).collect())
    }

    /// Adds the moves within a segment of `len` heaps.
    fn sift(&self, first: usize, len: usize, winning: &mut [u64], context: &Context) -> Result<()> {
        bits::fill(winning, len..SEGMENT);
        if self.misere {
            let stuck = self.amounts.first().map_or(usize::MAX, |&least| least as usize);
            bits::fill(winning, 0..stuck.saturating_sub(first).min(len));
        }
        let mut amounts = self.amounts_below(len);
        let mut ticker = context.ticker();
        for word in 0..len.div_ceil(64) {
            let mut unvisited = u64::MAX;
            while !winning[word] & unvisited != 0 {
                ticker.tick()?;
                let bit = (!winning[word] & unvisited).trailing_zeros();
                unvisited = u64::MAX << bit << 1;
                let heap = word * 64 + bit as usize;
                while let [smaller @ .., largest] = amounts
                    && heap + *largest as usize >= len
                {
                    amounts = smaller;
                }
                amounts.iter().for_each(|&amount| bits::set(winning, heap + amount as usize));
            }
        }
        Ok(())
    }

    fn amounts_below(&self, heaps: usize) -> &[u64] {
        &self.amounts[..self.amounts.partition_point(|&amount| amount < heaps as u64)]
    }

    /// The amounts are part of the state, since a longer run has more of them.
    fn subject(&self) -> &'static str {
        if self.misere { "outcomes; subtraction; misere" } else { "outcomes; subtraction" }
    }

    fn write(&self, out: &mut dyn Write, heaps: usize, losing: &[u64]) -> io::Result<()> {
        write_number(out, heaps)?;
        write_list(out, self.amounts_below(heaps))?;
        write_list(out, &losing[..heaps.div_ceil(64)])
    }

    /// Loads the segments that serve a run of `heaps`, and returns how many heaps the checkpoint holds.
    fn restore(&self, heaps: usize, losing: &mut Vec<u64>, context: &Context) -> Result<usize> {
        let Some(mut saved) = Saved::open(self.subject(), context)? else { return Ok(0) };
        let (held, mut amounts) = (saved.number()?, Vec::<u64>::new());
        saved.list(&mut amounts, usize::MAX)?;
        amounts.retain(|&amount| amount < heaps as u64);
        if amounts != self.amounts_below(held.min(heaps)) {
            return Err(saved.checkpoint.of_other_work());
        }
        let words = if held >= heaps { heaps.div_ceil(64) } else { held / SEGMENT * WORDS };
        saved.list(losing, words)?;
        if losing.len() < words {
            return Err(saved.checkpoint.damaged("it holds fewer heaps than it says"));
        }
        losing.resize(words.next_multiple_of(WORDS), 0);
        Ok(held)
    }
}

impl Segments {
    /// Marks the heaps of `segment` that are `amount` above a P-position of an earlier segment.
    #[inline(always)]
    fn mark(&self, segment: usize, amount: usize, marks: &mut [u64; WORDS]) {
        let (back, shift) = (amount / SEGMENT, amount % SEGMENT);
        if back > 0 {
            self.mark_from(segment - back, 0..SEGMENT - shift, shift, marks);
        }
        if back < segment {
            self.mark_from(segment - back - 1, SEGMENT - shift..SEGMENT, shift, marks);
        }
    }

    /// Marks the P-positions at `offsets` of `source`, rotated by `shift`.
    #[inline(always)]
    fn mark_from(&self, source: usize, offsets: Range<usize>, shift: usize, marks: &mut [u64; WORDS]) {
        let Some(listed) = &self.listed[source] else {
            let start = (offsets.start + shift) % SEGMENT;
            return bits::copy(&self.losing[source * WORDS..][..WORDS], offsets, marks, start);
        };
        let (low, high) = listed.split_at(listed.partition_point(|&offset| (offset as usize) < SEGMENT - shift));
        for &offset in if offsets.start == 0 { low } else { high } {
            bits::set(marks, (offset as usize + shift) % SEGMENT);
        }
    }
}

fn list(words: &[u64]) -> Option<Box<[u32]>> {
    let count: usize = words.iter().map(|word| word.count_ones() as usize).sum();
    (count <= MOST_LISTED).then(|| bits::members(words).map(|offset| offset as u32).collect())
}
