//! Proofs by automata.
