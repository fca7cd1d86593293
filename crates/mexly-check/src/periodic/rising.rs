//! Proofs that the Grundy values of one heap rise by a saltus in each period.

use mexly_context::{Context, Result};
use mexly_rules::Rules;

use super::{Blocks, ClaimTest, HeapMoves, HeapNumbers, Horizon, Measure, PeriodProof, PeriodicSequence, numbers};
use crate::automatic::ArithmeticPeriod;
use crate::{Claim, Conjecture, Statement, Theorem, Verdict, ensure};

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
    fn passes(&self, value: u64) -> u64 {
        let lowest = self.first[self.preperiod as usize..].iter().min().unwrap_or(&0);
        let periods = value.checked_sub(*lowest).map_or(0, |lack| (lack / self.saltus).saturating_add(1));
        periods.saturating_mul(self.period).saturating_add(self.preperiod)
    }

    /// If the heaps below this have these values, then all do. A game that splits heaps must take bounded amounts.
    pub fn window(&self, shape: &HeapMoves, context: &Context) -> Verdict<u64> {
        ensure!(shape.reach() < BOUND, "a move takes too much for a table");
        ensure!(shape.splits.iter().all(|split| split.least_part < BOUND), "the parts are too large for a table");
        let end = if shape.is_bounded() {
            let blocks = Blocks::new(shape, self, context)?;
            self.passes(blocks.size.saturating_mul(blocks.last_needed(context)? + 1) - 1)
        } else {
            // A heap with a value above `high` has smaller heaps of every value up to that, and a larger heap n
            // reaches them all. It reaches a higher value just if n + period reaches that value plus the saltus.
            let high = self.highest_below(self.preperiod + self.period) + self.saltus;
            self.passes(high).max(shape.settled).saturating_add(shape.reach() + self.period)
        };
        ensure!(end < BOUND, "its window has more than {BOUND} heaps");
        Ok(end.max(self.preperiod + self.period))
    }

    pub fn test(&self, rules: &Rules, conjecture: &Conjecture, context: &Context) -> Verdict<ClaimTest> {
        // From there on, no heap has the value that a condition is about.
        let linear = Horizon { start: self.passes(conjecture.grundy.unwrap_or(0)), period: self.period };
        linear.test(rules, conjecture, Measure::Grundy, |heap| self.get(heap) as i64, context)
    }

    /// Whether no shorter period and no earlier start would do.
    fn is_least(&self) -> bool {
        let &Self { preperiod, period, saltus, .. } = self;
        let rises = |heap, by| self.get(heap + by) * period == self.get(heap) * period + saltus * by;
        let is_period = |shorter| (preperiod..preperiod + period).all(|heap| rises(heap, shorter));
        !(1..period).filter(|&shorter| period.is_multiple_of(shorter)).any(is_period)
            && (preperiod == 0 || !rises(preperiod - 1, period))
    }
}

pub(super) fn verify(proof: &PeriodProof, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
    let &PeriodProof { about, preperiod, period, saltus, .. } = proof;
    ensure!(Measure::of(rules, about) == Some(Measure::Grundy), "only Grundy values may have a saltus");
    ensure!(preperiod.saturating_add(period) < BOUND, "the period or the preperiod is out of range");
    context.check_memory(32 * u128::from(preperiod + period))?;
    let shape = HeapMoves::with_endless_takes(rules, context)?;
    ensure!(
        shape.is_bounded() || shape.splits.is_empty(),
        "a move may take any large amount, and another splits the heap"
    );
    let table = |heaps| numbers::table(rules, &shape, Measure::Grundy, heaps, context);
    let sequence = RisingSequence::new(&table(preperiod + period)?, preperiod, period, saltus)?;
    let end = sequence.window(&shape, context)?;
    let (table, mut ticker) = (table(end)?, context.ticker());
    for heap in 0..end {
        ticker.tick()?;
        ensure!(table.get(heap) as u64 == sequence.get(heap), "heap {heap} has another Grundy value");
    }
    ensure!(sequence.is_least(), "its period or its preperiod is not the least");
    ensure!(sequence.digest(context)? == proof.digest, "its digest is not that of the Grundy value of each heap");

    let Some(claim) = claim else {
        let first = sequence.first.iter().map(|&value| value as i64).collect();
        let law = ArithmeticPeriod { preperiod, period, saltus: saltus as i64, first };
        return Ok(Theorem { about, statement: Statement::ArithmeticPeriodic(law), is_vacuous: false });
    };
    sequence.test(rules, &claim.compile(rules, context)?, context)?.into_theorem(about, claim)
}
