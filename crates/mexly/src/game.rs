//! A game that is ready for questions.

use std::sync::Arc;

use mexly_context::Context;
use mexly_rules::{Rules, Ruleset, Sum};

use crate::catalog::Entry;

#[derive(Clone)]
pub struct Game {
    ruleset: Arc<dyn Ruleset>,
    entry: Option<&'static Entry>,
}

/// One position to be solved.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub game: &'a Game,
    pub position: &'a Sum,
    /// Whether the answer should carry its explanation.
    pub explain: bool,
    pub context: &'a Context,
}

impl Game {
    pub fn ruleset(&self) -> &dyn Ruleset {
        self.ruleset.as_ref()
    }

    pub fn rules(&self) -> Option<&Rules> {
        self.ruleset.rules()
    }

    pub fn entry(&self) -> Option<&'static Entry> {
        self.entry
    }
}
