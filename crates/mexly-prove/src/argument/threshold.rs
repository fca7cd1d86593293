//! The olympiad argument for Euclid's game: a ratio t with t^2 = a*t + 1 is a threshold because t - a = 1/t.

use mexly_check::Verdict;
use mexly_check::automatic::Argument;
use mexly_numbers::{Int, Quadratic};
use mexly_rules::{Cond, Expr};

use super::algebra::{Case, Form};
use super::search::{Search, passes};
use super::spelling::multiples;
use crate::fit::factor;

/// The ratio above 1 that the condition compares two heaps by, if t - 1/t is whole, and that whole number.
fn threshold(cases: &[Case]) -> Option<(Quadratic, Int)> {
    cases.iter().flatten().find_map(|test| {
        let Cond::Sign(_, real) = test else { return None };
        let [(first, _), (second, _)] = &multiples(real)?[..] else { return None };
        let ratio = first.times(&second.reciprocal()?)?.scaled(&Int::NEG_ONE);
        let ratio = if ratio.floor() >= Int::ONE { ratio } else { ratio.reciprocal()? };
        let (gap, whole) = (ratio.minus(&ratio.reciprocal()?)?, ratio.floor());
        (whole >= Int::ONE && gap == whole.clone().into()).then_some((ratio, whole))
    })
}

/// Adds the estimates that make the steps about multiples plain, where the checker confirms them.
pub fn add_estimates(&Search { sample, cases, steps }: &Search<'_>, argument: &mut Argument) -> Verdict<()> {
    let Some((ratio, whole)) = threshold(cases) else { return Ok(()) };
    let (speller, names) = (sample.speller(), &sample.vocabulary.names);
    let t = factor(&ratio, speller.glossary);
    let t = if t.contains('/') { format!("({t})") } else { t };
    let times = if whole.is_one() { String::new() } else { format!("{whole}*") };
    argument.identities = vec![format!("{t}^2 == {times}{t} + 1"), format!("{t} - {whole} == 1/{t}")];
    let named = |(x, y): (usize, usize)| (&names[x], &names[y], Form::of(&Expr::Coordinate(y)));
    for at in 0..argument.exits.len() {
        let Some((x, y, unit)) = steps.multiple(argument.exits[at].rule).map(named) else { continue };
        let next = speller.expr(&unit.times(&whole + Int::ONE).expr()).unwrap_or_default();
        let mut exit = argument.exits[at].clone();
        exit.facts =
            vec![format!("{x} < {t}*{y} < {next}"), format!("{x} - {times}{y} < ({t} - {whole})*{y} == {y}/{t}")];
        if passes(steps.check_exit(&argument.exits[..at], &exit))? {
            argument.exits[at] = exit;
        }
    }
    for at in 0..argument.replies.len() {
        let Some((x, y, _)) = steps.multiple(argument.replies[at].rule).map(named) else { continue };
        let (mut replies, last) = (argument.replies.clone(), format!("{x} % {y} + {times}{y}"));
        replies[at].facts =
            vec![format!("{x} % {y} <= {y}/{t}"), format!("{last} <= {y}/{t} + {times}{y} == {t}*{y} < {x}")];
        if replies[at].when.is_none() && passes(steps.check_replies(&replies))? {
            argument.replies = replies;
        }
    }
    Ok(())
}
