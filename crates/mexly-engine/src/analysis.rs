//! The result of an analysis, in words and in JSON.

use std::fmt;
use std::sync::{Arc, OnceLock};

use mexly_check::quotient::Quotient;
use mexly_check::{Certificate, Checked, ProvedQuantity, Statement};
use mexly_context::{Cause, Context, Error, Result};
use mexly_numbers::Int;
use mexly_prove::periodic::Generalisation;
use mexly_prove::statement::{FullStatement, NamedQuotient, Sentences};
use mexly_prove::{Diagram, Pattern, Period, argument};
use mexly_rules::{Rules, Ruleset};
use serde_json::{Value, json};

use crate::Tried;
use crate::schedule::Reply;
use crate::tunables::ARGUMENT;

/// The most exceptions that JSON lists.
const MOST_EXCEPTIONS: usize = 10_000;

/// How firmly a statement stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    None,
    /// True as far as [`Analysis::checked_to`], and perhaps no farther.
    Observed,
    /// For all sizes, and the checker has agreed.
    Proved,
    /// It comes last, since nothing may overrule a counterexample.
    Refuted,
}

/// The words of a theorem that is too large for one statement, such as one with a row for each layer.
pub trait Report: fmt::Display + Send + Sync {
    fn to_json(&self) -> Value;

    /// The limit that ended the work early, to be raised after the report is shown.
    fn limit(&self) -> Option<Error>;
}

/// What the search for a theorem came to.
#[derive(Clone, Default)]
pub struct Analysis {
    pub status: Status,
    pub about: ProvedQuantity,
    /// The kind of proof or pattern, such as `periodic` or `automatic`.
    pub kind: Option<&'static str>,
    /// What was proved, observed or refuted.
    pub statement: Option<Arc<FullStatement>>,
    /// How a refuted claim fails at its counterexample.
    pub(crate) fault: Option<String>,
    pub period: Option<Period>,
    /// The subtraction sets that share the P-positions of a proved one.
    pub generalisation: Option<Generalisation>,
    /// Short of a proof, the largest coordinate up to which every position was computed.
    pub checked_to: Option<u64>,
    /// The positions that were looked at, in words, where `checked_to` does not say it all.
    pub(crate) reach: Option<String>,
    /// How many positions an observation rests on. It is never 0.
    pub tested: Option<u128>,
    /// The members of a family that an observation rests on.
    pub(crate) members: Vec<String>,
    pub counterexample: Option<String>,
    /// Whether the counterexample may not be the least within that reach.
    pub(crate) is_stray: bool,
    /// Whether what the tables show is known to fail beyond them. Nothing is then reported as observed.
    pub(crate) is_false_far_out: bool,
    /// Why there is no proof, or no stronger one.
    pub obstacle: Option<String>,
    /// The methods that were tried, in order.
    pub tried: Vec<Tried>,
    /// Takes the place of the usual text and JSON.
    pub report: Option<Arc<dyn Report>>,
    /// Present when the status is `Proved`, and for a quotient that covers fewer heaps than were asked for.
    pub(crate) checked: Option<Arc<Checked>>,
    pub(crate) pattern: Option<Arc<dyn Pattern>>,
    /// The rules that it is about, where they were derived from the game's.
    pub(crate) derived_rules: Option<Arc<Rules>>,
    /// The words of a checked argument, once one has been looked for. Copies share it.
    pub(crate) argument: Arc<OnceLock<Option<Vec<String>>>>,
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
    pub fn nothing(about: ProvedQuantity, checked_to: Option<u64>, obstacle: Option<String>) -> Self {
        Self { about, checked_to, obstacle, ..Self::default() }
    }

    /// The only way for anything to become "proved": by a certificate that the checker has accepted.
    pub fn proved(rules: &Rules, checked: Checked, pattern: Option<Arc<dyn Pattern>>) -> Result<Self> {
        let (about, kind) = (checked.theorem().about, Some(checked.certificate().proof.kind()));
        let mut statement = FullStatement::of_theorem(rules, checked.theorem())?;
        statement.has_sorted_families = pattern.as_ref().is_some_and(|pattern| pattern.has_sorted_families());
        let statement = Some(statement.into());
        let generalisation = pattern.as_ref().and_then(|it| it.generalisation(rules, &checked.theorem().statement));
        let (period, checked) = (pattern.as_ref().and_then(|pattern| pattern.period()), Some(Arc::new(checked)));
        Ok(Self {
            status: Status::Proved,
            about,
            kind,
            statement,
            period,
            generalisation,
            checked,
            pattern,
            ..Self::default()
        })
    }

