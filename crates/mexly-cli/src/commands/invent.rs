//! `mexly invent`.

use crate::Status;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _out: &mut Output) -> mexly::Result<Status> {
    Err(mexly::Error::input("this command is not built yet"))
}
