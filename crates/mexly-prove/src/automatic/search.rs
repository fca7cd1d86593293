//! The order of the search: a claim as it stands, a quick formula, the learner, and a thorough formula if that is slow.

use std::cell::OnceCell;
use std::sync::Arc;

use mexly_check::automatic::family::with_turns;
use mexly_check::automatic::{AutomatonProof, Description};
use mexly_check::{Checked, Conjecture, Failure, ProvedQuantity};
use mexly_context::{Cause, Context, Error, Result, Work};
use mexly_rules::Ruleset;

use super::GameLogic;
use super::claim::{Claimed, least_position, refutation};
use super::faults::Candidate;
use super::fitting::FormulaSearch;
use super::learning::{Evidence, GuessedSettings, Learner};
use super::proved::{ProvedAutomaton, stored};
use super::systems::{TranslatedGoal, settings, unsuitable};
use super::trial::{Lemmas, Passed, TestResult, Trust, test};
use crate::automata::DfaBuilder;
use crate::fit::Depth;
use crate::limits::{limit_reached, within_reach};
use crate::{Finding, Goal, counted_axes};

/// The bytes that one construction may take in looking for the first fault of a claim.
const FIRST_FAULT_ALLOWANCE: usize = 64 << 20;
/// The learning has this long before the thorough search for a formula, which is slow to fail.
const HEAD_START: Work = Work::millis(300);
/// And this long before the search for a formula that no automaton reads.
const BEFORE_DOUBT: Work = Work::seconds(1);
/// The learning goes on for this long once the table has shown a formula that no automaton reads.
const LAST_CHANCE: Work = Work::millis(300);
/// Where the moves are only bounded, the learning has this long at least, or else no longer than to observe a pattern.
const WITHIN_BOUNDS: Work = Work::millis(100);

/// How much of the context's work the learning may take while it has little to go on.
#[derive(Debug, Clone, Copy)]
pub struct Persistence {
    /// While no guess shows promise.
    pub blind: Work,
    /// For rules that no automaton can state, whose patterns can only be observed.
    pub watching: Work,
    /// For the thorough search for a formula, beside those.
    pub fitting: Work,
    /// How far to look for the plainest formula of a pattern that is proved.
    pub wording: Depth,
}

/// A question about the game, to be answered within the context.
type Probe<'a> = dyn Fn(&Context) -> Result<bool> + 'a;

/// What the caller has found out, or will need to anyway. None of it is trusted.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// How a proof of the outcomes describes them.
    pub outcomes: Option<&'a Description>,
    /// Whether a formula that no automaton reads fits a table. It is asked only if the learning is slow.
    pub seems_beyond_automata: Option<&'a Probe<'a>>,
}

/// Rules that split are proved by their values, whichever the goal asks for.
pub fn prove(goal: Goal<'_>, persistence: Persistence, hints: Hints<'_>, context: &Context) -> Result<Finding> {
    let Goal { rules, about, claim } = goal;
    let about = match claim {
        _ if rules.conventions().splits => ProvedQuantity::Values,
        Some(claim) => claim.about(),
        None => about,
    };
    if let Some(obstacle) = unsuitable(rules, about) {
        return Ok(Finding::Nothing { checked_to: None, obstacle: Some(obstacle) });
    }
    let (goal, context) = (Goal { about, ..goal }, &context.clone().with_work_limit(Work::UNLIMITED));
    let turns = rules.conventions().partizan.then(|| with_turns(rules));
    let (partizan, goal, hints) = match &turns {
        Some(rules) => (Some(goal), Goal { rules, about, claim: None }, Hints::default()),
        None => (None, goal, hints),
    };
    let (claim, is_claim_false, ranks, evidence) = Default::default();
    let mut search =
        AutomatonSearch { goal, partizan, persistence, hints, context, claim, is_claim_false, ranks, evidence };
    let limit = match search.run() {
        Ok(Some(finding)) => return Ok(finding),
        Ok(None) => None,
        Err(error) => Some(limit_reached(error, context)?),
    };
    if search.is_claim_false {
        return Ok(Finding::FalseFarOut);
    }
    Ok(match search.evidence.into_finding(goal, limit, persistence.wording, context)? {
        // What was seen of the game with turns has no words in the partizan game.
        Finding::Observed { obstacle, .. } if partizan.is_some() => {
            Finding::Nothing { checked_to: None, obstacle: Some(obstacle) }
        }
        Finding::FalseFarOut if partizan.is_some_and(|own| own.claim.is_some()) => {
            Finding::Nothing { checked_to: None, obstacle: None }
        }
        finding => finding,
    })
}

