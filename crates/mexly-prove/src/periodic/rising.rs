//! Periods of the games whose values may rise for good: those that split a heap in three, or take any large amount.

use std::sync::Arc;

use mexly_check::periodic::{
    ClaimTest, HeapMoves, HeapNumbers, Measure, PeriodProof, PeriodicSequence, RisingSequence,
};
use mexly_check::{Failure, Proof, Verdict};
use mexly_context::{Context, Result};

use super::guess::{self, arithmetic_period, before_guessing, proved_period};
use super::tabulate::stream;
use super::{conclude, refutation};
use crate::{Finding, Goal, limit_clause};

/// Values that rise in each period, and the moves that make them.
pub(super) struct ProvedRise {
    pub sequence: RisingSequence,
    pub shape: HeapMoves,
    /// How many heaps the checker computes.
    pub window: u64,
}

/// Makes ever longer tables, until one holds the whole window of the period that it shows.
pub(super) fn prove(goal: Goal<'_>, shape: &HeapMoves, context: &Context) -> Result<Finding> {
    let (mut table, mut lack) = (HeapNumbers::Runs(Vec::new()), None);
    let clause = match search(goal, shape, &mut table, &mut lack, &before_guessing(context)) {
        Ok(finding) => return Ok(finding),
        Err(Failure::Rejected(clause)) => {
            return Ok(Finding::Nothing {
                checked_to: None,
                obstacle: Some(format!("The game repeats, but {clause}.")),
            });
        }
        Err(Failure::Error(error)) => limit_clause(error, context)?,
    };
    let obstacle = match lack {
        None => format!("A period would be proved once it lasted long enough, but {clause}."),
        Some(Ok(window)) => {
            format!("The arithmetic period would be proved if it held for {window} heaps, but {clause}.")
        }
        Some(Err(reason)) => format!("No window proves the arithmetic period: {reason}."),
    };
    guess::finding(goal.rules, Measure::Grundy, table, obstacle, context)
}

/// Keeps the longest `table`, and as its `lack` the window of its arithmetic period, or why there is none.
fn search(
    goal: Goal<'_>,
    shape: &HeapMoves,
    table: &mut HeapNumbers,
    lack: &mut Option<Result<u64, String>>,
    context: &Context,
) -> Verdict<Finding> {
    // Until every move has been made, a table shows nothing of the game.
    let mut heaps = shape.settled.max(shape.reach()).saturating_mul(4).clamp(256, 1 << 40);
    loop {
        let mut runs = Vec::new();
        stream(goal.rules, Measure::Grundy, heaps, &mut runs, context)?;
        if shape.is_bounded()
            && let Some((preperiod, period)) = proved_period(&runs, shape, context)?
        {
            let sequence =
                PeriodicSequence { measure: Measure::Grundy, table: HeapNumbers::Runs(runs), preperiod, period };
            return conclude(goal, sequence, shape, context);
        }
        (*table, *lack) = (HeapNumbers::Runs(runs), None);
        let Some(law) = arithmetic_period(table, context)?.filter(|law| law.saltus > 0) else {
            heaps *= 2;
            continue;
        };
        let sequence = RisingSequence::new(table, law.preperiod, law.period, law.saltus as u64)?;
        (*lack, heaps) = match sequence.window(shape, context) {
            Ok(window) if window <= heaps => {
                return proof(goal, ProvedRise { sequence, shape: shape.clone(), window }, context);
            }
            Ok(window) => (Some(Ok(window)), if window <= 3 * heaps { window } else { 2 * heaps }),
            Err(Failure::Rejected(reason)) => (Some(Err(reason)), 2 * heaps),
            Err(error) => return Err(error),
        };
    }
}

fn proof(goal: Goal<'_>, rise: ProvedRise, context: &Context) -> Verdict<Finding> {
    if let Some(claim) = goal.claim
        && let ClaimTest::FailsAt(heap, reason) =
            rise.sequence.test(goal.rules, &claim.compile(goal.rules, context)?, context)?
    {
        return Ok(refutation(heap, reason));
    }
    let (RisingSequence { preperiod, period, saltus, .. }, digest) = (&rise.sequence, rise.sequence.digest(context)?);
    let proof = PeriodProof { about: goal.about, preperiod: *preperiod, period: *period, saltus: *saltus, digest };
    Ok(Finding::Proof { proof: Proof::Periodic(proof), checked_to: rise.window - 1, pattern: Arc::new(rise) })
}
