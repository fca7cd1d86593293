//! Solves partizan and scoring positions through their values, where those come at a fair price.

use mexly_context::memory::beside;
use mexly_context::{Cause, Error, Player, Result, Work};
use mexly_numbers::integer::bit_length;
use mexly_numbers::ops::UnsignedAbs;
use mexly_rules::Play;
use mexly_solve::values::Valuer;
use mexly_values::{Store, Style, Theory, Value, Values};

use crate::tunables::FORMS;
use crate::{Answer, Attempt, Basis, Cost, Detail, FormQuery, Need, Offer, Offers, Question, Session, Strategy};

const METHOD: &str = "a search for values";
/// What one of a store's steps takes.
const WORK_PER_STEP: u64 = 10;

pub struct Forms;

impl Strategy for Forms {
    fn position<'a>(&'a self, _: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        let run = move |_: &_, _: Option<&_>| answer_by_forms(question).map(Attempt::from);
        Ok(Vec::from_iter((question.need != Need::Winner).then(|| Offer::new(METHOD, Cost::FOREMOST, run))))
    }

    fn form<'a>(&'a self, session: &'a Session, query: FormQuery<'a, '_>) -> Offers<'a, Option<Value>> {
        let FormQuery { game, position, is_reduced, store, context } = query;
        Ok(vec![Offer::new(METHOD, Cost::FOREMOST, move |_, _| {
            let (values, valuer) = &mut *store.borrow_mut();
            if game.conventions().partizan {
                let find = if is_reduced { Valuer::reduced } else { Valuer::value };
                return find(valuer, game, position, values).map(Attempt::Done);
            }
            let question = Question { game, position, need: Need::Grundy, explain: false, context };
            let answer =
                beside(values.bytes() as u128, context, |context| session.position(Question { context, ..question }))?;
            match answer.solution.grundy {
                Some(grundy) if is_reduced && !grundy.is_zero() => values.zero().map(Some),
                Some(grundy) => values.nimber(grundy.unsigned_abs()).map(Some),
                None if answer.basis == Basis::Search => Ok(None),
                None => Err(Error::too_large("no value was found: the position is too large")
                    .help("outcome(...) or `mexly solve` may still tell who wins")),
            }
            .map(Attempt::Done)
        })])
    }
}

/// The value, the reduced form and each player's moves. `None` if the game is impartial, has no such values, or they
/// are too costly; who wins is then left to methods that build none.
pub fn answer_by_forms(question: Question<'_>) -> Result<Option<Answer>> {
    let Question { game, position, context, .. } = question;
    let conventions = game.conventions();
    let has_large_heap = game.rules().is_some()
        && position.parts.iter().flat_map(|part| &part.position).any(|heap| bit_length(heap) > 20);
    let [brief, usual, generous] = FORMS;
    if conventions.play == Play::Scoring {
        let steps = if game.rules().is_some() { brief } else { usual };
        return Ok(within(steps, &mut mexly_values::Forms::new(context), |forms| for_score(question, forms))?.flatten());
    }
    if !conventions.partizan || !conventions.has_additive_values() {
        return Ok(None);
    }
    let steps = match (has_large_heap, conventions.splits) {
        (true, _) => brief,
        (false, true) => generous,
        (false, false) => usual,
    };
    Ok(within(steps, &mut Values::new(context), |values| for_last_move(question, values))?.flatten())
}

/// `None` if `work`, whose result the answer can do without, is too costly.
pub fn within_budget<T>(values: &mut Values, work: impl FnOnce(&mut Values) -> Result<T>) -> Result<Option<T>> {
    within(FORMS[1], values, work)
}

/// A time limit buys more steps, but half of the time is always left for other methods.
fn within<G: Theory, T>(
    steps: Work,
    store: &mut Store<G>,
    work: impl FnOnce(&mut Store<G>) -> Result<T>,
) -> Result<Option<T>> {
    let context = store.context().clone();
    let share = context.time_left().map(|left| left / 2);
    let bought = share.filter(|_| context.is_patient()).map_or(0, |share| Work::seconds(share.as_secs()).0);
    store.set_context(&share.into_iter().fold(context.clone(), |context, share| context.with_time_limit(share)));
    store.set_budget(Some(steps.0.max(bought) / WORK_PER_STEP));
    let result = work(store);
    store.set_budget(None);
    store.set_context(&context);
    match result {
        Err(error) if error.is_out_of_reach() || matches!(error.cause(), Some(Cause::Time(_))) => Ok(None),
        result => result.map(Some),
    }
}

fn for_last_move(question: Question<'_>, values: &mut Values) -> Result<Option<Answer>> {
    let (ruleset, mut valuer) = (question.game, Valuer::default());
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

fn for_score(question: Question<'_>, forms: &mut mexly_values::Forms) -> Result<Option<Answer>> {
    let solved = Valuer::default().solve_for_score(question.game, question.position, forms)?;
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
