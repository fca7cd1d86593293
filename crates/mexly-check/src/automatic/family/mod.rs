//! Proofs for all values of some parameters, which are natural numbers.
//!
//! A proof offers formulas, and for each case of the parameters a change of coordinates in which automata read them.

mod induction;
mod lifted;
mod proof;
mod queries;

use mexly_context::Context;
use mexly_rules::{Expr, Rules};

pub use self::induction::Induction;
pub use self::lifted::{TURN, with_turns};
pub use self::proof::{FamilyProof, FamilyStatement, Law, LawProof, ParameterCase, Scale};
use super::statements::expression;
use crate::{Claim, Statement, Theorem, Verdict, ensure};

pub(crate) fn verify(proof: &FamilyProof, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
    ensure!(claim.is_none_or(|claim| claim.restriction == proof.restriction), "the claim has another range");
    ensure!((1..=2).contains(&proof.laws.len()), "a proof has one law or two");
    for (index, name) in rules.unknowns.names.iter().enumerate() {
        ensure!(expression(rules, name, context)? == Expr::Unknown(index), "the rules give {name} another meaning");
    }
    let (mut unproved, mut is_vacuous) = (claim.cloned().unwrap_or_default(), true);
    for law in &proof.laws {
        ensure!(law.cases.last().is_some_and(|case| case.when.is_none()), "the cases may leave out some parameters");
        for case in 0..law.cases.len() {
            Induction::examine(rules, proof.restriction.as_deref(), law, case, context, |induction| {
                is_vacuous &= induction.is_vacuous()?;
                induction.verify(&unproved)
            })?;
        }
        let [has_losing, has_value] = law.law.decides(&unproved);
        unproved.losing.take_if(|_| has_losing);
        unproved.value.take_if(|_| has_value);
    }
    ensure!(unproved.losing.is_none() && unproved.value.is_none(), "the laws do not decide the claim");
    let statement = match claim {
        Some(claim) => FamilyStatement::of_claim(rules, claim)?,
        None => FamilyStatement::of_laws(rules, proof.restriction.as_deref(), proof.laws.iter().map(|each| &each.law))?,
    };
    let about = statement.claim.about();
    Ok(Theorem { about, statement: Statement::Family(statement), is_vacuous })
}
