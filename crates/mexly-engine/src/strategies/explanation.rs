//! Explains a searched answer by the position's options, as one would on paper.

use mexly_context::{Player, Result};
use mexly_rules::{Conventions, Ending, Play, sum_options};
use mexly_solve::search::Solver;
use mexly_solve::table::Kernel;
use mexly_solve::{Fate, Solution, ValueKind};

use crate::tunables::EXPLANATION;
use crate::{Answer, Basis, Question};

const MOST_LINES: usize = 30;

/// The answer that `kernel` found, with its explanation if that is asked for.
pub(super) fn searched(question: Question, found: Solution, kernel: Kernel, solver: &mut Solver) -> Result<Answer> {
    let answer = Answer::new(found, Basis::Search, kernel.name());
    if !question.explain {
        return Ok(answer);
    }
    let question = Question { context: &question.context.clone().with_work_limit(EXPLANATION), ..question };
    let worked = match answer.solution.outcome() {
        None => Ok(Vec::new()),
        Some(_) if question.position.single().is_none() && answer.solution.grundy.is_some() => parts(question, solver),
        Some(_) => options(question, &answer, solver),
    };
    let mut explanation = match worked {
        Err(error) if error.is_out_of_reach() => vec!["The options are too many to go through here.".to_owned()],
        worked => worked?,
    };
    explanation.insert(0, format!("Kernel: {}.", answer.method));
    Ok(Answer { explanation, ..answer })
}

fn parts(Question { game, position, context, .. }: Question<'_>, solver: &mut Solver<'_>) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for part in position.parts.iter().take(MOST_LINES) {
        let Some(value) = solver.grundy(&part.position, context)? else { continue };
        lines.push(format!("  {} has value {value}", game.format_position(&part.position.clone().into())));
    }
    lines.extend(elision(position.parts.len()));
    lines.push("The value of a sum is the xor of its parts' values, and a winning move makes that 0.".to_owned());
    Ok(lines)
}

fn options(question: Question<'_>, answer: &Answer, solver: &mut Solver<'_>) -> Result<Vec<String>> {
    let Question { game, position, context, .. } = question;
    let conventions = game.conventions();
    let (mut lines, mut is_over) = (Vec::new(), true);
    for &mover in conventions.players() {
        let who = if let [_] = conventions.players() { "The player to move" } else { mover.name() };
        let options = sum_options(game, position, mover, context)?;
        if options.is_empty() {
            lines.push(why_play_is_over(question, who, mover, answer)?);
            continue;
        }
        is_over = false;
        lines.push(format!("{who} can move to:"));
        for option in options.iter().take(MOST_LINES) {
            let worth = if ValueKind::of(conventions) == ValueKind::Score {
                let lead = &solver.stops(&option.to, context)?[mover.opponent()];
                format!("for {} points, after which {} gains {lead} in all", option.score, Player::Left.name())
            } else if let Some(value) = solver.grundy_of_sum(&option.to, context)? {
                format!("of value {value}")
            } else {
                match solver.fate(&option.to, mover.opponent(), context)? {
                    Fate::Win => "where the opponent wins",
                    Fate::Lose => "where the opponent loses",
                    Fate::Draw => "a draw",
                    Fate::Unknown => "which is not settled",
                }
                .to_owned()
            };
            lines.push(format!("  {}, {worth}", game.format_position(&option.to)));
        }
        lines.extend(elision(options.len()));
    }
    if let Some(value) = &answer.solution.grundy {
        lines.push(format!("The least value that no option has is {value}. A winning move goes to value 0."));
    } else if conventions.block > 0 && !is_over {
        lines.push(blocking_rule(conventions));
    }
    Ok(lines)
}

fn why_play_is_over(question: Question<'_>, who: &str, mover: Player, answer: &Answer) -> Result<String> {
    let Question { game, position, context, .. } = question;
    let result = if answer.solution.first[mover] == Fate::Win { "wins" } else { "loses" };
    for part in &position.parts {
        if game.ending(&part.position, context)?.is_some_and(|ending| ending != Ending::Exhausted) {
            return Ok(format!("{who} {result}, since an ending of the rules applies here."));
        }
    }
    let is_misere = game.conventions().play == Play::Misere;
    let misere = if is_misere { format!(", and in misere play that {result}") } else { String::new() };
    Ok(format!("{who} has no move{misere}."))
}

fn blocking_rule(Conventions { block, play, .. }: Conventions) -> String {
    let start = format!("The opponent may forbid {block} of them, so it takes {} good moves to win.", block + 1);
    let misere = " In misere play it is also enough that every move is good: if all are forbidden, the player has no \
                  move and wins.";
    if play == Play::Misere { start + misere } else { start }
}

fn elision(count: usize) -> Option<String> {
    (count > MOST_LINES).then(|| format!("  and {} more", count - MOST_LINES))
}
