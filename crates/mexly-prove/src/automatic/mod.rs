//! Proofs by automata: learn a candidate from a table, and decide the conditions that make it right.

mod answer;
mod census;
mod claim;
mod faults;
mod first_fault;
mod line;
mod model;
mod rank;
mod search;
mod systems;
mod theorem;
mod translate;
mod trial;
mod walnut;

use mexly_check::ProvedQuantity;
use mexly_context::{Cause, Context, Error, Result};
use mexly_rules::Ruleset;

pub(crate) use self::faults::Candidate;
pub(crate) use self::model::{Model, define};
use self::search::Search;
pub(crate) use self::translate::{Barrier, Bindings, Translation};
use crate::periodic::limit_clause;
use crate::{Finding, Goal};

/// Rules that split are proved by their values, whichever the goal asks for.
pub fn prove(goal: Goal<'_>, context: &Context) -> Result<Finding> {
    let Goal { rules, about, claim } = goal;
    let about = match claim {
        _ if rules.conventions().splits => ProvedQuantity::Values,
        Some(claim) if claim.value.is_some() => ProvedQuantity::Values,
        Some(_) => ProvedQuantity::Outcomes,
        None => about,
    };
    if let Some(obstacle) = systems::unsuitable(rules, about) {
        return Ok(Finding::Nothing { checked_to: None, obstacle: Some(obstacle) });
    }
    let mut search = Search::new(Goal { about, ..goal }, context);
    match search.run() {
        Ok(Some(finding)) => Ok(finding),
        Ok(None) => search.give_up(None),
        Err(error) => search.give_up(Some(limit_reached(error)?)),
    }
}

/// The context for one step, which must leave time for those after it.
pub(crate) fn half_of(context: &Context) -> Context {
    context.time_left().map_or(context.clone(), |left| context.clone().with_time_limit(left / 2))
}

/// A limit is a finding, and is put as a sentence. Cancellation and bad rules remain errors.
fn limit_reached(error: Error) -> Result<String> {
    match error.cause() {
        None | Some(Cause::Cancelled) => Err(error),
        Some(Cause::Time(_)) => Ok("The search by automata ran out of time (--time-limit SECONDS allows more).".into()),
        Some(_) => Ok(format!("The search by automata stopped: {}.", limit_clause(error)?)),
    }
}
