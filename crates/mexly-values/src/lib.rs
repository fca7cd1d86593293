//! The algebra of game values, and its notation.
