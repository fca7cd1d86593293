//! A limit is no error in the search for a proof: it is part of the finding.

use mexly_context::{Cause, Context, Error, Result, Work};

/// A limit of time, memory or size as a clause. Any other error is passed on.
pub fn limit_clause(error: Error) -> Result<String> {
    match error.cause() {
        Some(Cause::Time(_)) => Ok("time ran out (--time-limit SECONDS allows more)".into()),
        Some(Cause::Effort) => Ok("the default effort was spent (--time-limit SECONDS allows more)".into()),
        Some(Cause::Memory { .. }) => Ok("the memory limit was reached (--memory-limit SIZE allows more)".into()),
        Some(Cause::Size(clause)) => Ok(clause.clone()),
        Some(Cause::Cancelled) | None => Err(error),
    }
}

/// The same as a sentence about the search by automata.
pub(crate) fn limit_reached(error: Error) -> Result<String> {
    Ok(format!("The search by automata stopped: {}.", limit_clause(error)?))
}

/// For putting a finding into words. It has work of its own, so that the words do not depend on what the search left.
pub(crate) fn for_wording(context: &Context) -> Context {
    let context = context.share(1, 2).unmetered();
    if context.is_patient() { context } else { context.with_work_limit(Work::seconds(5)) }
}
