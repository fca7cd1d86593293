//! Who wins, and how soon.

use crate::Fate;

/// For one starter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remoteness {
    /// The starter wins, after this many moves by both players together.
    Win(u32),
    Loss(u32),
    Draw,
    /// The positions that were searched do not settle it.
    #[default]
    Unknown,
}

impl Remoteness {
    pub(super) fn new(is_win: bool, moves: u32) -> Self {
        if is_win { Self::Win(moves) } else { Self::Loss(moves) }
    }

    pub fn moves(self) -> Option<u32> {
        if let Self::Win(moves) | Self::Loss(moves) = self { Some(moves) } else { None }
    }

    pub fn fate(self) -> Fate {
        match self {
            Self::Win(_) => Fate::Win,
            Self::Loss(_) => Fate::Lose,
            Self::Draw => Fate::Draw,
            Self::Unknown => Fate::Unknown,
        }
    }
}
