//! The `mexly` command, as a library.

mod checkpoint;
mod commands;
mod flags;
mod interrupt;
mod memory;
mod output;
mod progress;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::Ordering;

use clap::Parser;
use mexly::{Cause, Error};

use crate::commands::Command;
use crate::output::Output;

/// Combinatorial games on heaps: rules in, theorem out.
#[derive(Parser)]
#[command(name = "mexly", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  mexly solve euclid 8 3
  mexly table wythoff --to 12
  mexly analyze 'game g(n); move (n - k) for k in {1, 4}'";

/// The exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Answered = 0,
    /// A claim is false, or a certificate is rejected.
    False = 1,
    BadInput = 2,
    /// A limit was reached, or something is unknown.
    Limit = 3,
    /// What shells report for SIGINT.
    Interrupted = 130,
}

/// Runs a command line, whose first word is the program's name, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            // With the terminal gone there is nobody left to tell.
            usage.print().ok();
            return if usage.use_stderr() { Status::BadInput } else { Status::Answered } as u8;
        }
    };
    let mut out = Output::new();
    let result = cli.command.run(&mut out);
    let flushed = out.flush().map_err(output::failure);
    progress::clear();
    result.and_then(|status| flushed.map(|()| status)).unwrap_or_else(report) as u8
}

fn report(error: Error) -> Status {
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
    writeln!(io::stderr(), "{label}: {error}").ok();
    status
}
