//! The order in which methods are tried on a position.

use mexly_context::{Cause, Result};
use mexly_rules::Sum;
use mexly_solve::search::Solver;
use mexly_solve::table::{Kernel, Quantity, solve_by_kernel};

use crate::catalog::{Definition, Method, n_heap};
use crate::{Answer, Basis, Question, analyze, eval, explanation};

/// How much each search may do.
#[derive(Clone, Copy)]
struct Budget {
    /// A kernel's estimate of its work, in nanoseconds.
    kernel: u64,
    /// Options looked at by the plain solver.
    plain: u64,
    /// The least that a kernel's answer must give.
    least: Quantity,
}

/// For a Grundy value that a theorem leaves out.
const TOP_UP: Budget = Budget { kernel: 1_000_000_000, plain: 100_000, least: Quantity::Values };
/// Before a proof is tried, and after.
const USUAL: [Budget; 2] = [
    Budget { kernel: 5_000_000_000, plain: 1_000_000, least: Quantity::Outcomes },
    Budget { kernel: u64::MAX, plain: u64::MAX, least: Quantity::Outcomes },
];
/// The plain solver settles a huge position only if play reaches few others, so it need not try long.
const HUGE: [Budget; 2] = [Budget { plain: 50_000, ..USUAL[0] }, Budget { plain: 2_000_000, ..USUAL[1] }];

pub(crate) fn answer(question: Question<'_>) -> Result<Answer> {
    answer_with(question, eval::answer)
}

/// Builds no partizan or scoring value, which is far cheaper when only the outcome is wanted.
pub(crate) fn answer_without_values(question: Question<'_>) -> Result<Answer> {
    answer_with(question, |_| Ok(None))
}

fn answer_with(question: Question<'_>, by_values: Method) -> Result<Answer> {
    let entry = question.game.entry();
    let mut solver = Solver::new(question.game.ruleset());
    if let Some(theorem) = entry.and_then(|entry| entry.theorem).filter(|_| !question.game.settings().no_theorems)
        && let Some(answer) = theorem(question)?
    {
        return top_up(answer, question, &mut solver);
    }
    if let Some(Definition::Native(native)) = entry.map(|entry| &entry.definition)
        && let Some(answer) = native.search.map_or(Ok(None), |search| search(question))?
    {
        return Ok(answer);
    }
    for method in [n_heap::answer_by_layers, by_values] {
        if let Some(answer) = method(question)? {
            return Ok(answer);
        }
    }
    let [brief, last] = if is_huge(question.position) { HUGE } else { USUAL };
    match search(question, &mut solver, brief) {
        Err(error) if error.is_out_of_reach() => {}
        result => return result,
    }
    if let Some(answer) = analyze::answer_by_proof(question)? {
        return Ok(answer);
    }
    search(question, &mut solver, if question.context.is_patient() { USUAL[1] } else { last }).map_err(|error| match error.cause() {
        Some(Cause::Size(_)) => error.help(
            "no pattern was proved either; try a smaller position, `mexly analyze`, or --time-limit SECONDS to work for longer",
        ),
        _ => error,
    })
}

fn is_huge(position: &Sum) -> bool {
    position.parts.iter().flat_map(|part| &part.position).any(|number| u32::try_from(number).is_err())
}

fn search(question: Question<'_>, solver: &mut Solver<'_>, budget: Budget) -> Result<Answer> {
    let Question { game, position, context, .. } = question;
    solver.limit_effort(budget.plain);
    let (solution, method) = match solve_by_kernel(game.ruleset(), position, budget.least, budget.kernel, context)? {
        Some((solution, kernel)) => (solution, kernel.name()),
        None => (solver.solve(position, context)?, Kernel::Plain.name()),
    };
    let mut answer = Answer::new(solution, Basis::Search, method);
    if question.explain {
        answer.explanation = explanation::from_options(question, &answer, solver)?;
    }
    Ok(answer)
}

/// Adds what a short search can to a theorem's answer: the Grundy value, and every winning move.
fn top_up(mut answer: Answer, question: Question<'_>, solver: &mut Solver<'_>) -> Result<Answer> {
    let has_values = question.game.ruleset().conventions().has_grundy_values();
    if answer.solution.grundy.is_some() || !has_values || is_huge(question.position) {
        return Ok(answer);
    }
    match search(Question { explain: false, ..question }, solver, TOP_UP) {
        Ok(Answer { solution, .. }) if solution.grundy.is_some() => {
            answer.solution.grundy = solution.grundy;
            if answer.solution.more_moves {
                (answer.solution.moves, answer.solution.more_moves) = (solution.moves, solution.more_moves);
            }
        }
        Err(error) if !error.is_out_of_reach() && !matches!(error.cause(), Some(Cause::Time(_))) => {
            return Err(error);
        }
        _ => {}
    }
    Ok(answer)
}
