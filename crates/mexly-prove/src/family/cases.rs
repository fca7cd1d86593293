//! Joins formulas that each suit some members into one, by conditions on the parameters.

use mexly_context::{Context, Result};

use super::members::Sample;
use super::scales::holds;
use crate::fit::{self, Data, Depth, Vocabulary};
use crate::limits::within_reach;
use crate::needed::keep_needed;

/// The most members that get a formula of their own.
const MOST_EXCEPTIONS: usize = 16;
pub const MOST_PIECES: usize = 14;
/// A condition that gives some members to a longer formula than they need must be so much shorter.
const LOOSE_SURCHARGE: usize = 3;

/// A formula, and for each member whether it is right there.
pub struct Piece {
    pub text: String,
    pub suits: Vec<bool>,
}

/// The members that no piece suits.
pub fn left_over(sample: &Sample<'_>, pieces: &[Piece]) -> Vec<usize> {
    (0..sample.members.len()).filter(|&at| pieces.iter().all(|piece| !piece.suits[at])).collect()
}

/// Whether these members are so few and so small that no others need be like them.
pub fn are_exceptions(sample: &Sample<'_>, members: &[usize]) -> bool {
    members.len() <= MOST_EXCEPTIONS && members.iter().all(|&at| at * 2 < sample.members.len())
}

/// A condition on the parameters that holds at the members `inside`, and at none `outside`.
pub fn separating(
    sample: &Sample<'_>,
    inside: &[usize],
    outside: &[usize],
    context: &Context,
) -> Result<Option<String>> {
    let (data, plain) = sample.parameters();
    let data: Data = data.relabelled(|at| inside.contains(&at).into()).select(&[inside, outside].concat());
    let mut best: Option<String> = None;
    for (data, vocabulary) in [(data.clone(), plain.clone())].into_iter().chain(with_remainders(&data, &plain)) {
        let found = within_reach(fit::set(&vocabulary, &data, Depth::QUICK.without_last_digits(), context))?.flatten();
        best = best.into_iter().chain(found.map(|found| vocabulary.condition(&found))).min_by_key(String::len);
    }
    Ok(best)
}

/// The same with one more axis, for each remainder of one parameter by another.
fn with_remainders(data: &Data, plain: &Vocabulary) -> Vec<(Data, Vocabulary)> {
    let wider = |term| {
        let (mut data, mut vocabulary) = (data.clone(), Vocabulary { has_heaps: false, ..plain.clone() });
        data.axes.push(data.columns().once(&term));
        vocabulary.names.push(plain.term(&term));
        data.is_defined().then_some((data, vocabulary))
    };
    remainders(plain).into_iter().filter_map(wider).collect()
}

/// Of one parameter by another, by twice that, or by one more.
pub fn remainders(parameters: &Vocabulary) -> Vec<fit::Term> {
    let count = parameters.names.len();
    let pairs = (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|(a, b)| a != b);
    let remainder = |(a, b), (times, more)| {
        fit::join(fit::Join::Remainder, vec![fit::axis(a), parameters.sum([(times, &fit::axis(b))], more)])
    };
    pairs.flat_map(|pair| [(1, 0), (2, 0), (1, 1)].map(|by| remainder(pair, by))).collect()
}

/// One formula for all that the pieces suit. The `exceptions` come first, each with its member and its own formula.
pub fn joined(
    sample: &Sample<'_>,
    mut pieces: Vec<Piece>,
    exceptions: Vec<(usize, String)>,
    context: &Context,
) -> Result<Option<String>> {
    let uncovered = left_over(sample, &pieces);
    let mut open = Vec::from_iter((0..sample.members.len()).filter(|at| !uncovered.contains(at)));
    pieces.sort_by_key(|piece| piece.text.len());
    keep_needed(&mut pieces, |rest| left_over(sample, rest) == uncovered);
    let named =
        |(at, text): (usize, _)| (sample.family.symbolic.unknowns.condition_for(&sample.members[at].values), text);
    let mut branches = Vec::from_iter(exceptions.into_iter().map(named));
    // The piece with the shortest condition goes first. A member that two suit may go to either, but rather to the plainer.
    while pieces.len() > 1 {
        let mut best: Option<(usize, usize, String)> = None;
        for (own, piece) in pieces.iter().enumerate() {
            let first = |at: usize| pieces.iter().position(|each| each.suits[at]);
            let is_alone = |at: usize| pieces.iter().filter(|each| each.suits[at]).count() == 1;
            let strictly = open.iter().partition(|&&at| first(at) == Some(own));
            let (inside, outside): (Vec<_>, Vec<_>) = open.iter().partition(|&&at| piece.suits[at]);
            let loosely = (inside.into_iter().filter(|&at| is_alone(at)).collect(), outside);
            for (surcharge, (inside, outside)) in [(0, strictly), (LOOSE_SURCHARGE, loosely)] {
                let found = separating(sample, &inside, &outside, context)?;
                best = best.into_iter().chain(found.map(|when| (when.len() + surcharge, own, when))).min();
            }
        }
        let Some((_, own, when)) = best else { return Ok(None) };
        let test = sample.family.symbolic.compile_condition(&when, "case", &[], context)?.term;
        open.retain(|&at| !holds(&test, &sample.members[at].values, context));
        branches.push((when, pieces.remove(own).text));
    }
    let Some(last) = pieces.pop().map(|piece| piece.text).or_else(|| Some(branches.pop()?.1)) else { return Ok(None) };
    let tests = String::from_iter(branches.iter().map(|(when, text)| format!("{text} if {when} else ")));
    Ok(Some(if branches.is_empty() { last } else { format!("({tests}{last})") }))
}
