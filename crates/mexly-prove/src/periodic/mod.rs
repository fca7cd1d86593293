//! Periods of one-heap games: guessed from the solver's tables, and proved where a theorem applies.

mod bytes;
mod explain;
mod general;
mod guess;
mod rising;
mod rising_uses;
mod subtraction;
mod tabulate;
mod uses;

use std::ops::Range;
use std::sync::Arc;

use mexly_check::periodic::{ClaimTest, HeapMoves, HeapNumbers, Measure, PeriodProof, PeriodicSequence};
use mexly_check::{Failure, Proof, Verdict};
use mexly_context::{Context, Error, Result};

pub use bytes::{MOST_AMOUNTS, SubtractionSet};
pub use general::Generalisation;
pub(crate) use guess::proved_period;
pub use tabulate::observe;

use crate::{Finding, Goal, limit_clause};

/// How many stretches of exceptions are kept.
const MOST_EXCEPTIONS: usize = 10_001;

/// A sequence, and the moves that make it repeat.
struct ProvedPeriod {
    sequence: PeriodicSequence,
    shape: HeapMoves,
    /// The first stretches of heaps that break the pattern, with their numbers.
    exceptions: Vec<(Range<u64>, i64)>,
}

/// Proves the period of a game whose rules have `shape`, or refutes or proves a claim by it.
pub fn prove(goal: Goal<'_>, shape: &HeapMoves, context: &Context) -> Result<Finding> {
    let Goal { rules, about, .. } = goal;
    let Some(measure) = Measure::of(rules, about) else {
        return Ok(Finding::Nothing { checked_to: None, obstacle: None });
    };
    if shape.most_parts() == 3 || !shape.is_bounded() {
        return rising::prove(goal, shape, context);
    }
    let searching = &guess::before_guessing(context);
    let (table, found) = match subtraction::Subtraction::recognise(rules, measure, shape) {
        Some(game) => game.search(searching),
        None if shape.splits.is_empty() => tabulate::search(rules, measure, Some(shape), searching),
        None => tabulate::search_splitting(rules, shape, searching)?,
    };
    let too_long = || Error::too_large("no table is that long");
    let (preperiod, period) = match found.and_then(|found| found.ok_or_else(too_long)) {
        Ok(found) => found,
        Err(error) => {
            let obstacle =
                format!("A period would be proved once it lasted long enough, but {}.", limit_clause(error, context)?);
            // Until every move has been made, a table shows nothing of the game.
            if table.heaps() <= shape.reach() {
                return Ok(Finding::Nothing { checked_to: None, obstacle: Some(obstacle) });
            }
            return guess::finding(rules, measure, table, obstacle, context);
        }
    };
    conclude(goal, PeriodicSequence { measure, table, preperiod, period }, shape, context).or_else(|failure| {
        let clause = match failure {
            Failure::Rejected(clause) => clause,
            Failure::Error(error) => limit_clause(error, context)?,
        };
        Ok(Finding::Nothing { checked_to: None, obstacle: Some(format!("The game repeats, but {clause}.")) })
    })
}

/// The counts of a sequence that another kind of proof has shown to repeat.
pub(crate) fn count(
    sequence: PeriodicSequence,
    shape: HeapMoves,
    rules: &mexly_rules::Rules,
    census: &crate::CountQuery<'_>,
    context: &Context,
) -> Result<Option<crate::Counts>> {
    crate::Pattern::count(&ProvedPeriod { sequence, shape, exceptions: Vec::new() }, rules, census, context)
}

/// Turns a sequence that repeats over its window into a proof, or into the refutation of the claim.
fn conclude(goal: Goal<'_>, mut sequence: PeriodicSequence, shape: &HeapMoves, context: &Context) -> Verdict<Finding> {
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

fn refutation(heap: u64, reason: String) -> Finding {
    Finding::Refuted { counterexample: [heap.into()].into_iter().collect(), reason }
}
