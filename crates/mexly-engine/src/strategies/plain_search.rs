//! The plain solver, which takes any game and looks only at the positions that play reaches.

use mexly_context::{Context, Work};
use mexly_solve::search::{Solver, SolverMemory};
use mexly_solve::table::{Cell, Kernel, plain_cell};

use super::explanation::searched;
use super::formula::held;
use crate::tunables::{FIRST_SEARCH, SPARSE_SEARCH};
use crate::{Answer, Attempt, Basis, CellStream, Cost, Offer, Offers, Question, RowsQuery, Session, Strategy};

const METHOD: &str = "a plain search";
/// The least that the plain solver spends on a cell.
const LEAST_PER_CELL: Work = Work(300);
/// A region that has one in this many of the positions below it is better filled from the origin.
const SPARSENESS: u128 = 64;

pub struct PlainSearch;

impl Strategy for PlainSearch {
    fn position<'a>(&'a self, session: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        let offer = |cost| {
            let (mut unfinished, worth) = (None, Work::UNLIMITED);
            Offer::new(METHOD, cost, move |budget: &Context, known: Option<&Answer>| {
                let question = Question { explain: question.explain && known.is_none(), ..question };
                let bytes = |memory: &SolverMemory| (!memory.has_given_up()).then(|| memory.bytes());
                let reply = session.memory().search(&mut unfinished, bytes, budget, |memory| {
                    let mut solver = Solver { ruleset: question.game, memory: std::mem::take(memory) };
                    let solution = solver.solve(question.position, budget);
                    let reply = solution.and_then(|found| searched(question, found, Kernel::Plain, &mut solver));
                    *memory = solver.memory;
                    reply
                })?;
                let is_known = reply.solution.outcome().is_some();
                Ok(if is_known { Attempt::Done(reply) } else { Attempt::Partial { reply, worth, reason: None } })
            })
        };
        let most = if question.is_huge() { SPARSE_SEARCH } else { Work::UNLIMITED };
        let turns = Cost::Open { least: LEAST_PER_CELL, first: FIRST_SEARCH[usize::from(question.is_huge())], most };
        let last_resort = (question.is_huge() && question.context.is_patient()).then_some(Cost::About(Work::UNLIMITED));
        Ok([turns].into_iter().chain(last_resort).map(offer).collect())
    }

    /// A table is filled from the origin, but a few far positions may reach little of it.
    fn rows<'a>(&'a self, _: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        let RowsQuery { rules, region, quantity, .. } = query;
        if region.cell_count().saturating_mul(SPARSENESS) > region.cells_from_origin() {
            return Ok(Vec::new());
        }
        let mut solver = Solver::new(rules);
        let cost = Cost::Open { least: query.cost(LEAST_PER_CELL), first: FIRST_SEARCH[1], most: SPARSE_SEARCH };
        Ok(vec![Offer::new(METHOD, cost, move |budget, _| {
            let cell = |position| plain_cell(&mut solver, position?, quantity, budget);
            let cells: Vec<Cell> = region.positions(rules, budget).map(cell).collect::<Result<_, _>>()?;
            budget.check()?;
            Ok(Attempt::Done(held(Basis::Search, Kernel::Plain.to_string(), cells)))
        })])
    }
}
