//! Who wins a subtraction game with few amounts, at one bit a heap.
//!
//! Every P-position makes an N-position of each heap that is an amount above it. Done in that order,
//! each mark misses the cache. Here the heaps come in segments that fit in it, and each segment
//! gathers its marks from the earlier ones, amount by amount. One thread settles a block of segments
//! in order, while the others gather the marks of the large amounts for the next.

mod segments;

use std::ops::Range;
use std::sync::Mutex;

use mexly_context::memory::reserve;
use mexly_context::saved::{Saved, write_list, write_number};
use mexly_context::{Context, Result};

use self::segments::{AmountGroup, LosingOffsets, MarkBits, SEGMENT, Segment, Segments, WORDS, gather};
use crate::table::threads::{MOST_FOR_ONE_HEAP, Threads};
use crate::table::vectors::Vectors;
use crate::table::{Cells, Sink, bits};

/// How many segments one thread settles while the others gather for as many more.
const BLOCK: usize = 8;
/// From this many segments back, an amount reaches the next block only from before the present one.
const FAR: usize = 2 * BLOCK;

/// The outcomes of one subtraction game, up to a last heap.
pub struct Sieve {
    amounts: Vec<u64>,
    misere: bool,
    last: u64,
}

/// What the blocks of a run share.
struct SieveSetup<'a> {
    heaps: usize,
    groups: Vec<AmountGroup>,
    vectors: Vectors,
    pool: Threads,
    threads: usize,
    context: &'a Context,
}

enum SieveJob<'a> {
    Settle { winning: &'a mut [u64], fresh: &'a mut Segments },
    Gather { target: usize, groups: &'a [AmountGroup] },
}

impl Sieve {
    pub(crate) const SUBJECT: &str = "outcomes; subtraction";

    /// For the heaps from 0 to `last`. `amounts` are positive, increasing, and all there are up to `last`.
    pub fn new(amounts: Vec<u64>, misere: bool, last: u64) -> Self {
        Self { amounts, misere, last }
    }

    pub fn memory(&self) -> u128 {
        let (segments, amounts) = (u128::from(self.last) / SEGMENT as u128 + 1, self.amounts.len() as u128);
        segments * (SEGMENT / 8 + size_of::<LosingOffsets>()) as u128 + amounts * 10 + amounts.min(segments) * 64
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
        reserve(&mut segments.listed, heaps.div_ceil(SEGMENT))?;
        let mut saved = self.restore(heaps, &mut segments.losing, context)?;
        segments.list();
        let finished = |segments: &Segments| heaps.min(segments.len() * SEGMENT);
        let mut save = |segments: &Segments, only_if_due: bool| {
            if let Some(checkpoint) = context.checkpoint()
                && finished(segments) > saved
                && (!only_if_due || checkpoint.is_due())
            {
                saved = finished(segments);
                checkpoint.save(&Self::subject(self.misere), &|out| {
                    write_number(out, saved)?;
                    write_list(out, self.amounts_below(saved))?;
                    write_list(out, &segments.losing[..saved.div_ceil(64)])
                });
            }
        };

        let threads = if self.work() > 10_000_000 { context.threads().min(MOST_FOR_ONE_HEAP) } else { 1 };
        let (groups, pool) = (AmountGroup::all(&self.amounts), Threads::with_caller(threads));
        let setup = SieveSetup { heaps, groups, vectors: Vectors::new(context), pool, threads, context };
        let (mut sent, mut winning) = (0, None);
        let mut run = || loop {
            while sent < finished(&segments) {
                context.check()?;
                let len = (finished(&segments) - sent).min(BLOCK * SEGMENT);
                let mut words = vec![0; len.div_ceil(64)];
                bits::copy(&segments.losing, sent..sent + len, &mut words, 0);
                sink(Cells::Losing { words: &words, len })?;
                sent += len;
            }
            if sent == heaps {
                return Ok(());
            }
            context.advance("heaps", sent as u64, Some(heaps as u64))?;
            let gathered = winning.take().map_or_else(|| setup.first_block(&segments), Ok)?;
            winning = Some(self.add_block(&mut segments, gathered, &setup)?);
            save(&segments, true);
        };
        let result = run();
        save(&segments, false);
        result
    }

    /// `winning` has a block's marks by far amounts, and those that spill into it. Returns the same for the next.
    fn add_block(&self, segments: &mut Segments, mut winning: Vec<u64>, setup: &SieveSetup) -> Result<Vec<u64>> {
        let (old, next_first) = (&*segments, segments.len() + BLOCK);
        let far = AmountGroup::within(&setup.groups, FAR..next_first + BLOCK);
        // The largest amounts meet the densest segments, so they go first and short jobs come last.
        let shares = far.rchunks((far.len() / if setup.threads > 1 { 2 * setup.threads } else { 1 }).max(64));
        let gathering =
            shares.flat_map(|groups| setup.block(next_first).map(move |target| SieveJob::Gather { target, groups }));
        let (mut fresh, next) = (Segments::default(), Mutex::new(vec![0; (BLOCK + 1) * WORDS]));
        let settling = SieveJob::Settle { winning: &mut winning, fresh: &mut fresh };
        setup.pool.in_order([settling].into_iter().chain(gathering), |job| match job {
            SieveJob::Settle { winning, fresh } => self.settle(old, winning, fresh, setup),
            SieveJob::Gather { target, groups } => {
                let marks = setup.gather(target, groups, |segment| old.get(segment))?;
                unite(&mut next.lock().expect("no job has panicked")[(target - next_first) * WORDS..], &marks);
                Ok(())
            }
        })?;
        let mut next = next.into_inner().expect("no job has panicked");
        unite(&mut next, &winning[BLOCK * WORDS..]);
        segments.append(fresh);
        Ok(next)
    }

