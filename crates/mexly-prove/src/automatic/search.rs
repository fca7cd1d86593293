//! The loop: compute a table, fit a formula to it or learn an automaton in each system, test that, and let its
//! counterexample say how large the next table must be.

use std::sync::Arc;

use mexly_check::automatic::{AutomatonProof, Description};
use mexly_check::{Checked, Claim, Conjecture, Failure, ProvedQuantity, Statement};
use mexly_context::{Cause, Context, Error, Result, Work};
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Ruleset;

use super::GameLogic;
use super::claim::{Claimed, least_position, refutation};
use super::faults::Candidate;
use super::proved::{ProvedAutomaton, stored};
use super::system_search::SystemSearch;
use super::systems::{TranslatedGoal, distinct_systems, settings, unsuitable};
use super::trial::{TestResult, Trust, test};
use crate::automata::{Dfa, DfaBuilder};
use crate::fit::{Depth, Fitted, Needs, Tables, Vocabulary};
use crate::formula::{candidate_for, describe};
use crate::learn::{Guess, LearningTable};
use crate::limits::{limit_reached, within_reach};
use crate::{Finding, Goal, conjecture, counted_axes};

/// The obstacle where a claim breaks the conditions of a proof, and so is false, but no counterexample is confirmed.
pub const FALSE_FAR_OUT: &str =
    "The claim provably fails somewhere, since it goes against the rules, but no counterexample is within reach.";

const FIRST_CELLS: u64 = 256;
const MOST_CELLS: u64 = 1 << 37;
const LONGEST_SIDE: u64 = 1 << 20;
/// Tables up to this size are computed even by a search that is in a hurry.
const CERTAIN_CELLS: u64 = 2500;
/// The bytes that one construction may take in looking for the first fault of a claim.
const FIRST_FAULT_ALLOWANCE: usize = 64 << 20;
/// The learning has this long before the thorough search for a formula, which is slow to fail.
const HEAD_START: Work = Work::millis(300);
/// The learning goes on for this long once the table has shown a formula that no automaton reads.
const LAST_CHANCE: Work = Work::millis(300);
/// Rules that cannot be translated are watched in this many systems. Others are watched in base 2.
const WATCHED_SYSTEMS: usize = 4;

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

/// Rules that split are proved by their values, whichever the goal asks for.
pub fn prove(goal: Goal<'_>, persistence: Persistence, context: &Context) -> Result<Finding> {
    let Goal { rules, about, claim } = goal;
    let about = match claim {
        _ if rules.conventions().splits => ProvedQuantity::Values,
        Some(claim) => claim.about(),
        None => about,
    };
    if let Some(obstacle) = unsuitable(rules, about) {
        return Ok(Finding::Nothing { checked_to: None, obstacle: Some(obstacle) });
    }
    let context = &context.clone().with_work_limit(Work::UNLIMITED);
    let mut search = AutomatonSearch::new(Goal { about, ..goal }, persistence, context);
    match search.run() {
        Ok(Some(finding)) => Ok(finding),
        Ok(None) => search.give_up(None),
        Err(error) => search.give_up(Some(limit_reached(error, context)?)),
    }
}

struct AutomatonSearch<'a> {
    goal: Goal<'a>,
    persistence: Persistence,
    context: &'a Context,
    claim: Option<Conjecture>,
    is_claim_false: bool,
    has_fitted: bool,
    ranks: Vec<String>,
    checked_to: Option<u64>,
    observed: Option<Observation>,
    obstacle: Option<String>,
}

/// An automaton that two tables agreed on, and that nothing has refuted.
struct Observation {
    system: Numeration,
    dfa: Dfa,
    checked_to: u64,
    tested: u128,
}

impl<'a> AutomatonSearch<'a> {
    fn new(goal: Goal<'a>, persistence: Persistence, context: &'a Context) -> Self {
        Self {
            goal,
            persistence,
            context,
            claim: None,
            is_claim_false: false,
            has_fitted: false,
            ranks: Vec::new(),
            checked_to: None,
            observed: None,
            obstacle: None,
        }
    }

