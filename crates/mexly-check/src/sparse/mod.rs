//! The checker's own recomputation of long splitting games.
