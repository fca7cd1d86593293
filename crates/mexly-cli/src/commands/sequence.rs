//! `mexly sequence`: a Wythoff's sequence, or the pairs of one layer of N-heap Wythoff.

use mexly::catalog::n_heap::{WythoffSequence, layer_pairs};
use mexly::rules::parse_number;
use mexly::{Cause, Context, Error, Int, Result};
use serde_json::{Value, json};

use crate::flags::{Limits, count};
use crate::output::{Output, Status};

/// What a term takes in a JSON tree, beside its digits.
const BYTES_PER_OBJECT: usize = 600;

/// An index with its pair, and the headings of those three.
type Term = [Int; 3];
type Names = [&'static str; 3];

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
    #[arg(long, value_name = "K", value_parser = count(0..=1_000_000u32))]
    terms: Option<u32>,

    /// Instead list the P-positions of N-heap Wythoff that have these fixed heaps, as in 7 or 1,2
    #[arg(long, value_name = "HEAPS", value_delimiter = ',', conflicts_with_all = ["exclude", "n0", "index"])]
    #[arg(value_parser = count(0..=u32::MAX))]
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
    match args.json {
        true => out.line(with_terms(json!({}), ["index", "x", "y"], rows, &context)?)?,
        false => print_table(["index", "x", "y"], rows, out, &context)?,
    }
    Ok(Status::Answered)
}

fn print_sequence(args: &Args, count: u32, out: &mut Output, context: &Context) -> Result<Status> {
    let first_index = small_number(&args.n0, "--n0", context)?;
    let excluded = parse_set(args.exclude.as_deref().unwrap_or(""), context)?;
    let start = args.index.as_deref().map_or(Ok(first_index.into()), |text| parse_number(text, "--index", context))?;
    let mut sequence = WythoffSequence::new(&excluded, first_index, context)?;
    let terms = sequence.terms(&start, count, context)?;
    let settled = match sequence.within_one_from(context) {
        Err(error) if error.cause() == Some(&Cause::Cancelled) => return Err(error),
        settled => settled,
    };
    let redundant: Vec<String> = sequence.redundant.iter().map(u64::to_string).collect();
    let rows = terms.into_iter().zip(0u32..).map(|(term, step)| [&start + step, term.clone(), term + &start + step]);
    let (alpha, within_one_from) = (sequence.alpha().to_string(), settled.as_ref().ok().map(u64::to_string));
    if args.json {
        let fields = json!({"alpha": alpha, "within_one_from": within_one_from, "redundant": redundant});
        out.line(with_terms(fields, ["n", "A", "B"], rows, context)?)?;
    } else {
        out.line(format_args!("alpha = {alpha}"))?;
        if let Some(index) = within_one_from {
            out.line(format_args!("From n = {index} on, A(n) is within 1 of floor(n*phi) + alpha."))?;
        }
        if !redundant.is_empty() {
            out.line(format!("These members of T are also some B(n), and change nothing: {}", redundant.join(",")))?;
        }
        print_table(["n", "A", "B"], rows, out, context)?;
    }
    settled.map(|_| Status::Answered)
}

fn print_table(names: Names, mut rows: impl Iterator<Item = Term>, out: &mut Output, context: &Context) -> Result<()> {
    out.line(names.join(" "))?;
    rows.try_for_each(|row| context.check().and_then(|()| out.line(row.map(|number| number.to_string()).join(" "))))
}

fn with_terms(mut fields: Value, names: Names, rows: impl Iterator<Item = Term>, context: &Context) -> Result<Value> {
    let (mut terms, mut bytes) = (Vec::new(), 0);
    for row in rows {
        context.check()?;
        let row = row.map(|number| number.to_string());
        bytes += BYTES_PER_OBJECT + 3 * row[2].len();
        context.check_memory(bytes as u128)?;
        terms.push(Value::from_iter(names.into_iter().zip(row)));
    }
    fields["terms"] = terms.into();
    Ok(fields)
}

fn small_number(text: &str, origin: &str, context: &Context) -> Result<u64> {
    let number = parse_number(text, origin, context)?;
    if number < Int::ZERO {
        return Err(Error::input(format!("{origin} cannot be negative, as {text} is")));
    }
    let small = u64::try_from(number).ok().filter(|&number| number <= WythoffSequence::LARGEST_INPUT);
    small.ok_or_else(|| Error::too_large(format!("{origin} can go up to {}", WythoffSequence::LARGEST_INPUT)))
}

fn parse_set(text: &str, context: &Context) -> Result<Vec<u64>> {
    let mut ranges = Vec::new();
    for item in text.trim().trim_matches(['{', '}']).split(',').filter(|item| !item.trim().is_empty()) {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        let (first, last) = (small_number(first, "T", context)?, small_number(last, "T", context)?);
        if last < first {
            let help = format!("did you mean {last}..{first}?");
            return Err(Error::input(format!("the range {item} is empty")).help(help));
        }
        ranges.push((first, last));
    }
    ranges.sort_unstable();
    let mut members: Vec<u64> = Vec::new();
    for (first, last) in ranges {
        members.extend(members.last().map_or(first, |&highest| first.max(highest + 1))..=last);
    }
    Ok(members)
}
