//! `mexly hanoi`: a whole line of best play, or the solution of the puzzle, move by move.

use std::io::Write;

use mexly::catalog::hanoi::{DiskMove, Hanoi, LineOfPlay};
use mexly::{Context, Error, Game, Result, Settings};
use serde_json::{Value, json};

use crate::flags::{Limits, count};
use crate::output::{Output, Status, failure};

#[derive(clap::Args)]
pub struct Args {
    /// The game as `solve` names it, with or without `hanoi:`, as in 5, 4:ending=2 or disks=3:weights=1,2,3
    game: String,

    /// The disks on each peg, as in 2,3/0/1 last=1 [default: the start]
    position: Vec<String>,

    /// Solve the one-player puzzle: take the tower to peg 3 in the fewest moves, or at the least weight
    #[arg(long, conflicts_with_all = ["position", "misere", "no_theorems"])]
    puzzle: bool,

    /// Print only the first K moves
    #[arg(long, value_name = "K", value_parser = count(0..=usize::MAX))]
    moves: Option<usize>,

    /// Whoever completes the tower loses
    #[arg(long)]
    misere: bool,

    /// Ignore what the catalog knows, and work from the rules
    #[arg(long)]
    no_theorems: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

/// What precedes the moves, for people and for programs, and then the moves.
type Listing = (String, Value, Option<LineOfPlay>);

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let context = args.limits.context();
    let is_named = args.game.split(':').next().is_some_and(|name| name.trim().eq_ignore_ascii_case("hanoi"));
    let spec = if is_named { args.game.clone() } else { format!("hanoi:{}", args.game) };
    let game = Game::new(&spec, Settings { misere: args.misere, no_theorems: args.no_theorems }, &context)?;
    let hanoi = Hanoi::of(game.ruleset()).ok_or_else(|| Error::input("this command is for Hanoi only"))?;
    let (heading, fields, line) = if args.puzzle {
        puzzle(hanoi, &context)?
    } else {
        let position = game.parse_position(&args.position.join(" "), &context)?;
        best_play(hanoi.best_line(&position.parts[0].position, !args.no_theorems, &context)?)
    };
    let steps = line.into_iter().flat_map(|line| line.steps).take(args.moves.unwrap_or(usize::MAX));
    let mut ticker = context.ticker();
    if args.json {
        // The list is left open, so that the moves need not be held in memory.
        write!(out, "{},\"moves\":[", fields.to_string().trim_end_matches('}')).map_err(failure)?;
    } else {
        out.line(heading)?;
    }
    for (number, step @ DiskMove { disk, from, to }) in (1u64..).zip(steps) {
        ticker.tick().map_err(|limit| limit.reached(format!("{} moves printed", number - 1)))?;
        let comma = if number == 1 { "" } else { "," };
        match args.json {
            true => write!(out, r#"{comma}{{"disk":"{disk}","from":"{from}","to":"{to}"}}"#).map_err(failure)?,
            false => out.line(format_args!("{number}. {step}"))?,
        }
    }
    if args.json {
        out.line("]}")?;
    }
    Ok(Status::Answered)
}

fn counted(line: &LineOfPlay) -> String {
    format!("{} {}", line.length, if line.length.is_one() { "move" } else { "moves" })
}

fn best_play(line: Option<LineOfPlay>) -> Listing {
    let text = match &line {
        Some(line) => format!("With best play the game ends in {}.", counted(line)),
        None => "With best play the game never ends: it is a draw.".to_owned(),
    };
    (text, json!({"length": line.as_ref().map(|line| line.length.to_string())}), line)
}

fn puzzle(hanoi: &Hanoi, context: &Context) -> Result<Listing> {
    let Some(transfer) = hanoi.puzzle(context)? else {
        let text = "No transfer is cheapest: a disk can go back and forth over a negative weight.".to_owned();
        return Ok((text, json!({"length": null, "cost": "unbounded", "proved_best": null}), None));
    };
    let moves = counted(&transfer.line);
    let text = match &transfer.cost {
        Some(cost) => format!("The cheapest transfer costs {cost}, in {moves}."),
        None if transfer.is_proved_best => format!("The shortest transfer takes {moves}."),
        None => format!("Frame and Stewart's transfer takes {moves}. That none is shorter is a conjecture."),
    };
    let (length, cost) = (transfer.line.length.to_string(), transfer.cost.map(|cost| cost.to_string()));
    Ok((text, json!({"length": length, "cost": cost, "proved_best": transfer.is_proved_best}), Some(transfer.line)))
}
