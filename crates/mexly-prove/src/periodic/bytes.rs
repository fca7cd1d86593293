//! The period of a subtraction set with few members, from a table of one byte a heap.

use mexly_check::periodic::Measure;
use mexly_context::Result;
use mexly_rules::Play;
use wide::u8x16;

/// With no more amounts than this, a word has a bit for each value.
pub const MOST_AMOUNTS: usize = 63;

/// How many heaps are computed side by side, where none is an option of another.
const LANES: usize = 16;

/// How many heaps are computed or searched between two looks at the clock.
const STRIDE: usize = 1 << 22;

/// The outcome of a heap that the player to move wins.
const WIN: u8 = 3;

#[derive(Clone, Copy)]
pub struct SubtractionSet<'a> {
    /// From 1 to [`MOST_AMOUNTS`] positive numbers, in increasing order.
    pub amounts: &'a [usize],
    pub play: Play,
    pub measure: Measure,
}

impl SubtractionSet<'_> {
    /// Fills `numbers` with up to `most` heaps, and returns the least preperiod and period if they show.
    /// `progress` hears now and then how many heaps there are.
    pub fn find_period(
        self,
        most: usize,
        numbers: &mut Vec<u8>,
        progress: impl Fn(usize) -> Result<()>,
    ) -> Result<Option<(usize, usize)>> {
        let reach = self.amounts[self.amounts.len() - 1];
        numbers.clear();
        // Where heaps are cheap, a look that fails costs more than a longer table.
        let mut heaps = most.min(if reach < STRIDE { 4 * reach } else { reach.saturating_add(reach / 8) });
        loop {
            numbers.reserve_exact(heaps + LANES - numbers.len());
            while numbers.len() < heaps {
                progress(numbers.len())?;
                self.extend(numbers, heaps.min(numbers.len() + STRIDE));
            }
            // `reach` heaps in a row decide all later ones.
            if let Some(start) = earlier_copy(numbers, reach, || progress(heaps))? {
                let period = heaps - reach - start;
                return Ok(Some((repeats_from(numbers, start, period, || progress(heaps))?, period)));
            } else if heaps == most {
                return Ok(None);
            }
            heaps = heaps.saturating_mul(2).min(most);
        }
    }

    fn extend(self, numbers: &mut Vec<u8>, end: usize) {
        let mut heap = numbers.len().max(self.amounts[0].min(end));
        numbers.resize(end + LANES, 0);
        if self.play == Play::Misere {
            numbers[..self.amounts[0].min(end)].fill(WIN);
        }
        for count in 1..=self.amounts.len() {
            // Up to here, a heap is large enough for just these amounts.
            let stop = self.amounts.get(count).map_or(end, |&next| next.min(end)).max(heap);
            // The same code each time, but its loops are unrolled for the usual counts.
            match self.amounts[..count] {
                [a] => fill(&[a], self.measure, numbers, heap, stop),
                [a, b] => fill(&[a, b], self.measure, numbers, heap, stop),
                [a, b, c] => fill(&[a, b, c], self.measure, numbers, heap, stop),
                [a, b, c, d] => fill(&[a, b, c, d], self.measure, numbers, heap, stop),
                ref more => fill(more, self.measure, numbers, heap, stop),
            }
            heap = stop;
        }
        numbers.truncate(end);
    }
}

/// Computes the heaps `start..end`, each of which has every amount. It may overwrite [`LANES`] more.
#[inline(always)]
fn fill(amounts: &[usize], measure: Measure, numbers: &mut [u8], start: usize, end: usize) {
    let (is_grundy, step) = (measure == Measure::Grundy, amounts[0].min(LANES));
    if step <= amounts.len() {
        for heap in start..end {
            let seen = amounts.iter().fold(0u64, |seen, amount| seen | 1 << numbers[heap - amount]);
            numbers[heap] = if is_grundy { seen.trailing_ones() as u8 } else { (seen & 1) as u8 * WIN };
        }
        return;
    }
    let mut heap = start;
    while heap < end {
        let reaching = |number: u8| {
            let options = |amount: &usize| u8x16::from(&numbers[heap - amount..][..LANES]);
            amounts.iter().fold(u8x16::ZERO, |found, amount| found | options(amount).simd_eq(u8x16::splat(number)))
        };
        // A lane goes up by one, which is to subtract all bits set, while it finds its number among its options.
        let mut climbs = reaching(0);
        let mut mex = climbs & u8x16::splat(if is_grundy { 1 } else { WIN });
        for number in 1..if is_grundy { amounts.len() as u8 } else { 0 } {
            climbs &= reaching(number);
            mex -= climbs;
        }
        numbers[heap..][..LANES].copy_from_slice(mex.as_array());
        heap += step;
    }
}

/// The last place before the end at which the final `len` numbers also stand, by a rolling hash.
fn earlier_copy(numbers: &[u8], len: usize, check: impl Fn() -> Result<()>) -> Result<Option<usize>> {
    const BASE: u64 = 9;
    let Some(mut end) = numbers.len().checked_sub(len) else { return Ok(None) };
    let wanted = &numbers[end..];
    let weight = (0..usize::BITS - len.leading_zeros())
        .rfold(1u64, |power, bit| power.wrapping_mul(power).wrapping_mul(if len >> bit & 1 == 1 { BASE } else { 1 }));
    let mut own = 0u64;
    for (chunk, index) in wanted.rchunks(STRIDE).zip(0..) {
        if index > 0 {
            check()?;
        }
        own = chunk.iter().rfold(own, |hash, &number| hash.wrapping_mul(BASE).wrapping_add(number.into()));
    }
    let mut hash = own;
    while end > 0 {
        let start = end.saturating_sub(STRIDE);
        let found = numbers[start..end].iter().zip(&numbers[start + len..end + len]).rposition(|(&enters, &leaves)| {
            hash = hash
                .wrapping_mul(BASE)
                .wrapping_add(u64::from(enters).wrapping_sub(weight.wrapping_mul(leaves.into())));
            hash == own
        });
        end = start + found.unwrap_or(0);
        if found.is_some() && numbers[end..][..len] == *wanted {
            return Ok(Some(end));
        }
        check()?;
    }
    Ok(None)
}

/// The least heap from which the numbers have `period`, given that they do from `start`.
fn repeats_from(numbers: &[u8], mut start: usize, period: usize, check: impl Fn() -> Result<()>) -> Result<usize> {
    let before = |end: usize| numbers[..end].last_chunk().map(|&eight| u64::from_le_bytes(eight));
    while let Some((these, those)) = before(start).zip(before(start + period)) {
        if these != those {
            return Ok(start - (these ^ those).leading_zeros() as usize / 8);
        }
        start -= 8;
        if start % STRIDE >= STRIDE - 8 {
            check()?;
        }
    }
    Ok((0..start).rfind(|&heap| numbers[heap] != numbers[heap + period]).map_or(0, |last| last + 1))
}
