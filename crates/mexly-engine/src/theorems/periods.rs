//! Periods of one-heap games: proved where a periodicity theorem applies, and otherwise only observed.

use mexly_check::periodic::HeapMoves;
use mexly_check::{Failure, ProvedQuantity};
use mexly_context::{Context, Result, Work};
use mexly_prove::{Finding, Goal, limit_clause, periodic};
use mexly_rules::{Rules, Ruleset};

use super::judge::search;
use crate::tunables::{OBSERVATION, THEOREM};
use crate::{Analysis, Attempt, Cost, Offer, Offers, Purpose, Session, Status, Strategy, TheoremQuery};

/// The most heaps, up to the end of the first period, of a pattern that is left to the automata.
const SHORT_PATTERN: u64 = 32;

pub struct Periodicity;

/// The arithmetic period of a game that may take any large amount.
#[derive(PartialEq, Eq)]
pub enum EndlessTakes {
    /// Before the automata, unless the pattern is so short that they may find a formula for it.
    First,
    Last,
}

/// Looks for a period that no theorem could prove.
pub struct LongTable;

/// The moves of large heaps, or why no periodicity theorem applies, once that is known.
#[derive(Default)]
struct KnownShape(Option<Result<HeapMoves, String>>);

pub(super) fn shape(session: &Session, query: TheoremQuery<'_>) -> Result<Result<HeapMoves, String>> {
    if let Some(known) = session.memory().with(|known: &mut KnownShape| known.0.clone()) {
        return Ok(known);
    }
    let shape = match read_shape(query.rules, query.context) {
        Ok(shape) => shape,
        Err(error) => return limit_clause(error, query.context).map(Err),
    };
    session.memory().with(|known: &mut KnownShape| known.0 = Some(shape.clone()));
    Ok(shape)
}

/// The moves of large heaps, or the part of the rules that no window covers.
pub(super) fn read_shape(rules: &Rules, context: &Context) -> Result<Result<HeapMoves, String>> {
    let usual = if context.is_patient() { Work::UNLIMITED } else { THEOREM / 2 };
    match HeapMoves::of(rules, &context.share(1, 2).with_work_limit(usual)) {
        Ok(shape) => Ok(Ok(shape)),
        Err(Failure::Rejected(clause)) => Ok(Err(clause)),
        Err(Failure::Error(error)) => Err(error),
    }
}

fn is_one_heap(query: TheoremQuery<'_>) -> bool {
    query.rules.coordinates.len() == 1 && query.rules.row.is_none()
}

impl Strategy for Periodicity {
    fn theorem<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        let shape = match shape(session, query)? {
            _ if !is_one_heap(query) => return Ok(Vec::new()),
            Err(why) => return Ok(vec![Offer::refusal("a period", format!("No periodicity theorem applies: {why}."))]),
            Ok(shape) => shape,
        };
        let quantities = query.quantities();
        // Each leaves time for the checker, which goes over the same heaps.
        let shares: &[_] = if quantities.len() == 1 { &[(2, 3)] } else { &[(1, 3), (1, 2)] };
        let offer = |(&about, &share)| {
            let method =
                if about == ProvedQuantity::Values { "a period of the values" } else { "a period of the outcomes" };
            let (shape, usual) = (shape.clone(), THEOREM / quantities.len() as u64);
            Offer::new(method, Cost::InTurn { usual, share }, move |budget, _| {
                let goal = Goal { rules: query.rules, about, claim: query.claim };
                search(session, query, (method, about), budget, || periodic::prove(goal, &shape, budget))
            })
        };
        Ok(quantities.iter().zip(shares).map(offer).collect())
    }
}

impl Strategy for EndlessTakes {
    fn theorem<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        let (method, about) = ("an arithmetic period", ProvedQuantity::Values);
        let is_wanted = *self == Self::Last || query.quantities().contains(&about);
        let has_values = is_one_heap(query) && query.rules.conventions().has_grundy_values();
        if !is_wanted || !has_values || shape(session, query)?.is_ok() {
            return Ok(Vec::new());
        }
        Ok(vec![Offer::new(method, Cost::InTurn { usual: THEOREM / 4, share: (1, 3) }, move |budget, _| {
            let shape = match HeapMoves::with_endless_takes(query.rules, budget) {
                Ok(shape) if shape.splits.is_empty() && !shape.is_bounded() => shape,
                Err(Failure::Error(error)) if !error.is_out_of_reach() => return Err(error),
                _ => return Ok(Attempt::Declined),
            };
            let prove =
                |claim, budget: &Context| periodic::prove(Goal { rules: query.rules, about, claim }, &shape, budget);
            if *self == Self::First
                && let Finding::Proof { pattern, .. } = prove(None, &budget.share(1, 16))?
                && pattern.period().is_some_and(|found| found.preperiod + found.period <= SHORT_PATTERN)
            {
                return Ok(Attempt::Declined);
            }
            search(session, query, (method, about), budget, || prove(query.claim, budget))
        })])
    }
}

impl Strategy for LongTable {
    fn theorem<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        let is_wanted = query.purpose == Purpose::Analysis && query.claim.is_none() && is_one_heap(query);
        if !is_wanted || shape(session, query)?.is_ok() {
            return Ok(Vec::new());
        }
        let offer = |&about| {
            let is_values = about == ProvedQuantity::Values;
            let method = if is_values { "a long table of values" } else { "a long table of outcomes" };
            let cost = Cost::InTurn { usual: OBSERVATION, share: (1, 2) };
            Offer::new(method, cost, move |budget, known: Option<&Analysis>| {
                let saw_values = |one: &Analysis| one.status == Status::Observed && one.about == ProvedQuantity::Values;
                if !is_values && known.is_some_and(|known| known.is_settled() || saw_values(known)) {
                    return Ok(Attempt::Declined);
                }
                search(session, query, (method, about), budget, || periodic::observe(query.rules, about, budget))
            })
        };
        Ok(query.quantities().iter().map(offer).collect())
    }
}
