//! Fits laws to a family's members, and has them proved.

use std::sync::Arc;

use mexly_check::automatic::family::{FamilyProof, FamilyStatement, Law, LawProof};
use mexly_check::{Claim, Proof, ProvedQuantity, Statement};
use mexly_context::{Context, Control, Error, Player, Result, Work, message};
use mexly_numbers::Int;
use mexly_prove::family::{
    FamilyPattern, Fault, ParameterRange, Planner, Question, Sample, Trial, fit_law, observed_period,
};
use mexly_prove::{Finding, limit_clause, within_reach};
use mexly_rules::{Cond, Play, Rules, RulesFamily, Ruleset};

use crate::theorems::judge;
use crate::{Analysis, Purpose, Status, TheoremQuery, Tried};

/// How often a member on which a law fails joins those that it is fitted to.
const CORRECTIONS: usize = 2;
/// A longer formula may fit the members by chance, and is no use without a proof.
const LONGEST_CONJECTURE: usize = 300;

pub struct FamilySearch<'a> {
    pub family: &'a Arc<RulesFamily>,
    pub restriction: Option<&'a str>,
    pub range: &'a ParameterRange,
    pub planner: Planner<'a>,
    pub context: &'a Context,
    sample: Option<Sample<'a>>,
    /// Whether a law of all the members fails for one that is too large to join them.
    breaks_far_out: bool,
    tried: Vec<Tried>,
}

/// What became of the search for one law.
pub enum Found {
    Proved(LawProof),
    /// The law is proved, and the claim is not what it says.
    Differs(Law, Fault),
    /// It fits the members' tables.
    Observed(Law),
    Nothing,
}

impl<'a> FamilySearch<'a> {
    pub fn new(
        family: &'a Arc<RulesFamily>,
        restriction: Option<&'a str>,
        range: &'a ParameterRange,
        context: &'a Context,
    ) -> Result<Self> {
        let planner = Planner::new(family, restriction, range, context)?;
        Ok(Self {
            family,
            restriction,
            range,
            planner,
            context,
            sample: None,
            breaks_far_out: false,
            tried: Vec::new(),
        })
    }

