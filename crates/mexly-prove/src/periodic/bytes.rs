//! The period of a subtraction set with few members, from a table of one byte a heap.

use mexly_check::periodic::Measure;
use mexly_context::Result;
use mexly_rules::Play;
use mexly_solve::repeat::find_repeat;
use wide::u8x16;

/// With no more amounts than this, a word has a bit for each value.
pub const MOST_AMOUNTS: usize = 63;

/// How many heaps are computed side by side, where none is an option of another.
const LANES: usize = 16;

/// How many heaps are computed between two looks at the clock.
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
            if let Some(found) = find_repeat(numbers, u64::from, reach, 0, || progress(heaps))? {
                return Ok(Some((found.preperiod, found.period)));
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
