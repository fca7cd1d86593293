//! Games that split no heap, and are played like misere Nim.
//!
//! Let one heap lose in misere play exactly when its Grundy value in normal play is 1. Then every heap of value 0 that
//! has a move has one to value 1. It follows that a sum loses exactly when its values xor to 1, if none is above 1, and
//! otherwise when they xor to 0:
//!
//! - No move joins two such sums. A move changes the xor; and where it xors to 0 with a value above 1, there are two.
//! - With no value above 1 and an xor of 0, any heap that has a move can change between 0 and 1.
//! - With one value above 1, that heap can move to 0 or to 1. With more, the move of normal play leaves one above 1.

use mexly_context::Context;
use mexly_rules::{Rules, Ruleset};

use super::{HeapProof, TameProof, ensure_misere_heaps, in_normal_play};
use crate::{Claim, Failure, ProvedQuantity, Statement, Theorem, Verdict, automatic, ensure, periodic};

impl TameProof {
    /// What `misere` and `normal` must prove.
    pub fn claims(ones: &str) -> [Claim; 2] {
        [None, Some(1)].map(|grundy| Claim { losing: Some(ones.into()), grundy, ..Claim::default() })
    }
}

pub(crate) fn verify(proof: &TameProof, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
    ensure_misere_heaps(rules)?;
    ensure!(!rules.conventions().splits, "the rules split heaps");
    ensure!(claim.is_none(), "the tame rule settles no claim");
    let [losing, ones] = TameProof::claims(&proof.ones);
    for (proof, rules, claim) in [(&proof.misere, rules, &losing), (&proof.normal, &in_normal_play(rules), &ones)] {
        match proof {
            HeapProof::Periodic(proof) => periodic::verify(proof, rules, Some(claim), context)?,
            HeapProof::Automatic(proof) => automatic::verify(proof, rules, Some(claim), context)?,
        };
    }
    let ones = ones.parsed()?.losing.ok_or_else(|| Failure::rejected("the condition is missing"))?;
    Ok(Theorem { about: ProvedQuantity::Outcomes, statement: Statement::Tame { ones }, is_vacuous: false })
}
