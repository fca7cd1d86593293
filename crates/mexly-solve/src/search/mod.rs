//! The plain reference solver.
