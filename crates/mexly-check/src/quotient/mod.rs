//! Proofs of who wins the sums of heaps in misere play: by a quotient, or by the [`tame`] rule.
//!
//! A quotient gives each heap an image in a monoid, and a sum the product of its heaps' images. The checker works out
//! the images of each heap's options from the rules, and [`outcomes`] shows that the product tells who wins. Past the
//! window of [`HeapMoves::window_end`], heaps a period apart have equal images, and so have their options. So no later
//! heap brings anything new.

mod monoid;
mod outcomes;
mod proof;
pub mod tame;

use std::collections::BTreeSet;

use mexly_context::{Context, Player};
use mexly_numbers::Int;
use mexly_rules::{Play, Rules, Ruleset, options};

pub use self::monoid::{Element, MOST_ELEMENTS};
use self::monoid::{Monoid, pay};
use self::outcomes::Outcomes;
pub use self::proof::{HeapProof, Quotient, TameProof};
use crate::periodic::{HeapMoves, Split};
use crate::{Claim, Failure, ProvedQuantity, Statement, Theorem, Verdict, ensure};

/// The most heaps in one option.
pub const MOST_PARTS: u64 = 1000;

/// Rejects rules whose sums are not played heap by heap, by two players with the same moves.
pub fn ensure_misere_heaps(rules: &Rules) -> Verdict<()> {
    let conventions = rules.conventions();
    ensure!(rules.play == Play::Misere, "play is not misere");
    ensure!(rules.coordinates.len() == 1 && rules.row.is_none(), "a position is more than one heap");
    ensure!(!conventions.partizan, "the players have different moves");
    ensure!(conventions.block == 0, "the rules have `block`");
    ensure!(!conventions.ends_whole_sum, "an ending stops the whole sum");
    Ok(())
}

/// The same moves, where the player who cannot move loses.
pub fn in_normal_play(rules: &Rules) -> Rules {
    Rules { play: Play::Normal, ..rules.clone() }
}

pub(crate) fn verify(proof: &Quotient, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
    ensure_misere_heaps(rules)?;
    let monoid = Monoid::generated_by(&proof.generators, context)?;
    ensure!(!proof.pretension.is_empty(), "no heap has an image");
    ensure!(proof.pretension.iter().all(|&x| usize::from(x) < monoid.order()), "an image is no element");
    let used = BTreeSet::from_iter(&proof.pretension);
    ensure!(proof.generators.iter().all(|map| used.contains(&map[0])), "a generator is no heap's image");

    let shape = match HeapMoves::of(&in_normal_play(rules), context) {
        Err(Failure::Rejected(_)) if proof.period.is_none() => None,
        shape => Some(shape?),
    };
    let mut images = Vec::from_iter(proof.pretension.iter().map(|&x| usize::from(x)));
    if let Some(shape) = shape.as_ref().filter(|_| proof.period.is_some()) {
        let sequence = proof.repeating(u32::from).ok_or_else(|| Failure::rejected("the period is out of range"))?;
        let (start, shortest) = sequence.least(context)?;
        ensure!(
            (start, shortest) == (sequence.preperiod, sequence.period),
            "the period is {shortest}, from {start} on"
        );
        let end = shape.window_end(start, shortest).saturating_add(shortest);
        context.check_memory(u128::from(end) * size_of::<usize>() as u128)?;
        images = Vec::from_iter((0..end).map(|heap| sequence.get(heap) as usize));
    }

    let values = proof.normal_values.as_deref();
    values.map_or(Ok(()), |values| verify_sums_of_values(proof, values))?;
    let mut outcomes = Outcomes::new(&monoid, &proof.losing, context)?;
    for (heap, &image) in images.iter().enumerate() {
        let options = option_images(rules, shape.as_ref(), &monoid, &images[..heap], context)?;
        pay(options.len() * monoid.order() / 64, context)?;
        outcomes.add_heap(heap as u64, image, &options)?;
        if let Some(values) = values {
            let mut seen = Vec::from_iter(options.iter().map(|&option| values[option]));
            seen.sort_unstable();
            let least_missing = seen.into_iter().fold(0, |least, value| least + u32::from(value == least));
            ensure!(values[image] == least_missing, "heap {heap} has another Grundy value in normal play");
        }
    }
    outcomes.verify_winning_moves(context)?;

    let about = ProvedQuantity::Outcomes;
    let Some(claim) = claim else {
        return Ok(Theorem { about, statement: Statement::Quotient(proof.clone().into()), is_vacuous: false });
    };
    let heaps = proof.single_heaps().ok_or_else(|| Failure::rejected("a claim needs a period"))?;
    heaps.test(rules, &claim.compile(rules, context)?, context)?.into_theorem(about, claim)
}

/// The value of a product must be the xor of its factors' values.
fn verify_sums_of_values(proof: &Quotient, values: &[u32]) -> Verdict<()> {
    ensure!(values.len() == proof.order() && values[0] == 0, "the Grundy values are not those of the elements");
    for map in &proof.generators {
        let value = |element: Element| values[usize::from(element)];
        let adds = map.iter().zip(values).all(|(&product, factor)| value(product) == factor ^ value(map[0]));
        ensure!(adds, "the Grundy values do not add by xor");
    }
    Ok(())
}

/// The distinct images of the options of the heap that follows those of `smaller`.
fn option_images(
    rules: &Rules,
    shape: Option<&HeapMoves>,
    monoid: &Monoid,
    smaller: &[usize],
    context: &Context,
) -> Verdict<Vec<usize>> {
    let (heap, mut is_option) = (smaller.len(), vec![false; monoid.order()]);
    if let Some(HeapMoves { takes, splits, .. }) = shape.filter(|shape| heap as u64 >= shape.settled) {
        for take in &takes[Player::Left] {
            let amounts = take.first..=take.last.min(heap as u64);
            pay(amounts.clone().count(), context)?;
            amounts.for_each(|taken| is_option[smaller[heap - taken as usize]] = true);
        }
        for &Split { taken, parts, least_part } in splits {
            let (rest, least) = (heap - taken as usize, least_part as usize);
            // Two parts are taken as three, of which the first is no heap at all. Heap 0 may have a move.
            for first in if parts == 2 { 0..1 } else { least..rest / 3 + 1 } {
                pay(rest / 2, context)?;
                let beside = if parts == 2 { 0 } else { smaller[first] };
                for second in least.max(first)..(rest - first) / 2 + 1 {
                    let two = monoid.times(smaller[second], smaller[rest - first - second]);
                    is_option[monoid.times(beside, two)] = true;
                }
            }
        }
    } else if rules.has_position(&[heap.into()], context)? {
        for option in options(rules, &[Int::from(heap)], Player::Left, context)? {
            let mut product = 0;
            for part in &option.to.parts {
                let image = usize::try_from(&part.position[0]).ok().and_then(|size| smaller.get(size));
                let Some(&image) = image.filter(|_| part.copies <= MOST_PARTS) else {
                    return Err(Failure::Rejected(format!("a move of heap {heap} leaves too much")));
                };
                product = (0..part.copies).fold(product, |product, _| monoid.times(product, image));
            }
            is_option[product] = true;
        }
    }
    pay(monoid.order() / 4, context)?;
    Ok(Vec::from_iter((0..monoid.order()).filter(|&element| is_option[element])))
}
