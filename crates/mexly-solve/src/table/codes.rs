//! The numbers that stand for cells, in a checkpoint.

use mexly_rules::{Play, Rules, Ruleset};

use super::Quantity;

pub const UNKNOWN: u32 = 0;
pub const ABSENT: u32 = 1;
/// A known cell's code is this, plus Left's part, plus twice Right's if the players differ.
pub const FIRST_CODE: u32 = 2;

pub type CodeRange = std::ops::RangeInclusive<u64>;

/// What a code says past `FIRST_CODE`. Below that are `UNKNOWN` and `ABSENT`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    /// The Grundy value.
    Values,
    /// 1 if Left loses when starting. In a partizan game, add 2 if Right does.
    Outcomes,
    /// Twice their number, plus 1 at a P-position.
    LosingOptions,
    /// A position takes two cells, one for each starter's lead: 0, -1, 1, -2 and so on.
    Stops,
}

impl Coding {
    /// For a game without scores.
    pub fn of(want: Quantity) -> Self {
        match want {
            Quantity::Values => Self::Values,
            Quantity::Outcomes => Self::Outcomes,
            Quantity::LosingOptions => Self::LosingOptions,
        }
    }

    /// `None` for sums that Grundy values do not solve. Those do not tell which options are the same.
    pub fn for_rules(rules: &Rules, want: Quantity) -> Option<Self> {
        let conventions = rules.conventions();
        match conventions.play {
            _ if conventions.splits => {
                (conventions.has_grundy_values() && want != Quantity::LosingOptions).then_some(Self::Values)
            }
            Play::Scoring => Some(Self::Stops),
            _ => Some(Self::of(want)),
        }
    }

    pub fn cells_per_position(self) -> usize {
        if self == Self::Stops { 2 } else { 1 }
    }

    pub fn subject(self) -> &'static str {
        match self {
            Self::Values => "values",
            Self::Outcomes => "outcomes",
            Self::LosingOptions => "losing options",
            Self::Stops => "stops",
        }
    }
}
