//! Settles a user's own conjecture about a family, and finds the least member for which it is false.

use std::sync::Arc;

use mexly_check::automatic::family::{FamilyStatement, Law, LawProof};
use mexly_check::{Claim, ProvedQuantity, Statement};
use mexly_context::{Context, Result, message};
use mexly_numbers::Int;
use mexly_prove::family::{Fault, Trial};
use mexly_prove::statement::{FullStatement, with_values};
use mexly_rules::{Evaluator, Position, Rules, Ruleset};

use super::search::{FamilySearch, Found, NO_MEMBER};
use crate::theorems::{BoxLimit, Scan, sentence};
use crate::tunables::CLAIM_TABLES;
use crate::{Analysis, Purpose, STRATEGIES, Session, Status, TheoremQuery};

const TESTED_MEMBERS: usize = 60;
const BOX: BoxLimit = BoxLimit { cells: 5_000, cells_below: 100_000 };
/// Where the family has no proof, the claim is put to so many members as games of their own.
const ANALYSED_MEMBERS: usize = 4;

/// What tables of the smallest members have shown.
#[derive(Default)]
struct Tested {
    members: Vec<Vec<Int>>,
    positions: u128,
    /// The member after those, if the claim is false there.
    false_for: Option<Vec<Int>>,
}

