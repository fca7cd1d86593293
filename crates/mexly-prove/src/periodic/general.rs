//! Finds the amounts that a subtraction theorem needs, and says which other sets it therefore covers.

use mexly_check::periodic::{GeneralForm, HeapMoves, LONGEST_GENERAL, PeriodStatement};
use mexly_context::Player;
use mexly_rules::{Play, Rules};

use crate::lists::spoken;
use crate::needed::keep_needed;

/// The subtraction sets that share a game's P-positions.
#[derive(Debug, Clone)]
pub struct Generalisation {
    pub form: GeneralForm,
    /// Whether the game has an amount that it does not need.
    pub is_simpler: bool,
}

impl Generalisation {
    pub(super) fn of(rules: &Rules, shape: &HeapMoves, statement: &PeriodStatement) -> Option<Self> {
        let (takes, is_misere) = (&shape.takes[Player::Left], rules.play == Play::Misere);
        let period = statement.losing.period.filter(|&period| period <= LONGEST_GENERAL)?;
        if statement.partizan || rules.play == Play::Scoring || shape.settled > 0 || !shape.splits.is_empty() {
            return None;
        }
        let verified = |needed: &[u64]| GeneralForm::new(&statement.losing, is_misere, needed).ok();
        let amounts = || takes.iter().flat_map(|take| take.first..=take.last);
        let mut needed = Vec::from_iter(amounts().take_while(|&amount| amount < 2 * period));
        verified(&needed).filter(|_| !needed.is_empty())?;
        keep_needed(&mut needed, |fewer| verified(fewer).is_some());
        Some(Self { is_simpler: amounts().nth(needed.len()).is_some(), form: verified(&needed)? })
    }

    pub fn sentence(&self) -> String {
        let (period, allowed, needed) = (self.form.period(), self.form.allowed(), spoken(self.form.needed(), "and"));
        let sets = match period - allowed.len() as u64 {
            1 if period == 2 => format!("odd amounts that holds {needed}"),
            1 => format!("amounts that holds {needed}, and no multiple of {period}"),
            _ => format!(
                "amounts that holds {needed}, and only amounts that are {} modulo {period}",
                spoken(allowed, "or")
            ),
        };
        format!("The same heaps are lost with every set of {sets}.")
    }
}
