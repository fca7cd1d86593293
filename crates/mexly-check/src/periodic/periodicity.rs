//! The statement that a sequence repeats, with its numbers and exceptions.

use std::ops::Range;

use mexly_context::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Measure, PeriodicSequence};

/// The longest period whose numbers are listed one by one.
pub const LONGEST_CYCLE: usize = 120;

/// The [`PeriodStatement::most_listed`] of a certificate.
const MOST_STRETCHES: usize = 500;

/// The number of heap n + period is that of heap n, for every n >= preperiod. Both are the least such.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PeriodStatement {
    pub measure: Measure,
    pub partizan: bool,
    pub preperiod: u64,
    pub period: u64,
    /// A list of more stretches than this is only a beginning.
    pub most_listed: usize,
    pub losing: LosingHeaps,
    /// The number of each remainder, unless the period is above [`LONGEST_CYCLE`].
    pub cycle: Vec<i64>,
    /// The remainders, in stretches that have one number.
    pub classes: Stretches,
    /// The heaps that do not have the number of their remainder. Empty if they were not looked for.
    pub exceptions: Stretches,
}

/// The P-positions are the heaps that have one of `remainders` and are not in `except`, and those in `also`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LosingHeaps {
    /// The least period of who wins. Without it, the lists say nothing.
    pub period: Option<u64>,
    pub remainders: Vec<Range<u64>>,
    pub also: Vec<Range<u64>>,
    pub except: Vec<Range<u64>>,
}

/// Ranges of heaps or of remainders, and beside each the number that all its members have.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stretches {
    pub ranges: Vec<Range<u64>>,
    pub numbers: Vec<i64>,
}

impl LosingHeaps {
    /// The period, if no list has more than `most` stretches.
    #[inline]
    pub fn period_within(&self, most: usize) -> Option<u64> {
        self.period.filter(|_| [&self.remainders, &self.also, &self.except].iter().all(|list| list.len() <= most))
    }
}

impl Stretches {
    fn of(entries: impl IntoIterator<Item = (Range<u64>, i64)>) -> Self {
        let (ranges, numbers) = entries.into_iter().take(MOST_STRETCHES + 1).unzip();
        Self { ranges, numbers }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Range<u64>, i64)> + '_ {
        self.ranges.iter().cloned().zip(self.numbers.iter().copied())
    }
}

impl PeriodicSequence {
    pub fn periodicity(&self, partizan: bool, context: &Context) -> Result<Box<PeriodStatement>> {
        let Self { measure, preperiod, period, .. } = *self;
        let losing = if measure == Measure::Outcome && !partizan {
            self.losing_heaps(context)?
        } else {
            self.outcomes(1 << 16, context)?.map_or(Ok(LosingHeaps::default()), |wins| wins.losing_heaps(context))?
        };
        let (classes, most_listed) = (Stretches::of(self.by_remainder()), MOST_STRETCHES);
        let short = classes.iter().filter(|_| period <= LONGEST_CYCLE as u64);
        let cycle = short.flat_map(|(run, number)| run.map(move |_| number)).collect();
        let wanted = if classes.ranges.len() <= most_listed { most_listed + 1 } else { 0 };
        let exceptions = Stretches::of(self.exceptions(wanted, |_| true, context)?);
        Ok(PeriodStatement { measure, partizan, preperiod, period, most_listed, losing, cycle, classes, exceptions }
            .into())
    }

    /// Of a sequence of wins and losses, which therefore alternate.
    fn losing_heaps(&self, context: &Context) -> Result<LosingHeaps> {
        let remainders = Stretches::of(self.by_remainder().filter(|class| class.1 == 0)).ranges;
        if remainders.len() > MOST_STRETCHES {
            return Ok(LosingHeaps::default());
        }
        let heaps = |loses| self.exceptions(MOST_STRETCHES + 1, |number| (number == 0) == loses, context);
        let [also, except] = [heaps(true)?, heaps(false)?].map(|heaps| Stretches::of(heaps).ranges);
        Ok(LosingHeaps { period: Some(self.period), remainders, also, except })
    }
}
