//! A sequence that is known to repeat, as a finding.

use std::ops::Range;
use std::sync::Arc;

use mexly_check::periodic::{ClaimTest, HeapMoves, HeapNumbers, PeriodProof, PeriodicSequence};
use mexly_check::{Proof, Verdict};
use mexly_context::{Context, Result};
use mexly_rules::Rules;

use crate::{CountQuery, Counts, Finding, Goal, Pattern};

/// How many stretches of exceptions are kept.
const MOST_EXCEPTIONS: usize = 10_001;

/// A sequence, and the moves that make it repeat.
pub(super) struct ProvedPeriod {
    pub sequence: PeriodicSequence,
    pub shape: HeapMoves,
    /// The first stretches of heaps that break the pattern, with their numbers.
    pub exceptions: Vec<(Range<u64>, i64)>,
}

/// The counts of a sequence that another kind of proof has shown to repeat.
pub(crate) fn count(
    sequence: PeriodicSequence,
    shape: HeapMoves,
    rules: &Rules,
    census: &CountQuery<'_>,
    context: &Context,
) -> Result<Option<Counts>> {
    ProvedPeriod { sequence, shape, exceptions: Vec::new() }.count(rules, census, context)
}

/// Turns a sequence that repeats over its window into a proof, or into the refutation of the claim.
pub(super) fn conclude(
    goal: Goal<'_>,
    mut sequence: PeriodicSequence,
    shape: &HeapMoves,
    context: &Context,
) -> Verdict<Finding> {
    let Goal { rules, about, claim } = goal;
    if let HeapNumbers::Runs(_) = sequence.table {
        sequence.preperiod = sequence.table.repeats_from(sequence.preperiod, sequence.period, context)?;
    }
    if let Some(claim) = claim
        && let ClaimTest::FailsAt(heap, reason) = sequence.test(rules, &claim.compile(rules, context)?, context)?
    {
        return Ok(refutation(heap, reason));
    }
    let PeriodicSequence { preperiod, period, .. } = sequence;
    let proof = Proof::Periodic(PeriodProof { about, preperiod, period, saltus: 0, digest: sequence.digest(context)? });
    let exceptions = sequence.exceptions(MOST_EXCEPTIONS, |_| true, context)?;
    let pattern = Arc::new(ProvedPeriod { sequence, shape: shape.clone(), exceptions });
    Ok(Finding::Proof { proof, pattern, checked_to: shape.window_end(preperiod, period) + period - 1 })
}

pub(crate) fn refutation(heap: u64, reason: String) -> Finding {
    Finding::Refuted { counterexample: [heap.into()].into_iter().collect(), reason }
}