    pub(crate) fn observed(self, rules: &Rules, statement: Statement, tested: u128) -> Result<Self> {
        let (kind, period) = (Some(statement.kind()), Period::of(&statement));
        let statement = Some(FullStatement::new(rules, statement)?.into());
        Ok(Self { status: Status::Observed, kind, statement, period, tested: Some(tested), ..self })
    }

    /// For an analysis of rules that were derived from a game's, such as those for a given number of heaps.
    pub fn of_derived(self, rules: Arc<Rules>) -> Self {
        Self { derived_rules: Some(rules), ..self }
    }

    /// For a family that was proved for the sake of the member with these values, whose rules were `rewritten`.
    pub(crate) fn of_member(mut self, values: &[Int], rewritten: &[String]) -> Self {
        if let Some(statement) = self.statement.as_mut().map(Arc::make_mut) {
            (statement.member, statement.rewritten) = (Some(values.to_vec()), rewritten.to_vec());
        }
        self
    }

    /// The rules that its pattern is about.
    pub fn rules<'a>(&'a self, game: &'a dyn Ruleset) -> Option<&'a Rules> {
        self.derived_rules.as_deref().or(game.rules())
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.status, Status::Proved | Status::Refuted)
    }

    /// False if it leaves to an automaton what a formula might say.
    pub(crate) fn has_words(&self) -> bool {
        let statement = self.statement.as_ref().map(|full| &full.statement);
        !matches!(statement, Some(Statement::Automatic { automaton: Some(_), .. }))
    }

    /// With what kept each method from settling the question.
    pub(crate) fn concluded(self, tried: Vec<Tried>) -> Self {
        // A proof needs no excuse, unless it notes that it falls short.
        let mut lines = Vec::from_iter(self.obstacle.as_deref().filter(|_| self.is_settled()));
        for reason in tried.iter().filter_map(|each| each.reason.as_deref()) {
            let is_new = !reason.is_empty() && !lines.iter().any(|line| line.contains(reason));
            lines.extend((is_new && (!self.is_settled() || self.obstacle.is_some())).then_some(reason));
        }
        let obstacle = if lines.is_empty() { self.obstacle.clone() } else { Some(lines.join("\n")) };
        Self { obstacle, tried, ..self }
    }

    pub fn certificate(&self) -> Option<&Certificate> {
        self.checked.as_deref().map(Checked::certificate)
    }

    /// The proved pattern, which explains itself, draws itself and answers positions.
    pub fn pattern(&self) -> Option<&dyn Pattern> {
        self.pattern.as_deref()
    }

    /// The statement in English, or how the claim fails, with the hypotheses.
    pub fn sentences(&self) -> Option<Sentences> {
        let english = self.statement.as_ref()?.english();
        Some(Sentences { statement: self.fault.clone().unwrap_or(english.statement), ..english })
    }

    /// Only a theorem has it.
    pub fn latex(&self) -> Option<String> {
        self.checked.as_ref().and(self.statement.as_ref())?.latex()
    }

    /// The proof worked through, line by line, and then any automaton that the statement rests on.
    pub fn explanation(&self, game: &dyn Ruleset, context: &Context) -> Result<Option<Vec<String>>> {
        let proof = self.pattern().zip(self.rules(game)).map(|(pattern, rules)| self.proof(pattern, rules, context));
        let transitions = self.statement.as_deref().and_then(FullStatement::transitions);
        Ok(proof.transpose()?.into_iter().chain(transitions).reduce(|proof, transitions| [proof, transitions].concat()))
    }

    fn proof(&self, pattern: &dyn Pattern, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        let Some(mut lines) = self.argument(rules, context)? else { return pattern.explain(rules, context) };
        if self.about == ProvedQuantity::Values {
            lines.extend([String::new(), "That settles who wins. The Grundy values have a proof of their own.".into()]);
            lines.extend(pattern.explain_values(rules, context)?);
        }
        Ok(lines)
    }

    /// The argument that a person would give for the P-positions, if one is found within its effort.
    fn argument(&self, rules: &Rules, context: &Context) -> Result<Option<Vec<String>>> {
        let (None, Some(statement), Some(certificate)) = (self.argument.get(), &self.statement, self.certificate())
        else {
            return Ok(self.argument.get().cloned().flatten());
        };
        let budget = context.share(1, 2).unmetered();
        let budget = if context.is_patient() { budget } else { budget.with_work_limit(ARGUMENT) };
        let found = match argument::find(rules, statement, &certificate.proof, &budget) {
            Err(error) if matches!(error.cause(), Some(Cause::Effort | Cause::Size(_))) => None,
            // With more time or memory, it is worth another try.
            Err(error) if matches!(error.cause(), Some(Cause::Time(_) | Cause::Memory { .. })) => return Ok(None),
            found => found?,
        };
        let words = found.map(|checked| argument::in_words(rules, &checked)).transpose()?;
        Ok(self.argument.get_or_init(|| words).clone())
    }

    pub fn diagram(&self, game: &dyn Ruleset) -> Option<Diagram> {
        self.pattern()?.diagram(self.rules(game)?)
    }

    /// The heaps that break a proved plain period, unless there are too many to list.
    pub fn exceptions(&self) -> Option<Vec<u64>> {
        let pattern = self.pattern().filter(|_| self.kind == Some("periodic"))?;
        let heaps: Vec<u64> = pattern.exceptions().flatten().take(MOST_EXCEPTIONS + 1).collect();
        (heaps.len() <= MOST_EXCEPTIONS).then_some(heaps)
    }

    fn quotient(&self) -> Option<&Quotient> {
        if let Statement::Quotient(quotient) = &self.statement.as_ref()?.statement { Some(quotient) } else { None }
    }

    pub fn to_json(&self) -> Value {
        let (mut json, holds) = (self.json_with(self.sentences()), self.status != Status::Refuted);
        let statement = self.statement.as_deref().filter(|_| holds);
        json["formula"] = statement.and_then(FullStatement::formula).into();
        json["value_formula"] = statement.and_then(FullStatement::value_formula).into();
        json["general_form"] = self.generalisation.as_ref().map(Generalisation::sentence).into();
        let claim = self.statement.as_deref().and_then(FullStatement::claim);
        json["where"] = self.statement.as_deref().and_then(|full| Some(&*full.restriction()?.text)).into();
        json["grundy"] = claim.and_then(|claim| Some(claim.grundy?.to_string())).into();
        json["heaps"] = self.derived_rules.as_ref().and_then(|rules| Some(rules.source.heaps?.to_string())).into();
        if let Some(quotient) = self.quotient() {
            NamedQuotient::new(quotient).fields().into_iter().for_each(|(name, list)| json[name] = list.into());
        }
        if let Some([left, right]) = statement.and_then(FullStatement::starter_formulas) {
            (json["left_loses"], json["right_loses"]) = (left.into(), right.into());
        }
        match self.derived_rules.as_ref().map(|rules| &rules.unknowns.names[..]) {
            None | Some([]) => {}
            // The question was about one game, whose formulas have the numbers filled in.
            Some(_) if statement.is_some_and(|full| full.member.is_some()) => json["where"] = Value::Null,
            Some(unknowns) => self.add_family_fields(&mut json, unknowns, statement),
        }
        json
    }

    fn add_family_fields(&self, json: &mut Value, unknowns: &[String], statement: Option<&FullStatement>) {
        json["for_all"] = unknowns.into();
        json["members"] = Some(&self.members[..]).filter(|members| !members.is_empty()).into();
        json["exceptions"] = statement.and_then(FullStatement::exceptional_members).into();
        if let Some(Statement::FamilyPeriod { period, preperiod, saltus, .. }) = statement.map(|full| &full.statement) {
            for (name, formula) in
                [("period", Some(period)), ("preperiod", preperiod.as_ref()), ("saltus", saltus.as_ref())]
            {
                json[format!("{name}_formula")] = formula.map(|formula| formula.text.as_str()).into();
            }
        }
    }

    /// The JSON without its formulas, and with these sentences as its statement.
    pub fn json_with(&self, sentences: Option<Sentences>) -> Value {
        if let Some(report) = &self.report {
            return report.to_json();
        }
        let attempt = |one: &Tried| json!({"method": one.method, "work": one.work.to_string(), "reason": one.reason});
        let of_period = |field: fn(Period) -> String| self.period.map(field);
        json!({
            "status": self.status.name(),
            "about": self.about.name(),
            "kind": self.kind,
            "statement": sentences.map(|all| all.to_string()),
            "period": of_period(|period| period.period.to_string()),
            "preperiod": of_period(|period| period.preperiod.to_string()),
            "saltus": of_period(|period| period.saltus.to_string()),
            "order": self.quotient().map(|quotient| quotient.order().to_string()),
            "p_size": self.quotient().map(|quotient| quotient.losing.len().to_string()),
            "checked_to": self.checked_to.map(|heap| heap.to_string()),
            "tested": self.tested.map(|count| count.to_string()),
            "counterexample": self.counterexample,
            "least": self.counterexample.as_ref().map(|_| !self.is_stray && self.checked_to.is_none() && self.reach.is_none()),
            "exceptions": self.exceptions().map(|heaps| heaps.iter().map(u64::to_string).collect::<Vec<_>>()),
            "obstacle": self.obstacle,
            "attempts": self.tried.iter().map(attempt).collect::<Value>(),
        })
    }
}

