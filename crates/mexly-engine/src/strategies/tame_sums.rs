//! Misere sums whose parts are tame, searched part by part.

use mexly_context::{ByPlayer, Context, Result, Work};
use mexly_rules::{Play, Ruleset, Sum};
use mexly_solve::Fate;
use mexly_solve::genus::{TameSearch, check_genus};
use mexly_solve::search::{Images, by_images};
use mexly_solve::table::{Cell, Quantity};

use super::formula::held;
use crate::tunables::FIRST_TAME_SEARCH;
use crate::{Answer, Basis, CellStream, Cost, Offer, Offers, Question, RowsQuery, Session, Strategy};

const METHOD: &str = "a search of tame parts";
const WHY: &str = "Each part is tame, so the sum is played as in misere Nim, by the parts' Grundy values.";

/// Compiling the moves takes about this much.
const LEAST_TAME_SEARCH: Work = Work::millis(1);

pub struct TameSums;

/// Whether the plain solver would have to search this as one misere sum, though its parts might be taken one by one.
pub(super) fn is_misere_sum(game: &dyn Ruleset, position: Option<&Sum>) -> bool {
    let rules = game.conventions();
    let is_sum = rules.splits || position.is_some_and(|sum| sum.single().is_none());
    is_sum && rules.play == Play::Misere && check_genus(game).is_ok()
}

/// `answer` gives `None` where a part is wild, or play may go on for ever.
fn offer<'a, T: 'a>(
    session: &'a Session,
    answer: impl Fn(&TameSearch<'_>, &Context) -> Result<Option<T>> + 'a,
) -> Offers<'a, T> {
    let cost = Cost::Open { least: LEAST_TAME_SEARCH, first: FIRST_TAME_SEARCH, most: Work::UNLIMITED };
    Ok(vec![Offer::new(METHOD, cost, move |budget, _| Ok(answer(&TameSearch::new(session.ruleset()), budget)?.into()))])
}

impl Strategy for TameSums {
    fn position<'a>(&'a self, session: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        if !is_misere_sum(question.game, Some(question.position)) || question.is_huge() {
            return Ok(Vec::new());
        }
        offer(session, move |search, budget| {
            let answer = |solution| Answer { why: Some(WHY.into()), ..Answer::new(solution, Basis::Search, METHOD) };
            Ok(by_images(search, question.position, budget)?.map(answer))
        })
    }

    fn rows<'a>(&'a self, session: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        let RowsQuery { rules, region, quantity, .. } = query;
        if !is_misere_sum(rules, None) || quantity == Quantity::LosingOptions || query.context.checkpoint().is_some() {
            return Ok(Vec::new());
        }
        offer(session, move |search, budget| {
            let mut cells = Vec::new();
            for position in region.positions(rules, budget) {
                let position = position?;
                budget.check().and_then(|()| budget.check_memory(2 * size_of_val(&cells[..]) as u128))?;
                cells.push(if rules.has_position(&position, budget)? {
                    let Some(image) = search.image(&position, budget)? else { return Ok(None) };
                    Cell::Fates(ByPlayer::both(Fate::from_win(!search.loses(image))))
                } else {
                    Cell::Absent
                });
            }
            Ok(Some(held(Basis::Search, METHOD.into(), cells)))
        })
    }
}