pub(super) struct AutomatonSearch<'a> {
    goal: Goal<'a>,
    /// What was asked of a partizan game. `goal` is then the pattern of its game with turns.
    partizan: Option<Goal<'a>>,
    pub persistence: Persistence,
    hints: Hints<'a>,
    pub context: &'a Context,
    claim: Option<Conjecture>,
    is_claim_false: bool,
    ranks: Vec<String>,
    pub evidence: Evidence,
}

impl<'a> AutomatonSearch<'a> {
    fn run(&mut self) -> Result<Option<Finding>> {
        let Goal { rules, claim, .. } = self.goal;
        self.claim = claim.map(|claim| claim.compile(rules, self.context)).transpose()?;
        let settings = match self.provable_settings() {
            Err(error) => {
                self.evidence.obstacle = Some(limit_reached(error, self.context)?);
                Vec::new()
            }
            Ok(settings) => settings,
        };
        match (claim, settings.is_empty()) {
            (_, true) if self.partizan.is_some() => Ok(None),
            (_, false) if let Some(own) = self.partizan => self.find_starters(own.rules, own.claim, &settings),
            (Some(_), true) => Ok(None),
            (Some(_), false) => self.settle_claim(&settings),
            (None, false) => self.find_pattern(&settings),
            (None, true) => self.watch().map(|()| None),
        }
    }

    /// Looks for a pattern that will not be proved.
    fn watch(&mut self) -> Result<()> {
        if self.persistence.watching == Work(0) || self.partizan.is_some() {
            return Ok(());
        }
        let mut watcher = Learner::new(self.goal, &[], self.persistence.watching, self.context);
        watcher.advance(Work::UNLIMITED, &mut self.evidence).map(drop)
    }

