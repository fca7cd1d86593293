//! Learning automata from tables.
