//! What is known about one position.

use std::fmt;

use mexly_context::{ByPlayer, Player};
use mexly_numbers::Int;
use mexly_rules::{Conventions, Play, Sum};

/// What a game's positions are worth, beyond who wins. Whatever must choose a theory for a game asks here.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    /// Grundy values, in impartial normal play.
    Grundy,
    /// Canonical forms, in partizan normal play.
    Canonical,
    /// Stops and scoring forms.
    Score,
    /// Nothing more, in misere play, under `block`, and where an ending stops a whole sum.
    OutcomeOnly,
}

impl ValueKind {
    pub fn of(conventions: Conventions) -> Self {
        match conventions.has_additive_values() {
            true if conventions.partizan => Self::Canonical,
            true => Self::Grundy,
            false if conventions.play == Play::Scoring => Self::Score,
            false => Self::OutcomeOnly,
        }
    }

    /// Whether the values are numbers, which a kernel can tabulate.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Grundy | Self::Score)
    }
}

/// How the player to move fares under best play. In scoring play, a tie is a draw.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Fate {
    Win,
    Lose,
    Draw,
    #[default]
    Unknown,
}

/// Who wins a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move loses.
    P,
    /// The player to move wins.
    N,
    /// Left wins, whoever starts.
    L,
    /// Right wins, whoever starts.
    R,
    /// Best play draws, with one starter or both.
    D,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WinningMove {
    pub to: Sum,
    /// Under `block`, the options to forbid next.
    pub block: Vec<Sum>,
}

/// In an impartial game, both players have the same entries.
#[derive(Debug, Clone, Default)]
pub struct Solution {
    /// How each player fares when they start.
    pub first: ByPlayer<Fate>,
    pub grundy: Option<Int>,
    /// In scoring play, Left's final lead when each player starts.
    pub stops: Option<ByPlayer<Int>>,
    /// Each starter's winning moves; in scoring play, their best moves.
    pub moves: ByPlayer<Vec<WinningMove>>,
    /// In scoring play, the moves that win, whether or not they are the best.
    pub wins_on_points: ByPlayer<Vec<Sum>>,
    /// There may be more `moves` than are listed.
    pub more_moves: bool,
    /// The same for `wins_on_points`.
    pub more_wins_on_points: bool,
}

impl Fate {
    pub fn from_win(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Lose }
    }

    /// How `player` fares in a scoring game that ends with this lead for Left.
    pub fn from_lead(player: Player, lead: &Int) -> Self {
        if lead.is_zero() { Self::Draw } else { Self::from_win((*lead > Int::ZERO) == (player == Player::Left)) }
    }

    pub fn name(self) -> &'static str {
        ["win", "lose", "draw", "unknown"][self as usize]
    }
}

impl Outcome {
    /// `None` if either starter's fate is unknown.
    pub fn from_fates(first: ByPlayer<Fate>) -> Option<Self> {
        match (first[Player::Left], first[Player::Right]) {
            (Fate::Unknown, _) | (_, Fate::Unknown) => None,
            (Fate::Draw, _) | (_, Fate::Draw) => Some(Self::D),
            (Fate::Win, Fate::Win) => Some(Self::N),
            (Fate::Win, Fate::Lose) => Some(Self::L),
            (Fate::Lose, Fate::Win) => Some(Self::R),
            (Fate::Lose, Fate::Lose) => Some(Self::P),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}

impl From<Sum> for WinningMove {
    fn from(to: Sum) -> Self {
        Self { to, block: Vec::new() }
    }
}

impl Solution {
    /// The most winning moves that an answer lists for one player.
    pub const MOST_MOVES: usize = 10_000;

    /// Long positions get fewer moves, so that an answer stays below about 100 MB.
    pub fn room_for_moves(sum: &Sum) -> usize {
        (100_000_000 / (2 * sum.bytes() + 1)).clamp(1, Self::MOST_MOVES)
    }

    pub fn impartial(fate: Fate, grundy: Option<Int>, moves: Vec<WinningMove>) -> Self {
        Self { first: ByPlayer::both(fate), grundy, moves: ByPlayer::both(moves), ..Self::default() }
    }

    /// Lists one more move, or notes that the list is full.
    pub fn add_move(&mut self, player: Player, winning: WinningMove) {
        if self.moves[player].len() < Self::MOST_MOVES {
            self.moves[player].push(winning);
        } else {
            self.more_moves = true;
        }
    }

    /// Lists a move in scoring play as what it is: the best, a win, both or neither. After it, best play ends with
    /// `lead` for Left. Moves to one position must come one after another.
    pub fn add_scored_move(&mut self, player: Player, to: Sum, lead: &Int) {
        let wins = &mut self.wins_on_points[player];
        if Fate::from_lead(player, lead) == Fate::Win && wins.last() != Some(&to) {
            self.more_wins_on_points |= wins.len() == Self::MOST_MOVES;
            wins.extend((wins.len() < Self::MOST_MOVES).then(|| to.clone()));
        }
        if self.stops.as_ref().is_some_and(|stops| stops[player] == *lead) {
            self.add_move(player, to.into());
        }
    }

    /// Where `player` can move to and win.
    pub fn winning_moves(&self, player: Player) -> Vec<&Sum> {
        match self.stops {
            Some(_) => self.wins_on_points[player].iter().collect(),
            None => self.moves[player].iter().map(|winning| &winning.to).collect(),
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        Outcome::from_fates(self.first)
    }
}
