//! The universes of games. Each has a store of its own, so that their games cannot be mixed up.

use crate::store::{GameStore, Id};

/// Short games in which the last move wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Normal;

/// A game in canonical form: two values of one store are equal exactly when their ids are.
pub type Value = Id<Normal>;
pub type Values = GameStore<Normal>;

/// Games that end with a score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scoring;

/// A scoring game as it was given, or an atom: the one "option" of a player who cannot move.
pub type ScoringForm = Id<Scoring>;
pub type ScoringForms = GameStore<Scoring>;
