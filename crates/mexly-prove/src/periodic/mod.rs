//! Periods of one-heap games: guessed from the solver's tables, and proved where a theorem applies.

mod bytes;
mod count;
mod explain;
mod guess;
mod play;
mod subtraction;
mod tabulate;

use std::ops::Range;
use std::sync::Arc;

use mexly_check::Failure;
use mexly_check::periodic::{Measure, Proof, Sequence, Shape, Table};
use mexly_context::{Cause, Context, Error, Result};
use mexly_rules::{Rules, Sum};
use mexly_solve::Solution;

pub use bytes::{MOST_AMOUNTS, SubtractionSet};
pub use guess::observe;

use crate::{Census, Counts, Finding, Goal, Pattern, Period};

/// A sequence, and the moves that make it repeat.
struct Periodic {
    sequence: Sequence,
    shape: Shape,
}

/// What computing heaps came to.
enum Search {
    /// The table repeats over the theorem's window, from this heap and with this least period. For a flat
    /// table the heap is the least such.
    Repeats(Table, u64, u64),
    /// The heaps so far, and the limit that stopped the work.
    Stopped(Table, Error),
}

/// Proves the period of a game whose rules have `shape`, or refutes or proves a claim by it.
pub fn prove(goal: Goal<'_>, shape: &Shape, context: &Context) -> Result<Finding> {
    let Goal { rules, about, claim } = goal;
    let Some(measure) = Measure::of(rules, about) else {
        return Ok(Finding::Nothing { checked_to: None, obstacle: None });
    };
    let search = match subtraction::Subtraction::recognise(rules) {
        Some(game) => game.search(measure, shape, context),
        None if shape.splits.is_empty() => tabulate::search(rules, measure, shape, context),
        None => tabulate::search_splitting(rules, shape, context)?,
    };
    let sequence = match search {
        Search::Repeats(table, start, period) => {
            let preperiod = if let Table::Runs(_) = table { table.repeats_from(start, period) } else { start };
            Sequence { measure, table, preperiod, period }
        }
        Search::Stopped(table, error) => {
            let obstacle =
                format!("A period would be proved once it lasted long enough, but {}.", limit_clause(error)?);
            return Ok(guess::finding(rules, measure, table, obstacle));
        }
    };
    let checked_to = shape.window_end(sequence.preperiod, sequence.period) + sequence.period - 1;
    if let Some(claim) = claim {
        match sequence.counterexample(rules, &claim.compile(rules, context)?, context) {
            Ok(None) => {}
            Ok(Some((heap, reason))) => {
                return Ok(Finding::Refuted { counterexample: [heap.into()].into_iter().collect(), reason });
            }
            Err(failure) => {
                let clause = match failure {
                    Failure::Rejected(clause) => clause,
                    Failure::Error(error) => limit_clause(error)?,
                };
                return Ok(Finding::Nothing {
                    checked_to: None,
                    obstacle: Some(format!("The game repeats, but {clause}.")),
                });
            }
        }
    }
    let Sequence { preperiod, period, .. } = sequence;
    let proof = mexly_check::Proof::Periodic(Proof { about, preperiod, period, digest: sequence.digest() });
    Ok(Finding::Proof { proof, pattern: Arc::new(Periodic { sequence, shape: shape.clone() }), checked_to })
}

/// A limit of time, memory or size as a clause. Any other error is passed on.
pub fn limit_clause(error: Error) -> Result<String> {
    match error.cause() {
        Some(Cause::Time(_)) => Ok("time ran out".into()),
        Some(Cause::Memory { .. }) => Ok("the memory limit was reached".into()),
        Some(Cause::Size(clause)) => Ok(clause.clone()),
        Some(Cause::Cancelled) | None => Err(error),
    }
}

impl Pattern for Periodic {
    fn latex(&self, _: &Rules) -> String {
        explain::latex(&self.sequence)
    }

    fn explain(&self, rules: &Rules, _: &Context) -> Result<Vec<String>> {
        Ok(self.induction(rules))
    }

    fn period(&self) -> Option<Period> {
        Some(Period { preperiod: self.sequence.preperiod, period: self.sequence.period, saltus: 0 })
    }

    fn exceptions(&self) -> Box<dyn Iterator<Item = Range<u64>> + '_> {
        Box::new(self.sequence.exceptions().map(|(heaps, _)| heaps))
    }

    fn solve(&self, rules: &Rules, position: &Sum, context: &Context) -> Result<Option<Solution>> {
        self.solution(rules, position, context)
    }

    fn count(&self, rules: &Rules, census: &Census<'_>, context: &Context) -> Result<Option<Counts>> {
        count::count(&self.sequence, rules, census, context)
    }
}
