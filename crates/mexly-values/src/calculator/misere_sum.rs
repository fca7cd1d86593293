//! Sums of misere games. They are kept as their terms, since the genus of a tame one needs no canonical form.

use std::sync::Arc;

use mexly_context::{Error, Result, message};
use mexly_numbers::Int;

use super::item::{Item, MisereSum};

pub(super) fn terms_of(item: &Item) -> Result<MisereSum> {
    let help = match item {
        Item::Misere(terms) => return Ok(Arc::clone(terms)),
        Item::Number(number) if number.is_zero() => return Ok(MisereSum::default()),
        Item::Normal(..) => message!("write the game inside genus(...) or misere(...), or use {Misere}"),
        _ => "misere games look like 0, *2, *2_#3 and {*2, 0}".into(),
    };
    Err(item.is_not("a game of misere play").help(help))
}

/// The shorter sum joins the longer in place.
pub(super) fn add(a: Item, b: Item) -> Result<Item> {
    let mut sums = [terms_of(&a)?, terms_of(&b)?];
    drop((a, b));
    sums.sort_by_key(|terms| terms.len());
    let [fewer, mut terms] = sums;
    fewer.iter().for_each(|(&term, copies)| *Arc::make_mut(&mut terms).entry(term).or_default() += copies);
    Ok(Item::Misere(terms))
}

pub(super) fn multiple(item: &Item, count: &Int) -> Result<Item> {
    if *count < Int::ZERO {
        return Err(Error::input("misere games have no negatives, since G + G need not be 0"));
    }
    let terms = terms_of(item)?;
    let kept = terms.iter().filter(|_| !count.is_zero());
    Ok(Item::Misere(Arc::new(kept.map(|(&term, copies)| (term, copies * count)).collect())))
}
