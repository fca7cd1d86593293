//! A table by the plain solver, which takes any game.

use mexly_context::{Context, Error, Player, Result};
use mexly_rules::{Position, Ruleset, options};

use super::kernel::TASK;
use super::{Cell, Cells, Quantity, Region, Sink};
use crate::search::{Checkpointed, Solver};
use crate::{Fate, ValueKind};

/// The least that the solver keeps for a position.
pub const BYTES_PER_CELL: u128 = 40;
/// Roughly what it spends on one, in nanoseconds.
pub const WORK_PER_CELL: u128 = 3000;

/// Sends the region's cells from number `first` on.
pub fn stream(
    ruleset: &dyn Ruleset,
    (region, want): (&Region, Quantity),
    first: u128,
    sink: &mut Sink<'_>,
    context: &Context,
) -> Result<()> {
    let count = region.cell_count();
    Checkpointed::run(Solver::new(ruleset), context, |kept| {
        (first..count).try_for_each(|index| {
            context.advance(TASK, index as u64, count.try_into().ok())?;
            let cell = kept
                .ask(|solver, context| plain_cell(solver, region.position(index, ruleset, context)?, want, context));
            sink(Cells::General(&[cell.map_err(|error| error.reached(format!("{TASK}: {index} of {count}")))?]))
        })
    })
}

/// One cell, by the plain solver.
pub fn plain_cell(solver: &mut Solver<'_>, position: Position, want: Quantity, context: &Context) -> Result<Cell> {
    let ruleset = solver.ruleset;
    if !ruleset.rules().map_or(Ok(true), |rules| rules.has_position(&position, context))? {
        return Ok(Cell::Absent);
    }
    match want {
        Quantity::Values if ValueKind::of(ruleset.conventions()) == ValueKind::Score => {
            solver.stops(&position.into(), context).map(Cell::Stops)
        }
        Quantity::Values if let Some(value) = solver.grundy(&position, context)? => Ok(Cell::Grundy(value)),
        Quantity::Values | Quantity::Outcomes => solver.fates(&position.into(), context).map(Cell::Fates),
        Quantity::LosingOptions => {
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
