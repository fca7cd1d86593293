//! What comes of testing a candidate.

use mexly_check::automatic::MoveBounds;

pub enum TestResult {
    Passed(Lemmas),
    /// The largest number in a counterexample.
    WrongAt(u64),
    /// With the reason, unless that is only that some moves cannot be read.
    Undecided(Option<String>),
}

/// What stands in for the moves that automata cannot read.
#[derive(Default)]
pub struct Lemmas {
    /// K in the lemma for moves like Euclid's.
    pub multiples: u8,
    pub move_bounds: Option<MoveBounds>,
}
