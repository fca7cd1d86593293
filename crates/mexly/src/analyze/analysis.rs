//! The result of an analysis, in words and in JSON.

use std::fmt;
use std::sync::Arc;

use mexly_check::{Certificate, Checked, Claim, ProvedQuantity};
use mexly_context::{Context, Result};
use mexly_prove::statement::{self, Hypotheses};
use mexly_prove::{Diagram, Pattern, Period};
use mexly_rules::Rules;
use serde_json::{Value, json};

use crate::Game;

/// The most exceptions that JSON lists.
const MOST_EXCEPTIONS: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// For all sizes, and the checker has agreed.
    Proved,
    /// True as far as [`Analysis::checked_to`], and perhaps no farther.
    Observed,
    Refuted,
    None,
}

#[derive(Clone)]
pub struct Analysis {
    pub status: Status,
    pub about: ProvedQuantity,
    /// The kind of proof or pattern, such as `periodic` or `automatic`.
    pub kind: Option<&'static str>,
    /// The theorem, the pattern, or how the claim fails. Empty if nothing was found.
    pub statement: String,
    /// What the statement takes for granted. Text and JSON put these after it.
    pub hypotheses: Hypotheses,
    pub period: Option<Period>,
    /// Short of a proof, the largest coordinate up to which every position was computed.
    pub checked_to: Option<u64>,
    /// The positions that were looked at, in words, where `checked_to` does not say it all.
    pub(super) reach: Option<String>,
    /// How many positions an observation rests on. It is never 0.
    pub tested: Option<u128>,
    pub counterexample: Option<String>,
    /// Whether the counterexample is the least within that reach.
    pub(super) is_least: bool,
    /// Why there is no proof, or no stronger one.
    pub obstacle: Option<String>,
    /// Why automata proved the outcomes and not the values.
    pub(super) values_obstacle: Option<String>,
    /// Present exactly when the status is `Proved`.
    pub(super) proof: Option<(Checked, Arc<dyn Pattern>)>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Observed => "observed",
            Self::Refuted => "refuted",
            Self::None => "none",
        }
    }
}

impl Analysis {
    pub(super) fn nothing(about: ProvedQuantity, checked_to: Option<u64>, obstacle: Option<String>) -> Self {
        Self {
            status: Status::None,
            about,
            kind: None,
            statement: String::new(),
            hypotheses: Hypotheses::default(),
            period: None,
            checked_to,
            reach: None,
            tested: None,
            counterexample: None,
            is_least: true,
            obstacle,
            values_obstacle: None,
            proof: None,
        }
    }

    pub(super) fn with_hypotheses(self, rules: &Rules, claim: Option<&Claim>) -> Result<Self> {
        let hypotheses = match &self.proof {
            Some((checked, _)) => Hypotheses::of_theorem(rules, checked)?,
            None if self.status == Status::None => Hypotheses::default(),
            None => Hypotheses::of(rules, claim)?,
        };
        Ok(Self { hypotheses, ..self })
    }

    pub fn certificate(&self) -> Option<&Certificate> {
        self.proof.as_ref().map(|(checked, _)| checked.certificate())
    }

    /// The proved pattern, which explains itself, draws itself and answers positions.
    pub fn pattern(&self) -> Option<&dyn Pattern> {
        self.proof.as_ref().map(|(_, pattern)| pattern.as_ref())
    }

    pub fn latex(&self, game: &Game) -> Option<String> {
        let (checked, pattern) = self.proof.as_ref()?;
        statement::latex(game.rules()?, checked, pattern.as_ref()).ok()
    }

    /// The proof worked through, line by line.
    pub fn explanation(&self, game: &Game, context: &Context) -> Result<Option<Vec<String>>> {
        self.pattern().zip(game.rules()).map(|(pattern, rules)| pattern.explain(rules, context)).transpose()
    }

    pub fn diagram(&self, game: &Game) -> Option<Diagram> {
        self.pattern()?.diagram(game.rules()?)
    }

    /// The heaps that break a proved plain period, unless there are too many to list.
    pub fn exceptions(&self) -> Option<Vec<u64>> {
        let pattern = self.pattern().filter(|_| self.kind == Some("periodic"))?;
        let heaps: Vec<u64> = pattern.exceptions().flatten().take(MOST_EXCEPTIONS + 1).collect();
        (heaps.len() <= MOST_EXCEPTIONS).then_some(heaps)
    }

    pub fn to_json(&self) -> Value {
        let of_period = |field: fn(Period) -> String| self.period.map(field);
        json!({
            "status": self.status.name(),
            "about": self.about.name(),
            "kind": self.kind,
            "statement": Some(self.hypotheses.after(&self.statement)).filter(|statement| !statement.is_empty()),
            "period": of_period(|period| period.period.to_string()),
            "preperiod": of_period(|period| period.preperiod.to_string()),
            "saltus": of_period(|period| period.saltus.to_string()),
            "checked_to": self.checked_to.map(|heap| heap.to_string()),
            "tested": self.tested.map(|count| count.to_string()),
            "counterexample": self.counterexample,
            "least": self.counterexample.as_ref().map(|_| self.is_least && self.checked_to.is_none() && self.reach.is_none()),
            "exceptions": self.exceptions().map(|heaps| heaps.iter().map(u64::to_string).collect::<Vec<_>>()),
            "obstacle": self.obstacle,
        })
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reach = self.reach.clone().or(self.checked_to.map(|heap| format!("heaps up to {heap}")));
        let reach = reach.map_or(String::new(), |reach| format!(" for {reach}"));
        match (self.status, &self.counterexample) {
            (Status::Proved, _) => write!(out, "Proved for all heap sizes:")?,
            (Status::Observed, _) => write!(out, "Observed{reach}, but not proved:")?,
            (Status::Refuted, Some(position)) if !self.is_least => {
                write!(out, "False. A counterexample is {position}:")?
            }
            (Status::Refuted, Some(position)) => write!(out, "False. The least counterexample{reach} is {position}:")?,
            _ if self.checked_to.is_none() => write!(out, "No result.")?,
            (Status::Refuted | Status::None, _) => write!(out, "No pattern found{reach}.")?,
        }
        self.hypotheses.after(&self.statement).lines().try_for_each(|line| write!(out, "\n  {line}"))?;
        if let Some(count) = self.tested {
            write!(out, "\nThis rests on {count} position{}.", if count == 1 { "" } else { "s" })?;
        }
        self.obstacle.iter().try_for_each(|obstacle| write!(out, "\n{obstacle}"))
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
