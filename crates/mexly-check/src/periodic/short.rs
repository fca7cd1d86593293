//! Checks a short proof about a subtraction set, and lists what its sentences need, in under a microsecond.
//!
//! The proof comes with its table. A table in which each heap has the number that its options give
//! it is the true one, by induction, and the heaps can be tested side by side.

use std::ops::Range;

use mexly_rules::Play;
use wide::u8x64;

use super::sequence::least_period;
use super::{LONGEST_CYCLE, Measure, PeriodStatement};

/// Heaps are taken this many at a time, often as the bits of a word.
const WORD: usize = 64;

/// No sentence lists more stretches than this.
pub const MOST_LISTED: usize = 120;

/// With more classes than this, a sentence lists neither them nor their exceptions.
pub const FEW_CLASSES: usize = 20;

/// In place of a number, at the heaps below 0.
const NO_HEAP: u8 = u8::MAX;

/// The outcome of a heap that the player to move wins.
const WIN: u8 = 3;

/// That the game which takes `amounts` from one heap has these least preperiod and period.
#[derive(Debug, Clone, Copy)]
pub struct ShortProof<'a> {
    pub amounts: &'a [usize],
    pub play: Play,
    pub measure: Measure,
    /// From heap 0 on, to the end of the window at least.
    pub numbers: &'a [u8],
    pub preperiod: usize,
    pub period: usize,
}

/// Keeps its memory from one proof to the next.
#[derive(Clone, Default)]
pub struct ShortChecker {
    /// The numbers of the heaps, with margins.
    actual: Vec<u8>,
    /// The same, with the number of its remainder at each exception.
    usual: Vec<u8>,
    /// One bit for each heap whose remainder loses.
    usually_losing: Vec<u64>,
    statement: PeriodStatement,
}

impl ShortChecker {
    /// `None` rejects the proof. For speed, the statement has no classes where it has a cycle, and for outcomes it
    /// lists only the losing heaps.
    pub fn verify(&mut self, proof: ShortProof<'_>) -> Option<&PeriodStatement> {
        let ShortProof { amounts, play, measure, numbers, preperiod, period } = proof;
        let (&least, &reach) = amounts.iter().min().zip(amounts.iter().max())?;
        // The window is that of `HeapMoves::window_end`.
        let numbers = numbers.get(..preperiod.checked_add(reach)?.checked_add(period)?)?;
        let is_covered = play != Play::Scoring && measure == Measure::Outcome;
        let is_covered = is_covered || (play, measure) == (Play::Normal, Measure::Grundy);
        let repeats = period > 0 && numbers[preperiod..preperiod + reach] == numbers[preperiod + period..];
        let starts_sooner = preperiod > 0 && numbers[preperiod - 1] == numbers[preperiod - 1 + period];
        if !is_covered || least == 0 || amounts.len() >= usize::from(NO_HEAP) || !repeats || starts_sooner {
            return None;
        }
        self.actual.clear();
        self.actual.resize(reach + numbers.len() + WORD, NO_HEAP);
        self.actual[reach..][..numbers.len()].copy_from_slice(numbers);
        let stuck_winners = if play == Play::Misere { least } else { 0 };
        let is_right = |base: usize| {
            let wrong = wrong_heaps(&self.actual, reach + base, amounts, measure) & !below(stuck_winners, base);
            wrong & below(numbers.len(), base) == 0
        };
        let are_stuck_winners = |numbers: &[u8]| numbers.iter().all(|&number| number == WIN);
        if !(0..numbers.len()).step_by(WORD).all(is_right) || !are_stuck_winners(&numbers[..stuck_winners]) {
            return None;
        }
        let statement = &mut self.statement;
        (statement.measure, statement.most_listed) = (measure, MOST_LISTED);
        (statement.preperiod, statement.period) = (preperiod as u64, period as u64);
        self.extend_cycle(reach, preperiod, period);
        let losing_period = self.list_losers(reach, preperiod, period)?;
        // Any period of the numbers is one of who wins.
        let cycle = &self.usual[reach..][..period];
        let is_period = |shift| Ok(cycle[shift as usize..] == cycle[..period - shift as usize]);
        if least_period(period as u64, (period / losing_period) as u64, is_period).ok()? != period as u64 {
            return None;
        }
        if measure == Measure::Grundy {
            self.list_values(reach, preperiod, period);
        }
        Some(&self.statement)
    }

    /// Continues the period down to heap 0, which is at `margin`.
    fn extend_cycle(&mut self, margin: usize, preperiod: usize, period: usize) {
        self.usual.clone_from(&self.actual);
        let (mut known, mut shift) = (preperiod, period);
        while known > 0 {
            let from = known.saturating_sub(shift);
            self.usual[margin..].copy_within(from + shift..known + shift, from);
            (known, shift) = (from, 2 * shift);
        }
    }

