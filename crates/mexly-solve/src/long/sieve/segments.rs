//! The P-positions that are known, in segments, and the heaps that have a move to one of them.

use std::hint::black_box;
use std::ops::Range;

use mexly_context::{Context, Result};

use crate::table::bits;
use crate::table::vectors::prefetch;

/// A byte for each heap of a segment fits the processor's first cache.
pub(super) const SEGMENT: usize = 1 << 14;
pub(super) const WORDS: usize = SEGMENT / 64;
/// With more P-positions than this, shifting a segment's words is faster than going through a list.
const MOST_LISTED: usize = 88;
/// How many groups ahead the lists are fetched. They are too scattered for the processor to foresee.
const FORESIGHT: usize = 4;

/// A bit for each heap of a segment, and of the next.
pub(super) type MarkBits = [u64; 2 * WORDS];

/// The amounts `back * SEGMENT + shift`, which all reach one segment from the same earlier one.
pub(super) struct AmountGroup {
    pub back: usize,
    pub shifts: Box<[u16]>,
}

impl AmountGroup {
    pub fn all(amounts: &[u64]) -> Vec<Self> {
        let segment = SEGMENT as u64;
        let group = |alike: &[u64]| Self {
            back: (alike[0] / segment) as usize,
            shifts: alike.iter().map(|amount| (amount % segment) as u16).collect(),
        };
        amounts.chunk_by(|a, b| a / segment == b / segment).map(group).collect()
    }

    /// Those of `groups`, which are in order, that go so many segments back.
    pub fn within(groups: &[Self], backs: Range<usize>) -> &[Self] {
        let below = &groups[..groups.partition_point(|group| group.back < backs.end)];
        &below[below.partition_point(|group| group.back < backs.start)..]
    }
}

/// The P-positions of a segment.
#[repr(C, align(64))]
pub(super) struct LosingOffsets {
    count: u16,
    /// All are below `SEGMENT`. The first is repeated after the last, so that they can be taken eight at a time.
    offsets: [u16; MOST_LISTED],
}

#[derive(Default)]
pub(super) struct Segments {
    /// A bit is set at each P-position.
    pub losing: Vec<u64>,
    pub listed: Vec<LosingOffsets>,
}

/// One finished segment.
pub(super) type Segment<'a> = (&'a LosingOffsets, &'a [u64; WORDS]);

impl Segments {
    pub fn len(&self) -> usize {
        self.listed.len()
    }

    #[inline(always)]
    pub fn get(&self, segment: usize) -> Segment<'_> {
        (&self.listed[segment], &self.losing.as_chunks().0[segment])
    }

    /// Lists the segments that were added to `losing`.
    #[inline(always)]
    pub fn list(&mut self) {
        for words in &self.losing.as_chunks::<WORDS>().0[self.listed.len()..] {
            let count: u32 = words.iter().map(|word| word.count_ones()).sum();
            let mut offsets = [bits::next(words, 0).unwrap_or(0) as u16; MOST_LISTED];
            offsets.iter_mut().zip(bits::members(words)).for_each(|(offset, heap)| *offset = heap as u16);
            self.listed.push(LosingOffsets { count: count as u16, offsets });
        }
    }

    pub fn append(&mut self, mut later: Self) {
        self.losing.append(&mut later.losing);
        self.listed.append(&mut later.listed);
    }
}

/// Adds each group's amounts to the P-positions of the segment that lies its `back` before `target`.
/// The sums begin in `target`, and may end in the next segment.
#[allow(unsafe_code)]
#[inline(always)]
pub(super) fn gather<'a>(
    target: usize,
    groups: &[AmountGroup],
    segment: impl Fn(usize) -> Segment<'a>,
    context: &Context,
) -> Result<MarkBits> {
    let groups = AmountGroup::within(groups, 0..target + 1);
    // Storing a flag takes half as long as setting a bit.
    let (mut marks, mut flags, mut has_flags) = ([0; 2 * WORDS], [0u8; 2 * SEGMENT], false);
    let mut ticker = context.ticker();
    for (index, group) in groups.iter().enumerate() {
        ticker.tick()?;
        if let Some(coming) = groups.get(index + FORESIGHT) {
            let (listed, _) = segment(target - coming.back);
            [0, 32, 64].into_iter().for_each(|line| prefetch(&listed.offsets[line]));
        }
        let (listed, words) = segment(target - group.back);
        let shifts = group.shifts.iter().map(|&shift| usize::from(shift) % SEGMENT);
        match listed.offsets.as_chunks::<8>().0.get(..usize::from(listed.count).div_ceil(8)) {
            Some([]) => {}
            Some(offsets) => {
                has_flags = true;
                for shift in shifts {
                    let flags = &mut flags[shift..][..SEGMENT];
                    for eight in offsets {
                        // SAFETY: offsets are below `SEGMENT`. Masking them would double the time.
                        eight.iter().for_each(|&offset| unsafe { *flags.get_unchecked_mut(usize::from(offset)) = 1 });
                    }
                }
            }
            None => {
                for shift in shifts {
                    // The compiler would otherwise copy the words first, which few shifts cannot repay.
                    add_shifted(black_box(words), shift, &mut marks);
                }
            }
        }
    }
    if has_flags {
        for (word, flags) in marks.iter_mut().zip(flags.as_chunks::<64>().0) {
            *word |= bits::pack(flags);
        }
    }
    Ok(marks)
}

#[inline(always)]
fn add_shifted(words: &[u64; WORDS], shift: usize, marks: &mut MarkBits) {
    let (marks, up) = (&mut marks[shift / 64..][..WORDS + 1], shift % 64);
    let carried = |word: u64| word >> 1 >> (63 - up);
    marks[0] |= words[0] << up;
    // The loops overlap by a word, so that each is a whole number of vectors long.
    for index in 0..WORDS - 8 {
        marks[index + 1] |= words[index + 1] << up | carried(words[index]);
    }
    for index in WORDS - 9..WORDS - 1 {
        marks[index + 1] |= words[index + 1] << up | carried(words[index]);
    }
    marks[WORDS] |= carried(words[WORDS - 1]);
}