impl FamilySearch<'_> {
    pub fn claim(&mut self, claim: &Claim) -> Result<Analysis> {
        let tested = self.step("a table of each small member", (1, 4), |search, budget| search.test(claim, budget))?;
        let Tested { members, positions, false_for } = tested.unwrap_or_default();
        let mut fault = false_for.map(|values| Fault::new(values, members.is_empty(), None));
        match self.own_laws(claim) {
            _ if fault.as_ref().is_some_and(|fault| fault.is_least) => {}
            Some(laws) => match self.prove(&laws)? {
                Ok(proofs) => return self.judged(proofs, Some(claim), None),
                Err(Some(found)) if found.is_least => fault = Some(found),
                Err(found) => fault = fault.or(found),
            },
            None => match self.find(claim.about(), claim)? {
                Found::Proved(proof) => return self.judged(vec![proof], Some(claim), None),
                Found::Differs(law, at) if let Some(refuted) = self.refuted_by_law(claim, &law, &at)? => {
                    return Ok(refuted);
                }
                _ => {}
            },
        }
        if let Some(fault) = fault {
            return self.counterexample(claim, fault);
        }
        for (index, values) in members.iter().enumerate().take(ANALYSED_MEMBERS) {
            if let Some(refuted) = self.refuted_member(claim, values, index == 0)? {
                return Ok(refuted);
            }
        }
        let nothing = Analysis::nothing(claim.about(), None, None);
        let statement = Statement::Family(FamilyStatement::of_claim(self.rules(), claim)?);
        Ok(if positions == 0 {
            nothing
        } else {
            self.on_members(&members, nothing.observed(self.rules(), statement, positions)?)
        })
    }

    /// A proof of each law, or else the least member for which one is known to be wrong.
    fn prove(&mut self, laws: &[Law]) -> Result<Result<Vec<LawProof>, Option<Fault>>> {
        let (mut proofs, mut faults) = (Vec::new(), Vec::new());
        for law in laws {
            match self.attempt(law, &Claim::default())? {
                Some(Trial::Passed(proof)) => proofs.push(proof),
                Some(Trial::Wrong(fault)) => faults.push(fault),
                _ => {}
            }
        }
        if proofs.len() == laws.len() {
            return Ok(Ok(proofs));
        }
        let is_least = proofs.len() + faults.len() == laws.len() && faults.iter().all(|fault| fault.is_least);
        Ok(Err(faults.into_iter().min().map(|fault| Fault::new(fault.values, is_least, fault.position))))
    }

    /// For a member in which the claim is false. Its own analysis finds the position, unless it is too large for that.
    fn counterexample(&mut self, claim: &Claim, fault: Fault) -> Result<Analysis> {
        let own = self.refuted_member(claim, &fault.values, fault.is_least)?;
        if let Some(own) = own.as_ref().filter(|own| !own.is_stray || !fault.is_least) {
            return Ok(own.clone());
        }
        let by_law = match self.find(claim.about(), claim)? {
            Found::Differs(law, at) => self.refuted_by_law(claim, &law, &at)?,
            // The two cannot be read side by side. If one heap only falls, the claim is right up to the first fault.
            Found::Observed(law) if let Some(Trial::Passed(proof)) = self.attempt(&law, &Claim::default())? => {
                let only_falls = matches!(&self.rules().coordinates[..], [heap] if proof.rank == [heap.name.clone()]);
                let is_least = fault.is_least && only_falls;
                self.refuted_by_law(claim, &law, &Fault::new(fault.values.clone(), is_least, fault.position))?
            }
            _ => None,
        };
        let reason = "the claim is false for these parameters, at a position that was not found";
        by_law
            .or(own)
            .map_or_else(|| self.refutation(claim, self.rules().unknowns.member(&fault.values), reason, true), Ok)
    }

    /// The claim's formulas as laws, if they speak of every position.
    fn own_laws(&self, claim: &Claim) -> Option<Vec<Law>> {
        let is_whole =
            !self.range.restricts_positions && claim.grundy.is_none() && !self.rules().conventions().partizan;
        let laws = claim.losing.clone().map(Law::Losing).into_iter().chain(claim.value.clone().map(Law::Value));
        is_whole.then(|| laws.collect())
    }

    /// A member's rules, and the claim about it.
    fn member(&self, claim: &Claim, values: &[Int], context: &Context) -> Result<(Rules, Claim)> {
        let filled =
            |text: &Option<String>| text.as_ref().map(|text| with_values(text, &self.rules().unknowns.names, values));
        let [losing, value, restriction] = [&claim.losing, &claim.value, &claim.restriction].map(filled);
        let rules = self.family.instantiate(values, context).map_err(|error| self.family.blame(error, values))?;
        Ok((rules, Claim { losing, value, restriction, grundy: claim.grundy }))
    }

    fn test(&self, claim: &Claim, budget: &Context) -> Result<Result<Tested, String>> {
        let (mut tested, budget) = (Tested::default(), &budget.clone().with_work_limit(CLAIM_TABLES[1]));
        for values in self.range.tuples(budget).take(TESTED_MEMBERS) {
            let (rules, claim) = self.member(claim, &values, self.context)?;
            let mut scan = Scan::new(&rules, claim.compile(&rules, self.context)?, claim.about(), budget)?;
            scan.widen(BOX, &budget.share(1, 4)).map_err(|error| self.family.blame(error, &values))?;
            if scan.least.is_some() {
                tested.false_for = Some(values);
                break;
            }
            tested.positions += scan.tested;
            tested.members.push(values);
        }
        let has_members = tested.false_for.is_some() || !tested.members.is_empty();
        Ok(has_members.then_some(tested).ok_or(budget.say(message!(NO_MEMBER))))
    }

    fn refuted_member(&mut self, claim: &Claim, values: &[Int], is_least: bool) -> Result<Option<Analysis>> {
        let found = self.step("an analysis of one member", (1, 4), |search, context| {
            let (rules, claim) = search.member(claim, values, context)?;
            let (rules, about, purpose) = (&Arc::new(rules), Some(claim.about()), Purpose::Answer);
            let query = TheoremQuery {
                rules,
                about,
                claim: Some(&claim),
                part: None,
                sums: None,
                layers: None,
                purpose,
                context,
            };
            Ok(Ok(Session::new(rules.clone(), STRATEGIES.iter().copied()).theorem(query)?))
        })?;
        let Some(Analysis { counterexample: Some(position), fault: Some(reason), is_stray, checked_to, reach, .. }) =
            found
        else {
            return Ok(None);
        };
        let is_stray = is_stray || !is_least || checked_to.is_some() || reach.is_some();
        self.refutation(claim, self.place(values, &position), &reason, is_stray).map(Some)
    }

    /// At the position where the claim differs from a law that is proved.
    fn refuted_by_law(&self, claim: &Claim, law: &Law, fault: &Fault) -> Result<Option<Analysis>> {
        let (symbolic, context, Some(position)) = (self.rules(), &self.context.clone().unmetered(), &fault.position)
        else {
            return Ok(None);
        };
        let mut evaluator = Evaluator::new(symbolic, position, context).with_unknowns(&fault.values);
        let mut holds = |text| evaluator.holds(&symbolic.compile_condition(text, "formula", &[], context)?.term);
        let (is_losing, value) = match law {
            Law::Losing(text) => (holds(text)?, None),
            Law::Starters([left, right]) => (holds(left)? && holds(right)?, None),
            Law::Value(text) => {
                let value = evaluator.int(&symbolic.compile_expression(text, "formula", &[], context)?.term)?;
                (value.is_zero(), Some(("Grundy value", value)))
            }
        };
        let (rules, own) = self.member(claim, &fault.values, context)?;
        let conjecture = own.compile(&rules, context)?;
        // A part of the restriction that automata cannot read was left out of the comparison.
        let reason = match conjecture.covers(&rules, position, context)? {
            true => conjecture.fault_at(&rules, position, is_losing, value, context)?,
            false => None,
        };
        let place = self.place(&fault.values, &rules.format_position(&Position::clone(position).into()));
        reason.map(|reason| self.refutation(claim, place, &reason, !fault.is_least)).transpose()
    }

    fn place(&self, values: &[Int], position: &str) -> String {
        format!("{position} with {}", self.rules().unknowns.member(values))
    }

    fn refutation(&self, claim: &Claim, place: String, reason: &str, is_stray: bool) -> Result<Analysis> {
        let (about, stated): (ProvedQuantity, _) = (claim.about(), FamilyStatement::of_claim(self.rules(), claim)?);
        let statement = Some(FullStatement::new(self.rules(), Statement::Family(stated))?.into());
        let (fault, counterexample) = (Some(sentence(reason)), Some(place));
        Ok(Analysis {
            status: Status::Refuted,
            about,
            statement,
            fault,
            counterexample,
            is_stray,
            ..Analysis::default()
        })
    }
}
