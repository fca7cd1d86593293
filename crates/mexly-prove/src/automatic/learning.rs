//! The learner's loop: compute a table, learn an automaton in each system, test that, and let its counterexample say
//! how large the next table must be.

use std::cell::OnceCell;

use mexly_check::automatic::Description;
use mexly_check::{ProvedQuantity, Statement};
use mexly_context::{Context, Result, Work};
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Ruleset;

use super::GameLogic;
use super::claim::Claimed;
use super::faults::Candidate;
use super::proved::stored;
use super::system_search::{COMMON_SYSTEMS, SystemSearch};
use super::systems::{TranslatedGoal, distinct_systems};
use super::trial::{Passed, TestResult, Trust, test};
use crate::automata::{Dfa, DfaBuilder};
use crate::fit::Depth;
use crate::formula::{Known, candidate_for, describe, shifted_numerals};
use crate::learn::{Guess, GuessedSystem, LearningTable};
use crate::{Finding, Goal};

const FIRST_CELLS: u64 = 256;
const MOST_CELLS: u64 = 1 << 37;
/// No table is longer.
pub const LONGEST_SIDE: u64 = 1 << 20;
/// Tables up to this size are computed even by a search that is in a hurry.
const CERTAIN_CELLS: u64 = 2500;
/// Rules that cannot be translated are watched in this many systems. Others are watched in base 2.
const WATCHED_SYSTEMS: usize = 4;
/// So many P-positions are looked at for shifted numerals.
const MOST_SHIFTED: usize = 10_000;

/// Room for the systems that tables suggest, which outlive the learner.
pub type GuessedSettings<'a> = [OnceCell<TranslatedGoal<'a>>; 4];

/// What is left to report if no candidate passes.
#[derive(Default)]
pub struct Evidence {
    pub checked_to: Option<u64>,
    pub obstacle: Option<String>,
    observed: Option<Observation>,
    /// Whether a pattern was right for every table, and wrong beyond.
    breaks_far_out: bool,
}

/// An automaton that two tables agreed on, and that nothing has refuted.
struct Observation {
    system: Numeration,
    dfa: Dfa,
    checked_to: u64,
    tested: u128,
}

pub struct Learner<'a> {
    goal: Goal<'a>,
    /// Without any, patterns can only be observed.
    settings: &'a [TranslatedGoal<'a>],
    guessed: &'a [OnceCell<TranslatedGoal<'a>>],
    lines: Vec<SystemSearch<'a>>,
    /// The size of the last table.
    last_cells: Option<u64>,
    /// No table is begun that would take the work past this. A guess that shows promise lifts it.
    effort: Work,
    /// Whether even one that is not confirmed does.
    heeds_doubtful_guesses: bool,
    spent: Work,
    context: &'a Context,
}

impl<'a> Learner<'a> {
    pub fn new(goal: Goal<'a>, settings: &'a [TranslatedGoal<'a>], effort: Work, context: &'a Context) -> Self {
        let provable =
            settings.iter().enumerate().map(|(rank, each)| SystemSearch::new(each.model.engine, Some(each), rank));
        let mut lines = Vec::from_iter(provable);
        let watched = distinct_systems().take(if settings.is_empty() { WATCHED_SYSTEMS } else { 1 });
        for system in watched.filter(|&system| settings.iter().all(|setting| setting.model.engine.system != system)) {
            lines.push(SystemSearch::new(DfaBuilder::new(system, context), None, 0));
        }
        // Values are a bonus once outcomes are proved, and their first guesses say little.
        let heeds_doubtful_guesses =
            goal.about == ProvedQuantity::Outcomes || goal.claim.is_some() || goal.rules.conventions().splits;
        let (guessed, last_cells, spent) = (&[][..], None, Work(0));
        Self { goal, settings, guessed, lines, last_cells, effort, heeds_doubtful_guesses, spent, context }
    }

    /// It then also tries the systems that the P-positions suggest.
    pub fn guessing(self, guessed: &'a [OnceCell<TranslatedGoal<'a>>]) -> Self {
        let is_whole = self.settings.first().is_some_and(|first| first.is_exact() && first.model.bounds.is_empty());
        if is_whole && self.goal.about == ProvedQuantity::Outcomes { Self { guessed, ..self } } else { self }
    }

    /// Unless two tables agree on a guess meanwhile.
    pub fn stop_after(&mut self, more: Work) {
        (self.effort, self.heeds_doubtful_guesses) = (self.effort.min(self.spent + more), false);
    }

