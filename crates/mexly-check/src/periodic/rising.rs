//! Grundy values of one heap that rise by a saltus in each period.

use mexly_context::{Context, Result};
use mexly_rules::Rules;

use super::{ClaimTest, HeapNumbers, Horizon, Measure, PeriodicSequence};
use crate::{Conjecture, Verdict, ensure};

/// No heap of a window, and no value in it, is as large as this.
pub(super) const BOUND: u64 = 1 << 30;

/// Values with G(n + period) = G(n) + saltus from the preperiod on. The period and the saltus are positive.
#[derive(Debug, Clone)]
pub struct RisingSequence {
    pub preperiod: u64,
    pub period: u64,
    pub saltus: u64,
    /// The values up to the end of the first period.
    pub first: Vec<u64>,
}

impl RisingSequence {
    /// The sequence that begins as the table does.
    pub fn new(table: &HeapNumbers, preperiod: u64, period: u64, saltus: u64) -> Verdict<Self> {
        let first = Vec::from_iter((0..preperiod + period).map(|heap| table.get(heap) as u64));
        let is_small = first.iter().chain([&preperiod, &period, &saltus]).all(|&number| number < BOUND);
        ensure!(is_small && period > 0 && saltus > 0, "a number of the arithmetic period is out of range");
        Ok(Self { preperiod, period, saltus, first })
    }

    pub fn digest(&self, context: &Context) -> Result<String> {
        let (first, &Self { preperiod, period, .. }) = (self.first.clone(), self);
        let table = HeapNumbers::Flat(preperiod + period, Box::new(move |heap| first[heap] as u32));
        PeriodicSequence { measure: Measure::Grundy, table, preperiod, period }.digest(context)
    }

    /// For a heap below 2^33.
    pub fn get(&self, heap: u64) -> u64 {
        let periods = heap.saturating_sub(self.preperiod) / self.period;
        self.first[(heap - periods * self.period) as usize] + periods * self.saltus
    }

    /// The highest value of the heaps below `end`, which is no less than the end of the first period.
    pub(super) fn highest_below(&self, end: u64) -> u64 {
        (0..self.preperiod).chain(end - self.period..end).map(|heap| self.get(heap)).max().unwrap_or(0)
    }

    /// A heap from which every value is above this one.
    pub(super) fn passes(&self, value: u64) -> u64 {
        let lowest = self.first[self.preperiod as usize..].iter().min().unwrap_or(&0);
        let periods = value.checked_sub(*lowest).map_or(0, |lack| (lack / self.saltus).saturating_add(1));
        periods.saturating_mul(self.period).saturating_add(self.preperiod)
    }

    pub fn test(&self, rules: &Rules, conjecture: &Conjecture, context: &Context) -> Verdict<ClaimTest> {
        // From there on, no heap has the value that a condition is about.
        let linear = Horizon { start: self.passes(conjecture.grundy.unwrap_or(0)), period: self.period };
        linear.test(rules, conjecture, Measure::Grundy, |heap| self.get(heap) as i64, context)
    }

    /// Whether no shorter period and no earlier start would do.
    pub(super) fn is_least(&self) -> bool {
        let &Self { preperiod, period, saltus, .. } = self;
        let rises = |heap, by| self.get(heap + by) * period == self.get(heap) * period + saltus * by;
        let is_period = |shorter| (preperiod..preperiod + period).all(|heap| rises(heap, shorter));
        !(1..period).filter(|&shorter| period.is_multiple_of(shorter)).any(is_period)
            && (preperiod == 0 || !rises(preperiod - 1, period))
    }
}