    /// Returns the least period of who wins.
    fn list_losers(&mut self, margin: usize, preperiod: usize, period: usize) -> Option<usize> {
        let (actual, usual, heaps) = (&self.actual[margin..], &self.usual[margin..], &mut self.statement.losing);
        let losing = |numbers: &[u8], base: usize| equal(word(numbers, base), u8x64::ZERO);
        self.usually_losing.clear();
        self.usually_losing.extend((0..=preperiod.max(period)).step_by(WORD).map(|base| losing(usual, base)));
        let usually = |base: usize| self.usually_losing[base / WORD];

        let (mut stretches_in_cycle, mut before) = (0, u64::from(usual[period - 1] == 0));
        for base in (0..period).step_by(WORD) {
            stretches_in_cycle += (usually(base) & !(usually(base) << 1 | before) & below(period, base)).count_ones();
            before = usually(base) >> (WORD - 1);
        }
        let is_period = |shift: u64| {
            let (shift, end) = (shift as usize, period - shift as usize);
            let agrees = |base| (usually(base) ^ losing(usual, base + shift)) & below(end, base) == 0;
            Ok((0..end).step_by(WORD).all(agrees))
        };
        let shortest = least_period(period as u64, stretches_in_cycle.into(), is_period).ok()? as usize;

        let seam = seam(shortest, (usual[0] == 0) == (usual[shortest - 1] == 0));
        heaps.period = Some(shortest as u64);
        stretches(shortest, None, &mut heaps.remainders, |base| (usually(base), 0));
        stretches(preperiod, seam, &mut heaps.also, |base| (losing(actual, base) & !usually(base), 0));
        stretches(preperiod, seam, &mut heaps.except, |base| (!losing(actual, base) & usually(base), 0));
        Some(shortest)
    }

    fn list_values(&mut self, margin: usize, preperiod: usize, period: usize) {
        let (actual, usual, PeriodStatement { cycle, classes, exceptions, .. }) =
            (&self.actual, &self.usual, &mut self.statement);
        let changes = |numbers: &[u8], base| !equal(word(numbers, margin + base), word(numbers, margin + base - 1));
        let first = |numbers: &[u8], stretch: &Range<u64>| i64::from(numbers[margin + stretch.start as usize]);
        cycle.clear();
        classes.numbers.clear();
        if period <= LONGEST_CYCLE {
            classes.ranges.clear();
            cycle.extend(usual[margin..][..period].iter().map(|&number| i64::from(number)));
        } else {
            stretches(period, None, &mut classes.ranges, |base| (u64::MAX, changes(usual, base)));
            classes.numbers.extend(classes.ranges.iter().map(|stretch| first(usual, stretch)));
        }
        exceptions.ranges.clear();
        exceptions.numbers.clear();
        if classes.ranges.len() <= FEW_CLASSES {
            let seam = seam(period, usual[margin] == usual[margin + period - 1]);
            stretches(preperiod, seam, &mut exceptions.ranges, |base| {
                let exceptional = !equal(word(actual, margin + base), word(usual, margin + base));
                (exceptional, changes(actual, base) | changes(usual, base))
            });
            exceptions.numbers.extend(exceptions.ranges.iter().map(|stretch| first(actual, stretch)));
        }
    }
}

/// Which of the heaps from `at` do not have the number that their options give them in normal play.
fn wrong_heaps(numbers: &[u8], at: usize, amounts: &[usize], measure: Measure) -> u64 {
    let own = word(numbers, at);
    let reaching = |number: u8x64| {
        let found = |found, amount: &usize| found | word(numbers, at - amount).simd_eq(number);
        amounts.iter().fold(u8x64::ZERO, found)
    };
    if measure == Measure::Outcome {
        return !equal(own, reaching(u8x64::ZERO) & u8x64::splat(WIN));
    }
    // A heap must reach every value below its own, and not its own. No value exceeds the count of options.
    let (mut right, mut reaches_all_below) = (u8x64::ZERO, u8x64::MAX);
    for value in (0..amounts.len() as u8 + 1).map(u8x64::splat) {
        let found = reaching(value);
        right |= own.simd_eq(value) & reaches_all_below & !found;
        reaches_all_below &= found;
    }
    !right.to_bitmask()
}

#[inline(always)]
fn word(numbers: &[u8], at: usize) -> u8x64 {
    u8x64::from_array(*numbers[at..].first_chunk().expect("a margin follows the last heap"))
}

#[inline(always)]
fn equal(these: u8x64, those: u8x64) -> u64 {
    these.simd_eq(those).to_bitmask()
}

/// Of the heaps from `base`, those below `end`.
fn below(end: usize, base: usize) -> u64 {
    !u64::MAX.unbounded_shl(end.saturating_sub(base).min(WORD) as u32)
}

/// An exception ends with its period, as in `PeriodicSequence::exceptions`, even if the next one starts alike.
fn seam(period: usize, starts_alike: bool) -> Option<usize> {
    (period > 1 && starts_alike).then_some(period)
}

/// Lists stretches of the heaps below `end`, until they are too many to write. For the heaps from a
/// base, `bits` says which belong to a stretch, and which start a new one, as multiples of `seam` do.
#[inline(always)]
fn stretches(end: usize, seam: Option<usize>, list: &mut Vec<Range<u64>>, bits: impl Fn(usize) -> (u64, u64)) {
    list.clear();
    let seam = seam.unwrap_or(usize::MAX);
    let (mut base, mut carry, mut closed, mut next_seam) = (0, 0, 0, seam);
    while (base < end || carry != 0) && closed <= MOST_LISTED {
        let (inside, mut cuts) = bits(base);
        while next_seam < base + WORD {
            cuts |= 1 << (next_seam - base);
            next_seam += seam;
        }
        let inside = inside & below(end, base);
        let before = inside << 1 | carry;
        let (mut starts, mut ends) = (inside & (!before | cuts), before & (!inside | cuts));
        let take_first = |bits: &mut u64| {
            let heap = base as u64 + u64::from(bits.trailing_zeros());
            *bits &= bits.wrapping_sub(1);
            heap
        };
        if carry != 0 && ends != 0 {
            list[closed].end = take_first(&mut ends);
        }
        // The last stretch may go on past this word, and then its end is mended.
        while starts != 0 {
            list.push(take_first(&mut starts)..take_first(&mut ends));
        }
        carry = inside >> (WORD - 1);
        (base, closed) = (base + WORD, list.len() - carry as usize);
    }
}
