//! What the parts of the search for an argument share.

use mexly_check::automatic::Steps;
use mexly_check::{Failure, Verdict};

use super::algebra::Case;
use super::sample::Sample;

/// What each part of the search is given.
pub struct Search<'a> {
    pub sample: &'a Sample<'a>,
    /// Of the condition.
    pub cases: &'a [Case],
    pub steps: &'a Steps<'a>,
}

/// Whether a step was found, or accepted. Only a limit is passed on.
pub fn passes<T>(verdict: Verdict<T>) -> Verdict<bool> {
    match verdict {
        Err(Failure::Rejected(_)) => Ok(false),
        other => other.map(|_| true),
    }
}
