//! One game's row of results.

use serde_json::{Map, Value};

/// Opens the note that ends the `error` or `obstacle` of a row that higher limits might improve.
pub(super) const NOTE: &str = "[limits: ";
/// Ends the `sweep` field of a row of a kind that the first release could get wrong, to tell it from one of those.
pub(super) const REVISED: &str = "-r2";

/// A field for each of [`Sweep::columns`](super::Sweep::columns), in that order.
pub type SweepRow = Map<String, Value>;

/// Why a game has an `error` in place of an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowFailure {
    Input,
    Limit,
}

impl RowFailure {
    pub fn of(row: &SweepRow) -> Option<Self> {
        let error = row.get("error")?.as_str().filter(|_| !has(row, "positions"))?;
        let is_limit =
            [NOTE, "the time limit of ", " of memory, and the limit is "].iter().any(|&words| error.contains(words));
        Some(if is_limit { Self::Limit } else { Self::Input })
    }
}

pub(super) fn has(row: &SweepRow, field: &str) -> bool {
    row.get(field).is_some_and(|value| !value.is_null())
}

/// Whether the row is of an analysis that found no proof, or a weaker one than it looked for.
pub(super) fn falls_short(row: &SweepRow) -> bool {
    has(row, "obstacle") || row.get("status").is_some_and(|status| status == "none" || status == "observed")
}
