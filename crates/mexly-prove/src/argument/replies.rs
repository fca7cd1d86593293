//! Finds a few moves, each given by a formula, of which one leads from any other position to a good one.

use std::cmp::Reverse;

use mexly_check::automatic::Reply;
use mexly_check::{Failure, Verdict, ensure};
use mexly_context::{Result, Work};
use mexly_rules::{Cond, Expr, Operator, Relation};

use super::algebra::{Form, at, binary, expr_with, minus, number, test_with};
use super::amounts::{limits, slots, solutions};
use super::sample::{Point, Sample, some_of};
use super::search::Search;
use crate::automatic::lemma_words::factor_words;
use crate::needed::keep_needed;

const MOST_REPLIES: usize = 24;
/// Every move is tried at so many positions, and so many of the best at all.
const TRIAL_POSITIONS: usize = 48;
const FINALISTS: usize = 12;
/// A case is described in full, not just told from the later ones, if that takes at most so many more letters.
const PRICE_OF_FULL_CASE: usize = 48;
/// A move like Euclid's is tried with each number of multiples below this left over.
const MULTIPLES_LEFT: u8 = 4;
const WORK_PER_TEST: Work = Work(2000);

/// A move by a formula, which aims at one case of the condition.
struct Plan {
    /// It lacks only where it applies.
    reply: Reply,
    /// All the tests that a position must pass for the move to be legal and to meet that case.
    needs: Cond,
}

impl Plan {
    fn length(&self) -> usize {
        self.reply.amounts.iter().chain(&self.reply.target).map(String::len).sum()
    }
}

pub fn find(search @ &Search { sample, cases, steps }: &Search<'_>) -> Verdict<Vec<Reply>> {
    let neighbours = || steps.symmetry().iter().flat_map(|class| class.windows(2));
    let is_in_order = |point: &&Point| neighbours().all(|pair| point.heaps[pair[0]] >= point.heaps[pair[1]]);
    let playing = Vec::from_iter(sample.points.iter().filter(|point| point.has_lost.is_none()).filter(is_in_order));
    let mut left = Vec::from_iter(playing.iter().copied().filter(|point| !point.is_good));
    let (mut plans, mut replies) = (Vec::new(), Vec::new());
    // A proof has only the prime factors that it needs.
    for (rule, factor) in steps.factors() {
        let [when, ..] = factor_words(sample.rules, factor);
        let [served, others] =
            sample.split(&left, &sample.rules.compile_condition(&when, "step", &[], sample.context)?.term)?;
        let reply = Reply { when: Some(when), rule, factor: Some(factor.clone()), ..Reply::default() };
        replies.extend((!served.is_empty()).then_some(reply));
        left = others;
    }
    for rule in 0..sample.rules.moves.len() {
        for kind in 0..cases.len() {
            plans.extend(plans_for(search, rule, kind)?);
        }
    }
    let chosen = choose(sample, &plans, &left)?;
    for (place, Plan { reply, needs }) in chosen.iter().enumerate() {
        let [served, unserved] = sample.split(&left, needs)?;
        let later = Cond::Or(chosen[place + 1..].iter().map(|plan| plan.needs.clone()).collect());
        let ([_, own], tests) =
            (sample.split(&served, &later)?, Vec::from_iter(needs.conjuncts().into_iter().cloned()));
        let when = if steps.multiple(reply.rule).is_some() {
            // The cases are about a remainder, which no fitted formula mentions.
            sample.fewest_tests(&served, &unserved, &tests)?.ok_or(Failure::rejected("a case has no description"))?
        } else {
            let full = sample.describe(&own, &sample.split(&playing, needs)?[1], &tests);
            match (full, sample.describe(&own, &unserved, &tests)?) {
                (Ok(full), brief) if full.length() <= brief.length() + PRICE_OF_FULL_CASE => full,
                (Err(Failure::Error(error)), _) => return Err(error.into()),
                (_, brief) => brief,
            }
        };
        [_, left] = sample.split(&left, &when.condition)?;
        replies.push(Reply { when: when.text, ..reply.clone() });
    }
    Ok(replies)
}

