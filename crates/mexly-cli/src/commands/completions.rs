//! `mexly completions`: a completion script for a shell.

use mexly::Result;

use crate::output::Output;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut program: clap::Command, out: &mut Output) -> Result<Status> {
    // `generate` panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "mexly", &mut script);
    out.line(String::from_utf8_lossy(&script).trim_end()).map(|()| Status::Answered)
}
