//! The loop: compute a table, learn an automaton in each system, test it, and let its
//! counterexample say how large the next table must be.

use std::sync::Arc;
use std::time::{Duration, Instant};

use mexly_check::automatic::{Description, Proof, Wording};
use mexly_check::{About, Checked, Conjecture, Failure};
use mexly_context::{Context, Error, Result};
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Ruleset;

use super::claim::{least_position, refutation};
use super::faults::Candidate;
use super::systems::{Setting, distinct_systems, settings};
use super::theorem::{Theorem, stored};
use super::{Model, limit_reached};
use crate::automata::{Dfa, Engine, Logic};
use crate::formula::describe;
use crate::learn::{Guess, Table};
use crate::{Finding, Goal};

const FIRST_CELLS: u64 = 256;
const MOST_CELLS: u64 = 1 << 30;
const LONGEST_SIDE: u64 = 1 << 20;
/// Tables up to this size are computed however long they take, so that easy proofs never depend on the clock.
const CERTAIN_CELLS: u64 = 2500;
/// How long to go on: by default, while some guess is small, and once one shows signs of settling.
const BRIEF_EFFORT: Duration = Duration::from_millis(100);
const MEDIUM_EFFORT: Duration = Duration::from_secs(3);
const FULL_EFFORT: Duration = Duration::from_secs(15);
/// The bytes that one construction may take to test a guess that is not confirmed.
const DOUBTFUL_ALLOWANCE: usize = 4 << 20;
/// The largest K tried in the lemma for moves like Euclid's.
const MOST_MULTIPLES: u8 = 5;
/// Rules that cannot be translated are watched in this many systems.
const WATCHED_SYSTEMS: usize = 4;

/// What is known of one numeration system.
struct Line<'a> {
    engine: Engine<'a>,
    /// Absent if the rules can only be watched.
    setting: Option<Setting<'a>>,
    /// The digits of the last sample.
    length: usize,
    /// The last automaton that was tested, with whether it had every chance.
    tested: Option<(Dfa, bool)>,
    /// Where that automaton is wrong: a table that stops short of this teaches nothing new.
    wrong_at: u64,
}

enum Test {
    /// With this K for the lemma on multiples.
    Passed(u8),
    /// The largest number in a counterexample.
    WrongAt(u64),
    Undecided(String),
}

pub struct Search<'a> {
    goal: Goal<'a>,
    context: &'a Context,
    claim: Option<Conjecture>,
    ranks: Vec<String>,
    checked_to: Option<u64>,
    /// An automaton that two tables agreed on and that nothing has refuted, and how far it fits.
    observed: Option<(Numeration, Dfa, u64)>,
    obstacle: Option<String>,
}

impl<'a> Search<'a> {
    pub fn new(goal: Goal<'a>, context: &'a Context) -> Self {
        Self { goal, context, claim: None, ranks: Vec::new(), checked_to: None, observed: None, obstacle: None }
    }

    pub fn run(&mut self) -> Result<Option<Finding>> {
        let Goal { rules, about, claim } = self.goal;
        self.claim = claim.map(|claim| claim.compile(rules, self.context)).transpose()?;
        let settings = match self.provable_settings() {
            Err(error) if error.is_out_of_reach() => {
                self.obstacle = Some(limit_reached(error)?);
                Vec::new()
            }
            settings => settings?,
        };
        let bounds = settings.first().map_or(Vec::new(), |setting| setting.model.bounds.clone());
        if let Some(finding) = settings.first().map(|setting| self.try_claim(setting)).transpose()?.flatten() {
            return Ok(Some(finding));
        }
        let line = |engine, setting| Line { engine, setting, length: 0, tested: None, wrong_at: 0 };
        let mut lines: Vec<Line<'a>> =
            settings.into_iter().map(|setting| line(setting.model.engine, Some(setting))).collect();
        let is_watching = lines.is_empty();
        if is_watching && claim.is_none() {
            lines.extend(
                distinct_systems().take(WATCHED_SYSTEMS).map(|system| line(Engine::new(system, self.context), None)),
            );
        }
        let free_axes = (rules.coordinates.len() - bounds.len()).max(1) as u32;
        let root = |cells: u64| (1..).take_while(|side: &u64| side.pow(free_axes) <= cells).last().unwrap_or(1);
        let (started, mut effort) = (Instant::now(), BRIEF_EFFORT);
        let mut least_side = root(FIRST_CELLS);
        while let Some(side) = next_side(&lines, least_side).filter(|&side| side <= LONGEST_SIDE) {
            let cells = side.saturating_pow(free_axes);
            let is_certain = cells <= CERTAIN_CELLS && side <= FIRST_CELLS * 2;
            let allowed = if is_certain { FULL_EFFORT } else { effort };
            let time_left =
                if self.context.is_patient() { Duration::MAX } else { allowed.saturating_sub(started.elapsed()) };
            if cells > MOST_CELLS || time_left.is_zero() {
                break;
            }
            let table_context = self.context.clone().with_time_limit(time_left);
            let table = match Table::compute(rules, about, side as u32, &bounds, &table_context) {
                Err(error) if table_context.check().is_err() && error.cause().is_some() => {
                    return self.context.check().map(|()| None);
                }
                table => table?,
            };
            self.checked_to = Some(side - 1);
            let mut guesses = Vec::new();
            for (index, line) in lines.iter_mut().enumerate() {
                let length = table.length(line.engine);
                if length > line.length && side > line.wrong_at {
                    line.length = length;
                    guesses.extend(table.sample(line.engine).learn()?.map(|guess| (index, guess)));
                }
            }
            guesses.sort_by_key(|(_, guess)| (!guess.is_confirmed, guess.dfa.edge_count()));
            for (index, guess) in guesses {
                // Values are a bonus once outcomes are proved, and their first guesses say little.
                let is_needed = about == About::Outcomes || claim.is_some() || rules.conventions().splits;
                if !is_watching && guess.is_promising() && (is_needed || guess.is_confirmed) {
                    effort = FULL_EFFORT;
                } else if !is_watching && is_needed && guess.is_worth_testing() {
                    effort = effort.max(MEDIUM_EFFORT);
                }
                if let Some(finding) = self.consider(&mut lines[index], guess)? {
                    return Ok(Some(finding));
                }
            }
            least_side = root(cells * 2) + 1;
        }
        Ok(None)
    }

