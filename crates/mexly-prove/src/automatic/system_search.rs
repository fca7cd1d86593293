//! One line of attack: a numeration system, and what has been learned and tested in it.

use mexly_context::Result;

use super::systems::TranslatedGoal;
use super::trial::Trust;
use crate::automata::{Dfa, DfaBuilder};
use crate::learn::{Guess, LearningTable};

/// Systems past this many are seldom the answer, and costly to test in. They wait for good evidence.
pub const COMMON_SYSTEMS: usize = 6;

pub struct SystemSearch<'a> {
    pub engine: DfaBuilder<'a>,
    /// Absent if the rules cannot be stated in this system, so that its patterns can only be watched.
    pub setting: Option<&'a TranslatedGoal<'a>>,
    is_common: bool,
    /// The digits of the last sample.
    length: usize,
    last_guess: Option<(Dfa, Trust)>,
    /// Where that guess is wrong: a table that stops short of this teaches nothing new.
    pub wrong_at: u64,
}

impl<'a> SystemSearch<'a> {
    /// `rank` is the system's place in the order of likelihood.
    pub fn new(engine: DfaBuilder<'a>, setting: Option<&'a TranslatedGoal<'a>>, rank: usize) -> Self {
        let is_common = rank < COMMON_SYSTEMS;
        Self { engine, setting, is_common, length: if is_common { 1 } else { 3 }, last_guess: None, wrong_at: 0 }
    }

    /// The least side from `least` on of a table that would give it a new sample.
    pub fn next_side(&self, least: u64) -> Option<u64> {
        let mut places = self.engine.system.places().skip(self.length + 1).map_while(|place| u64::try_from(place).ok());
        places.find(|&place| place >= least && place > self.wrong_at)
    }

    pub fn can_use(&self, table: &LearningTable) -> bool {
        table.length(self.engine) > self.length && table.side > self.wrong_at
    }

    pub fn learn(&mut self, table: &LearningTable) -> Result<Option<Guess>> {
        self.engine.context.check()?;
        self.length = table.length(self.engine);
        table.sample(self.engine, self.setting.map(TranslatedGoal::coding).unwrap_or_default()).learn()
    }

    /// The largest coordinate of the last sample.
    pub fn reach(&self) -> u64 {
        self.engine.system.places().nth(self.length).and_then(|side| u64::try_from(side - 1).ok()).unwrap_or(0)
    }

    pub fn is_worth_testing(&self, guess: &Guess) -> bool {
        guess.is_promising || self.is_common && guess.is_plausible
    }

    /// How hard to test a guess. `None` if it is not worth it, or has been tested as hard before.
    pub fn trust(&mut self, guess: &Guess) -> Option<Trust> {
        let before = self.last_guess.take().filter(|(dfa, _)| *dfa == guess.dfa).map(|(_, trust)| trust);
        let trust = match (guess.is_confirmed || before.is_some(), guess.is_promising) {
            _ if !self.is_worth_testing(guess) => return None,
            (true, _) => Trust::Full,
            (false, true) => Trust::Promising,
            (false, false) => Trust::Doubtful,
        };
        self.last_guess = Some((guess.dfa.clone(), trust));
        (before < Some(trust)).then_some(trust)
    }
}