    fn run(&mut self) -> Result<Option<Finding>> {
        let Goal { rules, claim, .. } = self.goal;
        self.claim = claim.map(|claim| claim.compile(rules, self.context)).transpose()?;
        let settings = match self.provable_settings() {
            Err(error) => {
                self.obstacle = Some(limit_reached(error, self.context)?);
                Vec::new()
            }
            Ok(settings) => settings,
        };
        // A claim about every position is itself a candidate, and needs no table.
        let finding = self.try_claim(&settings, Trust::Promising)?;
        if finding.is_some() || settings.is_empty() && (claim.is_some() || self.persistence.watching == Work(0)) {
            return Ok(finding);
        }
        if let Some(finding) = self.try_formula(&settings, Depth::QUICK, &self.context.share(1, 2))? {
            return Ok(Some(finding));
        }
        // A wrong claim may blow up in its full trial, so that comes last, and the learning leaves it some work.
        let has_trial = claim.is_some_and(|claim| claim.value.is_some() || claim.about() == ProvedQuantity::Outcomes);
        let most = self.context.work_left().filter(|_| has_trial).map_or(Work::UNLIMITED, |left| left / 8);
        match self.learn(&settings, most) {
            Ok(Some(finding)) => Ok(Some(finding)),
            Err(error) if error.cause() != Some(&Cause::Effort) => Err(error),
            learned => self.try_claim(&settings, Trust::Full)?.map_or(learned, |finding| Ok(Some(finding))),
        }
    }

