//! Misere sums whose parts are tame, searched part by part.

use std::cell::RefCell;

use mexly_context::{ByPlayer, Cause, Context, Result, Work};
use mexly_rules::{Play, Ruleset, Sum};
use mexly_solve::Fate;
use mexly_solve::search::{DepthFirst, Images, Tame, TameSearch, by_images};
use mexly_solve::table::{Cell, Quantity};

use super::formula::held;
use crate::tunables::FIRST_TAME_SEARCH;
use crate::{Answer, Attempt, Basis, CellStream, Cost, Offer, Offers, Question, RowsQuery, Session, Strategy};

const METHOD: &str = "a search of tame parts";
const WHY: &str = "Each part is tame, so the sum is played as in misere Nim, by the parts' Grundy values.";

pub struct TameSums;

/// Whether the plain solver would have to search this as one misere sum, though its parts might be taken one by one.
pub(super) fn is_misere_sum(game: &dyn Ruleset, position: Option<&Sum>) -> bool {
    let rules = game.conventions();
    let is_sum = rules.splits || position.is_some_and(|sum| sum.single().is_none());
    is_sum && rules.play == Play::Misere && !rules.partizan && rules.block == 0 && !rules.ends_whole_sum
}

/// `answer` gives `None` where play may go on for ever.
fn offer<'a, T: 'a>(
    session: &'a Session,
    answer: impl Fn(&TameSearch<'_>, &Context) -> Result<Option<T>> + 'a,
) -> Offers<'a, T> {
    let (mut unfinished, ruleset) = (None, session.ruleset());
    let cost = Cost::Open { least: Work(300), first: FIRST_TAME_SEARCH, most: Work::UNLIMITED };
    Ok(vec![Offer::new(METHOD, cost, move |budget, _| {
        let work =
            |search: &mut DepthFirst<Tame>| answer(&TameSearch { ruleset, search: RefCell::new(search) }, budget);
        match session.memory().search(&mut unfinished, |search| Some(search.bytes_held()), budget, work) {
            // Some part is wild.
            Err(error) if matches!(error.cause(), Some(Cause::Size(_))) => Ok(Attempt::Declined),
            found => Ok(found?.into()),
        }
    })])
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
