//! Golden Nugget positions of any size, answered from the reduced forms of their heaps.
//!
//! Every heap but 0 has a positive Left stop, and a positive Right stop unless it reduces to `{1|0}`, two of which
//! make 1. So the reduced forms decide every sum: Right wins only by taking the whole of the only heap.

use foldhash::HashSet;
use mexly_context::{ByPlayer, Player, Result};
use mexly_engine::strategies::{answer_by_forms, offer_position, offer_rows, within_budget};
use mexly_engine::tunables::FORMS;
use mexly_engine::{
    Answer, Attempt, Basis, CellStream, Cost, Detail, FormQuery, FoundForm, Offer, Offers, Question, RowsQuery,
    Session, Strategy,
};
use mexly_numbers::fibonacci::fibonacci;
use mexly_numbers::{Int, Quadratic};
use mexly_rules::{Play, Position, Sum};
use mexly_solve::{Fate, Solution};
use mexly_values::{Style, Values};

use super::nugget::{
    Nugget, are_exact, bit_groups, of_sum, place_among_switches, reduced_sum, right_stop, ternary_digits,
};

pub(super) const NUGGET_PAPER: &str =
    "Larsson, McKay, Nowakowski and Siegel, Finding Golden Nuggets by Reduction (arXiv:1510.07155)";

/// Up to this heap a search also gives the canonical form, in a moment.
const LARGEST_SEARCHED: usize = 1000;
/// Above this heap only the moves that take or leave a few tokens are listed.
const LARGEST_FULLY_LISTED: usize = 10_000;
const FEW: usize = 8;
const MOST_EXPLAINED_HEAPS: usize = 20;

const METHOD: &str = "the reduced forms of Golden Nugget";

pub(super) struct NuggetTheorem;

impl Strategy for NuggetTheorem {
    fn position<'a>(&'a self, session: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        Ok(vec![offer_position(METHOD, question, |question| answer(session, question))])
    }

    fn rows<'a>(&'a self, session: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        Ok(vec![offer_rows(METHOD, query, |question| answer(session, question))])
    }

    /// A canonical form only where the reduced form is known to be that, and the search would be slow.
    fn form<'a>(&'a self, _: &'a Session, query: FormQuery<'a, '_>) -> Offers<'a, FoundForm> {
        let FormQuery { position, is_reduced, store, context, .. } = query;
        Ok(vec![Offer::new(METHOD, Cost::FOREMOST, move |_, _| {
            let forms = of_sum(position, context)?;
            let is_inexact = || is_small(position) || !are_exact(position, &forms);
            if query.game.conventions().play != Play::Normal || !is_reduced && is_inexact() {
                return Ok(Attempt::Declined);
            }
            let value = Some(reduced_sum(position, &forms, store.borrow_mut().0)?);
            Ok(Attempt::Done(FoundForm { value, basis: Basis::Theorem }))
        })])
    }
}

fn is_small(position: &Sum) -> bool {
    position.parts.iter().all(|part| part.position[0] <= LARGEST_SEARCHED.into())
}

fn answer(session: &Session, question: Question<'_>) -> Result<Option<Answer>> {
    let Question { game, position, context, .. } = question;
    if game.conventions().play != Play::Normal {
        return Ok(None);
    }
    let heaps = || position.parts.iter().map(|part| &part.position[0]);
    let digits = heaps().map(|heap| ternary_digits(heap, context)).collect::<Result<Vec<_>>>()?;
    let forms: Vec<Nugget> = digits.iter().map(|digits| Nugget::of_digits(digits)).collect();
    let mut values = Values::new(context);
    let searched = if is_small(position) { answer_by_forms(session, question)? } else { None };
    let mut answer = searched.map_or_else(|| by_theorem(question, &forms), Ok)?;
    answer.why = Some(why(position, answer.solution.first).to_owned());
    if let (Some([heap]), &[Nugget::Switch(n)]) = (position.single().map(Position::as_slice), forms.as_slice()) {
        let next = forms[0].heap(&(place_among_switches(heap, n) + 1), context)?;
        // The largest Fibonacci number up to the heap is then F(k - 2). It is the top digit's weight, or the next.
        let top = 2 * digits[0].len();
        let shift = top + usize::from(fibonacci(top + 1) <= *heap) + 2;
        answer.details.extend([
            Detail { key: "next_heap", label: "Next heap with this reduced form", value: next.to_string() },
            Detail { key: "least_shift", label: "Adding F(k) keeps it for every k from", value: shift.to_string() },
        ]);
    }
    if question.explain {
        for ((heap, digits), form) in heaps().zip(&digits).zip(&forms).take(MOST_EXPLAINED_HEAPS) {
            let reduced = form.reduced_form(&mut values).and_then(|value| values.write(value, Style::Text))?;
            answer.explanation.extend(explain(heap, digits, form, &reduced));
        }
    }
    Ok(Some(answer))
}

