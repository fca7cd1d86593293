//! The cells of a table by the plain solver, which takes any game.

use mexly_context::{Context, Error, Player, Result};
use mexly_rules::{Position, options};

use super::{Cell, Quantity};
use crate::search::Solver;
use crate::{Fate, ValueKind};

/// The least that the solver keeps for a position.
pub const BYTES_PER_CELL: u128 = 40;
/// Roughly what it spends on one, in nanoseconds.
pub const WORK_PER_CELL: u128 = 3000;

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
