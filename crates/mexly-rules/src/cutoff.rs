//! Where a loop over an endless set stops.

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cutoff;
