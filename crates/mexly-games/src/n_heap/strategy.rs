//! The layers as a method for any rules whose moves are those of N-heap Wythoff, whatever their name.

use mexly_check::ProvedQuantity;
use mexly_check::layers::is_n_heap_wythoff;
use mexly_context::Error;
use mexly_engine::strategies::{offer_position, offer_rows};
use mexly_engine::{
    Analysis, Answer, Attempt, CellStream, Cost, Offer, Offers, Question, RowsQuery, Session, Strategy, TheoremQuery,
};
use mexly_rules::Rules;
use mexly_solve::table::Quantity;

use super::answer::{answer_by_layers, is_small};
use super::report::analyze_layers;
use super::table;

const METHOD: &str = "layers";

pub struct Layers;

impl Strategy for Layers {
    fn is_own_part(&self, rules: &Rules, subject: &str) -> bool {
        let is_layers =
            ["layers", "outcomes"].iter().any(|kind| subject.starts_with(&format!("{kind} of N-heap Wythoff")));
        is_layers && is_n_heap_wythoff(rules)
    }

    fn position<'a>(&'a self, session: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        let applies = question.game.rules().is_some_and(is_n_heap_wythoff) && !is_small(question.position);
        let answer = |question| answer_by_layers(session, question);
        Ok(Vec::from_iter(applies.then(|| offer_position(METHOD, question, answer))))
    }

    fn rows<'a>(&'a self, session: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        if query.quantity != Quantity::Outcomes || !is_n_heap_wythoff(query.rules) {
            return Ok(Vec::new());
        }
        let one_by_one = offer_rows(METHOD, query, |question| answer_by_layers(session, question));
        let listed = table::cost(query).map(|cost| Offer::new(METHOD, cost, move |_, _| table::by_layers(query)));
        Ok([one_by_one].into_iter().chain(listed).collect())
    }

    fn theorem<'a>(&'a self, _: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        let run = move |_: &_, _: Option<&_>| {
            let Some(scope) = query.layers else {
                let obstacle = "No one pattern is known for N-heap Wythoff. `--layers M` proves it layer by layer.";
                let reply = Analysis::nothing(ProvedQuantity::Outcomes, None, Some(obstacle.into()));
                return Ok(Attempt::Partial { reason: reply.obstacle.clone(), reply, worth: Default::default() });
            };
            analyze_layers(query.rules, scope, query.context).map(Attempt::Done)
        };
        match is_n_heap_wythoff(query.rules) {
            true if query.claim.is_none() => Ok(vec![Offer::new(METHOD, Cost::FOREMOST, run)]),
            false if query.layers.is_some() => Err(Error::input(
                "layers are proved only for N-heap Wythoff in normal play, and these rules are not that",
            )
            .help("use n-heap-wythoff, or state the moves as `mexly games n-heap-wythoff` shows them")),
            _ => Ok(Vec::new()),
        }
    }
}
