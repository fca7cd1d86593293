//! Proofs as a means to answers that no search or table reaches.

use mexly_check::periodic::Measure;
use mexly_check::{Proof, ProvedQuantity};
use mexly_context::{Context, Result};
use mexly_prove::{CountQuery, Counts};
use mexly_rules::Rules;

use super::Analysis;
use super::effort::Effort;
use super::methods::{Prover, period_in_words};
use crate::{Answer, Basis, Game, Question};

const LONGEST_HEADLINE: usize = 105;

/// Proves the game and answers from that. Without patience, it gives up after a few seconds.
pub fn answer_by_proof(question: Question<'_>) -> Result<Option<Answer>> {
    let Question { game, position, explain, context } = question;
    let Some(rules) = game.rules() else { return Ok(None) };
    let wanted = position.single().is_none().then_some(ProvedQuantity::Values);
    let Some(analysis) = prove(rules, wanted, context)? else { return Ok(None) };
    let Some(pattern) = analysis.pattern() else { return Ok(None) };
    let Some(solution) = pattern.solve(rules, position, context)? else { return Ok(None) };
    let mut answer = Answer::new(solution, Basis::Proof, headline(&analysis));
    if explain {
        answer.explanation.extend(analysis.hypotheses.after(&analysis.statement).lines().map(str::to_owned));
        answer.explanation.extend(pattern.explain(rules, context)?);
    }
    Ok(Some(answer))
}

/// The counts of a census and the statement that they rest on, if the game can be proved soon.
/// With `want_values`, the totals of Grundy values are included where they too can be proved.
pub fn count_by_proof(
    game: &Game,
    census: &CountQuery<'_>,
    want_values: bool,
    context: &Context,
) -> Result<Option<(Counts, String)>> {
    let Some(rules) = game.rules() else { return Ok(None) };
    let Some(analysis) = prove(rules, (!want_values).then_some(ProvedQuantity::Outcomes), context)? else {
        return Ok(None);
    };
    let Some(pattern) = analysis.pattern() else { return Ok(None) };
    Ok(pattern.count(rules, census, context)?.map(|counts| (counts, headline(&analysis))))
}

/// `None` if the game cannot have the wanted kind of theorem.
fn prove(rules: &Rules, wanted: Option<ProvedQuantity>, context: &Context) -> Result<Option<Analysis>> {
    if wanted == Some(ProvedQuantity::Values) && Measure::of(rules, ProvedQuantity::Values) != Some(Measure::Grundy) {
        return Ok(None);
    }
    let effort = Effort::of_shortcut(&context.clone().without_checkpoint());
    Prover { rules, claim: None, effort: &effort }.find(wanted, false)?.with_hypotheses(rules, None).map(Some)
}

/// The statement if it fits on a line, and otherwise what kind of proof there is.
fn headline(analysis: &Analysis) -> String {
    let statement = analysis.statement.split_whitespace().collect::<Vec<_>>().join(" ");
    match (analysis.certificate().map(|certificate| &certificate.proof), analysis.period) {
        (Some(Proof::Periodic(_)), Some(period)) => period_in_words(analysis.about, period),
        (Some(Proof::Automatic(proof)), _)
            if statement.len() > LONGEST_HEADLINE || !proof.description.is_complete(proof.about) =>
        {
            let (states, about) = (proof.automaton.states.len(), proof.about.name());
            let plural = if states == 1 { "" } else { "s" };
            format!("The {about} are read from {} digits by an automaton of {states} state{plural}", proof.numeration)
        }
        _ => statement,
    }
}
