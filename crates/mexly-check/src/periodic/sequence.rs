//! One number for each heap, and sequences that repeat.

use std::ops::Range;

use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_rules::{Play, Rules, Ruleset};
use serde::{Deserialize, Serialize};

use crate::ProvedQuantity;

/// How many bytes are compared between two looks at the clock.
const STRIDE: usize = 1 << 24;

/// Some consecutive heaps or remainders, and the number that they all have.
type Stretch = (Range<u64>, i64);

/// What the number of a heap means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    #[default]
    Grundy,
    /// Bit 0 is set if Left wins moving first, and bit 1 if Right does. So 0 is a P-position.
    Outcome,
    /// How far ahead the player to move ends.
    Lead,
}

/// The numbers of the heaps from 0 up.
pub enum HeapNumbers {
    /// For each longest stretch of equal numbers, the heap after it and the number.
    Runs(Vec<(u64, i64)>),
    /// Where numbers are small and change often.
    Bytes(Vec<u8>),
    /// How many heaps there are, and the way to look one up.
    Flat(u64, Box<dyn Fn(usize) -> u32 + Send + Sync>),
}

/// A table that repeats. It holds at least `preperiod + period` heaps.
pub struct PeriodicSequence {
    pub measure: Measure,
    pub table: HeapNumbers,
    pub preperiod: u64,
    pub period: u64,
}

impl Measure {
    /// `None` if the game has no such numbers.
    pub fn of(rules: &Rules, about: ProvedQuantity) -> Option<Self> {
        match (about, rules.play) {
            (ProvedQuantity::Values, Play::Scoring) => Some(Self::Lead),
            (ProvedQuantity::Outcomes, Play::Scoring) => None,
            (ProvedQuantity::Values, _) => rules.conventions().has_grundy_values().then_some(Self::Grundy),
            (ProvedQuantity::Outcomes, _) => Some(Self::Outcome),
        }
    }

    pub fn outcome(wins_first: ByPlayer<bool>) -> i64 {
        i64::from(wins_first[Player::Left]) | i64::from(wins_first[Player::Right]) << 1
    }

    pub fn wins_first(outcome: i64, player: Player) -> bool {
        outcome >> (player as u8) & 1 == 1
    }

    pub fn is_losing(self, number: i64) -> bool {
        if self == Self::Lead { number < 0 } else { number == 0 }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Grundy => "Grundy value",
            Self::Outcome => "outcome",
            Self::Lead => "first player's lead",
        }
    }
}

impl HeapNumbers {
    /// Makes `runs` reach up to `end`, with `number` at the new heaps.
    pub fn extend_runs(runs: &mut Vec<(u64, i64)>, end: u64, number: i64) {
        match runs.last_mut() {
            Some(last) if last.1 == number => last.0 = end,
            _ => runs.push((end, number)),
        }
    }

    pub fn heaps(&self) -> u64 {
        match self {
            Self::Runs(runs) => runs.last().map_or(0, |run| run.0),
            Self::Bytes(numbers) => numbers.len() as u64,
            Self::Flat(heaps, _) => *heaps,
        }
    }

    pub fn get(&self, heap: u64) -> i64 {
        match self {
            Self::Runs(runs) => runs[runs.partition_point(|run| run.0 <= heap)].1,
            Self::Bytes(numbers) => numbers[heap as usize].into(),
            Self::Flat(_, number) => number(heap as usize).into(),
        }
    }