    /// Like [`Learner::advance`], but running out of effort, size or memory is no error, since it may go on later.
    pub fn try_for(&mut self, most: Work, evidence: &mut Evidence) -> Result<Option<Passed<'a>>> {
        self.advance(most, evidence).or_else(|error| if error.is_out_of_reach() { Ok(None) } else { Err(error) })
    }

    /// It fails for lack of effort where a table would take its work past `most`, and can then be called again.
    pub fn advance(&mut self, most: Work, evidence: &mut Evidence) -> Result<Option<Passed<'a>>> {
        let began = Work(self.context.work_spent().0 - self.spent.0);
        let result = self.learn(began, most, evidence);
        self.spent = Work(self.context.work_spent().0 - began.0);
        result
    }

    fn learn(&mut self, began: Work, most: Work, evidence: &mut Evidence) -> Result<Option<Passed<'a>>> {
        let Self { goal: Goal { rules, about, .. }, settings, context, .. } = *self;
        let bounds = settings.first().map_or(&[][..], |setting| &setting.model.bounds);
        let free_axes = (rules.coordinates.len() - bounds.len()).max(1) as u32;
        let root = |cells: u64| (1..).take_while(|side: &u64| side.pow(free_axes) <= cells).last().unwrap_or(1);
        loop {
            let least_side = self.last_cells.map_or_else(|| root(FIRST_CELLS), |cells| root(cells * 2) + 1);
            let side = self.lines.iter().filter_map(|line| line.next_side(least_side)).min().unwrap_or(u64::MAX);
            let cells = side.saturating_pow(free_axes);
            if side > LONGEST_SIDE || cells > MOST_CELLS {
                return context.check().map(|()| None);
            }
            let is_certain = cells <= CERTAIN_CELLS && side <= FIRST_CELLS * 2 && !settings.is_empty();
            let end = if is_certain { Work::UNLIMITED } else { began + self.effort.min(most) };
            let budget = &context.clone().with_work_limit(Work(end.0.saturating_sub(context.work_spent().0)));
            budget.check()?;
            let table = LearningTable::compute(rules, about, side as u32, bounds, budget)?;
            (evidence.checked_to, self.last_cells) = (Some(side - 1), Some(cells));
            if let Some(passed) = self.try_guessed_system(&table, evidence)? {
                return Ok(Some(passed));
            }
            for (index, guess) in self.guesses(&table, evidence)? {
                let line = &self.lines[index];
                if line.setting.is_some_and(TranslatedGoal::is_exact)
                    && (guess.is_confirmed || self.heeds_doubtful_guesses && line.is_worth_testing(&guess))
                {
                    self.effort = Work::UNLIMITED;
                }
                if let Some(passed) = self.consider(index, guess, &table, evidence)? {
                    return Ok(Some(passed));
                }
            }
        }
    }

    /// Opens a line in a new system. A set of shifted numerals shows in far fewer digits than its automaton does, and
    /// so is tested at once.
    fn try_guessed_system(&mut self, table: &LearningTable, evidence: &mut Evidence) -> Result<Option<Passed<'a>>> {
        let Self { goal: Goal { rules, claim, .. }, context, .. } = *self;
        let Some(room) = self.guessed.iter().find(|room| room.get().is_none()) else { return Ok(None) };
        let is_new = |guess: &GuessedSystem| self.lines.iter().all(|line| line.engine.system != guess.system);
        let Some(GuessedSystem { system, is_pisot }) = table.guess_system().filter(is_new) else { return Ok(None) };
        if !is_pisot {
            evidence.obstacle = Some(format!(
                "The P-positions suggest {system} digits. That recurrence has no Pisot root, so automata cannot add in them."
            ));
            return Ok(None);
        }
        let engine = DfaBuilder::new(system, context);
        let Ok(model) = GameLogic::known_safe(rules, engine, &[], None) else { return Ok(None) };
        let claim = claim.map(|claim| claim.compile(rules, context)).transpose()?;
        let Ok(claimed) = claim.map(|claim| Claimed::new(&claim, &model)).transpose() else { return Ok(None) };
        model.translator.is_known_safe.set(false);
        let setting = room.get_or_init(|| TranslatedGoal { model, claimed, unread: None });
        self.lines.push(SystemSearch::new(engine, Some(setting), COMMON_SYSTEMS));

        let members = table.members().take(MOST_SHIFTED).map(|member| member.iter().map(|&n| n.into()).collect());
        let losing = shifted_numerals(rules, system, &Vec::from_iter(members));
        let Some(candidate) = candidate_for(&setting.model, &Description { losing, ..Description::default() })? else {
            return Ok(None);
        };
        match test(&setting.model, &candidate, Trust::Full)? {
            TestResult::Passed(lemmas) => return Ok(Some(Passed { setting, candidate, lemmas, formula: None })),
            TestResult::Undecided(obstacle @ Some(_)) => evidence.obstacle = obstacle,
            TestResult::Undecided(None) | TestResult::WrongAt(_) => {}
        }
        Ok(None)
    }

    /// The guess of each line to which the table is news, the likeliest first.
    fn guesses(&mut self, table: &LearningTable, evidence: &mut Evidence) -> Result<Vec<(usize, Guess)>> {
        let mut guesses = Vec::new();
        for (index, line) in self.lines.iter_mut().enumerate().filter(|(_, line)| line.can_use(table)) {
            let guess = line.learn(table)?;
            let is_outdated = |dfa: &Dfa| guess.as_ref().is_none_or(|guess| guess.dfa != *dfa);
            evidence.observed.take_if(|observed| observed.system == line.engine.system && is_outdated(&observed.dfa));
            guesses.extend(guess.map(|guess| (index, guess)));
        }
        guesses.sort_by_key(|(_, guess)| (!guess.is_confirmed, guess.dfa.edge_count()));
        Ok(guesses)
    }

    /// A guess in a system that the rules do not fit is carried over to the likeliest by a formula.
    fn consider(
        &mut self,
        index: usize,
        guess: Guess,
        table: &LearningTable,
        evidence: &mut Evidence,
    ) -> Result<Option<Passed<'a>>> {
        let (line, Goal { rules, about, claim }) = (&mut self.lines[index], self.goal);
        let system = line.engine.system;
        if guess.is_confirmed
            && claim.is_none()
            && evidence.observed.as_ref().is_none_or(|observed| observed.system == system)
        {
            let (dfa, checked_to) = (guess.dfa.clone(), line.reach());
            let fits = table.has_large_values_of(line.engine, &dfa, checked_to)?;
            evidence.observed =
                fits.then(|| Observation { system, dfa, checked_to, tested: table.positions_within(checked_to) });
        }
        let (Some(trust), Some(setting)) = (line.trust(&guess), line.setting.or(self.settings.first())) else {
            return Ok(None);
        };
        // Bounds on the moves give no counterexample to learn from, and are slow to fail.
        let candidate = if !setting.is_exact() && trust < Trust::Full {
            None
        } else if line.setting.is_some() {
            Some(setting.model.learned_candidate(about, setting.coding(), guess.dfa)?)
        } else if let (ProvedQuantity::Outcomes, Trust::Full, Ok(watched)) =
            (about, trust, GameLogic::without_moves(rules, line.engine))
        {
            let description = describe(&watched, &Candidate::new(about, guess.dfa), Depth::QUICK, Known::default())?;
            candidate_for(&setting.model, &description)?
        } else {
            None
        };
        let Some(candidate) = candidate else { return Ok(None) };
        match test(&setting.model, &candidate, trust)? {
            TestResult::Passed(lemmas) => return Ok(Some(Passed { setting, candidate, lemmas, formula: None })),
            TestResult::WrongAt(size) => {
                line.wrong_at = if trust == Trust::Full { size } else { 0 };
                evidence.breaks_far_out |= line.wrong_at > LONGEST_SIDE;
                evidence.observed.take_if(|observed| observed.system == system);
            }
            TestResult::Undecided(Some(obstacle)) if guess.is_confirmed => evidence.obstacle = Some(obstacle),
            TestResult::Undecided(_) => {}
        }
        Ok(None)
    }
}

