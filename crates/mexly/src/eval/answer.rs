//! Solves partizan and scoring positions through their values, where those come at a fair price.

use mexly_context::{Cause, Player, Result};
use mexly_numbers::integer::bit_length;
use mexly_rules::Play;
use mexly_solve::values::Valuer;
use mexly_values::{Forms, Store, Style, Theory, Value, Values};

use crate::{Answer, Basis, Detail, Question};

/// Roughly how many of a store's steps take a second.
const STEPS_PER_SECOND: u64 = 100_000_000;
/// Where the outcome is what counts, and other methods find it far sooner.
const BRIEF: u64 = STEPS_PER_SECOND / 5;
const USUAL: u64 = 3 * STEPS_PER_SECOND;
/// Where moves split positions, and any other method must search whole sums.
const GENEROUS: u64 = 30 * STEPS_PER_SECOND;

/// The value, the reduced form and each player's moves. `None` if the game is impartial, has no such values, or they
/// are too costly; who wins is then left to methods that build none.
pub fn answer(question: Question<'_>) -> Result<Option<Answer>> {
    let Question { game, position, context, .. } = question;
    let conventions = game.ruleset().conventions();
    let has_large_heap = game.rules().is_some()
        && position.parts.iter().flat_map(|part| &part.position).any(|heap| bit_length(heap) > 20);
    if conventions.play == Play::Scoring {
        let steps = if game.rules().is_some() { BRIEF } else { USUAL };
        return Ok(within(steps, &mut Forms::new(context), |forms| for_score(question, forms))?.flatten());
    }
    if !conventions.partizan || !conventions.has_additive_values() {
        return Ok(None);
    }
    let steps = match (has_large_heap, conventions.splits) {
        (true, _) => BRIEF,
        (false, true) => GENEROUS,
        (false, false) => USUAL,
    };
    Ok(within(steps, &mut Values::new(context), |values| for_last_move(question, values))?.flatten())
}

/// `None` if `work`, whose result the answer can do without, is too costly.
pub(crate) fn within_budget<T>(values: &mut Values, work: impl FnOnce(&mut Values) -> Result<T>) -> Result<Option<T>> {
    within(USUAL, values, work)
}

/// A time limit buys more steps, but half of the time is always left for other methods.
fn within<G: Theory, T>(
    steps: u64,
    store: &mut Store<G>,
    work: impl FnOnce(&mut Store<G>) -> Result<T>,
) -> Result<Option<T>> {
    let context = store.context().clone();
    let share = context.time_left().map(|left| left / 2);
    let bought =
        share.filter(|_| context.is_patient()).map_or(0, |share| share.as_secs().saturating_mul(STEPS_PER_SECOND));
    store.set_context(&share.into_iter().fold(context.clone(), |context, share| context.with_time_limit(share)));
    store.set_budget(Some(steps.max(bought)));
    let result = work(store);
    store.set_budget(None);
    store.set_context(&context);
    match result {
        Err(error) if error.is_out_of_reach() || matches!(error.cause(), Some(Cause::Time(_))) => Ok(None),
        result => result.map(Some),
    }
}

fn for_last_move(question: Question<'_>, values: &mut Values) -> Result<Option<Answer>> {
    let (ruleset, mut valuer) = (question.game.ruleset(), Valuer::default());
    let Some((value, solution)) = valuer.solve(ruleset, question.position, values)? else { return Ok(None) };
    let mut answer = Answer::new(solution, Basis::Search, "canonical forms");
    answer.value = Some(values.write(value, Style::Text)?);
    answer.reduced = Some(values.reduced(value).and_then(|reduced| values.write(reduced, Style::Text))?);
    if question.explain {
        for part in question.position.parts.iter().filter(|_| question.position.single().is_none()) {
            let alone = part.position.clone().into();
            let Some(value) = valuer.value(ruleset, &alone, values)? else { continue };
            let (name, value) = (question.game.format_position(&alone), values.write(value, Style::Text)?);
            answer.explanation.push(format!("The component {name} has the canonical form {value}."));
        }
        answer.explanation.extend(explain(value, values)?);
    }
    Ok(Some(answer))
}

fn explain(value: Value, values: &mut Values) -> Result<[String; 2]> {
    let zero = values.zero()?;
    let (relation, winner) = match values.compare(value, zero)? {
        Some(std::cmp::Ordering::Greater) => ("is greater than", "Left wins"),
        Some(std::cmp::Ordering::Less) => ("is less than", "Right wins"),
        Some(std::cmp::Ordering::Equal) => ("equals", "the player to move loses"),
        None => ("is confused with", "the player to move wins"),
    };
    let (mean, temperature) = (values.mean(value)?, values.temperature(value)?);
    let [left, right] = Player::BOTH.map(|player| values.stop(value, player));
    Ok([
        format!(
            "The value {relation} 0, so {winner}. A move wins if it leaves at least 0 for Left, or at most 0 for Right."
        ),
        format!(
            "The Left stop is {left} and the Right stop {right}. The mean is {mean} and the temperature {temperature}."
        ),
    ])
}

fn for_score(question: Question<'_>, forms: &mut Forms) -> Result<Option<Answer>> {
    let solved = Valuer::default().solve_for_score(question.game.ruleset(), question.position, forms)?;
    let Some((form, solution)) = solved else { return Ok(None) };
    let mut answer = Answer::new(solution, Basis::Search, "scoring forms");
    match forms.offence(form)? {
        None => answer.value = Some(forms.write(form, Style::Text)?),
        Some(offence) => {
            answer.details.push(Detail {
                key: "not_guaranteed",
                label: "No value, as it is not guaranteed",
                value: offence,
            });
        }
    }
    if question.explain {
        answer.explanation = Player::BOTH.map(|player| explain_stop(&answer, player)).into_iter().flatten().collect();
    }
    Ok(Some(answer))
}

fn explain_stop(answer: &Answer, player: Player) -> Option<String> {
    let (name, stop) = (player.name(), &answer.solution.stops.as_ref()?[player]);
    Some(if answer.solution.moves[player].is_empty() {
        format!("{name} has no move, so on {name}'s turn play ends with a lead of {stop} for Left.")
    } else {
        format!(
            "For each of {name}'s best moves, its score and the opponent's best play after it give Left a lead of {stop}."
        )
    })
}
