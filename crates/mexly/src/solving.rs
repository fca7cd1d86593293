//! The order in which methods are tried on a position.

use mexly_context::Result;
use mexly_solve::search::Solver;
use mexly_solve::table::{Want, solve_by_kernel};

use crate::catalog::{Definition, Method};
use crate::{Answer, Basis, Question, eval, explanation};

/// How much each search may do.
#[derive(Clone, Copy)]
struct Budget {
    /// A kernel's estimate of its work, in nanoseconds.
    kernel: u64,
    /// Options looked at by the plain solver.
    plain: u64,
}

/// For a Grundy value that a theorem leaves out.
const TOP_UP: Budget = Budget { kernel: 1_000_000_000, plain: 100_000 };
/// Before a proof is tried.
const BRIEF: Budget = Budget { kernel: 5_000_000_000, plain: 1_000_000 };
const FULL: Budget = Budget { kernel: u64::MAX, plain: u64::MAX };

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
    if let Some(answer) = by_values(question)? {
        return Ok(answer);
    }
    match search(question, &mut solver, BRIEF) {
        Err(error) if error.is_out_of_reach() => {}
        result => return result,
    }
    search(question, &mut solver, FULL)
}

fn search(question: Question<'_>, solver: &mut Solver<'_>, budget: Budget) -> Result<Answer> {
    let Question { game, position, context, .. } = question;
    let least = if budget.kernel == TOP_UP.kernel { Want::Values } else { Want::Outcomes };
    solver.limit_effort(budget.plain);
    let (solution, method) = match solve_by_kernel(game.ruleset(), position, least, budget.kernel, context)? {
        Some((solution, kernel)) => (solution, kernel.name()),
        None => (solver.solve(position, context)?, "plain solver"),
    };
    let mut answer = Answer::new(solution, Basis::Search, method);
    if question.explain {
        answer.explanation = explanation::from_options(question, &answer, solver)?;
    }
    Ok(answer)
}

/// Adds what a short search can to a theorem's answer: the Grundy value, and every winning move.
fn top_up(mut answer: Answer, question: Question<'_>, solver: &mut Solver<'_>) -> Result<Answer> {
    let is_small =
        question.position.parts.iter().flat_map(|part| &part.position).all(|number| u32::try_from(number).is_ok());
    if answer.solution.grundy.is_some() || !question.game.ruleset().conventions().has_grundy_values() || !is_small {
        return Ok(answer);
    }
    match search(Question { explain: false, ..question }, solver, TOP_UP) {
        Ok(Answer { solution, .. }) if solution.grundy.is_some() => {
            answer.solution.grundy = solution.grundy;
            if answer.solution.more_moves {
                (answer.solution.moves, answer.solution.more_moves) = (solution.moves, solution.more_moves);
            }
        }
        Err(error) if !error.is_out_of_reach() && !matches!(error.cause(), Some(crate::Cause::Time(_))) => {
            return Err(error);
        }
        _ => {}
    }
    Ok(answer)
}
