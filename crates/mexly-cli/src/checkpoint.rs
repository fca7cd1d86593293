//! The flags that make a long run resumable.
