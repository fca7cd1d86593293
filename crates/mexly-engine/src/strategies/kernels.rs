//! Tables by the fastest kernel that fits the rules, and positions from the cells of such a table.

use std::cell::Cell;
use std::rc::Rc;

use mexly_context::{Result, Work};
use mexly_solve::search::Solver;
use mexly_solve::table::{Lookup, Plan, Quantity};

use super::explanation::searched;
use super::tame_sums::is_misere_sum;
use crate::tunables::{KERNEL_FOR_POSITION, UNPLANNED_KERNELS, VALUE_BESIDE_OUTCOME};
use crate::{Answer, Attempt, CellStream, Cost, Need, Offer, Offers, Question, RowsQuery, Session, Strategy};

const METHOD: &str = "a table";

pub struct Kernels;

impl Strategy for Kernels {
    fn position<'a>(&'a self, _: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        let Question { game, position, need, context, .. } = question;
        // The quickest that gives the value, or else one that gives only the outcome but is much quicker still.
        let plan = move |most: Work| {
            let values = Lookup::plan(game, position, Quantity::Values, most, context)?;
            let work = values.as_ref().map_or(Work::UNLIMITED, Lookup::work);
            if need == Need::Grundy || !game.conventions().has_grundy_values() || work <= VALUE_BESIDE_OUTCOME {
                return Ok(values.map(|lookup| (lookup, true)));
            }
            let outcomes = Lookup::plan(game, position, Quantity::Outcomes, most.min(work / 4), context)?;
            Result::Ok(outcomes.map(|lookup| (lookup, false)).or(values.map(|lookup| (lookup, true))))
        };
        let run = move |planned: Option<&(Lookup<'a>, bool)>, known: Option<&Answer>| {
            let is_known = known.is_some_and(|known| known.solution.outcome().is_some());
            let Some((lookup, _)) = planned.filter(|(_, has_value)| *has_value || !is_known) else {
                return Ok(Attempt::Declined);
            };
            let question = Question { explain: question.explain && !is_known, ..question };
            let answer =
                lookup.solve(context)?.map(|found| searched(question, found, lookup.kernel(), &mut Solver::new(game)));
            Ok(answer.transpose()?.into())
        };
        if let Some(quick) = plan(VALUE_BESIDE_OUTCOME)? {
            return Ok(vec![Offer::new(METHOD, Cost::About(quick.0.work()), move |_, known| run(Some(&quick), known))]);
        }
        // An estimate may be too high, so a time limit admits ten times what it seems to allow.
        let time = context.time_left().filter(|_| context.is_patient());
        let most = KERNEL_FOR_POSITION.max(Work::of_estimate(time.map_or(0, |left| 10 * left.as_nanos())));
        // Even to plan a larger table takes seconds, so that waits until the other methods have had a first share.
        let planned = Rc::new(Cell::new(None));
        let offer = |&cost: &Work| {
            let (planned, is_last) = (planned.clone(), UNPLANNED_KERNELS.last() == Some(&cost));
            Offer::new(METHOD, Cost::About(cost), move |_, known| {
                let kept = planned.take().map_or_else(|| plan(most), Ok)?;
                let is_due = |(lookup, _): &&(Lookup<'a>, bool)| is_last || lookup.work() <= cost * 2;
                let attempt = run(kept.as_ref().filter(is_due), known);
                // A kernel that has run is not run again.
                planned.replace(Some(kept.filter(|planned| !is_due(&planned))));
                attempt
            })
        };
        Ok(UNPLANNED_KERNELS.iter().filter(|_| !question.is_huge() || context.is_patient()).map(offer).collect())
    }

    fn rows<'a>(&'a self, _: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        let plan = Plan::new(query.rules, query.region, query.quantity, query.context)?;
        // A misere sum is searched whole, and a heap of n leads to about as many as n has partitions.
        let doublings = if is_misere_sum(query.rules, None) { 3 * query.region.cells_from_origin().isqrt() } else { 0 };
        let work = Work::of_estimate(u128::from(plan.work().0) << doublings.min(64));
        let (cost, mut plan) = (Cost::About(work), Some(plan));
        Ok(vec![Offer::new(METHOD, cost, move |_, _| Ok(Attempt::from(plan.take().map(CellStream::from))))])
    }
}
