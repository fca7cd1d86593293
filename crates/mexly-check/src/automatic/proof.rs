//! What an automatic proof stores.

use serde::{Deserialize, Serialize};

use super::Description;
use crate::ProvedQuantity;

/// An automaton for the answer, and what the checker needs to see that it is right.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AutomatonProof {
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
