//! Periods of one-heap games: guessed from the solver's tables, and proved where a theorem applies.

mod bytes;
mod explain;
mod general;
mod guess;
mod proved;
mod rising;
mod rising_uses;
mod subtraction;
mod tabulate;
mod uses;

use mexly_check::Failure;
use mexly_check::periodic::{HeapMoves, Measure, PeriodicSequence};
use mexly_context::{Context, Error, Result};

pub use bytes::{MOST_AMOUNTS, SubtractionSet};
pub use general::Generalisation;
pub(crate) use guess::proved_period;
use proved::{ProvedPeriod, conclude};
pub(crate) use proved::{count, refutation};
pub use tabulate::observe;

use crate::{Finding, Goal, limit_clause};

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
