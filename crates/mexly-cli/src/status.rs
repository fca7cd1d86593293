//! The exit status, and the report of an error.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::Ordering;

use mexly::{Cause, Error};

use crate::spelling::flags;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Answered = 0,
    /// A claim is false, or a certificate is rejected.
    False = 1,
    BadInput = 2,
    /// A limit was reached, or something is unknown.
    Limit = 3,
    /// What shells report for SIGINT.
    Interrupted = 130,
}

pub fn report(error: Error) -> Status {
    let is_stopping = mexly_run::stop::flag().load(Ordering::Relaxed);
    // A pipe that was given up on, or whose reader got the same signal, is not the cause.
    let error = if is_stopping && matches!(error, Error::Io(_)) { Error::limit(Cause::Cancelled) } else { error };
    let (label, status) = match &error {
        // The reader has seen enough, as with `| head`.
        Error::Io(failure) if failure.1.kind() == ErrorKind::BrokenPipe => return Status::Answered,
        Error::Input(_) | Error::Io(_) => ("error", Status::BadInput),
        Error::Limit(limit) if limit.cause == Cause::Cancelled => ("stopped", Status::Interrupted),
        Error::Limit(_) => ("stopped", Status::Limit),
    };
    writeln!(io::stderr(), "{label}: {}", error.spelled(flags)).ok();
    status
}
