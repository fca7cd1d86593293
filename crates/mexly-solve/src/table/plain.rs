//! A table by the plain solver, which takes any game.

use mexly_context::saved::Saved;
use mexly_context::{Context, Error, Player, Result};
use mexly_numbers::integer::is_negative;
use mexly_rules::{Play, Position, Rules, Ruleset, options};

use super::kernel::{Method, TASK};
use super::{Cell, Cells, Region, Sink, Want};
use crate::Fate;
use crate::search::Solver;

/// The least that the solver keeps for a position.
pub const BYTES_PER_CELL: u128 = 40;

/// What the solver's findings are called in a checkpoint.
const SUBJECT: &str = "search";
/// With a checkpoint, a long search stops to save after about this many options.
const FIRST_SLICE: u64 = 1 << 22;

/// How many options the plain solver may try first, in about a tenth of the kernel's time.
pub fn effort_beside(method: &dyn Method) -> u64 {
    (method.work() / 4000).min(1 << 21) as u64
}

/// Sends the region's cells from number `first` on.
pub fn stream(
    ruleset: &dyn Ruleset,
    (region, want): (&Region, Want),
    first: u128,
    sink: &mut Sink<'_>,
    context: &Context,
) -> Result<()> {
    let (mut solver, count) = (Solver::new(ruleset), region.cell_count());
    if let Some(mut saved) = Saved::open(SUBJECT, context)? {
        solver.read_findings(&mut saved, context)?;
    }
    let mut effort_saved = 0;
    let mut save = |solver: &mut Solver<'_>, is_over: bool| {
        if let Some(checkpoint) = context.checkpoint()
            && solver.effort_spent() > effort_saved
            && (is_over || checkpoint.is_due())
        {
            checkpoint.save(SUBJECT, &|out| solver.write_findings(out));
            effort_saved = solver.effort_spent();
        }
    };
    let result = (first..count).try_for_each(|index| {
        context.advance(TASK, index as u64, count.try_into().ok())?;
        let mut slice = FIRST_SLICE;
        let found = loop {
            context.checkpoint().inspect(|_| solver.limit_effort(slice));
            let found = cell(&mut solver, ruleset, region.position(index, ruleset, context)?, want, context);
            save(&mut solver, false);
            if found.is_ok() || !solver.is_effort_used_up() {
                break found;
            }
            // The search keeps its values but not its line of play, which may be longer than a slice.
            slice += slice / 4;
        };
        sink(Cells::General(&[found.map_err(|error| error.reached(format!("{TASK}: {index} of {count}")))?]))
    });
    save(&mut solver, true);
    result
}

pub fn cell(
    solver: &mut Solver<'_>,
    ruleset: &dyn Ruleset,
    position: Position,
    want: Want,
    context: &Context,
) -> Result<Cell> {
    let exists = |rules: &Rules| rules.exists(&position, context);
    if position.iter().any(is_negative) || !ruleset.rules().map_or(Ok(true), exists)? {
        return Ok(Cell::Absent);
    }
    match want {
        Want::Values if ruleset.conventions().play == Play::Scoring => {
            solver.stops(&position.into(), context).map(Cell::Stops)
        }
        Want::Values if let Some(value) = solver.grundy(&position, context)? => Ok(Cell::Grundy(value)),
        Want::Values | Want::Outcomes => solver.fates(&position.into(), context).map(Cell::Fates),
        Want::LosingOptions => {
            let mut count = 0;
            for option in options(ruleset, &position, Player::Left, context)? {
                match solver.fate(&option.to, Player::Left, context)? {
                    Fate::Unknown => {
                        let option = ruleset.format_position(&option.to);
                        return Err(Error::too_large(format!("the outcome of {option} could not be settled")));
                    }
                    fate => count += u64::from(fate == Fate::Lose),
                }
            }
            Ok(Cell::LosingOptions(count))
        }
    }
}
