//! Recomputes the Grundy values of an octal game, apart from the solver and without unsafe code.
//!
//! Call heap n *rare* if the bits of its value under a mask, and perhaps the number n - k too,
//! add up to an even number; k is what a split removes. If neither part of a split is rare, adding
//! their two odd sums shows that the split's value would make the whole heap rare. So the least value
//! that would not, and that no move reaches through a rare part, is out of reach altogether. It is
//! the mex once a move has been found to each smaller value. Any mask is sound; a good one is fast.

use mexly_context::{Context, Error, Result};

/// The values of heaps 0, 1, 2 and so on, in as few bytes as hold them.
pub enum OctalValues {
    Bytes(Vec<u8>),
    Pairs(Vec<u16>),
    Words(Vec<u32>),
}

impl OctalValues {
    /// Panics unless `heap` is below the count that was asked for.
    pub fn get(&self, heap: usize) -> u32 {
        match self {
            Self::Bytes(list) => list[heap].into(),
            Self::Pairs(list) => list[heap].into(),
            Self::Words(list) => list[heap],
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
        return Ok(OctalValues::Bytes(bytes));
    }
    let (pairs, is_done) = game.extend::<u8, u16>(bytes, count, context)?;
    if is_done {
        return Ok(OctalValues::Pairs(pairs));
    }
    match game.extend::<u16, u32>(pairs, count, context)? {
        (words, true) => Ok(OctalValues::Words(words)),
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
        let too_little = |_| Error::too_large("this machine has too little memory for the check");
        values.try_reserve_exact(count).map_err(too_little)?;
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
        let common = space.common[heap % 2].as_slice();
        scratch.open.clear();
        scratch.open.resize(common.len(), true);
        let open = scratch.open.as_mut_slice();

        open[0] = !self.leave_none.contains(&heap);
        for &removed in self.leave_one.iter().filter(|&&removed| removed < heap) {
            open[value_of(heap - removed)] = false;
        }
        for &part in space.rare_parts.iter().filter(|part| part.gap < heap) {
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

/// The amounts that a move may remove, by how many heaps it leaves.
struct OctalMoves {
    leave_none: Vec<usize>,
    leave_one: Vec<usize>,
    leave_two: Vec<usize>,
}

/// One part of a split, with its value. The other part is `gap` tokens smaller than the whole.
#[derive(Clone, Copy)]
struct SplitPart {
    gap: usize,
    value: u32,
}

/// A test on the bits of a value, by which few heaps are rare.
struct SparseSpace {
    mask: usize,
    /// What n - k adds to the sum of bits, for even n and for odd.
    offsets: [u32; 2],
    /// For even heaps and for odd, the values that would not make them rare. The length is a
    /// power of two above every value so far, and hence above every xor of two.
    common: [Vec<bool>; 2],
    /// Every rare heap but 0, once for each amount that a split may remove.
    rare_parts: Vec<SplitPart>,
}

impl SparseSpace {
    /// The space in which the fewest of the heaps so far are rare.
    fn choose<T: Copy + Into<u32>>(game: &OctalMoves, values: &[T], context: &Context) -> Result<Self> {
        let bound = values.iter().map(|&value| value.into() as usize + 1).max().unwrap_or(1).next_power_of_two();
        let mut counts = vec![[0; 2]; bound];
        for (heap, &value) in values.iter().enumerate() {
            counts[value.into() as usize][heap % 2] += 1;
        }
        // n - k has one parity for all splits of a heap only if all the amounts k have.
        let has_parity = |parity| game.leave_two.iter().all(|removed| removed % 2 == parity);
        let choices = [([0, 0], true), ([0, 1], has_parity(0)), ([1, 0], has_parity(1))];
        let mut best = (usize::MAX, 0, [0, 0]);
        for (offsets, _) in choices.into_iter().filter(|&(_, is_sound)| is_sound && !game.leave_two.is_empty()) {
            for mask in 0..bound {
                context.check()?;
                let rare = counts.iter().enumerate().flat_map(|(value, counts)| {
                    (0..2).filter(move |&parity| is_rare(value & mask, offsets[parity])).map(|parity| counts[parity])
                });
                best = best.min((rare.sum(), mask, offsets));
            }
        }
        let (rare, mask, offsets) = best;
        let parts = (rare as u128 + values.len() as u128 / 8) * game.leave_two.len() as u128;
        context.check_memory(size_of_val(values) as u128 + parts * size_of::<SplitPart>() as u128)?;
        let mut space = Self { mask, offsets, common: Default::default(), rare_parts: Vec::new() };
        space.widen(bound);
        for (heap, &value) in values.iter().enumerate() {
            space.admit(game, heap, value.into());
        }
        Ok(space)
    }

    /// Takes note of a heap's value.
    #[inline]
    fn admit(&mut self, game: &OctalMoves, heap: usize, value: u32) {
        if value as usize >= self.common[0].len() {
            self.widen((value as usize + 1).next_power_of_two());
        }
        if !self.common[heap % 2][value as usize] && heap > 0 {
            self.rare_parts.extend(game.leave_two.iter().map(|removed| SplitPart { gap: heap + removed, value }));
        }
    }

    fn widen(&mut self, bound: usize) {
        self.common = self.offsets.map(|offset| (0..bound).map(|value| !is_rare(value & self.mask, offset)).collect());
    }
}

fn is_rare(masked: usize, offset: u32) -> bool {
    (masked.count_ones() + offset).is_multiple_of(2)
}
