//! Checkpoints of long runs.
