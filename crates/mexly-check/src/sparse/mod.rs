//! Recomputes the Grundy values of an octal game, apart from the solver and without unsafe code.
//!
//! Call heap n *rare* if the bits of its value under a mask, and perhaps the number n - k too,
//! add up to an even number; k is what a split removes. If neither part of a split is rare, adding
//! their two odd sums shows that the split's value would make the whole heap rare. So the least value
//! that would not, and that no move reaches through a rare part, is out of reach altogether. It is
//! the mex once a move has been found to each smaller value. Any mask is sound; a good one is fast.

mod space;

use mexly_context::{Context, Error, Result};

use space::{OctalMoves, SparseSpace, SplitPart};

/// The values of heaps 0, 1, 2 and so on, in as few bytes as hold them.
pub struct OctalValues(ValuesByWidth);

enum ValuesByWidth {
    Bytes(Vec<u8>),
    Pairs(Vec<u16>),
    Words(Vec<u32>),
}

impl OctalValues {
    /// Panics unless `heap` is below the count that was asked for.
    pub fn get(&self, heap: usize) -> u32 {
        match &self.0 {
            ValuesByWidth::Bytes(list) => list[heap].into(),
            ValuesByWidth::Pairs(list) => list[heap].into(),
            ValuesByWidth::Words(list) => list[heap],
        }
    }
}

/// The values of the first `count` heaps. Each digit comes with the number of tokens that it is for.
pub fn octal_values(digits: &[(u64, u8)], count: usize, context: &Context) -> Result<OctalValues> {
    if digits.iter().any(|&(removed, digit)| digit > 7 || (removed == 0 && digit % 4 != 0)) {
        return Err(Error::input("an octal digit is at most 7, and a move that removes nothing must split the heap"));
    }
    let with_bit = |bit: u8| {
        let amounts = digits.iter().filter(|&&(_, digit)| digit & bit != 0);
        amounts.filter_map(|&(removed, _)| usize::try_from(removed).ok().filter(|&removed| removed < count)).collect()
    };
    let game = OctalMoves { leave_none: with_bit(1), leave_one: with_bit(2), leave_two: with_bit(4) };
    let (bytes, is_done) = game.extend::<u8, u8>(Vec::new(), count, context)?;
    if is_done {
        return Ok(OctalValues(ValuesByWidth::Bytes(bytes)));
    }
    let (pairs, is_done) = game.extend::<u8, u16>(bytes, count, context)?;
    if is_done {
        return Ok(OctalValues(ValuesByWidth::Pairs(pairs)));
    }
    match game.extend::<u16, u32>(pairs, count, context)? {
        (words, true) => Ok(OctalValues(ValuesByWidth::Words(words))),
        _ => Err(Error::too_large("a Grundy value has passed 2^32")),
    }
}

impl OctalMoves {
    /// Goes on from `known` in a wider type. The flag is false if a value outgrew that too.
    fn extend<Old, New>(&self, known: Vec<Old>, count: usize, context: &Context) -> Result<(Vec<New>, bool)>
    where
        New: Copy + From<Old> + Into<u32> + TryFrom<usize>,
    {
        context.check_memory(count as u128 * size_of::<New>() as u128 + size_of_val(known.as_slice()) as u128)?;
        let mut values: Vec<New> = Vec::new();
        values
            .try_reserve_exact(count)
            .map_err(|_| Error::too_large("this machine has too little memory for the check"))?;
        values.extend(known.into_iter().map(New::from));
        while values.len() < count {
            let mut space = SparseSpace::choose(self, &values, context)?;
            let mut scratch = Scratch::default();
            for heap in values.len()..count.min(2 * values.len() + 16) {
                if heap % 64 == 0 {
                    context.advance("checking heaps", heap as u64, Some(count as u64))?;
                }
                let value = self.mex(&values, &space, &mut scratch);
                let Ok(stored) = New::try_from(value) else { return Ok((values, false)) };
                values.push(stored);
                space.admit(self, heap, stored.into());
            }
        }
        Ok((values, true))
    }

    /// The value of the heap that follows `values`.
    fn mex<T: Copy + Into<u32>>(&self, values: &[T], space: &SparseSpace, scratch: &mut Scratch) -> usize {
        let heap = values.len();
        let value_of = |heap: usize| values[heap].into() as usize;
        let sum = |part: SplitPart| value_of(heap - part.gap) ^ part.value as usize;
        let common = space.common_values(heap);
        scratch.open.clear();
        scratch.open.resize(common.len(), true);
        let open = scratch.open.as_mut_slice();

        open[0] = !self.leave_none.contains(&heap);
        for &removed in self.leave_one.iter().filter(|&&removed| removed < heap) {
            open[value_of(heap - removed)] = false;
        }
        for &part in space.rare_parts().iter().filter(|part| part.gap < heap) {
            open[sum(part)] = false;
        }
        let unreached = open.iter().zip(common).position(|(&open, &common)| open & common).unwrap_or(open.len());
        open[unreached..].fill(false);
        let mut wanted = open.iter().filter(|&&open| open).count();

        for &part in &scratch.helpful {
            if wanted == 0 {
                break;
            }
            wanted -= usize::from(std::mem::take(&mut open[sum(part)]));
        }
        for (smaller, &value) in values.iter().enumerate().take(heap / 2 + 1).skip(1) {
            if wanted == 0 || self.leave_two.is_empty() {
                break;
            }
            for &removed in self.leave_two.iter().filter(|&&removed| 2 * smaller + removed <= heap) {
                let part = SplitPart { gap: smaller + removed, value: value.into() };
                if std::mem::take(&mut open[sum(part)]) {
                    wanted -= 1;
                    scratch.helpful.push(part);
                }
            }
        }
        scratch.helpful.truncate(MOST_HELPFUL);
        if wanted == 0 { unreached } else { open.iter().take_while(|&&open| !open).count() }
    }
}

const MOST_HELPFUL: usize = 4096;

#[derive(Default)]
struct Scratch {
    /// The values that could be the mex, and to which no move has been found yet.
    open: Vec<bool>,
    /// Parts that once reached a value when none before them had. They tend to do so again.
    helpful: Vec<SplitPart>,
}
