//! The `mexly` command, as a library.
