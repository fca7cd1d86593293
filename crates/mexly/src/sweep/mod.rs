//! One question over a family of games.
