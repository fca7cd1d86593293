//! The result of holding a table against known terms.

use std::fmt;

use mexly_engine::Basis;
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comparison {
    /// How many terms agree, before the first difference if there is one.
    pub agreeing: usize,
    pub difference: Option<Difference>,
    /// How many known terms lie outside the table.
    pub unreached: usize,
    pub basis: Basis,
}

/// The first term that differs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    pub index: i128,
    pub position: String,
    pub computed: String,
    pub expected: String,
}

impl Comparison {
    pub fn to_json(&self) -> Value {
        let difference = self.difference.as_ref().map(|Difference { index, position, computed, expected }| {
            json!({"index": index.to_string(), "position": position, "computed": computed, "expected": expected})
        });
        json!({
            "agreeing": self.agreeing.to_string(),
            "unreached": difference.is_none().then(|| self.unreached.to_string()),
            "difference": difference,
            "basis": self.basis.name(),
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { agreeing, unreached, .. } = *self;
        match &self.difference {
            Some(Difference { index, position, computed, expected }) => write!(
                out,
                "First difference at index {index} (position {position}): computed {computed}, expected {expected}.\n\
                 Terms that agree before it: {agreeing}."
            ),
            None if unreached == 0 => write!(out, "All terms agree ({agreeing} compared)."),
            None => write!(out, "No difference ({agreeing} compared). Known terms outside the table: {unreached}."),
        }
    }
}