fn plans_for(&Search { sample, cases, steps }: &Search<'_>, index: usize, kind: usize) -> Result<Vec<Plan>> {
    let (rule, case, multiple) = (&sample.rules.moves[index], &cases[kind], steps.multiple(index));
    let speller = sample.speller();
    let (result, slots) = (&rule.result[0].coordinates, slots(rule));
    let aims = |target: &[Expr]| {
        let natural = target.iter().map(|heap| Cond::Compare(Relation::GreaterOrEqual, heap.clone(), number(0)));
        let required = sample.rules.requirements.iter().flat_map(|each| each.condition.conjuncts());
        Vec::from_iter(case.iter().chain(required).map(|test| test_with(test, &at(target))).chain(natural))
    };
    let mut moves = Vec::new();
    if let Some((falling, unit)) = multiple {
        let [x, y] = [falling, unit].map(Expr::Coordinate);
        let [quotient, remainder] = [Operator::Divide, Operator::Remainder].map(|by| binary(by, x.clone(), y.clone()));
        for left in 0..MULTIPLES_LEFT {
            let mut target = result.clone();
            target[falling] = match Form::of(&y).times(left) {
                _ if left == 0 => remainder.clone(),
                more => binary(Operator::Add, remainder.clone(), more.expr()),
            };
            // It follows from the rule's own limits, but can be said without a quotient.
            let has_enough = Cond::Compare(Relation::GreaterOrEqual, x.clone(), Form::of(&y).times(left + 1).expr());
            moves.push((vec![minus(&quotient, &number(left))], Some((target, vec![has_enough]))));
        }
    } else {
        let solved = solutions(rule, &[limits(rule), aims(result)].concat(), sample.context)?;
        moves.extend(solved.into_iter().map(|amounts| (amounts, None)));
    }
    let mut plans = Vec::new();
    for (amounts, known) in moves {
        let turn = Vec::from_iter(slots.iter().copied().map(Expr::Variable).zip(amounts.iter().cloned()));
        let (target, more) =
            known.unwrap_or_else(|| (result.iter().map(|heap| expr_with(heap, &turn)).collect(), Vec::new()));
        let mut needs =
            Vec::from_iter([more, limits(rule), aims(&target)].iter().flatten().map(|it| test_with(it, &turn)));
        sample.context.count(WORK_PER_TEST * needs.len() as u64);
        sample.context.check()?;
        needs.retain(|test| *test != Cond::Constant(true));
        let amounts = if multiple.is_some() { Some(Vec::new()) } else { speller.exprs(&amounts) };
        if let (Some(amounts), Some(target)) = (amounts, speller.exprs(&target))
            && !needs.contains(&Cond::Constant(false))
        {
            let reply = Reply { rule: index, amounts, target, kind, ..Reply::default() };
            plans.push(Plan { reply, needs: Cond::And(needs) });
        }
    }
    Ok(plans)
}

/// Takes the plan that serves the most positions, again and again, and then drops those that the others make needless.
fn choose<'p>(sample: &Sample<'_>, plans: &'p [Plan], points: &[&Point]) -> Verdict<Vec<&'p Plan>> {
    let best = |among: Vec<usize>, points: &[&Point], most: usize| {
        let merit = |plan: usize| {
            let served = sample.split(points, &plans[plan].needs)?[0].len();
            Ok((Reverse(served), plans[plan].length(), plan))
        };
        let mut ranked = among.into_iter().map(merit).collect::<Result<Vec<_>>>()?;
        ranked.sort_unstable();
        Verdict::Ok(Vec::from_iter(ranked.iter().take(most).filter(|each| each.0.0 > 0).map(|each| each.2)))
    };
    let (mut chosen, mut left) = (Vec::new(), points.to_vec());
    while !left.is_empty() {
        ensure!(chosen.len() < MOST_REPLIES, "the winning moves have too many cases");
        let finalists = best((0..plans.len()).collect(), &some_of(&left, TRIAL_POSITIONS), FINALISTS)?;
        let plan = best(finalists, &left, 1)?.pop().ok_or(Failure::rejected("a winning move has no formula"))?;
        [_, left] = sample.split(&left, &plans[plan].needs)?;
        chosen.push(plan);
    }
    let serves = |&plan: &usize| {
        let served = points.iter().map(|point| sample.holds(&plans[plan].needs, &point.heaps));
        Ok((plan, served.collect::<Result<Vec<_>>>()?))
    };
    let mut serving = chosen.iter().rev().map(serves).collect::<Result<Vec<_>>>()?;
    keep_needed(&mut serving, |rest| (0..points.len()).all(|at| rest.iter().any(|plan| plan.1[at])));
    let mut chosen = Vec::from_iter(serving.into_iter().map(|plan| plan.0));
    chosen.sort_by_key(|&plan| (plans[plan].reply.rule, plans[plan].length(), plan));
    Ok(chosen.into_iter().map(|plan| &plans[plan]).collect())
}
