//! The answer to "who wins here?", with what it rests on.

use mexly_solve::Solution;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// Computed from the rules.
    Search,
    /// A published result in the catalog.
    Theorem,
    /// A pattern that the engine proved itself.
    Proof,
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub solution: Solution,
    pub basis: Basis,
    /// The theorem and its source, the proved statement, or the kernel.
    pub method: String,
    /// The reason in one sentence, where there is a short one.
    pub why: Option<String>,
    /// The reason worked through, line by line. Built only when it is asked for.
    pub explanation: Vec<String>,
    /// A partizan or scoring value, in the calculator's notation.
    pub value: Option<String>,
    pub reduced: Option<String>,
    /// Further results that only some games have, such as the length of the quickest win.
    pub details: Vec<Detail>,
}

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
        Self {
            solution,
            basis,
            method: method.into(),
            why: None,
            explanation: Vec::new(),
            value: None,
            reduced: None,
            details: Vec::new(),
        }
    }
}
