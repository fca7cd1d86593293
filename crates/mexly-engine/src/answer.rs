//! The answer to "who wins here?", with what it rests on.

use mexly_context::ByPlayer;
use mexly_solve::Solution;
use mexly_solve::search::Remoteness;
use mexly_values::GameValue;

use crate::Tried;
use crate::schedule::Reply;

/// What an answer rests on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Basis {
    /// Computed from the rules.
    #[default]
    Search,
    /// A published result in the catalog.
    Theorem,
    /// A pattern that the engine proved itself.
    Proof,
}

/// All that was found out about one position.
#[derive(Debug, Clone, Default)]
pub struct Answer {
    pub solution: Solution,
    pub basis: Basis,
    /// The theorem and its source, the proved statement, or the kernel.
    pub method: String,
    /// The reason in one sentence, where there is a short one.
    pub why: Option<String>,
    /// The reason worked through, line by line. Built only when it is asked for.
    pub explanation: Vec<String>,
    /// A partizan or scoring value.
    pub value: Option<GameValue>,
    pub reduced: Option<GameValue>,
    /// For each starter, if it was asked for.
    pub remoteness: Option<ByPlayer<Remoteness>>,
    /// Further results that only some games have, such as the length of the quickest win.
    pub details: Vec<Detail>,
    /// The methods that were tried, in order.
    pub tried: Vec<Tried>,
}

/// One named result beside the usual ones.
#[derive(Debug, Clone)]
pub struct Detail {
    /// The field's name in JSON.
    pub key: &'static str,
    /// What precedes the value in text.
    pub label: &'static str,
    pub value: String,
}

impl Answer {
    pub fn new(solution: Solution, basis: Basis, method: impl Into<String>) -> Self {
        Self { solution, basis, method: method.into(), ..Self::default() }
    }
}

impl Reply for Answer {
    /// An answer that tells who wins keeps its basis, and gains the Grundy value and perhaps more moves.
    fn merge(mut self, later: Self) -> Self {
        if self.solution.outcome().is_none() {
            return later;
        }
        let (own, Solution { grundy, moves, more_moves, .. }) = (&mut self.solution, later.solution);
        if grundy.is_some() && own.more_moves {
            (own.moves, own.more_moves) = (moves, more_moves);
        }
        own.grundy = grundy.or(own.grundy.take());
        self
    }
}
