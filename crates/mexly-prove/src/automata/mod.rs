//! Multi-track automata.
