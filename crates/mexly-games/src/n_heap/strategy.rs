//! The layers as a method for any rules whose moves are those of N-heap Wythoff, whatever their name.

use mexly_check::ProvedQuantity;
use mexly_check::layers::is_n_heap_wythoff;
use mexly_context::{Error, message};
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
const NO_PATTERN: &str = "No one pattern is known for N-heap Wythoff. {Layers} proves it layer by layer.";
const OTHER_RULES: &str = "layers are proved only for N-heap Wythoff in normal play, and these rules are not that";
const ADVICE: &str = "use n-heap-wythoff, or state the moves as {GamePage} shows them";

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
        Ok([one_by_one].into_iter().chain(table::offer(METHOD, query)).collect())
    }

    fn theorem<'a>(&'a self, _: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        let run = move |_: &_, _: Option<&_>| {
            let Some(scope) = query.layers else {
                let reason = Some(query.context.say(message!(NO_PATTERN)));
                let reply = Analysis::nothing(ProvedQuantity::Outcomes, None, reason.clone());
                return Ok(Attempt::Partial { reason, reply, worth: Default::default() });
            };
            analyze_layers(query.rules, scope, query.context).map(Attempt::Done)
        };
        match is_n_heap_wythoff(query.rules) {
            true if query.claim.is_none() => Ok(vec![Offer::new(METHOD, Cost::FOREMOST, run)]),
            false if query.layers.is_some() => Err(Error::input(OTHER_RULES).help(message!(ADVICE))),
            _ => Ok(Vec::new()),
        }
    }
}
