//! Tables by the fastest kernel that fits the rules, and positions from the cells of such a table.

use mexly_context::Work;
use mexly_solve::search::Solver;
use mexly_solve::table::{Lookup, Plan, Quantity};

use super::explanation::searched;
use crate::tunables::{KERNEL_FOR_POSITION, VALUE_BESIDE_OUTCOME};
use crate::{Answer, Attempt, CellStream, Cost, Need, Offer, Offers, Question, RowsQuery, Session, Strategy};

const METHOD: &str = "a table";

pub struct Kernels;

impl Strategy for Kernels {
    fn position<'a>(&'a self, _: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        let Question { game, position, need, context, .. } = question;
        // An estimate may be too high, so a time limit admits ten times what it seems to allow.
        let time = context.time_left().filter(|_| context.is_patient());
        let most = KERNEL_FOR_POSITION.max(Work::of_estimate(time.map_or(0, |left| 10 * left.as_nanos())));
        let values = Lookup::plan(game, position, Quantity::Values, most, context)?;
        let work = values.as_ref().map_or(Work::UNLIMITED, Lookup::work);
        let may_skip_value =
            need != Need::Grundy && game.conventions().has_grundy_values() && work > VALUE_BESIDE_OUTCOME;
        let outcomes =
            may_skip_value.then(|| Lookup::plan(game, position, Quantity::Outcomes, most.min(work / 4), context));
        let offer = |(lookup, has_value): (Option<Lookup<'a>>, bool)| {
            let lookup = lookup?;
            Some(Offer::new(METHOD, Cost::About(lookup.work()), move |context, known: Option<&Answer>| {
                let is_known = known.is_some_and(|known| known.solution.outcome().is_some());
                let found = (has_value || !is_known).then(|| lookup.solve(context)).transpose()?.flatten();
                let question = Question { explain: question.explain && !is_known, ..question };
                let Some(solution) = found else { return Ok(Attempt::Declined) };
                searched(question, solution, lookup.kernel(), &mut Solver::new(game)).map(Attempt::Done)
            }))
        };
        Ok([(values, true), (outcomes.transpose()?.flatten(), false)].into_iter().filter_map(offer).collect())
    }

    fn rows<'a>(&'a self, _: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        let plan = Plan::new(query.rules, query.region, query.quantity, query.context)?;
        let (cost, mut plan) = (Cost::About(plan.work()), Some(plan));
        Ok(vec![Offer::new(METHOD, cost, move |_, _| Ok(Attempt::from(plan.take().map(CellStream::from))))])
    }
}
