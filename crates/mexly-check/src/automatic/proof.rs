//! What an automatic proof stores: an automaton, and what it says in formulas.
//! Each formula `F` is text in a proof, and a [`Formula`] in a theorem.

use mexly_context::{Error, Result};
use serde::{Deserialize, Serialize};

use super::MoveBounds;
use crate::{Formula, ProvedQuantity};

/// An automaton for the answer, and what the checker needs to see that it is right.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AutomatonProof {
    /// The name of the numeration system.
    pub numeration: String,
    pub about: ProvedQuantity,
    /// Reads the coordinates and accepts the P-positions; or reads them and then the Grundy value. In a partizan game,
    /// whose turn it is comes after the coordinates.
    pub automaton: Automaton,
    #[serde(default, skip_serializing_if = "ValueCoding::is_numeral")]
    pub coding: ValueCoding,
    /// The members of the sets that the rules give by recurrences.
    pub sets: Vec<Automaton>,
    /// Expressions in the coordinates. Every move lowers this list in dictionary order.
    pub rank: Vec<String>,
    /// K in the lemma for moves like Euclid's, and 0 for games without them.
    pub multiples: u8,
    /// Coordinates, by index, with a bound that no move takes them past. Only a claim may need these.
    pub bounds: Vec<(usize, u32)>,
    /// For the moves that no automaton reads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_bounds: Option<MoveBounds>,
    pub description: Description,
}

/// How an automaton for the Grundy values writes a value on its last track. Each way keeps their order, and 0 is 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ValueCoding {
    #[default]
    Numeral,
    /// The value v is v ones, in the base whose digits are this many of the system's. It suits a logarithm.
    Ones(u32),
    /// As a numeral, but this number also stands for every larger value.
    Capped(u32),
}

impl ValueCoding {
    pub fn is_numeral(&self) -> bool {
        *self == Self::Numeral
    }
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

/// The P-positions, the Grundy values and their period, as far as there are formulas for them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description<F = String> {
    pub losing: Option<PositionSet<F>>,
    pub values: Option<ValueFormula<F>>,
    pub period: Option<ArithmeticPeriod>,
    /// In a partizan game, in place of the others: where Left loses by moving first, and where Right does.
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    pub starters: Option<[StarterSet<F>; 2]>,
}

/// Where one player loses by moving first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum StarterSet<F = String> {
    Formula(PositionSet<F>),
    Automaton(Automaton),
}

/// A set of positions, by a list of its members or by tests.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum PositionSet<F = String> {
    /// Each family has an expression for each coordinate, in an index that runs from 0.
    Families { families: Vec<Vec<F>>, mirrored: bool },
    /// The positions that meet one of these.
    Cases(Vec<Case<F>>),
}

/// Holds where both parts do.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case<F = String> {
    pub condition: Option<F>,
    pub digits: Option<LastDigits<F>>,
    /// If there are any, it is enough that they hold with the coordinates read in one of these orders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orders: Vec<Vec<usize>>,
}

/// A test of the last digits of `number`, which fails unless that is positive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum LastDigits<F = String> {
    /// The place value of the last non-zero digit is above `bound`.
    PlaceAbove { number: F, bound: F },
    Zeros {
        /// The numeral ends in an odd or an even number of zeros.
        number: F,
        odd: bool,
    },
    /// The first numeral ends in a multiple of as many zeros as there are `numbers`. Each of the others is the one
    /// before it with a 0 appended.
    Shifts { numbers: Vec<F> },
}

/// Gives every position its Grundy value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum ValueFormula<F = String> {
    Expression(F),
    /// The positions of value 0, 1, and so on, which are all the values.
    Classes(Vec<PositionSet<F>>),
}

/// G(n + period) = G(n) + saltus from the preperiod on, with both the least.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArithmeticPeriod {
    pub preperiod: u64,
    pub period: u64,
    pub saltus: i64,
    /// The values up to the end of the first period. An observation has none if they are too many.
    pub first: Vec<i64>,
}

impl<F> StarterSet<F> {
    pub fn formula(&self) -> Option<&PositionSet<F>> {
        if let Self::Formula(set) = self { Some(set) } else { None }
    }
}

impl Description {
    /// Whether it says all that the automaton does.
    pub fn is_complete(&self, about: ProvedQuantity) -> bool {
        match about {
            ProvedQuantity::Outcomes => self.losing.is_some() || self.starters.is_some(),
            ProvedQuantity::Values => self.values.is_some() || self.period.is_some(),
        }
    }

    /// Reads each text as the formula that it spells.
    pub(crate) fn parsed(&self) -> Result<Description<Formula>> {
        let texts = serde_json::json!((&self.losing, &self.values, &self.starters));
        let (losing, values, starters) =
            serde_json::from_value(texts).map_err(|error| Error::input(error.to_string()))?;
        Ok(Description { losing, values, period: self.period.clone(), starters })
    }
}

/// The names that the index of families may have, in a game with these coordinates.
pub fn index_names(coordinates: &[impl AsRef<str>]) -> impl Iterator<Item = String> {
    let names = ["n", "k", "i", "j"].map(String::from).into_iter().chain((1..100).map(|number| format!("n{number}")));
    names.filter(|name| coordinates.iter().all(|coordinate| coordinate.as_ref() != name))
}

/// The first of those names that the families use. `None` if each family is one position.
pub fn index_name(coordinates: &[impl AsRef<str>], families: &[Vec<impl AsRef<str>>]) -> Option<String> {
    let words = || families.iter().flatten().flat_map(|text| text.as_ref().split(|c: char| !c.is_alphanumeric()));
    index_names(coordinates).find(|name| words().any(|word| word == name))
}
