//! Totals over the positions of a region, in words and in JSON.

use std::collections::BTreeMap;
use std::fmt;

use mexly_numbers::Int;
use serde_json::{Value, json};

use crate::Basis;
use crate::schedule::Reply;

/// A total that does not apply to the table, or was not computed, is `None`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    pub positions: Int,
    pub p_positions: Option<Int>,
    pub max_value: Option<Int>,
    pub sum_of_values: Option<Int>,
    /// The total of the user's expression.
    pub sum: Option<Int>,
    /// How many positions have each Grundy value, if that was asked for and they all have one.
    pub by_value: Option<BTreeMap<u64, Int>>,
    /// How many positions could not be settled. Unless this is 0, the totals are of the others.
    pub unknown: u128,
    pub basis: Basis,
    /// The kernel, or the proved statement.
    pub method: String,
    /// If there is one, the counts of positions are remainders.
    pub modulus: Option<Int>,
    /// Why totals that apply are missing.
    pub shortfall: Option<&'static str>,
}

impl Reply for Summary {}

impl Summary {
    pub fn new(positions: Int, unknown: u128, basis: Basis, method: String) -> Self {
        Self { positions, unknown, basis, method, ..Self::default() }
    }

    pub fn to_json(&self) -> Value {
        let decimal = |number: &Option<Int>| number.as_ref().map(Int::to_string);
        let mut object = json!({
            "positions": self.positions.to_string(),
            "p_positions": decimal(&self.p_positions),
            "max_value": decimal(&self.max_value),
            "sum_of_values": decimal(&self.sum_of_values),
            "sum": decimal(&self.sum),
            "unknown": self.unknown.to_string(),
            "basis": self.basis.name(),
            "method": self.method,
        });
        self.modulus.iter().for_each(|modulus| object["modulus"] = modulus.to_string().into());
        object
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Positions: {}", self.positions)?;
        let totals = [
            ("Lost by the player to move (P)", &self.p_positions),
            ("Unknown", &(self.unknown > 0).then(|| self.unknown.into())),
            ("Largest value", &self.max_value),
            ("Sum of values", &self.sum_of_values),
            ("Sum", &self.sum),
        ];
        for (label, total) in totals {
            total.iter().try_for_each(|total| write!(out, "\n{label}: {total}"))?;
        }
        self.modulus.iter().try_for_each(|modulus| write!(out, "\nThe counts are modulo {modulus}."))?;
        if self.basis != Basis::Search {
            write!(out, "\nCounted from a {}: {}", self.basis.name(), self.method)?;
        }
        Ok(())
    }
}
