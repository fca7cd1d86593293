//! How play ends, and who has then won.

use mexly_context::Player;

/// What becomes of a player who has no move.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Play {
    /// They lose.
    #[default]
    Normal,
    /// They win.
    Misere,
    /// The game ends with the score as it stands.
    Scoring,
}

/// How play is over at a position. The first two do not change when a game is reversed into misere play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ending {
    /// This component has no moves: `lose if` in normal play, `win if` under `play misere`.
    Exhausted,
    /// The whole sum ends, and the player to move gets the opposite of what having no move brings:
    /// `win if` in normal play, `lose if` under `play misere`.
    Sudden,
    /// The whole sum ends, and this player has won.
    Winner(Player),
}

/// The facts about a game that decide which theory applies to it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Conventions {
    pub play: Play,
    /// The players may have different moves or endings.
    pub partizan: bool,
    /// How many options the opponent may forbid before each move.
    pub block: u64,
    /// Some move may lead to a sum other than one single position.
    pub splits: bool,
    /// Some position may have an ending other than [`Ending::Exhausted`].
    pub ends_whole_sum: bool,
}

impl Conventions {
    /// Whether a position has a value that decides every sum it is in, provided that play ends.
    pub fn has_additive_values(self) -> bool {
        self.play == Play::Normal && self.block == 0 && !self.ends_whole_sum
    }

    /// Whether those values are Grundy values.
    pub fn has_grundy_values(self) -> bool {
        self.has_additive_values() && !self.partizan
    }

    /// The players whose turns must be told apart.
    pub fn players(self) -> &'static [Player] {
        if self.partizan || self.play == Play::Scoring { &Player::BOTH } else { &[Player::Left] }
    }
}

impl Ending {
    /// Whether `mover` has won, when a game of one component ends so on their turn.
    pub fn is_win_for(self, mover: Player, play: Play) -> bool {
        match self {
            Self::Exhausted => play == Play::Misere,
            Self::Sudden => play != Play::Misere,
            Self::Winner(winner) => winner == mover,
        }
    }
}
