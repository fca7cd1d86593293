//! Candidates from formulas, and the plainest words for a candidate that has passed.

use mexly_check::ProvedQuantity;
use mexly_check::automatic::{Description, PositionSet};
use mexly_context::{Context, Result, Work};

use super::systems::TranslatedGoal;
use super::trial::{Passed, TestResult, Trust, test};
use crate::Goal;
use crate::fit::{Depth, Fitted, Needs, Tables, Vocabulary};
use crate::formula::{Known, candidate_for, describe};
use crate::limits::within_reach;

pub struct FormulaSearch<'a> {
    about: ProvedQuantity,
    settings: &'a [TranslatedGoal<'a>],
    vocabulary: Vocabulary,
    tables: Tables<'a>,
    /// The work for the thorough search, until that is made.
    thorough: Option<Work>,
    context: &'a Context,
}

impl<'a> FormulaSearch<'a> {
    pub fn new(
        goal: Goal<'a>,
        settings: &'a [TranslatedGoal<'a>],
        thorough: Work,
        context: &'a Context,
    ) -> Result<Self> {
        let Goal { rules, about, .. } = goal;
        let systems = settings.iter().map(|setting| setting.model.engine.system).collect();
        let (vocabulary, tables) =
            (Vocabulary { systems, ..Vocabulary::of(rules)? }, Tables::new(rules, about, None, context)?);
        Ok(Self { about, settings, vocabulary, tables, thorough: Some(thorough), context })
    }

    /// Fits a formula to a table, and tests it in the first system that reads it. It is thorough once at most.
    pub fn attempt(&mut self, depth: Depth) -> Result<Option<Passed<'a>>> {
        let Some(most) = (if depth.is_thorough { self.thorough.take() } else { Some(Work::UNLIMITED) }) else {
            return Ok(None);
        };
        let (vocabulary, budget) = (&self.vocabulary, &self.context.share(1, 2).with_work_limit(most));
        let fit = || Fitted::find(vocabulary, &self.tables.data(vocabulary, depth, budget)?, self.about, depth, budget);
        let Some(formula) = within_reach(fit())?.flatten() else { return Ok(None) };
        let reads = |system| formula.needs().and(Needs::System(system)) == Needs::System(system);
        let Some(setting) = self.settings.iter().find(|each| reads(each.model.engine.system)) else { return Ok(None) };
        let Some(candidate) = candidate_for(&setting.model, &vocabulary.description(&formula))? else {
            return Ok(None);
        };
        // A wrong formula may blow up in a full trial, and a small table suggests many.
        let trust = if depth.is_thorough { Trust::Full } else { Trust::Promising };
        let TestResult::Passed(lemmas) = test(&setting.model, &candidate, trust)? else { return Ok(None) };
        Ok(Some(Passed { setting, candidate, lemmas, formula: Some(formula) }))
    }

    /// The same pattern in the system where it reads best, as a finite list of Wythoff's pairs does in Zeckendorf's
    /// though any base holds it. `outcomes` describes an earlier proof.
    pub fn plainest(
        &mut self,
        passed: Passed<'a>,
        wording: Depth,
        outcomes: Option<&Description>,
    ) -> Result<(Passed<'a>, Description)> {
        let (is_set, is_in_base) =
            (self.about == ProvedQuantity::Outcomes, passed.setting.model.engine.system.base().is_some());
        // No cases are plainer than a few Beatty sequences.
        if is_set && !is_in_base && passed.formula.is_some() {
            let description = self.describe(&passed, Depth::QUICK, outcomes)?;
            if let Some(PositionSet::Families { .. }) = description.losing {
                return Ok((passed, description));
            }
        }
        let deeper = match &passed.formula {
            Some(formula) => wording.beating(formula.cost()),
            None => (is_set && is_in_base).then_some(wording),
        };
        let plainer = deeper.filter(|depth| depth.is_thorough).map(|depth| self.attempt(depth)).transpose()?;
        let passed = plainer.flatten().unwrap_or(passed);
        let depth = if is_set && self.thorough.is_none() { Depth::QUICK } else { wording };
        self.describe(&passed, depth, outcomes).map(|description| (passed, description))
    }

    fn describe(&self, passed: &Passed<'_>, depth: Depth, outcomes: Option<&Description>) -> Result<Description> {
        let zeros = outcomes.and_then(|description| description.losing.as_ref());
        let known = Known { formula: passed.formula.as_ref(), zeros, tables: Some(&self.tables) };
        describe(&passed.setting.model, &passed.candidate, depth, known)
    }
}