    /// None, with the obstacle noted, if no proof is possible.
    fn provable_settings(&mut self) -> Result<Vec<Setting<'a>>> {
        let Goal { rules, about, .. } = self.goal;
        let mut found = settings(rules, about, self.claim.as_ref(), &[], self.context)?;
        if let Ok([Setting { model, claimed: Some(claimed) }, ..]) = found.as_deref() {
            let bounds = claimed.bounds(model)?;
            if !bounds.is_empty() {
                found = settings(rules, about, self.claim.as_ref(), &bounds, self.context)?;
            }
        }
        self.obstacle = Some(match found {
            Err(obstacle) => obstacle,
            Ok(settings) => match settings[0].model.find_ranks()? {
                None => "Play is not shown to end: no rank was found that every move lowers.".into(),
                Some(ranks) => {
                    self.ranks = ranks;
                    return Ok(settings);
                }
            },
        });
        Ok(Vec::new())
    }

    /// A claim about every position is itself a candidate, and needs no table.
    fn try_claim(&self, setting: &Setting<'_>) -> Result<Option<Finding>> {
        let Setting { model, claimed: Some(claimed) } = setting else { return Ok(None) };
        let (stated, vars) = match self.goal.about {
            About::Outcomes => (&claimed.losing, model.here.clone()),
            About::Values => (&claimed.value, [model.here.as_slice(), &[model.value]].concat()),
        };
        let Some(stated) = stated else { return Ok(None) };
        let dfa = model.engine.compile_over(&(stated.clone() & model.domain.clone()), &vars)?;
        let candidate = Candidate::new(self.goal.about, dfa);
        match test(model, &candidate, true)? {
            Test::Passed(multiples) => self.conclude(setting, &candidate, multiples).map(Some),
            Test::WrongAt(_) | Test::Undecided(_) => Ok(None),
        }
    }

    fn consider(&mut self, line: &mut Line<'_>, guess: Guess) -> Result<Option<Finding>> {
        let (system, is_trusted) = (line.engine.system, guess.is_promising());
        self.observed.take_if(|(observed_in, dfa, _)| *observed_in == system && *dfa != guess.dfa);
        if guess.is_confirmed && self.observed.as_ref().is_none_or(|observed| observed.0 == system) {
            let covered = system.places().nth(line.length).and_then(|side| u64::try_from(side).ok());
            self.observed = covered.map(|side| (system, guess.dfa.clone(), side - 1));
        }
        let is_new = line.tested.as_ref().is_none_or(|(dfa, fully)| *dfa != guess.dfa || is_trusted && !fully);
        let Some(setting) = line.setting.as_ref().filter(|_| is_new && guess.is_worth_testing()) else {
            return Ok(None);
        };
        let candidate = Candidate::new(self.goal.about, guess.dfa.clone());
        line.tested = Some((guess.dfa, is_trusted));
        match test(&setting.model, &candidate, is_trusted)? {
            Test::Passed(multiples) => return self.conclude(setting, &candidate, multiples).map(Some),
            Test::WrongAt(size) => {
                line.wrong_at = if is_trusted { size } else { 0 };
                self.observed.take_if(|observed| observed.0 == system);
            }
            Test::Undecided(obstacle) if guess.is_confirmed => self.obstacle = Some(obstacle),
            Test::Undecided(_) => {}
        }
        Ok(None)
    }

    /// Turns a candidate that has passed into a proof, or into the refutation of the claim.
    fn conclude(
        &self,
        Setting { model, claimed }: &Setting<'_>,
        candidate: &Candidate,
        multiples: u8,
    ) -> Result<Finding> {
        let engine = model.engine;
        let dfa = engine.automaton_of(&candidate.automaton)?;
        let orbits = model.translator.orbits.borrow();
        let sets = orbits.iter().map(|orbit| Ok(stored(engine, engine.automaton_of(&orbit.members)?)));
        let mut proof = Proof {
            numeration: engine.system.to_string(),
            about: candidate.about,
            automaton: stored(engine, dfa),
            sets: sets.collect::<Result<_>>()?,
            rank: self.ranks.clone(),
            multiples,
            bounds: model.bounds.clone(),
            description: Description::default(),
        };
        drop(orbits);
        if let Some((claim, claimed)) = self.claim.as_ref().zip(claimed.as_ref()) {
            if let Some(counterexample) = least_position(model, claimed.errors(model, candidate))? {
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
            proof.description = describe(model, candidate)?;
        }
        let claim = self.goal.claim.cloned();
        let pattern = Theorem { system: engine.system, candidate: candidate.clone(), proof: proof.clone(), claim };
        let proof = mexly_check::Proof::Automatic(Box::new(proof));
        Ok(Finding::Proof { proof, pattern: Arc::new(pattern), checked_to: self.checked_to.unwrap_or(0) })
    }

    pub fn give_up(self, limit: Option<String>) -> Result<Finding> {
        let obstacle = self.obstacle.or(limit);
        let Some((system, dfa, checked_to)) = self.observed.filter(|_| self.goal.claim.is_none()) else {
            let unlearned = || "No small automaton fits the table, in any numeration system that was tried.".into();
            return Ok(Finding::Nothing {
                checked_to: self.checked_to,
                obstacle: Some(obstacle.unwrap_or_else(unlearned)),
            });
        };
        let Goal { rules, about, .. } = self.goal;
        let engine = Engine::new(system, self.context);
        let automaton = stored(engine, &dfa);
        let described =
            Model::without_moves(rules, engine).ok().map(|model| describe(&model, &Candidate::new(about, dfa)));
        let description = described.transpose()?.unwrap_or_default();
        Ok(Finding::Observed {
            kind: "automatic",
            statement: Wording::plain(rules, system).statement(about, &automaton, &description),
            period: Theorem::period_of(&description),
            checked_to,
            obstacle: obstacle.unwrap_or_else(|| "The search ended before the pattern could be tested.".into()),
        })
    }
}

