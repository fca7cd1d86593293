//! Guesses a formula where no method of proof finds one itself, and puts it to them as a claim.

use mexly_check::{Claim, ProvedQuantity};
use mexly_context::{Context, Error, Result, Work};
use mexly_prove::conjecture::{Guess, guess, near_lines};
use mexly_prove::fit::Depth;
use mexly_rules::{Play, Ruleset};

use super::judge::judge;
use super::periods::shape;
use crate::tunables::{GUESS, OBSERVATION, THEOREM};
use crate::{Analysis, Attempt, Cost, Offer, Offers, Part, Purpose, Session, Status, Strategy, TheoremQuery};

pub struct Guesses;

impl Strategy for Guesses {
    fn theorem<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        let rules = query.rules;
        let is_wanted = query.purpose == Purpose::Analysis && query.claim.is_none() && query.layers.is_none();
        if !is_wanted || rules.conventions().partizan || rules.play == Play::Scoring || shape(session, query)?.is_ok() {
            return Ok(Vec::new());
        }
        let mut offers = formulas(session, query, Part { restriction: None, grundy: None });
        let cost = Cost::InTurn { usual: OBSERVATION, share: (1, 2) };
        let lines = Offer::new("lines near the P-positions", cost, move |budget, known: Option<&Analysis>| {
            let is_needed = known.is_none_or(|known| known.status == Status::None);
            let finding = if is_needed { or_nothing(near_lines(rules, budget))? } else { None };
            let reply = finding.map(|finding| judge(query, ProvedQuantity::Outcomes, finding)).transpose()?;
            Ok(reply.map_or(Attempt::Declined, partial))
        });
        offers.extend((rules.coordinates.len() == 2 && rules.row.is_none()).then_some(lines));
        Ok(offers)
    }

    fn part<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>, part: Part<'a>) -> Offers<'a, Analysis> {
        Ok(formulas(session, query, part))
    }
}

/// One offer for the P-positions or those of one value, and then perhaps one for all the values.
fn formulas<'a>(session: &'a Session, query: TheoremQuery<'a>, part: Part<'a>) -> Vec<Offer<'a, Analysis>> {
    let is_whole = part.restriction.is_none() && part.grundy.is_none();
    let offer = |&about| {
        let is_values = about == ProvedQuantity::Values;
        let method = if is_values { "a formula for the values" } else { "a formula for the positions" };
        let cost = Cost::InTurn { usual: THEOREM * 2, share: (2, 3) };
        Offer::new(method, cost, move |budget: &Context, known: Option<&Analysis>| {
            let losing = known.and_then(|known| known.statement.as_ref()?.formula());
            // Values without a formula for their zeros have none themselves.
            let is_hopeless = is_values && losing.is_none() && query.quantities().len() > 1;
            let has_words = |known: &Analysis| known.is_settled() || losing.is_some();
            if is_hopeless || known.is_some_and(|known| has_words(known) && (!is_values || known.about == about)) {
                return Ok(Attempt::Declined);
            }
            let depth = if is_values && is_whole && known.is_some_and(Analysis::is_settled) {
                Depth::QUICK
            } else {
                Depth::THOROUGH
            };
            let fitting = &budget.share(1, 2).with_work_limit(GUESS);
            let found = or_nothing(guess(query.rules, about, &part.claim(None, None), depth, fitting))?;
            let Some(Guess { formula, evidence, .. }) = found else {
                let reason = if is_whole { "" } else { "No short formula fits a table of these positions." };
                return Ok(if is_values { Attempt::Declined } else { Attempt::GaveUp(reason.into()) });
            };
            let claim = if is_values {
                // The formula of a claim would repeat its restriction, and one that is proved has been said.
                let stated = known.and_then(|known| known.statement.as_ref()?.claim()?.losing.as_ref());
                let observed = losing.filter(|_| !known.is_some_and(Analysis::is_settled));
                part.claim(stated.map(|condition| condition.text.clone()).or(observed), Some(formula))
            } else {
                part.claim(Some(formula), None)
            };
            tested(session, TheoremQuery { context: budget, ..query }, &claim, evidence)
        })
    };
    let wanted = if part.grundy.is_some() { &[ProvedQuantity::Outcomes][..] } else { query.quantities() };
    wanted.iter().rev().map(offer).collect()
}

/// What the methods make of a guess. One that is false is no result.
fn tested(
    session: &Session,
    query: TheoremQuery<'_>,
    claim: &Claim,
    evidence: Option<String>,
) -> Result<Attempt<Analysis>> {
    let analysis = session.theorem(TheoremQuery { claim: Some(claim), part: None, ..query });
    let Some(analysis) = or_nothing(analysis.map(Some))? else { return Ok(Attempt::Declined) };
    Ok(match (analysis.status, &analysis.counterexample) {
        (Status::Proved, _) => partial(analysis),
        (Status::Observed, _) => {
            // Why the claim has no proof is much the same as why the game has none.
            let is_part = claim.restriction.is_some() || claim.grundy.is_some();
            let obstacle = evidence.or(analysis.obstacle.clone().filter(|_| is_part));
            partial(Analysis { obstacle, tried: Vec::new(), ..analysis })
        }
        (_, Some(position)) => {
            Attempt::GaveUp(format!("A formula fits the smaller positions, but fails at {position}."))
        }
        _ => Attempt::Declined,
    })
}

fn partial(reply: Analysis) -> Attempt<Analysis> {
    Attempt::Partial { reason: reply.obstacle.clone(), reply, worth: Work::UNLIMITED }
}

/// A guess is dropped if a limit stops it, or the rules fail at a position that nobody asked about.
fn or_nothing<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_out_of_reach() || matches!(error, Error::Input(_)) => Ok(None),
        other => other,
    }
}
