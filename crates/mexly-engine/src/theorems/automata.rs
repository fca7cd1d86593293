//! Proofs by automata.

use mexly_check::{Proof, ProvedQuantity};
use mexly_context::Work;
use mexly_numbers::ostrowski::Numeration;
use mexly_prove::Goal;
use mexly_prove::automatic::{self, Persistence};
use mexly_prove::fit::Depth;

use super::judge::search;
use super::periods::shape;
use crate::tunables::{
    BLIND_SEARCH_FOR_VALUES, GUESS, GUESS_OF_VALUES, OBSERVATION, PARTS_OF_BLIND_SEARCH, THEOREM, VALUES_BY_AUTOMATA,
};
use crate::{Analysis, Attempt, Cost, Offer, Offers, Purpose, Session, Strategy, TheoremQuery};

pub struct Automata;

impl Strategy for Automata {
    /// Outcomes come first: if they have no automaton, the values have none.
    fn theorem<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        // A period that is out of reach has too many states, but a claim may need few.
        if query.claim.is_none() && shape(session, query)?.is_ok() {
            return Ok(Vec::new());
        }
        let offer = |(turn, &about)| {
            let is_bonus = turn > 0;
            let method =
                if about == ProvedQuantity::Values { "automata for the values" } else { "automata for the outcomes" };
            let (usual, share) = match is_bonus {
                false => (THEOREM, (3, 5)),
                true => (VALUES_BY_AUTOMATA, (1, 3)),
            };
            Offer::new(method, Cost::InTurn { usual, share }, move |budget, known: Option<&Analysis>| {
                // Patience without a time limit is for tables that resume, and learning does not.
                let is_endless = budget.is_patient() && budget.time_left().is_none();
                let budget = &budget.clone().with_work_limit(if is_endless { usual * 3 } else { Work::UNLIMITED });
                if is_bonus && !known.is_some_and(Analysis::is_settled) {
                    return Ok(Attempt::Declined);
                }
                // Where the P-positions lie along irrational slopes, as in Wythoff's game, the values are mostly chaotic.
                let is_hopeful = query.purpose == Purpose::Analysis && known.is_some_and(is_proved_in_a_base);
                let blind = match (query.purpose, budget.work_left()) {
                    (_, Some(left)) if is_bonus => BLIND_SEARCH_FOR_VALUES[usize::from(is_hopeful)].min(left),
                    (Purpose::HurriedAnswer, Some(left)) => left / PARTS_OF_BLIND_SEARCH,
                    _ => Work::UNLIMITED,
                };
                let watching = match query.purpose {
                    _ if is_bonus => Work(0),
                    Purpose::Analysis if budget.work_left().is_none() => Work::UNLIMITED,
                    Purpose::Analysis => OBSERVATION / 2,
                    Purpose::Answer | Purpose::HurriedAnswer => Work(0),
                };
                let fitting = if is_bonus && is_hopeful { GUESS_OF_VALUES } else { GUESS.min(blind) };
                let wording = if query.purpose == Purpose::Analysis { Depth::THOROUGH } else { Depth::QUICK };
                let (goal, persistence) = (
                    Goal { rules: query.rules, about, claim: query.claim },
                    Persistence { blind, watching, fitting, wording },
                );
                search(session, query, (method, about), budget, || automatic::prove(goal, persistence, budget))
            })
        };
        Ok(query.quantities().iter().rev().enumerate().map(offer).collect())
    }
}

fn is_proved_in_a_base(analysis: &Analysis) -> bool {
    let Some(Proof::Automatic(proof)) = analysis.certificate().map(|file| &file.proof) else { return false };
    Numeration::named(&proof.numeration).and_then(Numeration::base).is_some()
}