    fn find_pattern(&mut self, settings: &[TranslatedGoal<'_>]) -> Result<Option<Finding>> {
        let Persistence { fitting, wording, .. } = self.persistence;
        let guessed = GuessedSettings::default();
        let mut formulas = FormulaSearch::new(self.goal, settings, fitting, self.context)?;
        let Some(passed) = self.first_to_pass(settings, &guessed, &mut |depth| formulas.attempt(depth))? else {
            return Ok(None);
        };
        let (passed, description) = formulas.plainest(passed, wording, self.hints.outcomes)?;
        Ok(Some(self.finding(&passed, AutomatonProof { description, ..self.proof(&passed)? })))
    }

    /// `by_formula` fits one, and tests it.
    pub(super) fn first_to_pass<'s>(
        &mut self,
        settings: &'s [TranslatedGoal<'s>],
        guessed: &'s [OnceCell<TranslatedGoal<'s>>],
        by_formula: &mut dyn FnMut(Depth) -> Result<Option<Passed<'s>>>,
    ) -> Result<Option<Passed<'s>>>
    where
        'a: 's,
    {
        if let Some(passed) = by_formula(Depth::QUICK)? {
            return Ok(Some(passed));
        }
        if !settings[0].is_exact() {
            let learned = Learner::new(self.goal, settings, self.blind(settings), self.context)
                .advance(Work::UNLIMITED, &mut self.evidence);
            let is_promising = self.hints.outcomes.is_some() && !matches!(learned, Ok(Some(_)));
            let found = if is_promising { by_formula(Depth::THOROUGH) } else { learned };
            if matches!(found, Ok(Some(_))) || !self.evidence.forget_observation() {
                return found;
            }
            // The tests of a guess have left little for the tables, and a larger one may go against it.
            within_reach(found)?;
            return self.watch().map(|()| None);
        }
        let mut learner = Learner::new(self.goal, settings, self.persistence.blind, self.context).guessing(guessed);
        if let Some(passed) = learner.try_for(HEAD_START, &mut self.evidence)? {
            return Ok(Some(passed));
        }
        if let Some(passed) = by_formula(Depth::THOROUGH)? {
            return Ok(Some(passed));
        }
        if let Some(probe) = self.hints.seems_beyond_automata {
            if let Some(passed) = learner.try_for(BEFORE_DOUBT, &mut self.evidence)? {
                return Ok(Some(passed));
            }
            if within_reach(probe(&self.context.share(1, 4)))? == Some(true) {
                learner.stop_after(LAST_CHANCE);
            }
        }
        learner.advance(Work::UNLIMITED, &mut self.evidence)
    }

    fn blind(&self, settings: &[TranslatedGoal<'_>]) -> Work {
        let Persistence { blind, watching, .. } = self.persistence;
        if settings[0].is_exact() { blind } else { blind.min(watching.max(WITHIN_BOUNDS)) }
    }

    fn settle_claim(&mut self, settings: &[TranslatedGoal<'_>]) -> Result<Option<Finding>> {
        // A claim about every position is itself a candidate, and needs no table.
        if let Some(finding) = self.try_claim(settings, Trust::Promising)? {
            return Ok(Some(finding));
        }
        // A wrong claim may blow up in its full trial, so that comes last, and the learning leaves it some work.
        let has_trial = settings[0].is_exact()
            && self.goal.claim.is_some_and(|claim| claim.value.is_some() || claim.about() == ProvedQuantity::Outcomes);
        let most = self.context.work_left().filter(|_| has_trial).map_or(Work::UNLIMITED, |left| left / 8);
        let guessed = GuessedSettings::default();
        let mut learner =
            Learner::new(self.goal, settings, self.blind(settings).min(most), self.context).guessing(&guessed);
        let learned = learner.advance(Work::UNLIMITED, &mut self.evidence);
        match learned.and_then(|passed| passed.map(|passed| self.compare_claim(&passed)).transpose()) {
            Ok(Some(finding)) => Ok(Some(finding)),
            Err(error) if error.cause() != Some(&Cause::Effort) => Err(error),
            learned if !settings[0].is_exact() => learned,
            learned => self.try_claim(settings, Trust::Full)?.map_or(learned, |finding| Ok(Some(finding))),
        }
    }

    /// None, with the obstacle noted, if no proof is possible.
    fn provable_settings(&mut self) -> Result<Vec<TranslatedGoal<'a>>> {
        let Goal { rules, about, .. } = self.goal;
        // The bound on the turn keeps the tables small.
        let turn = self.partizan.map(|own| (own.rules.coordinates.len(), 1));
        let mut found = settings(rules, about, self.claim.as_ref(), turn.as_slice(), self.context)?;
        if let Ok([TranslatedGoal { model, claimed: Some(claimed), .. }, ..]) = found.as_deref() {
            let bounds = claimed.bounds(model)?;
            if !bounds.is_empty() {
                found = settings(rules, about, self.claim.as_ref(), &bounds, self.context)?;
            }
        }
        self.evidence.obstacle = Some(match found {
            Err(obstacle) => obstacle,
            Ok(settings) => match settings[0]
                .model
                .find_ranks(DfaBuilder::new(settings[0].model.engine.system, &self.context.share(1, 2)))?
            {
                None if let Some(unread) = &settings[0].unread => unread.clone(),
                None => "Play is not shown to end: no rank was found that every move lowers.".into(),
                Some(ranks) => {
                    (self.ranks, self.evidence.obstacle) = (ranks, settings[0].unread.clone());
                    return Ok(settings);
                }
            },
        });
        Ok(Vec::new())
    }

    fn try_claim(&mut self, settings: &[TranslatedGoal<'_>], trust: Trust) -> Result<Option<Finding>> {
        let [setting @ TranslatedGoal { model, claimed: Some(claimed), .. }, ..] = settings else { return Ok(None) };
        let candidate = self.claim.as_ref().map(|claim| claimed.candidate(claim, self.goal.about, model));
        let Some(candidate) = candidate.transpose()?.flatten() else { return Ok(None) };
        let result = test(model, &candidate, trust)?;
        if let TestResult::WrongAt(_) = result {
            // On a part of the game, the claim may be true though it fails as a candidate for the whole.
            let elsewhere = model.domain.clone() & !claimed.scope.clone();
            self.is_claim_false |= model.bounds.is_empty() && !model.engine.is_satisfiable(&elsewhere)?;
        }
        match result {
            TestResult::Passed(lemmas) => {
                self.compare_claim(&Passed { setting, candidate, lemmas, formula: None }).map(Some)
            }
            TestResult::WrongAt(_) if trust < Trust::Full => match self.refute_at_first_fault(model, &candidate) {
                Err(error) => limit_reached(error, self.context).map(|_| None),
                finding => finding,
            },
            TestResult::WrongAt(_) | TestResult::Undecided(_) => Ok(None),
        }
    }

    fn refute_at_first_fault(&self, model: &GameLogic<'_>, claimed: &Candidate) -> Result<Option<Finding>> {
        let Some(claim) = self.claim.as_ref().filter(|_| claimed.about == ProvedQuantity::Outcomes) else {
            return Ok(None);
        };
        if model.takes_multiples() || counted_axes(model.rules, claim).contains(&false) {
            return Ok(None);
        }
        let context = self.context.share(1, 2);
        let engine = DfaBuilder { allowance: FIRST_FAULT_ALLOWANCE, ..DfaBuilder::new(model.engine.system, &context) };
        let Ok(whole) = GameLogic::new(model.rules, engine, &model.bounds) else { return Ok(None) };
        let Some((rules, mended)) = whole.up_to_first_fault(claimed)? else { return Ok(None) };
        let Ok(model) = GameLogic::new(&rules, engine, &model.bounds) else { return Ok(None) };
        let mended = Candidate::new(ProvedQuantity::Outcomes, mended);
        let (Ok(claimed), TestResult::Passed(_)) = (Claimed::new(claim, &model), test(&model, &mended, Trust::Full)?)
        else {
            return Ok(None);
        };
        // A proof would be about the smaller game only.
        let setting = &TranslatedGoal { model, claimed: Some(claimed), unread: None };
        let finding =
            self.compare_claim(&Passed { setting, candidate: mended, lemmas: Lemmas::default(), formula: None })?;
        Ok(matches!(finding, Finding::Refuted { .. }).then_some(finding))
    }

    /// The proof of the claim, or its refutation.
    fn compare_claim(&self, passed: &Passed<'_>) -> Result<Finding> {
        let (Passed { setting: TranslatedGoal { model, claimed, .. }, candidate, .. }, proof) =
            (passed, self.proof(passed)?);
        if let Some((claim, claimed)) = self.claim.as_ref().zip(claimed.as_ref())
            && let Some(finding) = refuted(claim, claimed, model, candidate, &proof)?
        {
            return Ok(finding);
        }
        Ok(self.finding(passed, proof))
    }

    /// It has no description yet.
    pub(super) fn proof(&self, Passed { setting, candidate, lemmas, .. }: &Passed<'_>) -> Result<AutomatonProof> {
        let (model, engine) = (&setting.model, setting.model.engine);
        let orbits = model.translator.orbits.borrow();
        let sets = orbits.iter().map(|orbit| Ok(stored(engine, engine.automaton_of(&orbit.members)?)));
        Ok(AutomatonProof {
            numeration: engine.system.to_string(),
            about: candidate.about,
            automaton: stored(engine, engine.automaton_of(&candidate.automaton)?),
            coding: candidate.coding,
            sets: sets.collect::<Result<_>>()?,
            rank: self.ranks.clone(),
            multiples: lemmas.multiples,
            bounds: model.bounds.clone(),
            move_bounds: lemmas.move_bounds.clone(),
            description: Description::default(),
        })
    }

    fn finding(&self, Passed { setting, candidate, .. }: &Passed<'_>, proof: AutomatonProof) -> Finding {
        let (system, has_claim) = (setting.model.engine.system, self.goal.claim.is_some());
        let pattern = ProvedAutomaton { system, candidate: candidate.clone(), proof: proof.clone(), has_claim };
        let proof = mexly_check::Proof::Automatic(Box::new(proof));
        Finding::Proof { proof, pattern: Arc::new(pattern), checked_to: self.evidence.checked_to.unwrap_or(0) }
    }
}

/// The least counterexample, if the claim disagrees with a candidate that `proof` shows to be right.
pub(super) fn refuted(
    claim: &Conjecture,
    claimed: &Claimed,
    model: &GameLogic<'_>,
    candidate: &Candidate,
    proof: &AutomatonProof,
) -> Result<Option<Finding>> {
    let least = least_position(model, claimed.errors(model, candidate), &counted_axes(model.rules, claim))?;
    let Some(counterexample) = least else { return Ok(None) };
    let (reason, truth) = refutation(claim, model, candidate, &counterexample)?;
    let proof = mexly_check::Proof::Automatic(Box::new(proof.clone()));
    match Checked::new(model.rules, Some(&truth), proof, model.engine.context) {
        Ok(_) => Ok(Some(Finding::Refuted { counterexample, reason })),
        Err(Failure::Error(error)) => Err(error),
        Err(Failure::Rejected(why)) => Err(Error::too_large(format!("the checker found that {why}"))),
    }
}