    pub fn rules(&self) -> &'a Rules {
        &self.family.symbolic
    }

    /// Puts a step on record. It gets a `share` of what is left, and gives its result or a sentence on why it has none.
    pub fn step<T>(
        &mut self,
        method: &'static str,
        (parts, whole): (u32, u32),
        run: impl FnOnce(&mut Self, &Context) -> Result<Result<T, String>>,
    ) -> Result<Option<T>> {
        let (budget, before) = (self.context.share(parts, whole), self.context.work_spent());
        let (result, reason) = match run(self, &budget) {
            Ok(Ok(result)) => (Some(result), None),
            Ok(Err(reason)) => (None, Some(reason)),
            Err(error) => {
                (None, Some(format!("The search for {method} stopped: {}.", limit_clause(error, self.context)?)))
            }
        };
        self.tried.push(Tried { method, work: Work(self.context.work_spent().0 - before.0), reason });
        Ok(result)
    }

    pub fn concluded(self, analysis: Analysis) -> Analysis {
        analysis.concluded(self.tried).of_derived(Arc::new(self.family.symbolic.clone()))
    }

    /// Solves the smallest members, once. Returns whether there are any.
    fn has_sample(&mut self) -> Result<bool> {
        if self.tried.iter().all(|each| each.method != TABLES) {
            self.sample = self.step(TABLES, (1, 6), |search, budget| {
                let rules = search.rules();
                if rules.row.is_some() {
                    let flag = budget.name(Control::HeapCount);
                    return Ok(Err(format!("A family needs a fixed number of heaps. For K heaps, set {flag} to K.")));
                } else if rules.play == Play::Scoring {
                    return Ok(Err("The pattern of a family is not sought in scoring play.".into()));
                }
                let sample = Sample::new(search.family, search.range, budget)?;
                Ok(Some(sample).filter(|sample| sample.size() > 0).ok_or(budget.say(message!(NO_MEMBER))))
            })?;
        }
        Ok(self.sample.is_some())
    }

    fn fit(&mut self, about: ProvedQuantity) -> Result<Option<Law>> {
        let method =
            if about == ProvedQuantity::Values { "a formula for the values" } else { "a formula for the outcomes" };
        self.step(method, (1, 3), |search, budget| {
            let fit = |question| search.sample.as_ref().map_or(Ok(None), |sample| fit_law(sample, question, budget));
            let law = match about {
                ProvedQuantity::Values => fit(Question::Values)?.map(Law::Value),
                _ if !search.rules().conventions().partizan => fit(Question::Loses(Player::Left))?.map(Law::Losing),
                _ if let Some(left) = fit(Question::Loses(Player::Left))? => {
                    fit(Question::Loses(Player::Right))?.map(|right| Law::Starters([left, right]))
                }
                _ => None,
            };
            Ok(law.ok_or(format!("No short formula fits the {} of the smallest members.", about.name())))
        })
    }

    /// `None` if there is no telling.
    pub fn attempt(&mut self, law: &Law, claim: &Claim) -> Result<Option<Trial>> {
        let method = if matches!(law, Law::Value(_)) { "a proof of the values" } else { "a proof of the outcomes" };
        self.step(method, (2, 3), |search, budget| {
            Ok(match search.planner.attempt(law.clone(), claim, budget)? {
                Trial::Undecided(clause) => Err(format!("There is no proof for the whole family: {clause}.")),
                decided => Ok(decided),
            })
        })
    }

    /// Fits a law, tries to prove it, and compares it with the claim.
    pub fn find(&mut self, about: ProvedQuantity, claim: &Claim) -> Result<Found> {
        for corrections in 0..=CORRECTIONS {
            let Some(law) = (if self.has_sample()? { self.fit(about)? } else { None }) else { break };
            // A formula that fits by chance is long, and so is slow to disprove.
            let confirm = |sample: &mut Sample<'_>| sample.confirm(&law, self.range, &self.context.share(1, 4));
            let wrong = match self.sample.as_mut().map(confirm).transpose()?.flatten() {
                Some(unseen) => unseen,
                None => match self.attempt(&law, claim)? {
                    Some(Trial::Passed(proof)) => return Ok(Found::Proved(proof)),
                    Some(Trial::Differs(fault)) => return Ok(Found::Differs(law, fault)),
                    Some(Trial::Wrong(fault)) => fault.values,
                    Some(Trial::Undecided(_)) | None if length(&law) > LONGEST_CONJECTURE => break,
                    Some(Trial::Undecided(_)) | None => return Ok(Found::Observed(law)),
                },
            };
            let added = self.step("tables of larger members", (1, 6), |search, budget| {
                let sample = search.sample.as_mut().filter(|_| corrections < CORRECTIONS);
                let is_added = sample.map_or(Ok(false), |sample| sample.add(&wrong, search.range, budget))?;
                let member = search.rules().unknowns.member(&wrong);
                Ok(is_added
                    .then_some(())
                    .ok_or(format!("A formula fits the smallest members, but fails for {member}.")))
            })?;
            if added.is_none() {
                let is_unseen = self.sample.as_ref().is_some_and(|sample| !sample.tuples().contains(&wrong));
                self.breaks_far_out |= corrections < CORRECTIONS && is_unseen;
                break;
            }
        }
        Ok(Found::Nothing)
    }

    /// The laws for who wins and for the values, as far as they are wanted and found. A proof answers for `member`.
    pub fn pattern(&mut self, about: Option<ProvedQuantity>, member: Option<&[Int]>) -> Result<Analysis> {
        let (has_values, no_claim) = (self.rules().conventions().has_grundy_values(), &Claim::default());
        let wants_values = has_values && about != Some(ProvedQuantity::Outcomes);
        let outcomes = self.find(ProvedQuantity::Outcomes, no_claim)?;
        // Values without a formula for their zeros have none themselves.
        let is_hopeful = wants_values && !matches!(outcomes, Found::Nothing);
        let values = if is_hopeful { self.find(ProvedQuantity::Values, no_claim)? } else { Found::Nothing };
        let (mut proofs, mut laws) = (Vec::new(), Vec::new());
        for found in [outcomes, values] {
            match found {
                Found::Proved(proof) => proofs.push(proof),
                Found::Observed(law) if self.is_borne_out(&law)? => laws.push(law),
                _ => {}
            }
        }
        let has_proved_values = proofs.iter().any(|proof| matches!(proof.law, Law::Value(_)));
        if !proofs.is_empty() && (has_proved_values || about != Some(ProvedQuantity::Values)) {
            let mut analysis = self.judged(proofs, None, member)?;
            if wants_values && !has_proved_values && analysis.is_settled() {
                analysis.obstacle = Some(match &laws[..] {
                    [] => "The values are not proved.".into(),
                    laws => format!("As for the values: {}", self.observed_laws(laws)?),
                });
            }
            return Ok(analysis);
        }
        laws.splice(0..0, proofs.into_iter().map(|proof| proof.law));
        let says_enough = about != Some(ProvedQuantity::Values) || laws.iter().any(|law| matches!(law, Law::Value(_)));
        if !laws.is_empty() && says_enough {
            return self.observed_laws(&laws);
        }
        let wanted: &[_] = match (wants_values, about) {
            (false, _) => &[ProvedQuantity::Outcomes],
            (true, Some(_)) => &[ProvedQuantity::Values],
            (true, None) => &[ProvedQuantity::Values, ProvedQuantity::Outcomes],
        };
        let breaks_far_out = self.breaks_far_out;
        for &about in wanted.iter().filter(|_| member.is_none() && !breaks_far_out) {
            if let Some(period) = self.period(about)? {
                return self.observed(about, period);
            }
        }
        Ok(Analysis::nothing(wanted[0], None, None))
    }

    fn is_borne_out(&self, law: &Law) -> Result<bool> {
        let context = &self.context.clone().unmetered();
        Ok(self.sample.as_ref().map(|sample| within_reach(sample.bears_out(law, context))).transpose()?
            == Some(Some(true)))
    }

    fn period(&mut self, about: ProvedQuantity) -> Result<Option<Statement>> {
        if self.rules().coordinates.len() > 1 || self.sample.is_none() {
            return Ok(None);
        }
        let method = if about == ProvedQuantity::Values { "periods of the values" } else { "periods of the outcomes" };
        self.step(method, (1, 2), |search, budget| {
            let found = search
                .sample
                .as_mut()
                .map(|sample| observed_period(sample, about, (search.range, search.restriction), budget));
            Ok(found.transpose()?.flatten().ok_or(format!("No formula fits the {method} of the smallest members.")))
        })
    }

    /// Formulas for the positions that `asked` admits, or for those of one Grundy value. They are then settled as a claim.
    pub fn part(&mut self, asked: &Claim, about: Option<ProvedQuantity>) -> Result<Analysis> {
        let restriction = asked.compile(self.rules(), self.context)?.restriction.unwrap_or(Cond::Constant(true));
        let has_values = self.rules().conventions().has_grundy_values();
        let wants_values = has_values && asked.grundy.is_none() && about != Some(ProvedQuantity::Outcomes);
        let fit = |search: &mut Self, budget: &Context| {
            let Some(whole) = &search.sample else { return Ok(Err(String::new())) };
            let part = whole.restricted(&restriction, budget)?;
            let question = asked.grundy.map_or(Question::Loses(Player::Left), Question::HasValue);
            let Some(losing) = (part.size() > 0).then(|| fit_law(&part, question, budget)).transpose()?.flatten()
            else {
                return Ok(Err("No short formula fits these positions in the smallest members.".into()));
            };
            Ok(Ok((losing, wants_values.then(|| fit_law(&part, Question::Values, budget)).transpose()?.flatten())))
        };
        let found = if self.has_sample()? { self.step("a formula for the positions", (1, 3), fit)? } else { None };
        let mut best = Analysis::nothing(asked.about(), None, None);
        let Some((losing, value)) = found else { return Ok(best) };
        for value in value.map(Some).into_iter().chain([None]) {
            let analysis = self.claim(&Claim { losing: Some(losing.clone()), value, ..asked.clone() })?;
            if analysis.status > best.status && analysis.status != Status::Refuted {
                best = analysis;
            }
            if best.is_settled() {
                break;
            }
        }
        Ok(best)
    }

    /// What the checker makes of the proofs.
    pub fn judged(&self, laws: Vec<LawProof>, claim: Option<&Claim>, member: Option<&[Int]>) -> Result<Analysis> {
        let (rules, context) = (self.rules(), &self.context.clone().unmetered());
        let proof = FamilyProof { restriction: self.restriction.map(str::to_owned), laws };
        let pattern = Arc::new(FamilyPattern::new(self.family.clone(), proof.clone(), member, context)?);
        let query = TheoremQuery {
            rules,
            about: None,
            claim,
            part: None,
            sums: None,
            layers: None,
            purpose: Purpose::Analysis,
            context,
        };
        judge(query, ProvedQuantity::Outcomes, Finding::Proof { proof: Proof::Family(proof), pattern, checked_to: 0 })
    }

    fn observed_laws(&self, laws: &[Law]) -> Result<Analysis> {
        let statement = FamilyStatement::of_laws(self.rules(), self.restriction, laws)?;
        self.observed(statement.claim.about(), Statement::Family(statement))
    }

    fn observed(&self, about: ProvedQuantity, statement: Statement) -> Result<Analysis> {
        let sample = self.sample.as_ref().ok_or_else(|| Error::too_large("no member was solved"))?;
        let observed = Analysis::nothing(about, None, None).observed(self.rules(), statement, sample.size())?;
        Ok(self.on_members(&sample.tuples(), observed))
    }

    /// An observation with the members that it rests on.
    pub fn on_members(&self, tuples: &[Vec<Int>], observed: Analysis) -> Analysis {
        let members = Vec::from_iter(tuples.iter().map(|values| self.rules().unknowns.member(values)));
        let (total, largest) =
            (self.rules().unknowns.names.join(" + "), tuples.iter().map(|values| values.iter().sum::<Int>()).max());
        let reach = match &members[..] {
            [only] => only.clone(),
            _ => format!("{} members with {total} up to {}", members.len(), largest.unwrap_or_default()),
        };
        Analysis { reach: Some(reach), members, ..observed }
    }
}

fn length(law: &Law) -> usize {
    match law {
        Law::Losing(text) | Law::Value(text) => text.len(),
        Law::Starters(texts) => texts.iter().map(String::len).max().unwrap_or(0),
    }
}

const TABLES: &str = "tables of the smallest members";
pub const NO_MEMBER: &str = "No parameters that are small enough for a table meet {Filter}.";
