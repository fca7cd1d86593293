//! Runs any rules in machine words, many positions or loop turns at a time.

mod arithmetic;
mod lister;
mod loops;
mod machine;
mod options;
mod program;
mod status;
mod strided;
mod term;

use mexly_context::{Cause, Context, Error, Result};
use mexly_rules::{Expr, Operator};

pub use arithmetic::gcd;
pub use lister::OptionLister;
pub use machine::{LANES, Machine};
pub use options::{CellRun, Matrix, OptionCells, OptionLists};
pub use status::{CellStatus, Statuses};
pub use term::LaneTerm;

/// The most members of a set, or options of a position, that are listed one by one.
pub const MOST_LISTED: usize = 1 << 23;

/// How many numbers or options one such list may have. It takes a quarter of the memory at most.
fn room_to_list(context: &Context) -> usize {
    usize::try_from(context.memory_limit() / 64).map_or(MOST_LISTED, |room| room.min(MOST_LISTED))
}

fn too_many() -> Error {
    Error::too_large("too many numbers to list")
}

/// `None` for a failure that only the plain solver may report, since a kernel also visits positions
/// that the question never reaches.
pub fn unless_failed<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.cause(), Some(Cause::Time(_) | Cause::Cancelled)) => Err(error),
        result => Ok(result.ok()),
    }
}

/// The expressions of which this is the least.
pub fn least_of(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(Operator::Min, a, b) => [least_of(a), least_of(b)].concat(),
        _ => vec![expr],
    }
}
