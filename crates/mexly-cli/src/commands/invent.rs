//! `mexly invent`: invariant rules that have the wanted P-positions.

use std::io::Write;
use std::path::PathBuf;

use mexly::invent::{Invention, Wanted};
use mexly::rules::parse_number;
use mexly::{Context, Error, Result};
use mexly_run::files::read_list;
use mexly_run::output::Files;
use serde_json::json;

use crate::flags::Limits;
use crate::output::{Output, Status, failure};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("wanted").required(true))]
pub struct Args {
    /// Want the Beatty pairs of this irrational, as in phi, 'sqrt(2)' or 1.5707963268
    #[arg(long, value_name = "X", group = "wanted", requires = "to", allow_negative_numbers = true)]
    slope: Option<String>,

    /// Want the positions in this file, one on each line
    #[arg(long, value_name = "FILE", group = "wanted")]
    p_positions: Option<PathBuf>,

    /// The largest heap on which the rules are exact [default: as far as the file goes]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    to: Option<String>,

    /// Take each line as one position: add no mirror images, and suspect no column of numbering the lines
    #[arg(long, conflicts_with = "slope")]
    as_listed: bool,

    /// Write the rules to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let context = args.limits.context();
    let mut files = Files::default();
    args.p_positions.iter().for_each(|path| files.input("list of P-positions", path));
    let output = args.output.as_ref().map(|path| files.output("output", path)).transpose()?;
    let invention = wanted(&args, &context)?.invent(&context)?;
    if let (Invention::Rules { text, .. }, Some(output)) = (&invention, &output) {
        output.write_bytes(text.as_bytes())?;
    }
    match (invention, args.json, &output) {
        (Invention::Rules { text, moves }, true, _) => {
            out.line(json!({"exists": true, "rules": text, "moves": moves.to_string(), "reason": null}))
        }
        (Invention::Impossible { reason }, true, _) => {
            out.line(json!({"exists": false, "rules": null, "moves": null, "reason": reason}))
        }
        // Any more would spoil the rules.
        (Invention::Rules { .. }, false, Some(output)) if output.is_stdout() => Ok(()),
        (Invention::Rules { moves, .. }, false, Some(output)) => {
            out.line(format!("Wrote {}. Moves: {moves}.", output.name()))
        }
        (Invention::Rules { text, .. }, false, None) => out.write_all(text.as_bytes()).map_err(failure),
        (Invention::Impossible { reason }, false, _) => out.line(reason),
    }?;
    Ok(Status::Answered)
}

fn wanted(args: &Args, context: &Context) -> Result<Wanted> {
    let last = args.to.as_deref().map(|text| largest_heap(text, context)).transpose()?;
    if let Some(path) = &args.p_positions {
        return Wanted::from_list(&read_list(path, context)?, &path.to_string_lossy(), last, args.as_listed, context);
    }
    let pair = args.slope.as_deref().zip(last);
    let (slope, last) = pair.ok_or_else(|| Error::input("give --slope X --to N, or --p-positions FILE"))?;
    Wanted::from_slope_text(slope, last, context)
}

fn largest_heap(text: &str, context: &Context) -> Result<u64> {
    let number = parse_number(text, "--to", context)?;
    if number < 0.into() {
        return Err(Error::input("--to cannot be negative"));
    }
    // A board this large is refused with its own message.
    Ok(number.try_into().unwrap_or(u64::MAX))
}