/// The least place value from `least` on that gives some system a sample that it can use.
fn next_side(lines: &[Line<'_>], least: u64) -> Option<u64> {
    let next = |line: &Line<'_>| {
        let mut places = line.engine.system.places().map_while(|place| u64::try_from(place).ok());
        places.find(|&place| place >= least && place > line.wrong_at)
    };
    lines.iter().filter_map(next).min()
}

/// A doubtful candidate gets little memory, and is dropped at its first fault.
fn test(model: &Model<'_>, candidate: &Candidate, is_trusted: bool) -> Result<Test> {
    let engine = if is_trusted { model.engine } else { Engine { allowance: DOUBTFUL_ALLOWANCE, ..model.engine } };
    let size_of_fault = |fault: &Logic| {
        let largest =
            engine.example(&engine.compile(fault)?).map(|example| example.into_iter().take(model.here.len()).max());
        Result::<_>::Ok(largest.map(|largest| u64::try_from(largest.unwrap_or_default()).unwrap_or(u64::MAX)))
    };
    let decide = || {
        for fault in model.translator.orbits.borrow().iter().flat_map(|orbit| &orbit.faults) {
            if model.engine.is_satisfiable(fault)? {
                return Ok(Test::Undecided("The automaton that was learned for a recurrence is wrong.".into()));
            }
        }
        for multiples in if model.takes_multiples() { 2..=MOST_MULTIPLES } else { 0..=0 } {
            let faults = model.faults(candidate, multiples);
            let mut sizes = faults.iter().filter_map(|fault| size_of_fault(&fault.1).transpose());
            match sizes.next().transpose()? {
                None => return Ok(Test::Passed(multiples)),
                Some(_) if model.takes_multiples() => {}
                Some(first) if !is_trusted => return Ok(Test::WrongAt(first)),
                Some(first) => return Ok(Test::WrongAt(sizes.map(|size| size.unwrap_or(0)).fold(first, u64::min))),
            }
        }
        Ok(Test::Undecided(
            "A move multiplies two variables, and the lemma that avoids the product does not apply.".into(),
        ))
    };
    decide().or_else(
        |error: Error| if error.is_out_of_reach() { limit_reached(error).map(Test::Undecided) } else { Err(error) },
    )
}
