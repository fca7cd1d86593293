//! How many heaps decide a question about all the heaps of a repeating sequence.

use mexly_context::Context;
use mexly_numbers::Int;
use mexly_numbers::integer::gcd;
use mexly_rules::Rules;

use super::large_heaps::{Obstruction, by_class};
use super::{Measure, PeriodicSequence};
use crate::{Claim, Conjecture, Failure, ProvedQuantity, Statement, Theorem, Verdict, ensure};

/// The most heaps at which a question is evaluated one by one.
const FARTHEST: u64 = 100_000_000;

/// How far a counterexample is sought to a claim that cannot be proved.
const WORTH_A_LOOK: u64 = 1_000_000;

/// Take the heaps from `start` on, in steps of `period`. Along any such progression the sequence
/// and a conjecture's formula are linear, and its conditions and what they are about are constant.
#[derive(Debug, Clone, Copy)]
pub struct Horizon {
    pub start: u64,
    pub period: u64,
}

/// How a conjecture fares at all heaps.
pub enum ClaimTest {
    /// It is vacuous if its restriction leaves no heap.
    Holds { is_vacuous: bool },
    /// The least such heap, and how it fails there.
    FailsAt(u64, String),
}

impl ClaimTest {
    pub(crate) fn into_theorem(self, about: ProvedQuantity, claim: &Claim) -> Verdict<Theorem> {
        match self {
            Self::FailsAt(heap, fault) => Err(Failure::Rejected(format!("the claim fails at heap {heap}: {fault}"))),
            Self::Holds { is_vacuous } => {
                Ok(Theorem { about, statement: Statement::Claim(claim.parsed()?), is_vacuous })
            }
        }
    }
}

impl PeriodicSequence {
    pub fn horizon(&self, rules: &Rules, conjecture: &Conjecture, context: &Context) -> Verdict<Horizon> {
        Horizon { start: self.preperiod, period: self.period }.with(rules, conjecture, context)
    }

    pub fn test(&self, rules: &Rules, conjecture: &Conjecture, context: &Context) -> Verdict<ClaimTest> {
        let horizon = Horizon { start: self.preperiod, period: self.period };
        horizon.test(rules, conjecture, self.measure, |heap| self.get(heap), context)
    }
}

impl Horizon {
    /// From that of a sequence alone.
    fn with(self, rules: &Rules, conjecture: &Conjecture, context: &Context) -> Verdict<Self> {
        let classes = by_class(rules, context, |large| {
            if conjecture.restriction.as_ref().map_or(Ok(true), |restriction| large.holds(restriction))? {
                conjecture.losing.as_ref().map(|losing| large.holds(losing)).transpose()?;
                conjecture.value.as_ref().map(|value| large.value(value)).transpose()?;
            }
            Ok(())
        });
        let classes = classes.map_err(|stop| match stop {
            Obstruction::Error(error) => Failure::Error(error),
            Obstruction::Beyond(fault) => Failure::Rejected(format!("the claim {fault}")),
            Obstruction::Finer(_) => Failure::rejected("the claim divides the heap by too large a number"),
        })?;
        let (modulus, period) = (Int::from(classes.results.len()), Int::from(self.period));
        let common = &modulus * &period / gcd(&modulus, &period);
        match (u64::try_from(classes.start.max(self.start.into())), u64::try_from(common)) {
            (Ok(start @ ..=FARTHEST), Ok(period @ ..=FARTHEST)) => Ok(Self { start, period }),
            _ => Err(Failure::Rejected(format!("the claim would have to be tested at more than {FARTHEST} heaps"))),
        }
    }

    /// For the sequence `number`, which has this horizon.
    pub(super) fn test(
        self,
        rules: &Rules,
        conjecture: &Conjecture,
        measure: Measure,
        number: impl Fn(u64) -> i64,
        context: &Context,
    ) -> Verdict<ClaimTest> {
        let needs_values = conjecture.value.is_some() || conjecture.grundy.is_some();
        ensure!(!needs_values || measure != Measure::Outcome, "outcomes do not prove a formula for values");
        let horizon = self.with(rules, conjecture, context);
        // Two points of each progression pin a linear formula down.
        let end = horizon.as_ref().map_or(WORTH_A_LOOK, |horizon| horizon.start + 2 * horizon.period);
        let (mut is_vacuous, mut ticker) = (true, context.ticker());
        for heap in 0..end {
            ticker.tick()?;
            if !conjecture.covers(rules, &[heap.into()], context)? {
                continue;
            }
            is_vacuous = false;
            let number = number(heap);
            let (losing, value) = (measure.is_losing(number), (measure.noun(), number.into()));
            if let Some(fault) = conjecture.fault_at(rules, &[heap.into()], losing, Some(value), context)? {
                return Ok(ClaimTest::FailsAt(heap, fault));
            }
        }
        horizon.map(|_| ClaimTest::Holds { is_vacuous })
    }
}
