//! What an automatic proof stores.

use serde::{Deserialize, Serialize};

use crate::ProvedQuantity;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    /// The name of the numeration system.
    pub numeration: String,
    pub about: ProvedQuantity,
    /// Reads the coordinates and accepts the P-positions; or reads them and then the Grundy value.
    pub automaton: Automaton,
    /// The members of the sets that the rules give by recurrences.
    pub sets: Vec<Automaton>,
    /// Expressions in the coordinates. Every move lowers this list in dictionary order.
    pub rank: Vec<String>,
    /// K in the lemma for moves like Euclid's, and 0 for games without them.
    pub multiples: u8,
    /// Coordinates, by index, with a bound that no move takes them past. Only a claim may need these.
    pub bounds: Vec<(usize, u32)>,
    pub description: Description,
}

/// Reads numerals side by side, most significant digit first, from state 0. A missing edge rejects.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Automaton {
    pub tracks: usize,
    pub states: Vec<State>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub accepts: bool,
    /// One hexadecimal digit for each track, and the next state.
    pub edges: Vec<(String, u32)>,
}

/// What the automaton says, in forms that people read. All texts are in the rule language.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub losing: Option<Formula>,
    pub values: Option<Values>,
    pub period: Option<Period>,
}

/// A set of positions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Formula {
    /// Each family has an expression for each coordinate, in an index that runs from 0.
    Families { families: Vec<Vec<String>>, mirrored: bool },
    /// The positions that meet one of these.
    Cases(Vec<Case>),
}

/// Holds where both parts do.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub condition: Option<String>,
    pub digits: Option<LastDigits>,
}

/// A test of the last digits of `number`, which fails unless that is positive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum LastDigits {
    /// The place value of the last non-zero digit is above `bound`.
    PlaceAbove {
        number: String,
        bound: String,
    },
    Zeros {
        number: String,
        odd: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Values {
    Expression(String),
    /// The positions of value 0, 1, and so on, which are all the values.
    Classes(Vec<Formula>),
}

/// G(n + period) = G(n) + saltus from the preperiod on, with both the least.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Period {
    pub preperiod: usize,
    pub period: usize,
    pub saltus: u32,
    /// The values up to the end of the first period.
    pub first: Vec<u32>,
}

impl Description {
    /// Whether it says all that the automaton does.
    pub fn is_complete(&self, about: ProvedQuantity) -> bool {
        match about {
            ProvedQuantity::Outcomes => self.losing.is_some(),
            ProvedQuantity::Values => self.values.is_some() || self.period.is_some(),
        }
    }
}
