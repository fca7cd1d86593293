//! The `mexly` command, as a library.

mod commands;
mod flags;
mod interrupt;
mod memory;
mod output;
mod progress;
mod spelling;

use std::ffi::OsString;
use std::io::Write;

use clap::Parser;

use crate::commands::Command;
use crate::output::{Output, Status, report};

/// Runs a command line, whose first word is the program's name, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Command::try_parse_from(arguments) {
        Ok(command) => command,
        Err(usage) => {
            // With the terminal gone there is nobody left to tell.
            usage.print().ok();
            return if usage.use_stderr() { Status::BadInput } else { Status::Answered } as u8;
        }
    };
    let mut out = Output::new();
    let result = command.run(&mut out);
    let flushed = out.flush().map_err(output::failure);
    progress::clear();
    result.and_then(|status| flushed.map(|()| status)).unwrap_or_else(report) as u8
}
