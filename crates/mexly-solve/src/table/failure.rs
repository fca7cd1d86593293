//! Errors that a kernel may meet but not report.

use mexly_context::{Cause, Error, Result};

/// `None` for a failure that only the plain solver may report, since a kernel also visits positions
/// that the question never reaches.
pub fn unless_failed<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.cause(), Some(Cause::Time(_) | Cause::Cancelled)) => Err(error),
        result => Ok(result.ok()),
    }
}

/// `None` where a search has met a limit of its own, which the plain solver may not have.
pub fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.cause(), Some(Cause::Size(_))) => Ok(None),
        result => result.map(Some),
    }
}

pub fn out_of_reach() -> Error {
    Error::too_large("the kernel did not reach this position")
}
