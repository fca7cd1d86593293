//! The value calculator, with catalog positions as values.
