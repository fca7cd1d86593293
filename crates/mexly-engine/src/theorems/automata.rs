//! Proofs by automata.

use mexly_check::automatic::AutomatonProof;
use mexly_check::{Proof, ProvedQuantity};
use mexly_context::{Context, Work};
use mexly_numbers::ostrowski::Numeration;
use mexly_prove::Goal;
use mexly_prove::automatic::{self, Hints, Persistence};
use mexly_prove::fit::Depth;

use super::guesses::guess_outcomes;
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
                let earlier = known.and_then(automaton_proof);
                let is_hopeful = query.purpose == Purpose::Analysis && earlier.is_some_and(is_in_a_base);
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
                let outcomes = earlier.map(|proof| &proof.description);
                // Values without a formula for their zeros have none themselves.
                let is_wordless = outcomes.is_some_and(|description| description.losing.is_none());
                let fitting = match (is_wordless, is_bonus && is_hopeful) {
                    (true, _) => Work(0),
                    (false, true) => GUESS_OF_VALUES,
                    (false, false) => GUESS.min(blind),
                };
                let wording =
                    if query.purpose == Purpose::Analysis && !is_wordless { Depth::THOROUGH } else { Depth::QUICK };
                let probe = |budget: &Context| {
                    Ok(guess_outcomes(session, query.rules, budget)?.is_some_and(|guess| guess.is_beyond_automata))
                };
                let hints = Hints {
                    outcomes,
                    seems_beyond_automata: if about == ProvedQuantity::Outcomes { Some(&probe) } else { None },
                };
                let (goal, persistence) = (
                    Goal { rules: query.rules, about, claim: query.claim },
                    Persistence { blind, watching, fitting, wording },
                );
                search(session, query, (method, about), budget, || automatic::prove(goal, persistence, hints, budget))
            })
        };
        Ok(query.quantities().iter().rev().enumerate().map(offer).collect())
    }
}

fn automaton_proof(analysis: &Analysis) -> Option<&AutomatonProof> {
    if let Proof::Automatic(proof) = &analysis.certificate()?.proof { Some(proof) } else { None }
}

fn is_in_a_base(proof: &AutomatonProof) -> bool {
    Numeration::named(&proof.numeration).and_then(Numeration::base).is_some()
}
