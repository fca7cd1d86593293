//! Proofs as a means to answers that no search or table reaches.

use mexly_check::About;
use mexly_check::periodic::Measure;
use mexly_context::{Context, Result};
use mexly_prove::{Census, Counts};
use mexly_rules::Rules;

use super::Analysis;
use super::effort::Effort;
use super::methods::Prover;
use crate::{Answer, Basis, Game, Question};

/// Proves the game and answers from that. Without patience, it gives up after a few seconds.
pub fn answer_by_proof(question: Question<'_>) -> Result<Option<Answer>> {
    let Question { game, position, explain, context } = question;
    let Some(rules) = game.rules() else { return Ok(None) };
    let wanted = position.single().is_none().then_some(About::Values);
    let Some(analysis) = prove(rules, wanted, context)? else { return Ok(None) };
    let Some(pattern) = analysis.pattern() else { return Ok(None) };
    let Some(solution) = pattern.solve(rules, position, context)? else { return Ok(None) };
    let mut answer = Answer::new(solution, Basis::Proof, headline(&analysis));
    if explain {
        answer.explanation.extend(analysis.statement.lines().map(str::to_owned));
        answer.explanation.extend(pattern.explain(rules, context)?);
    }
    Ok(Some(answer))
}

/// The counts of a census and the statement that they rest on, if the game can be proved soon.
/// With `want_values`, the totals of Grundy values are included where they too can be proved.
pub fn count_by_proof(
    game: &Game,
    census: &Census<'_>,
    want_values: bool,
    context: &Context,
) -> Result<Option<(Counts, String)>> {
    let Some(rules) = game.rules() else { return Ok(None) };
    let Some(analysis) = prove(rules, (!want_values).then_some(About::Outcomes), context)? else { return Ok(None) };
    let Some(pattern) = analysis.pattern() else { return Ok(None) };
    Ok(pattern.count(rules, census, context)?.map(|counts| (counts, headline(&analysis))))
}

/// `None` if the game cannot have the wanted kind of theorem.
fn prove(rules: &Rules, wanted: Option<About>, context: &Context) -> Result<Option<Analysis>> {
    if wanted == Some(About::Values) && Measure::of(rules, About::Values) != Some(Measure::Grundy) {
        return Ok(None);
    }
    let effort = Effort::of_shortcut(&context.clone().without_checkpoint());
    Prover { rules, claim: None, effort: &effort }.find(wanted, false).map(Some)
}

/// The statement on one line, and for a long periodic one only its period.
fn headline(analysis: &Analysis) -> String {
    match analysis.period.filter(|_| analysis.kind == Some("periodic")) {
        Some(period) => {
            format!("The {} have period {} from heap {} on", analysis.about.name(), period.period, period.preperiod)
        }
        None => analysis.statement.split_whitespace().collect::<Vec<_>>().join(" "),
    }
}
