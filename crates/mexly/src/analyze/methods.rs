//! Tries the methods of proof in turn, and lets the checker judge what they find.

use std::time::Duration;

use mexly_check::automatic::RUNAWAY_LOOP;
use mexly_check::periodic::{Measure, Shape};
use mexly_check::{Checked, Claim, Failure, ProvedQuantity};
use mexly_context::Result;
use mexly_prove::periodic::{self, limit_clause};
use mexly_prove::{Finding, Goal, Period, automatic};
use mexly_rules::{Play, Rules, Ruleset, Sum};

use super::effort::{Effort, share};
use super::{Analysis, Status};

#[derive(Clone, Copy)]
pub(super) struct Prover<'a> {
    pub rules: &'a Rules,
    pub claim: Option<&'a Claim>,
    pub effort: &'a Effort,
}

impl Prover<'_> {
    /// With `observe`, a game that resists proof is still searched for a period.
    pub fn find(&self, wanted: Option<ProvedQuantity>, observe: bool) -> Result<Analysis> {
        let (rules, search) = (self.rules, &self.effort.search);
        let has_values = Measure::of(rules, ProvedQuantity::Values).is_some();
        // Sums and scores cannot be reasoned about by outcomes alone.
        let needs_values = has_values && (rules.conventions().splits || rules.play == Play::Scoring);
        let abouts: &[ProvedQuantity] = match wanted {
            _ if needs_values => &[ProvedQuantity::Values],
            Some(ProvedQuantity::Values) => &[ProvedQuantity::Values],
            None if has_values => &[ProvedQuantity::Values, ProvedQuantity::Outcomes],
            _ => &[ProvedQuantity::Outcomes],
        };
        match Shape::of(rules, search) {
            Ok(shape) => {
                let periodic = self.by_period(&shape, abouts)?;
                if periodic.is_settled() || self.claim.is_none() {
                    return Ok(periodic);
                }
                Ok(periodic.or(self.by_automaton(abouts)?))
            }
            Err(failure) => {
                let no_theorem = clause(failure)?;
                let automatic = self.by_automaton(abouts)?;
                let one_heap = rules.coordinates.len() == 1 && rules.row.is_none();
                if !observe || !one_heap || automatic.is_settled() && automatic.about == abouts[0] {
                    return Ok(automatic);
                }
                self.with_observation(automatic, abouts, &no_theorem)
            }
        }
    }

    /// The first of `abouts` that can be proved.
    fn by_period(&self, shape: &Shape, abouts: &[ProvedQuantity]) -> Result<Analysis> {
        let attempt = |about, context: &_| self.judge(about, periodic::prove(self.goal(about), shape, context)?);
        let &[first, second] = abouts else { return attempt(abouts[0], &self.effort.search) };
        let values = attempt(first, &share(&self.effort.search, 1, 2))?;
        if values.is_settled() {
            return Ok(values);
        }
        let outcomes = attempt(second, &self.effort.search)?;
        Ok(if outcomes.is_settled() { outcomes.short_of(&values) } else { values.or(outcomes) })
    }

    /// Outcomes come first: if they have no automaton, the values have none.
    fn by_automaton(&self, abouts: &[ProvedQuantity]) -> Result<Analysis> {
        let attempt = |about, context: &_| self.judge(about, automatic::prove(self.goal(about), context)?);
        let first = attempt(abouts[abouts.len() - 1], &self.effort.briefly(7, 8, Duration::from_secs(60)))?;
        if abouts.len() == 1 || first.status != Status::Proved {
            return Ok(first);
        }
        let values = attempt(ProvedQuantity::Values, &self.effort.briefly(1, 2, Duration::from_secs(2)))?;
        Ok(if values.status == Status::Proved {
            values
        } else {
            Analysis { values_obstacle: values.obstacle, ..first }
        })
    }

    /// Adds what a long table of a one-heap game suggests to what automata made of it.
    fn with_observation(&self, automatic: Analysis, abouts: &[ProvedQuantity], no_theorem: &str) -> Result<Analysis> {
        let mut obstacle = format!("No periodicity theorem applies: {no_theorem}.");
        automatic.obstacle.iter().chain(&automatic.values_obstacle).for_each(|other| obstacle += &format!("\n{other}"));
        let observe = |about| {
            let context = self.effort.afterwards(Duration::from_secs(1));
            self.judge(about, periodic::observe(self.rules, about, obstacle.clone(), &context)?)
        };
        let mut observed = observe(abouts[0])?;
        if automatic.is_settled() {
            return Ok(if observed.status == Status::Observed { automatic.short_of(&observed) } else { automatic });
        }
        if observed.status == Status::None && abouts.len() > 1 {
            observed = observed.or(observe(abouts[1])?);
        }
        if observed.status == Status::None {
            observed.checked_to = observed.checked_to.max(automatic.checked_to);
        }
        Ok(observed.or(automatic))
    }

    fn goal(&self, about: ProvedQuantity) -> Goal<'_> {
        Goal { rules: self.rules, about, claim: self.claim }
    }

    /// The only place where anything becomes "proved".
    pub fn judge(&self, about: ProvedQuantity, finding: Finding) -> Result<Analysis> {
        let nothing = Analysis::nothing(about, None, None);
        Ok(match finding {
            Finding::Proof { proof, pattern, checked_to } => {
                let (kind, period) = (Some(proof.kind()), pattern.period());
                match Checked::new(self.rules, self.claim, proof, &self.effort.check) {
                    Ok(checked) => {
                        let (about, statement) = (checked.theorem().about, checked.theorem().statement.clone());
                        let proof = Some((checked, pattern));
                        Analysis { status: Status::Proved, about, kind, statement, period, proof, ..nothing }
                    }
                    Err(Failure::Rejected(reason)) if reason == RUNAWAY_LOOP => {
                        Analysis { obstacle: Some(sentence(&reason)), ..nothing }
                    }
                    Err(Failure::Rejected(reason)) => {
                        let obstacle = format!("The checker rejected a proof, which is a fault in mexly: {reason}.");
                        Analysis { obstacle: Some(obstacle), ..nothing }
                    }
                    Err(Failure::Error(error)) => {
                        let obstacle = Some(format!("A proof was found, but in checking it {}.", limit_clause(error)?));
                        // Only a periodic proof has a table behind it that shows what it says.
                        let Some(found) = period.filter(|_| kind == Some("periodic")) else {
                            return Ok(Analysis { obstacle, ..nothing });
                        };
                        let statement = format!("{}.", period_in_words(about, found));
                        let (checked_to, tested) = (Some(checked_to), Some(u128::from(checked_to) + 1));
                        let status = Status::Observed;
                        Analysis { status, kind, statement, period, checked_to, tested, obstacle, ..nothing }
                    }
                }
            }
            Finding::Observed { tested: 0, obstacle, .. } => Analysis { obstacle: Some(obstacle), ..nothing },
            Finding::Observed { kind, statement, period, checked_to, tested, obstacle } => {
                let (kind, checked_to, tested, obstacle) = (Some(kind), Some(checked_to), Some(tested), Some(obstacle));
                Analysis { status: Status::Observed, kind, statement, period, checked_to, tested, obstacle, ..nothing }
            }
            Finding::Refuted { counterexample, reason } => {
                let counterexample = Some(self.rules.format_position(&Sum::from(counterexample)));
                Analysis { status: Status::Refuted, statement: sentence(&reason), counterexample, ..nothing }
            }
            Finding::Nothing { checked_to, obstacle } => Analysis::nothing(about, checked_to, obstacle),
        })
    }
}

impl Analysis {
    pub(super) fn is_settled(&self) -> bool {
        matches!(self.status, Status::Proved | Status::Refuted)
    }

    /// The one that says more, or this one.
    fn or(self, other: Self) -> Self {
        let worth = |analysis: &Self| (analysis.is_settled(), analysis.status == Status::Observed);
        if worth(&other) > worth(&self) { other } else { self }
    }

    /// Proved outcomes, with a note on what became of the values.
    fn short_of(mut self, values: &Self) -> Self {
        self.obstacle = Some(match (values.status, &values.obstacle) {
            (Status::None, Some(obstacle)) => format!("The values are not proved. {obstacle}"),
            _ => format!("As for the values: {values}"),
        });
        self
    }
}

pub(super) fn period_in_words(about: ProvedQuantity, Period { preperiod, period, .. }: Period) -> String {
    format!("The {} have period {period} from heap {preperiod} on", about.name())
}

fn clause(failure: Failure) -> Result<String> {
    match failure {
        Failure::Rejected(clause) => Ok(clause),
        Failure::Error(error) => limit_clause(error),
    }
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
