//! `mexly check`: verify a certificate.

use std::path::PathBuf;

use mexly::Result;
use mexly::analyze::check_certificate;
use mexly_run::files::read_text;

use crate::flags::Limits;
use crate::output::{Output, Status};

const LARGEST_CERTIFICATE: u64 = 500_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// A certificate that `mexly analyze --certificate` wrote
    file: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let context = args.limits.context();
    // Reading holds the text twice over.
    let size = std::fs::metadata(&args.file).map_or(0, |file| file.len());
    context.check_memory(if size <= LARGEST_CERTIFICATE { 2 * u128::from(size) } else { 0 })?;
    let text = read_text(&args.file, LARGEST_CERTIFICATE.min(context.memory_limit() / 2))?;
    let ruling = check_certificate(&text, &args.file.display().to_string(), &context)?;
    out.line(if args.json { ruling.to_json().to_string() } else { ruling.to_string() })?;
    Ok(if ruling.is_accepted() { Status::Answered } else { Status::False })
}
