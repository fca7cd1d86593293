//! `mexly sequence`: a Wythoff's sequence, or the pairs of one layer of N-heap Wythoff.

use mexly::catalog::n_heap::{Sequence, layer_pairs};
use mexly::rules::parse_number;
use mexly::{Cause, Context, Error, Int, Result};
use serde_json::{Value, json};

use crate::Status;
use crate::flags::Limits;
use crate::output::Output;

/// Prints A(n) and B(n) = A(n) + n, where A(n) is the least number that is neither in T nor an earlier A or B
#[derive(clap::Args)]
pub struct Args {
    /// The finite set T, as in 1,5,6 or 0..9,12 [default: empty]
    #[arg(short = 'T', long, value_name = "SET", allow_hyphen_values = true)]
    exclude: Option<String>,

    /// The first index
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    n0: String,

    /// Print the terms from this index, which may be huge, as in 10^100 [default: n0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    index: Option<String>,

    /// How many terms to print [default: 10, or 1 with --index]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    terms: Option<u32>,

    /// Instead list the P-positions of N-heap Wythoff that have these fixed heaps, as in 7 or 1,2
    #[arg(long, value_name = "HEAPS", value_delimiter = ',', conflicts_with_all = ["exclude", "n0", "index"])]
    layer: Vec<u32>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let context = args.limits.context();
    let count = args.terms.unwrap_or(if args.index.is_some() { 1 } else { 10 });
    if args.layer.is_empty() {
        return print_sequence(&args, count, out, &context);
    }
    let pairs = (1u64..).zip(layer_pairs(&args.layer, count, &context)?);
    let rows = pairs.map(|(index, (x, y))| [index, x, y].map(Int::from));
    print_table(json!({}), ["index", "x", "y"], rows, args.json, out)
}

fn print_sequence(args: &Args, count: u32, out: &mut Output, context: &Context) -> Result<Status> {
    let first_index = small_number(&args.n0, "--n0", context)?;
    let excluded = parse_set(args.exclude.as_deref().unwrap_or(""), context)?;
    let start = args.index.as_deref().map_or(Ok(first_index.into()), |text| parse_number(text, "--index", context))?;
    let mut sequence = Sequence::new(&excluded, first_index, context)?;
    let terms = sequence.terms(&start, count, context)?;
    let settled = match sequence.within_one_from(context) {
        Err(error) if error.cause() == Some(&Cause::Cancelled) => return Err(error),
        settled => settled,
    };
    let redundant: Vec<String> = sequence.redundant.iter().map(u64::to_string).collect();
    if !args.json {
        out.line(format_args!("alpha = {}", sequence.alpha()))?;
        if let Ok(index) = &settled {
            out.line(format_args!("From n = {index} on, A(n) is within 1 of floor(n*phi) + alpha."))?;
        }
        if !redundant.is_empty() {
            out.line(format_args!(
                "These members of T are also some B(n), and change nothing: {}",
                redundant.join(",")
            ))?;
        }
    }
    let fields = json!({
        "alpha": sequence.alpha().to_string(),
        "within_one_from": settled.as_ref().ok().map(u64::to_string),
        "redundant": redundant,
    });
    let rows = terms.into_iter().zip(0u32..).map(|(term, step)| [&start + step, term.clone(), term + &start + step]);
    print_table(fields, ["n", "A", "B"], rows, args.json, out)?;
    settled.map(|_| Status::Answered)
}

fn print_table(
    mut fields: Value,
    names: [&str; 3],
    mut rows: impl Iterator<Item = [Int; 3]>,
    as_json: bool,
    out: &mut Output,
) -> Result<Status> {
    if as_json {
        let object = |row: [Int; 3]| Value::from_iter(names.into_iter().zip(row.map(|number| number.to_string())));
        fields["terms"] = rows.map(object).collect();
        out.line(fields)?;
    } else {
        out.line(names.join(" "))?;
        rows.try_for_each(|[index, smaller, larger]| out.line(format_args!("{index} {smaller} {larger}")))?;
    }
    Ok(Status::Answered)
}

fn small_number(text: &str, origin: &str, context: &Context) -> Result<u64> {
    let number = parse_number(text, origin, context)?;
    if number < Int::ZERO {
        return Err(Error::input(format!("{origin} cannot be negative, as {text} is")));
    }
    let small = u64::try_from(number).ok().filter(|&number| number <= Sequence::LARGEST_INPUT);
    small.ok_or_else(|| Error::too_large(format!("{origin} can go up to {}", Sequence::LARGEST_INPUT)))
}

fn parse_set(text: &str, context: &Context) -> Result<Vec<u64>> {
    let mut ranges = Vec::new();
    for item in text.trim().trim_matches(['{', '}']).split(',').filter(|item| !item.trim().is_empty()) {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        ranges.push((small_number(first, "T", context)?, small_number(last, "T", context)?));
    }
    ranges.sort_unstable();
    let mut members: Vec<u64> = Vec::new();
    for (first, last) in ranges {
        members.extend(members.last().map_or(first, |&highest| first.max(highest + 1))..=last);
    }
    Ok(members)
}