impl Evidence {
    /// Returns whether there was an observation to forget.
    pub fn forget_observation(&mut self) -> bool {
        self.observed.take().is_some()
    }

    /// `limit` is the one that ended the search, as a sentence.
    pub fn into_finding(
        self,
        goal: Goal<'_>,
        limit: Option<String>,
        wording: Depth,
        context: &Context,
    ) -> Result<Finding> {
        let (Goal { rules, about, claim }, obstacle) = (goal, self.obstacle.or(limit));
        if self.breaks_far_out && claim.is_none() {
            return Ok(Finding::FalseFarOut);
        }
        let Some(Observation { system, dfa, checked_to, tested }) = self.observed else {
            let unlearned = || "No small automaton fits the largest table that can be learned from.".into();
            return Ok(Finding::Nothing {
                checked_to: self.checked_to,
                obstacle: Some(obstacle.unwrap_or_else(unlearned)),
            });
        };
        let engine = DfaBuilder::new(system, context);
        let automaton = stored(engine, &dfa);
        let (candidate, model) = (Candidate::new(about, dfa), GameLogic::without_moves(rules, engine));
        let described = model.ok().map(|model| describe(&model, &candidate, wording, Known::default()));
        let description = described.transpose()?.unwrap_or_default();
        Ok(Finding::Observed {
            statement: Statement::automatic(about, system, &automaton, &description)?,
            checked_to,
            tested,
            obstacle: obstacle.unwrap_or_else(|| "The search ended before the pattern could be tested.".into()),
        })
    }
}
