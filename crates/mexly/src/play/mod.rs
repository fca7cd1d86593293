//! A game in progress against a perfect opponent.
