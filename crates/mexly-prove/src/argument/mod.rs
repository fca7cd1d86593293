//! Proofs that a student could hand in: where play ends, why no move keeps the condition, and the winning moves.
//!
//! Steps are guessed from a `sample` of small positions. Only what the checker has verified reaches `wording`.

mod algebra;
mod amounts;
mod exits;
mod quantity;
mod replies;
mod sample;
mod search;
mod spelling;
mod threshold;
mod wording;

use mexly_check::automatic::{Argument, CheckedArgument, Steps};
use mexly_check::{Failure, Proof, Verdict, ensure};
use mexly_context::{Context, Result};
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Cond, Expr, Relation, Rules};

use self::algebra::{Case, number};
use self::sample::{Point, Sample, defined};
use self::search::{Search, passes};
pub(crate) use self::spelling::Speller;
pub use self::wording::in_words;
use crate::fit::{Depth, Vocabulary};
use crate::statement::FullStatement;

/// The number of positions in each sample. A larger one is for when the smaller has misled.
const SAMPLE_SIZES: [u64; 2] = [2500, 50_000];

/// A period up to this is best explained by its own table of remainders.
const SHORT_PERIOD: u64 = 24;

/// With more pairs of a move and a case of the condition, nobody would read the argument.
const MOST_PAIRINGS: usize = 20;

/// An argument for the P-positions of a proved statement, if they are linear or periodic and one is found.
pub fn find(
    rules: &Rules,
    statement: &FullStatement,
    proof: &Proof,
    context: &Context,
) -> Result<Option<CheckedArgument>> {
    let (system, sets, rank) = match proof {
        Proof::Automatic(proof) => (Numeration::named(&proof.numeration), &proof.sets[..], &proof.rank[..]),
        Proof::Periodic(proof) if proof.period > SHORT_PERIOD => (Some(Numeration::BINARY), &[][..], &[][..]),
        Proof::Periodic(_) | Proof::Quotient(_) | Proof::Tame(_) | Proof::Layers(_) | Proof::Family(_) => {
            return Ok(None);
        }
    };
    let move_bounds = if let Proof::Automatic(proof) = proof { proof.move_bounds.as_ref() } else { None };
    let is_whole = statement.claim().is_none_or(|claim| claim.restriction.is_none() && claim.grundy.is_none());
    let stated = statement.formula().filter(|_| is_whole && CheckedArgument::suits(rules));
    let (Some(system), Some(stated)) = (system, stated) else { return Ok(None) };
    let compiled = |text: &str| defined(rules.compile_condition(text, "formula", &[], context).map(|it| it.term));
    let Some(condition) = compiled(&stated)? else { return Ok(None) };
    // The steps have the parameters' values in them, and nothing but plain arithmetic.
    let vocabulary = Vocabulary { systems: Vec::new(), parameters: Vec::new(), ..Vocabulary::of(rules)? };
    let is_from_values = statement.value_formula().is_some_and(|value| stated.contains(&value));
    for size in SAMPLE_SIZES {
        let (sample, mut tried) = (Sample::new(rules, &vocabulary, &condition, size, context)?, Vec::new());
        // A list of families, or the zeros of a formula for the values, may have a plainer condition.
        for is_refitted in [is_from_values, !is_from_values] {
            let Some(text) = (if is_refitted { refitted(&sample, system)? } else { Some(stated.clone()) }) else {
                continue;
            };
            let linear = compiled(&text)?.and_then(|condition| linear_cases(&sample, &condition));
            let Some((cases, kinds)) = linear.filter(|linear| linear.1 != tried) else { continue };
            let propose = |steps: &Steps<'_>| propose(&Search { sample: &sample, cases: &cases, steps }, rank);
            match CheckedArgument::new(rules, (system, sets, move_bounds), (&text, &kinds), context, propose) {
                Ok(checked) => return Ok(Some(checked)),
                Err(Failure::Error(error)) => return Err(error),
                Err(Failure::Rejected(_)) => tried = kinds,
            }
        }
        if tried.is_empty() {
            break;
        }
    }
    Ok(None)
}

fn refitted(sample: &Sample<'_>, system: Numeration) -> Result<Option<String>> {
    let (good, others): (Vec<&Point>, Vec<_>) = sample.points.iter().partition(|point| point.is_good);
    // What needed the digits of an irrational is seldom linear.
    let depth = if system.base().is_some() { Depth::THOROUGH } else { Depth::QUICK };
    Ok(sample.fitted(&good, &others, depth)?.and_then(|phrase| phrase.text))
}

/// The cases of a condition, and their texts.
fn linear_cases(sample: &Sample<'_>, condition: &Cond) -> Option<(Vec<Case>, Vec<String>)> {
    let cases = algebra::cases(condition)?;
    let texts = cases.iter().map(|case| sample.speller().all(case).filter(|text| !text.is_empty()));
    let texts = texts.collect::<Option<_>>()?;
    Some((cases, texts))
}

fn propose(search @ &Search { sample, cases, steps }: &Search<'_>, proved_rank: &[String]) -> Verdict<Argument> {
    ensure!(cases.len() * steps.rules_with_exits().len() <= MOST_PAIRINGS, "there are too many cases");
    let total = vec![sample.vocabulary.names.join(" + ")];
    let rank = if passes(steps.check_rank(&total))? { total } else { proved_rank.to_vec() };
    let [lost, won] = [true, false].map(|has_lost| ends(sample, has_lost));
    let mut argument = Argument { rank, lost: lost?, won: won?, ..Argument::default() };
    argument.replies = replies::find(search)?;
    steps.check_replies(&argument.replies)?;
    for &rule in steps.rules_with_exits() {
        argument.exits.extend(exits::find(search, rule)?);
    }
    threshold::add_estimates(search, &mut argument)?;
    Ok(argument)
}

/// Where play is over and the player to move has lost, or has won.
fn ends(sample: &Sample<'_>, has_lost: bool) -> Verdict<Option<String>> {
    let (own, others): (Vec<&Point>, Vec<_>) = sample.points.iter().partition(|point| point.has_lost == Some(has_lost));
    if own.is_empty() {
        return Ok(None);
    }
    ensure!(!others.is_empty(), "no position has a move");
    let mut likely = Vec::from_iter(sample.rules.endings.iter().map(|ending| ending.condition.clone()));
    for axis in 0..sample.rules.coordinates.len() {
        let heaps = || own.iter().map(|point| &point.heaps[axis]);
        let relation = if heaps().min() == heaps().max() { Relation::Equal } else { Relation::LessOrEqual };
        // A heap that is as large as the sample allows has no bound.
        let most = heaps().max().filter(|_| own.iter().all(|point| point.is_inner));
        likely.extend(most.map(|most| Cond::Compare(relation, Expr::Coordinate(axis), number(most.clone()))));
    }
    Ok(sample.describe(&own, &others, &likely)?.text)
}