fn by_theorem(question: Question<'_>, forms: &[Nugget]) -> Result<Answer> {
    let Question { position, context, .. } = question;
    let (mut solution, mut seen) = (Solution::default(), HashSet::default());
    for (index, part) in position.parts.iter().enumerate().filter(|(_, part)| seen.insert(&part.position)) {
        let heap = &part.position[0];
        let amounts: Vec<Int> = match usize::try_from(heap) {
            Ok(heap) if heap <= LARGEST_FULLY_LISTED => (1..=heap).rev().map(Int::from).collect(),
            _ => {
                solution.more_moves = true;
                (0..FEW).map(|left| heap - left).chain((1..=FEW).rev().map(Int::from)).collect()
            }
        };
        for amount in amounts {
            context.check()?;
            let mover = if is_lower(&amount) { Player::Left } else { Player::Right };
            let to = position.replacing(index, &Position::from_iter([heap - amount]).into());
            if !wins_first(&to)[mover.opponent()] {
                let held: usize = solution.moves.0.iter().map(Vec::len).sum();
                // The text of the answer takes as much again.
                context.check_memory(2 * held as u128 * to.bytes() as u128)?;
                solution.add_move(mover, to.into());
            }
        }
    }
    solution.first = ByPlayer(wins_first(position).0.map(Fate::from_win));
    let mut answer = Answer::new(solution, Basis::Theorem, NUGGET_PAPER);
    answer.reduced = within_budget(FORMS[1], context, |context| {
        let values = &mut Values::new(context);
        reduced_sum(position, forms, values).and_then(|total| values.export(total))
    })?;
    answer.value = answer.reduced.clone().filter(|_| are_exact(position, forms));
    Ok(answer)
}

fn is_lower(number: &Int) -> bool {
    Quadratic::phi().beatty_index(number).is_some()
}

/// Up to two of the heaps that are not empty.
fn first_heaps(sum: &Sum) -> Vec<&Int> {
    let heaps = sum.parts.iter().flat_map(|part| std::iter::repeat_n(&part.position[0], part.copies.min(2) as usize));
    heaps.filter(|heap| !heap.is_zero()).take(2).collect()
}

fn wins_first(sum: &Sum) -> ByPlayer<bool> {
    let heaps = first_heaps(sum);
    ByPlayer([!heaps.is_empty(), matches!(heaps[..], [only] if !is_lower(only))])
}

fn why(position: &Sum, first: ByPlayer<Fate>) -> &'static str {
    match (first_heaps(position).len(), first[Player::Right]) {
        (0, _) => "there is nothing to take.",
        (1, Fate::Win) => "the heap is in the upper Wythoff sequence.",
        (1, _) => "the heap is in the lower Wythoff sequence.",
        _ => "with two or more heaps, both stops of the sum are positive.",
    }
}

fn explain(heap: &Int, digits: &[u8], form: &Nugget, reduced: &str) -> [String; 2] {
    let written: String = digits.iter().map(|digit| char::from(b'0' + digit)).collect();
    let reason = match form {
        Nugget::Number(_) if digits.is_empty() => "It has no moves, so it is exactly".to_owned(),
        Nugget::Number(_) => format!(
            "The lowest digit is 0, and no 0 comes right after the 1s that follow it, so the heap is a number. Each \
             further digit gives bits: 0 gives 0, 2 gives 11, and 1 gives 10, or 1 if only 1s lie between it and a 2 \
             before it. That makes 0.{} in binary, or exactly",
            bit_groups(digits).collect::<Vec<_>>().join(" ")
        ),
        Nugget::NearOne => "The lowest digit is 1, and no 2 comes right after the opening 1s, so it reduces to".into(),
        Nugget::Switch(0) => "The lowest digit is not 0, and the first that is not 1 is 2, so it reduces to".into(),
        Nugget::Switch(n) => format!(
            "The lowest digit is 0, and the next digit that is not 1 is a 0, {n} places up. With s({n}) = 2/3 * (1 - 1/4^{n}) = {}, \
             it reduces to {{1|s({n})}} =",
            right_stop(*n)
        ),
    };
    let written = if digits.is_empty() { "0" } else { &written };
    [
        format!("In the weights 1, 3, 8, 21, ..., the heap {heap} has the digits {written}, lowest first."),
        format!("{reason} {reduced}."),
    ]
}
