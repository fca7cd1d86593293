//! The window over which an arithmetic period must hold, and the check that it does.

use mexly_context::Context;
use mexly_rules::Rules;

use super::rising::BOUND;
use super::{Blocks, HeapMoves, Measure, PeriodProof, RisingSequence, numbers};
use crate::automatic::ArithmeticPeriod;
use crate::{Claim, Statement, Theorem, Verdict, ensure};

impl RisingSequence {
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