    /// The longest stretches of equal numbers among `heaps`, in order.
    pub fn runs(&self, heaps: Range<u64>) -> impl Iterator<Item = Stretch> + '_ {
        let mut start = heaps.start;
        let mut index = if let Self::Runs(runs) = self { runs.partition_point(|run| run.0 <= start) } else { 0 };
        std::iter::from_fn(move || {
            if start >= heaps.end {
                return None;
            }
            let (end, number) = if let Self::Runs(runs) = self {
                index += 1;
                runs[index - 1]
            } else {
                let number = self.get(start);
                ((start + 1..heaps.end).find(|&heap| self.get(heap) != number).unwrap_or(heaps.end), number)
            };
            Some((std::mem::replace(&mut start, end)..end.min(heaps.end), number))
        })
    }

    /// Whether each of `heaps` has the same number as the heap `shift` above it.
    pub fn repeats(&self, heaps: Range<u64>, shift: u64, context: &Context) -> Result<bool> {
        if let Self::Bytes(numbers) = self {
            let heaps = heaps.start as usize..heaps.end as usize;
            let later = numbers[shift as usize..][heaps.clone()].chunks(STRIDE);
            for (these, those) in numbers[heaps].chunks(STRIDE).zip(later) {
                context.check()?;
                if these != those {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let (mut later, mut ticker) = (self.runs(heaps.start + shift..heaps.end + shift), context.ticker());
        for (run, number) in self.runs(heaps) {
            ticker.tick()?;
            if later.next() != Some((run.start + shift..run.end + shift, number)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The least heap from which the table repeats with `period` up to `end`.
    pub fn repeats_from(&self, mut end: u64, period: u64, context: &Context) -> Result<u64> {
        let mut ticker = context.ticker();
        while end > 0 && self.get(end - 1) == self.get(end - 1 + period) {
            ticker.tick()?;
            end -= self.steady_below(end).min(self.steady_below(end + period));
        }
        Ok(end)
    }

    /// How many heaps just below `end` are known to have one number: at least 1.
    fn steady_below(&self, end: u64) -> u64 {
        let Self::Runs(runs) = self else { return 1 };
        end - runs[..runs.partition_point(|run| run.0 < end)].last().map_or(0, |run| run.0)
    }
}

impl PeriodicSequence {
    /// The heaps of the first full period.
    pub fn cycle(&self) -> Range<u64> {
        self.preperiod..self.preperiod + self.period
    }

    /// The heap of the first full period that has this remainder.
    pub fn representative(&self, remainder: u64) -> u64 {
        self.preperiod + (remainder + self.period - self.preperiod % self.period) % self.period
    }

    pub fn get(&self, heap: u64) -> i64 {
        self.table.get(if heap < self.preperiod { heap } else { self.representative(heap % self.period) })
    }

    /// The numbers that large heaps have, as stretches of remainders from 0 up.
    pub fn by_remainder(&self) -> impl Iterator<Item = Stretch> + '_ {
        let (cycle, zero) = (self.cycle(), self.representative(0));
        let mut pieces = self.table.runs(zero..cycle.end).chain(self.table.runs(cycle.start..zero)).peekable();
        let mut start = 0;
        std::iter::from_fn(move || {
            let (run, number) = pieces.next()?;
            let joined = pieces.next_if(|next| next.1 == number).map_or(0, |(run, _)| run.end - run.start);
            let end = start + (run.end - run.start) + joined;
            Some((std::mem::replace(&mut start, end)..end, number))
        })
    }

    /// The first `most` stretches of heaps whose number is `wanted` and is not that of their remainder.
    pub fn exceptions(&self, most: usize, wanted: impl Fn(i64) -> bool, context: &Context) -> Result<Vec<Stretch>> {
        let mut usual = std::iter::repeat_with(|| self.by_remainder()).flatten();
        let (mut at, mut usual_end, mut usual_number) = (0, 0, 0);
        let (mut found, mut ticker) = (Vec::new(), context.ticker());
        for (run, number) in self.table.runs(0..self.preperiod) {
            while at < run.end {
                if found.len() == most {
                    return Ok(found);
                }
                ticker.tick()?;
                if at == usual_end {
                    let (stretch, number) = usual.next().expect("a period has some heap");
                    usual_end = if self.period == 1 { u64::MAX } else { at + (stretch.end - stretch.start) };
                    usual_number = number;
                }
                let piece = at..run.end.min(usual_end);
                at = piece.end;
                if number != usual_number && wanted(number) {
                    found.push((piece, number));
                }
            }
        }
        Ok(found)
    }

    /// The least preperiod and the least period of the same sequence.
    pub fn least(&self, context: &Context) -> Result<(u64, u64)> {
        let (Range { start, end }, mut ticker) = (self.cycle(), context.ticker());
        self.table.runs(start..end).try_for_each(|_| ticker.tick())?;
        let changes = ticker.steps() - u64::from(self.table.get(start) == self.table.get(end - 1));
        let period =
            least_period(self.period, changes, |shift| self.table.repeats(start..end - shift, shift, context))?;
        Ok((self.table.repeats_from(start, period, context)?, period))
    }

    /// Whether the player to move loses, unless that changes more than `most` times.
    pub fn outcomes(&self, most: usize, context: &Context) -> Result<Option<Self>> {
        let (mut runs, mut ticker) = (Vec::new(), context.ticker());
        for (run, number) in self.table.runs(0..self.cycle().end) {
            ticker.tick()?;
            let outcome = Measure::outcome(ByPlayer::both(!self.measure.is_losing(number)));
            HeapNumbers::extend_runs(&mut runs, run.end, outcome);
            if runs.len() > most {
                return Ok(None);
            }
        }
        let mut outcomes = Self { measure: Measure::Outcome, table: HeapNumbers::Runs(runs), ..*self };
        (outcomes.preperiod, outcomes.period) = outcomes.least(context)?;
        Ok(Some(outcomes))
    }

    /// A digest of the numbers up to the end of the first period. It exposes slips, not forgery.
    pub fn digest(&self, context: &Context) -> Result<String> {
        let mix = |digest: u64, word: u64| (digest ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        let (mut digest, mut ticker) = (0, context.ticker());
        for (run, number) in self.table.runs(0..self.cycle().end) {
            ticker.tick()?;
            digest = mix(mix(digest, run.end), number as u64);
        }
        Ok(format!("{digest:016x}"))
    }
}

/// The least period of a cycle that is `period` long and holds `marks` of something, such as changes of
/// number. A shorter period divides this one, in as many parts as it divides the marks.
pub(super) fn least_period(mut period: u64, mut marks: u64, is_period: impl Fn(u64) -> Result<bool>) -> Result<u64> {
    if marks == 0 {
        return Ok(1);
    }
    let mut factor = 2;
    while marks > 1 {
        if factor * factor > marks {
            factor = marks;
        }
        if !marks.is_multiple_of(factor) {
            factor += 1;
            continue;
        }
        marks /= factor;
        if period.is_multiple_of(factor) && is_period(period / factor)? {
            period /= factor;
        }
    }
    Ok(period)
}