    /// Finishes the block after `old`, in order, by adding the marks of the near amounts to `winning`.
    fn settle(&self, old: &Segments, winning: &mut [u64], fresh: &mut Segments, setup: &SieveSetup) -> Result<()> {
        let (own, near) = (AmountGroup::within(&setup.groups, 0..1), AmountGroup::within(&setup.groups, 1..FAR));
        for target in setup.block(old.len()) {
            let winning = &mut winning[fresh.len() * WORDS..];
            let known = |segment: usize| {
                segment.checked_sub(old.len()).map_or_else(|| old.get(segment), |index| fresh.get(index))
            };
            unite(winning, &setup.gather(target, near, known)?);
            let (first, shifts) = (target * SEGMENT, own.first().map_or(&[][..], |group| &group.shifts));
            bits::fill(winning, (setup.heaps - first).min(SEGMENT)..SEGMENT);
            if self.misere {
                let stuck = self.amounts.first().map_or(usize::MAX, |&least| least as usize);
                bits::fill(winning, 0..stuck.saturating_sub(first).min(SEGMENT));
            }
            setup.vectors.run(
                #[inline(always)]
                |_| {
                    sift(shifts, winning.first_chunk_mut().expect("a segment follows each of the block"));
                    fresh.losing.extend(winning[..WORDS].iter().map(|word| !word));
                    fresh.list();
                },
            );
            setup.context.check()?;
        }
        Ok(())
    }

    fn amounts_below(&self, heaps: usize) -> &[u64] {
        &self.amounts[..self.amounts.partition_point(|&amount| amount < heaps as u64)]
    }

    /// The amounts are part of the state, since a longer run has more of them.
    pub(crate) fn subject(misere: bool) -> String {
        format!("{}{}", Self::SUBJECT, if misere { "; misere" } else { "" })
    }

    /// Loads the segments that serve a run of `heaps`, and returns how many heaps the checkpoint holds.
    fn restore(&self, heaps: usize, losing: &mut Vec<u64>, context: &Context) -> Result<usize> {
        let Some(mut saved) = Saved::open(&Self::subject(self.misere), context)? else { return Ok(0) };
        let (held, mut amounts) = (saved.number()?, saved.whole_list::<u64>()?);
        amounts.retain(|&amount| amount < heaps as u64);
        if amounts != self.amounts_below(held.min(heaps)) {
            return Err(saved.checkpoint.of_other_work());
        }
        let words = if held >= heaps { heaps.div_ceil(64) } else { held / SEGMENT * WORDS };
        saved.list(losing, words)?;
        saved.require(losing.len() == words)?;
        losing.resize(words.next_multiple_of(WORDS), 0);
        Ok(held)
    }
}

impl SieveSetup<'_> {
    /// The segments of the block that begins at `first`.
    fn block(&self, first: usize) -> Range<usize> {
        first..self.heaps.div_ceil(SEGMENT).min(first + BLOCK)
    }

    /// What [`Sieve::add_block`] needs for the block after `old`, when no block came before it in this run.
    fn first_block(&self, old: &Segments) -> Result<Vec<u64>> {
        let mut winning = vec![0; (BLOCK + 1) * WORDS];
        if let Some(last) = old.len().checked_sub(1) {
            unite(&mut winning, &self.gather(last, &self.groups, |segment| old.get(segment))?[WORDS..]);
        }
        for (index, target) in self.block(old.len()).enumerate() {
            let far = AmountGroup::within(&self.groups, FAR..usize::MAX);
            unite(&mut winning[index * WORDS..], &self.gather(target, far, |segment| old.get(segment))?);
        }
        Ok(winning)
    }

    fn gather<'a>(&self, target: usize, groups: &[AmountGroup], at: impl Fn(usize) -> Segment<'a>) -> Result<MarkBits> {
        self.vectors.run(
            #[inline(always)]
            |_| gather(target, groups, at, self.context),
        )
    }
}

/// Marks the heaps that are one of `shifts` above a P-position of the first segment, as it finds those.
#[inline(always)]
fn sift(shifts: &[u16], winning: &mut MarkBits) {
    for word in 0..WORDS {
        let mut unvisited = u64::MAX;
        while !winning[word] & unvisited != 0 {
            let bit = (!winning[word] & unvisited).trailing_zeros();
            unvisited = u64::MAX << bit << 1;
            let heap = word * 64 + bit as usize;
            shifts.iter().for_each(|&shift| bits::set(winning, heap + usize::from(shift) % SEGMENT));
        }
    }
}

fn unite(words: &mut [u64], more: &[u64]) {
    words.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}
