//! The inverse problem: invariant rules that have wanted P-positions.
