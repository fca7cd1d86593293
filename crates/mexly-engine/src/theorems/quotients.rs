//! Misere sums of heaps, by their quotient.

use mexly_check::periodic::HeapMoves;
use mexly_check::quotient::{Quotient, ensure_misere_heaps, in_normal_play};
use mexly_check::{Failure, ProvedQuantity};
use mexly_context::saved::with_resume_hint;
use mexly_context::{Result, Work};
use mexly_prove::limit_clause;
use mexly_prove::quotient::{self, Heaps, Search};
use mexly_rules::Ruleset;

use super::judge::judge;
use super::periods::read_shape;
use super::tame;
use crate::tunables::{CHECK, HEAPS_WITHOUT_WINDOW, MOST_SEARCH_BYTES, QUICK_QUOTIENT_REACH, THEOREM};
use crate::{Analysis, Attempt, Cost, Offer, Offers, Purpose, Session, Status, Strategy, Sums, TheoremQuery};

const METHOD: &str = "a misere quotient";

pub struct MisereSums;

/// What a session knows of the quotient.
#[derive(Default)]
struct Known {
    search: Search,
    proved: Option<Analysis>,
}

impl Strategy for MisereSums {
    /// Where heaps split, even a claim about one heap is about sums.
    fn theorem<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        let applies = query.claim.is_some() && query.rules.conventions().splits;
        let shape = if applies && ensure_misere_heaps(query.rules).is_ok() { window(query)?.ok() } else { None };
        Ok(Vec::from_iter(shape.map(|shape| offer(session, query, Ok(shape)))))
    }

    fn sums<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>, sums: Sums) -> Offers<'a, Analysis> {
        if let Err(Failure::Rejected(clause)) = ensure_misere_heaps(query.rules) {
            return Ok(vec![Offer::refusal(METHOD, format!("No theory of misere sums applies: {clause}."))]);
        }
        let (shape, is_analysis) = (window(query)?, query.purpose == Purpose::Analysis);
        let is_quick = shape.as_ref().is_ok_and(|shape| shape.reach() <= QUICK_QUOTIENT_REACH);
        let mut offers = vec![offer(session, query, shape)];
        let wants_partial = is_analysis && sums.last_heap.is_some();
        if !query.rules.conventions().splits && !wants_partial {
            // A quotient says more, but one with many Grundy values takes long, or has no end.
            offers.insert(usize::from(is_analysis && is_quick), tame::offer(session, query));
        }
        Ok(offers)
    }
}

/// The moves of large heaps, or why no period could be proved.
fn window(query: TheoremQuery<'_>) -> Result<Result<HeapMoves, String>> {
    read_shape(&in_normal_play(query.rules), query.context).or_else(|error| limit_clause(error, query.context).map(Err))
}

fn offer<'a>(session: &'a Session, query: TheoremQuery<'a>, shape: Result<HeapMoves, String>) -> Offer<'a, Analysis> {
    let last_heap = query.sums.and_then(|sums| sums.last_heap);
    Offer::new(METHOD, Cost::InTurn { usual: THEOREM, share: (2, 3) }, move |budget, _| {
        let is_answer = query.purpose != Purpose::Analysis && query.claim.is_none();
        let covers = |known: &&Analysis| known.checked_to.is_none_or(|end| last_heap.is_some_and(|last| last <= end));
        let proved = session.memory().with(|known: &mut Known| known.proved.as_ref().filter(covers).cloned());
        if let Some(proved) = proved.filter(|_| is_answer) {
            return Ok(Attempt::Done(proved));
        }
        let no_period = |clause| format!("No periodicity theorem applies: {clause}.");
        let last = match (last_heap, &shape) {
            (None, Err(clause)) if is_answer => return Ok(Attempt::GaveUp(no_period(clause))),
            (None, Err(_)) => HEAPS_WITHOUT_WINDOW,
            (last, _) => last.unwrap_or(u64::MAX),
        };
        let heaps = Heaps { rules: query.rules, shape: shape.as_ref().ok() };
        // A checkpoint may hold more than the session does.
        let kept = |known: &mut Known| std::mem::take(&mut known.search);
        let mut search = if budget.checkpoint().is_some() { Search::default() } else { session.memory().with(kept) };
        let stop = search
            .extend(heaps, last, budget)
            .err()
            .map(|error| limit_clause(with_resume_hint(error, budget), budget))
            .transpose()?;
        let is_enough = |one: &&Quotient| one.period.is_some() || one.pretension.len() as u64 > last;
        let spare = query.context.time_left().map_or(CHECK / 4, |time| Work::of_estimate(time.as_nanos() / 2));
        let will_do = |one: &&Quotient| !is_answer && query.claim.is_none() && quotient::checking_work(one) <= spare;
        let found = search.found().filter(is_enough).last().or(search.found().find(will_do));
        let found = found.map(|found| Search::finished(found, last));
        if search.bytes() as u64 <= MOST_SEARCH_BYTES {
            session.memory().with(|known: &mut Known| known.search = search);
        } else {
            drop(search);
        }
        let obstacle = match (stop, &shape) {
            (Some(clause), _) => Some(format!("The search for a quotient stopped: {clause}.")),
            (None, Err(clause)) if last_heap.is_none() => Some(no_period(clause)),
            (None, _) => None,
        };
        let Some(found) = found else { return Ok(Attempt::GaveUp(obstacle.unwrap_or_default())) };
        let checked_to = found.period.is_none().then(|| found.pretension.len() as u64 - 1);
        let finding = quotient::finding(heaps, found, query.claim, &query.context.clone().unmetered())?;
        let mut reply = judge(query, ProvedQuantity::Outcomes, finding)?;
        if !reply.is_settled() {
            return Ok(Attempt::GaveUp(reply.obstacle.unwrap_or_default()));
        } else if query.claim.is_none() {
            reply.checked_to = checked_to;
            session.memory().with(|known: &mut Known| known.proved = Some(reply.clone()));
        }
        Ok(match obstacle.filter(|_| checked_to.is_some()) {
            // "Proved" must mean that the question is settled, and this falls short of it.
            Some(reason) => {
                let reply = Analysis { status: Status::Observed, ..reply };
                Attempt::Partial { reply, worth: Work::UNLIMITED, reason: Some(reason) }
            }
            None => Attempt::Done(reply),
        })
    })
}
