//! What is proved or observed of a game, as a tree. The words for it are in `mexly-prove`.

use mexly_context::Result;
use mexly_numbers::ostrowski::Numeration;
use serde::{Deserialize, Serialize};

use crate::automatic::family::FamilyStatement;
use crate::automatic::{ArithmeticPeriod, Automaton, Description};
use crate::periodic::PeriodStatement;
use crate::quotient::Quotient;
use crate::{Claim, Formula, ProvedQuantity};

/// What a proof establishes about its rules. Only a certificate that is being read has another `S`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theorem<S = Statement> {
    pub about: ProvedQuantity,
    pub statement: S,
    /// Whether it is about no position at all. The checker finds that out anew, and no certificate says it.
    #[serde(skip)]
    pub is_vacuous: bool,
}

/// Something that may be true of some rules with their parameters. In a file, each formula `F` is a string.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Statement<F = Formula> {
    /// The numbers of one heap repeat.
    Periodic(Box<PeriodStatement>),
    /// A period alone, where the checker ran out before it could list the numbers. Never a theorem.
    Repeats { about: ProvedQuantity, preperiod: u64, period: u64 },
    /// The values of one heap rise by a saltus in each period.
    ArithmeticPeriodic(ArithmeticPeriod),
    /// Formulas for the P-positions or the values; and their automaton, if the formulas leave something unsaid.
    Automatic { about: ProvedQuantity, numeration: String, description: Description<F>, automaton: Option<Automaton> },
    /// A condition that every P-position of a table meets. Never a theorem.
    LosesOnlyWhere(F),
    /// A user's own conjecture.
    Claim(Claim<F>),
    /// Formulas that hold for all values of some parameters.
    Family(FamilyStatement<F>),
    /// The period of one heap, and the heap from which it holds, as formulas in the parameters. Never a theorem.
    FamilyPeriod { about: ProvedQuantity, restriction: Option<F>, period: F, preperiod: Option<F>, saltus: Option<F> },
    /// Who wins each misere sum of heaps.
    Quotient(Box<Quotient>),
    /// Misere sums follow the rule of misere Nim. A single heap loses, and has Grundy value 1, where `ones` holds.
    Tame { ones: F },
    /// Fraenkel's conjectures for N-heap Wythoff, wherever the fixed heaps are at most one of `highest`.
    Layers { heaps: usize, highest: Vec<Vec<u32>> },
}

impl Statement {
    /// What an automaton and its description say. The description's formulas must have been compiled.
    pub fn automatic(
        about: ProvedQuantity,
        system: Numeration,
        automaton: &Automaton,
        description: &Description,
    ) -> Result<Self> {
        let automaton = (!description.is_complete(about)).then(|| automaton.clone());
        Ok(Self::Automatic { about, numeration: system.to_string(), description: description.parsed()?, automaton })
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Periodic(_) | Self::Repeats { .. } => "periodic",
            Self::ArithmeticPeriodic(_) => "arithmetic-periodic",
            Self::Automatic { .. } => "automatic",
            Self::LosesOnlyWhere(_) => "bound",
            Self::Claim(_) => "claim",
            Self::Family(_) => "family",
            Self::FamilyPeriod { .. } => "family-period",
            Self::Quotient(_) => "quotient",
            Self::Tame { .. } => "tame",
            Self::Layers { .. } => "layers",
        }
    }
}