    fn learn(&mut self, settings: &[TranslatedGoal<'_>], most_blind: Work) -> Result<Option<Finding>> {
        let Goal { rules, about, claim } = self.goal;
        let provable =
            settings.iter().enumerate().map(|(rank, each)| SystemSearch::new(each.model.engine, Some(each), rank));
        let mut lines = Vec::from_iter(provable);
        let watched = distinct_systems().take(if settings.is_empty() { WATCHED_SYSTEMS } else { 1 });
        for system in watched.filter(|&system| settings.iter().all(|setting| setting.model.engine.system != system)) {
            lines.push(SystemSearch::new(DfaBuilder::new(system, self.context), None, 0));
        }
        // Values are a bonus once outcomes are proved, and their first guesses say little.
        let is_needed = about == ProvedQuantity::Outcomes || claim.is_some() || rules.conventions().splits;
        let bounds = settings.first().map_or(&[][..], |setting| &setting.model.bounds);
        let free_axes = (rules.coordinates.len() - bounds.len()).max(1) as u32;
        let root = |cells: u64| (1..).take_while(|side: &u64| side.pow(free_axes) <= cells).last().unwrap_or(1);
        let Persistence { blind, watching, .. } = self.persistence;
        let (mut started, mut least_side) = (self.context.work_spent(), root(FIRST_CELLS));
        let mut effort = if settings.is_empty() { watching } else { blind.min(most_blind) };
        self.has_fitted = settings.is_empty() || claim.is_some();
        while let Some(side) = lines.iter().filter_map(|line| line.next_side(least_side)).min() {
            let cells = side.saturating_pow(free_axes);
            if side > LONGEST_SIDE || cells > MOST_CELLS {
                break;
            }
            let is_certain = cells <= CERTAIN_CELLS && side <= FIRST_CELLS * 2 && !settings.is_empty();
            let allowed = if self.has_fitted { effort } else { effort.min(HEAD_START) };
            let end = if is_certain { Work::UNLIMITED } else { started + allowed };
            let budget = &self.context.clone().with_work_limit(Work(end.0.saturating_sub(self.context.work_spent().0)));
            let table =
                match budget.check().and_then(|()| LearningTable::compute(rules, about, side as u32, bounds, budget)) {
                    Err(error) if !self.has_fitted && error.is_out_of_reach() => {
                        let before = self.context.work_spent();
                        if let Some(finding) = self.fit_thoroughly(settings)? {
                            return Ok(Some(finding));
                        }
                        if self.seems_beyond_automata(&self.context.share(1, 4).with_work_limit(LAST_CHANCE))? {
                            effort = effort.min(Work(before.0 - started.0) + LAST_CHANCE);
                        }
                        started = started + Work(self.context.work_spent().0 - before.0);
                        continue;
                    }
                    table => table?,
                };
            self.checked_to = Some(side - 1);
            for (index, guess) in self.guess(&mut lines, &table)? {
                let line = &mut lines[index];
                if line.setting.is_some() && (guess.is_confirmed || is_needed && line.is_worth_testing(&guess)) {
                    effort = Work::UNLIMITED;
                }
                if let Some(finding) = self.consider(line, guess, &table, settings)? {
                    return Ok(Some(finding));
                }
            }
            least_side = root(cells * 2) + 1;
        }
        self.context.check()?;
        self.fit_thoroughly(settings)
    }

    /// It is done once at most.
    fn fit_thoroughly(&mut self, settings: &[TranslatedGoal<'_>]) -> Result<Option<Finding>> {
        if std::mem::replace(&mut self.has_fitted, true) {
            return Ok(None);
        }
        self.try_formula(settings, Depth::THOROUGH, &self.context.share(1, 2).with_work_limit(self.persistence.fitting))
    }

    /// The guess of each line to which the table is news, the likeliest first.
    fn guess(&mut self, lines: &mut [SystemSearch<'_>], table: &LearningTable) -> Result<Vec<(usize, Guess)>> {
        let mut guesses = Vec::new();
        for (index, line) in lines.iter_mut().enumerate().filter(|(_, line)| line.can_use(table)) {
            let guess = line.learn(table)?;
            let is_outdated = |dfa: &Dfa| guess.as_ref().is_none_or(|guess| guess.dfa != *dfa);
            self.observed.take_if(|observed| observed.system == line.engine.system && is_outdated(&observed.dfa));
            guesses.extend(guess.map(|guess| (index, guess)));
        }
        guesses.sort_by_key(|(_, guess)| (!guess.is_confirmed, guess.dfa.edge_count()));
        Ok(guesses)
    }

    /// None, with the obstacle noted, if no proof is possible.
    fn provable_settings(&mut self) -> Result<Vec<TranslatedGoal<'a>>> {
        let Goal { rules, about, .. } = self.goal;
        let mut found = settings(rules, about, self.claim.as_ref(), &[], self.context)?;
        if let Ok([TranslatedGoal { model, claimed: Some(claimed) }, ..]) = found.as_deref() {
            let bounds = claimed.bounds(model)?;
            if !bounds.is_empty() {
                found = settings(rules, about, self.claim.as_ref(), &bounds, self.context)?;
            }
        }
        self.obstacle = Some(match found {
            Err(obstacle) => obstacle,
            Ok(settings) => match settings[0]
                .model
                .find_ranks(DfaBuilder::new(settings[0].model.engine.system, &self.context.share(1, 2)))?
            {
                None => "Play is not shown to end: no rank was found that every move lowers.".into(),
                Some(ranks) => {
                    self.ranks = ranks;
                    return Ok(settings);
                }
            },
        });
        Ok(Vec::new())
    }

    fn try_claim(&mut self, settings: &[TranslatedGoal<'_>], trust: Trust) -> Result<Option<Finding>> {
        let [setting @ TranslatedGoal { model, claimed: Some(claimed) }, ..] = settings else { return Ok(None) };
        let candidate = self.claim.as_ref().map(|claim| claimed.candidate(claim, self.goal.about, model));
        let Some(candidate) = candidate.transpose()?.flatten() else { return Ok(None) };
        let result = test(model, &candidate, trust)?;
        // Within a restriction, the claim may be true though it fails as a candidate for the whole game.
        self.is_claim_false |= matches!(result, TestResult::WrongAt(_))
            && self.goal.claim.is_some_and(|claim| claim.restriction.is_none());
        match result {
            TestResult::Passed(multiples) => self.conclude(setting, &candidate, multiples, None).map(Some),
            TestResult::WrongAt(_) if trust < Trust::Full => match self.refute_at_first_fault(model, &candidate) {
                Err(error) => limit_reached(error, self.context).map(|_| None),
                finding => finding,
            },
            TestResult::WrongAt(_) | TestResult::Undecided(_) => Ok(None),
        }
    }

    /// Fits a formula to a table within `budget`, and tests it in the first system that reads it.
    fn try_formula(&self, settings: &[TranslatedGoal<'_>], depth: Depth, budget: &Context) -> Result<Option<Finding>> {
        let Goal { rules, about, claim: None } = self.goal else { return Ok(None) };
        let systems = Vec::from_iter(settings.iter().map(|setting| setting.model.engine.system));
        if systems.is_empty() {
            return Ok(None);
        }
        let vocabulary = Vocabulary { systems, ..Vocabulary::of(rules)? };
        let fit = || {
            let data = Tables::new(rules, about, None, budget)?.data(&vocabulary, depth, budget)?;
            Fitted::find(&vocabulary, &data, about, depth, budget)
        };
        let Some(formula) = within_reach(fit())?.flatten() else { return Ok(None) };
        let reads = |system| formula.needs().and(Needs::System(system)) == Needs::System(system);
        let Some(setting) = settings.iter().find(|setting| reads(setting.model.engine.system)) else { return Ok(None) };
        let Some(candidate) = candidate_for(&setting.model, &vocabulary.description(&formula))? else {
            return Ok(None);
        };
        // A wrong formula may blow up in a full trial, and a small table suggests many.
        let trust = if depth.is_thorough { Trust::Full } else { Trust::Promising };
        let TestResult::Passed(multiples) = test(&setting.model, &candidate, trust)? else { return Ok(None) };
        // A plainer formula may need another system, as a finite list of Wythoff's pairs does.
        if let Some(deeper) =
            self.persistence.wording.beating(formula.cost()).filter(|deeper| deeper.is_thorough && !depth.is_thorough)
        {
            let plainer = self.try_formula(
                settings,
                deeper,
                &self.context.share(1, 2).with_work_limit(self.persistence.fitting),
            )?;
            if plainer.is_some() {
                return Ok(plainer);
            }
        }
        self.conclude(setting, &candidate, multiples, Some(&formula)).map(Some)
    }

    /// Whether a formula that no automaton reads fits the P-positions.
    fn seems_beyond_automata(&self, budget: &Context) -> Result<bool> {
        let Goal { rules, about: about @ ProvedQuantity::Outcomes, claim: None } = self.goal else { return Ok(false) };
        let found = within_reach(conjecture::guess(rules, about, &Claim::default(), Depth::THOROUGH, budget))?;
        Ok(found.flatten().is_some_and(|guess| guess.is_beyond_automata))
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
        let finding = self.conclude(&TranslatedGoal { model, claimed: Some(claimed) }, &mended, 0, None)?;
        Ok(matches!(finding, Finding::Refuted { .. }).then_some(finding))
    }

    /// A guess in a system that the rules do not fit is carried over to the likeliest by a formula.
    fn consider(
        &mut self,
        line: &mut SystemSearch<'_>,
        guess: Guess,
        table: &LearningTable,
        settings: &[TranslatedGoal<'_>],
    ) -> Result<Option<Finding>> {
        let (system, Goal { rules, about, .. }) = (line.engine.system, self.goal);
        if guess.is_confirmed
            && self.claim.is_none()
            && self.observed.as_ref().is_none_or(|observed| observed.system == system)
        {
            let (dfa, checked_to) = (guess.dfa.clone(), line.reach());
            let fits = table.has_large_values_of(line.engine, &dfa, checked_to)?;
            self.observed =
                fits.then(|| Observation { system, dfa, checked_to, tested: table.positions_within(checked_to) });
        }
        let (Some(trust), Some(setting)) = (line.trust(&guess), line.setting.or(settings.first())) else {
            return Ok(None);
        };
        let candidate = if line.setting.is_some() {
            Some(setting.model.learned_candidate(about, setting.coding(), guess.dfa)?)
        } else if let (ProvedQuantity::Outcomes, Trust::Full, Ok(watched)) =
            (about, trust, GameLogic::without_moves(rules, line.engine))
        {
            candidate_for(&setting.model, &describe(&watched, &Candidate::new(about, guess.dfa), Depth::QUICK, None)?)?
        } else {
            None
        };
        let Some(candidate) = candidate else { return Ok(None) };
        match test(&setting.model, &candidate, trust)? {
            TestResult::Passed(multiples) => {
                // A pattern that a base can read may have its plainest formula in another system, as a finite one does.
                let is_for_reading = self.persistence.wording.is_thorough && about == ProvedQuantity::Outcomes;
                if is_for_reading && system.base().is_some() && !self.has_fitted {
                    if let Some(finding) = self.fit_thoroughly(settings)? {
                        return Ok(Some(finding));
                    }
                    self.persistence.wording = Depth::QUICK;
                }
                return self.conclude(setting, &candidate, multiples, None).map(Some);
            }
            TestResult::WrongAt(size) => {
                line.wrong_at = if trust == Trust::Full { size } else { 0 };
                if line.wrong_at > LONGEST_SIDE {
                    self.obstacle =
                        Some("The table has a pattern, which provably breaks too far out to learn from.".into());
                }
                self.observed.take_if(|observed| observed.system == system);
            }
            TestResult::Undecided(obstacle) if guess.is_confirmed => self.obstacle = Some(obstacle),
            TestResult::Undecided(_) => {}
        }
        Ok(None)
    }

    /// Turns a candidate that has passed into a proof, or into the refutation of the claim.
    fn conclude(
        &self,
        TranslatedGoal { model, claimed }: &TranslatedGoal<'_>,
        candidate: &Candidate,
        multiples: u8,
        formula: Option<&Fitted>,
    ) -> Result<Finding> {
        let engine = model.engine;
        let dfa = engine.automaton_of(&candidate.automaton)?;
        let orbits = model.translator.orbits.borrow();
        let sets = orbits.iter().map(|orbit| Ok(stored(engine, engine.automaton_of(&orbit.members)?)));
        let mut proof = AutomatonProof {
            numeration: engine.system.to_string(),
            about: candidate.about,
            automaton: stored(engine, dfa),
            coding: candidate.coding,
            sets: sets.collect::<Result<_>>()?,
            rank: self.ranks.clone(),
            multiples,
            bounds: model.bounds.clone(),
            description: Description::default(),
        };
        drop(orbits);
        if let Some((claim, claimed)) = self.claim.as_ref().zip(claimed.as_ref()) {
            if let Some(counterexample) =
                least_position(model, claimed.errors(model, candidate), &counted_axes(model.rules, claim))?
            {
                let (reason, truth) = refutation(claim, model, candidate, &counterexample)?;
                return match Checked::new(
                    model.rules,
                    Some(&truth),
                    mexly_check::Proof::Automatic(Box::new(proof)),
                    self.context,
                ) {
                    Ok(_) => Ok(Finding::Refuted { counterexample, reason }),
                    Err(Failure::Error(error)) => Err(error),
                    Err(Failure::Rejected(why)) => Err(Error::too_large(format!("the checker found that {why}"))),
                };
            }
        } else {
            proof.description = describe(model, candidate, self.persistence.wording, formula)?;
        }
        let has_claim = self.goal.claim.is_some();
        let pattern =
            ProvedAutomaton { system: engine.system, candidate: candidate.clone(), proof: proof.clone(), has_claim };
        let proof = mexly_check::Proof::Automatic(Box::new(proof));
        Ok(Finding::Proof { proof, pattern: Arc::new(pattern), checked_to: self.checked_to.unwrap_or(0) })
    }

    fn give_up(self, limit: Option<String>) -> Result<Finding> {
        let obstacle = self.is_claim_false.then(|| FALSE_FAR_OUT.into()).or(self.obstacle).or(limit);
        let Some(Observation { system, dfa, checked_to, tested }) = self.observed else {
            let unlearned = || "No small automaton fits the largest table that can be learned from.".into();
            return Ok(Finding::Nothing {
                checked_to: self.checked_to,
                obstacle: Some(obstacle.unwrap_or_else(unlearned)),
            });
        };
        let Goal { rules, about, .. } = self.goal;
        let engine = DfaBuilder::new(system, self.context);
        let automaton = stored(engine, &dfa);
        let (candidate, model) = (Candidate::new(about, dfa), GameLogic::without_moves(rules, engine));
        let described = model.ok().map(|model| describe(&model, &candidate, self.persistence.wording, None));
        let description = described.transpose()?.unwrap_or_default();
        Ok(Finding::Observed {
            statement: Statement::automatic(about, system, &automaton, &description)?,
            checked_to,
            tested,
            obstacle: obstacle.unwrap_or_else(|| "The search ended before the pattern could be tested.".into()),
        })
    }
}