impl Reply for Analysis {
    /// The one that says more. Where that is a proof of the outcomes, it notes what became of the values.
    fn merge(self, later: Self) -> Self {
        // A long table tells more than the short ones from which automata are learned.
        let claims_values = |one: &Self| {
            one.statement.as_ref().and_then(|full| full.claim()).is_some_and(|claim| claim.value.is_some())
        };
        let rank = |one: &Self| {
            (one.status, one.about == ProvedQuantity::Values, claims_values(one), one.kind != Some("automatic"))
        };
        let is_later = (rank(&later), later.tested) > (rank(&self), self.tested) || later.status == Status::Refuted;
        let (mut better, other) = if is_later { (later, self) } else { (self, later) };
        better.is_false_far_out |= other.is_false_far_out;
        if better.is_false_far_out && !better.is_settled() {
            let obstacle = if other.is_false_far_out { other.obstacle } else { better.obstacle };
            return Self { is_false_far_out: true, ..Self::nothing(better.about, None, obstacle) };
        }
        let is_short = better.status == Status::Proved && better.about != other.about && !other.is_settled();
        match (other.status, &other.obstacle) {
            _ if better.status == Status::None => better.checked_to = better.checked_to.or(other.checked_to),
            _ if !is_short || better.about == ProvedQuantity::Values || better.is_false_far_out => {}
            (Status::Observed, _) => better.obstacle = Some(format!("As for the values: {other}")),
            (_, Some(obstacle)) if better.kind == Some("periodic") => {
                better.obstacle = Some(format!("The values are not proved. {obstacle}"));
            }
            _ => {}
        }
        better
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(report) = &self.report {
            return report.fmt(out);
        }
        let reach = self.reach.clone().or(self.checked_to.map(|heap| format!("heaps up to {heap}")));
        let reach = reach.map_or(String::new(), |reach| format!(" for {reach}"));
        let mut sentences = self.sentences();
        let range =
            sentences.as_mut().filter(|_| self.is_settled() || self.checked.is_some()).and_then(|all| all.range.take());
        match (self.status, &self.counterexample) {
            (Status::Proved, _) => write!(out, "Proved for {}:", range.as_deref().unwrap_or("all heap sizes"))?,
            (Status::Observed, _) if let Some(range) = range => write!(out, "Proved only for {range}:")?,
            (Status::Observed, _) => write!(out, "Observed{reach}, but not proved:")?,
            (Status::Refuted, Some(found)) if self.is_stray => write!(out, "False. A counterexample is {found}:")?,
            (Status::Refuted, Some(least)) => write!(out, "False. The least counterexample{reach} is {least}:")?,
            _ if self.checked_to.is_none() => write!(out, "No result.")?,
            (Status::Refuted | Status::None, _) => write!(out, "No pattern found{reach}.")?,
        }
        let statement = sentences.map(|all| all.to_string()).unwrap_or_default();
        statement.lines().try_for_each(|line| write!(out, "\n  {line}"))?;
        if let Some(general) = self.generalisation.as_ref().filter(|general| general.is_simpler) {
            write!(out, "\n  {}", general.sentence())?;
        }
        if let Some(count) = self.tested {
            write!(out, "\nThis rests on {count} position{}.", if count == 1 { "" } else { "s" })?;
        }
        if !self.is_settled() && !self.tried.is_empty() {
            write!(out, "\nTried: {}.", Vec::from_iter(self.tried.iter().map(|each| each.method)).join("; "))?;
        }
        self.obstacle.iter().try_for_each(|obstacle| write!(out, "\n{obstacle}"))
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
