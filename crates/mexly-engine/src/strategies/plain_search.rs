//! Searches that take any game, and look only at the positions that play reaches.

use mexly_context::{Cause, Context, Result, Work};
use mexly_rules::Sum;
use mexly_solve::Solution;
use mexly_solve::search::{Solver, SolverMemory};
use mexly_solve::table::{Axis, Cell, CompiledSearch, Kernel, plain_cell};

use super::explanation::searched;
use super::formula::held;
use super::tame_sums::is_misere_sum;
use crate::tunables::{BEFORE_COMPILING, FIRST_SEARCH, SPARSE_SEARCH};
use crate::{Answer, Attempt, Basis, CellStream, Cost, Offer, Offers, Question, RowsQuery, Session, Strategy};

const METHOD: &str = "a plain search";
/// The least that the plain solver spends on a cell.
const LEAST_PER_CELL: Work = Work(300);
/// A region that has one in this many of the positions below it is better filled from the origin.
const SPARSENESS: u128 = 64;

pub struct PlainSearch;

/// What the searches of one game have found.
#[derive(Default)]
struct Searches {
    plain: SolverMemory,
    compiled: CompiledSearch,
    /// The latest position that the compiled moves have left to the plain solver.
    declined: Option<Sum>,
}

impl Searches {
    fn bytes(&self) -> Option<usize> {
        (!self.plain.has_given_up()).then(|| self.plain.bytes() + self.compiled.bytes())
    }

    fn answer(&mut self, question: Question, budget: &Context) -> Result<Answer> {
        let mut solver = Solver { ruleset: question.game, memory: std::mem::take(&mut self.plain) };
        let solved = self.solve(&mut solver, question.position, budget);
        let answer = solved.and_then(|(found, kernel)| searched(question, found, kernel, &mut solver));
        self.plain = solver.memory;
        answer
    }

    fn solve(&mut self, solver: &mut Solver, position: &Sum, budget: &Context) -> Result<(Solution, Kernel)> {
        if solver.ruleset.rules().is_some() && self.declined.as_ref() != Some(position) {
            match solver.solve(position, &budget.clone().with_work_limit(BEFORE_COMPILING)) {
                Err(error) if error.cause() == Some(&Cause::Effort) => budget.check()?,
                result => return Ok((result?, Kernel::Plain)),
            }
            if let Some(found) = self.compiled.solve(solver.ruleset, position, budget)? {
                return Ok((found, Kernel::Compiled));
            }
            self.declined = Some(position.clone());
        }
        Ok((solver.solve(position, budget)?, Kernel::Plain))
    }
}

impl Strategy for PlainSearch {
    fn position<'a>(&'a self, session: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        let offer = |cost| {
            let (mut unfinished, worth) = (None, Work::UNLIMITED);
            Offer::new(METHOD, cost, move |budget: &Context, known: Option<&Answer>| {
                let question = Question { explain: question.explain && known.is_none(), ..question };
                let solve = |searches: &mut Searches| searches.answer(question, budget);
                let reply = session.memory().search(&mut unfinished, Searches::bytes, budget, solve)?;
                let is_known = reply.solution.outcome().is_some();
                Ok(if is_known { Attempt::Done(reply) } else { Attempt::Partial { reply, worth, reason: None } })
            })
        };
        let most = if question.is_huge() { SPARSE_SEARCH } else { Work::UNLIMITED };
        let is_brief = question.is_huge() || is_misere_sum(question.game, Some(question.position));
        let turns = Cost::Open { least: LEAST_PER_CELL, first: FIRST_SEARCH[usize::from(is_brief)], most };
        let last_resort = (question.is_huge() && question.context.is_patient()).then_some(Cost::About(Work::UNLIMITED));
        Ok([turns].into_iter().chain(last_resort).map(offer).collect())
    }

    /// A table is filled from the origin, but a few far positions may reach little of it. A default may be far too.
    fn rows<'a>(&'a self, _: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        let RowsQuery { rules, region, quantity, .. } = query;
        let is_dense = region.cell_count().saturating_mul(SPARSENESS) > region.cells_from_origin();
        if is_dense && !region.axes.contains(&Axis::Fresh) {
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
