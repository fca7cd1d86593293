//! What checking a proof comes to: a theorem, or the reason why there is none.

use mexly_context::Error;
use serde::{Deserialize, Serialize};

/// The result of a step of checking.
pub type Verdict<T> = Result<T, Failure>;

/// Why there is no theorem.
#[derive(Debug)]
pub enum Failure {
    /// The proof is wrong, for the reason that this clause gives.
    Rejected(String),
    /// Checking stopped, at a limit or on bad input, and says nothing about the proof.
    Error(Error),
}

/// What a theorem gives for each position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProvedQuantity {
    /// Grundy values, or the lead in a scoring game.
    Values,
    #[default]
    Outcomes,
}

impl Failure {
    pub fn rejected(reason: impl Into<String>) -> Self {
        Self::Rejected(reason.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl ProvedQuantity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Values => "values",
            Self::Outcomes => "outcomes",
        }
    }
}

/// Rejects the proof, with a reason in the manner of `format!`, unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::Failure::Rejected(format!($($reason)+)));
        }
    };
}
