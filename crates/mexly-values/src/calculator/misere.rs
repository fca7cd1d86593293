//! Arithmetic on misere games. A sum is kept as its terms, since the genus of a tame one needs no canonical form.

use std::collections::BTreeMap;
use std::sync::Arc;

use mexly_context::{Error, Result, message};
use mexly_numbers::Int;

use super::{Item, Workspace};
use crate::{Genus, MisereForm};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MisereTerm {
    Form(MisereForm),
    /// One component of a game's position, which has not been worked out yet.
    Position(usize),
}

/// Each term with its copies, which are positive.
pub type MisereSum = Arc<BTreeMap<MisereTerm, Int>>;

impl From<MisereForm> for Item {
    fn from(form: MisereForm) -> Self {
        Self::Misere(Arc::new([(MisereTerm::Form(form), Int::ONE)].into()))
    }
}

impl Workspace {
    pub(super) fn is_misere(&self, item: &Item) -> bool {
        matches!(item, Item::Misere(_)) || self.plays_misere && matches!(item, Item::Number(_))
    }

    pub(super) fn misere_position(&mut self, game: &str, position: &str) -> Result<Item> {
        let mut terms = BTreeMap::<_, Int>::new();
        for (place, copies) in self.games.misere_parts(game, position, self.misere.context())? {
            *terms.entry(MisereTerm::Position(place)).or_default() += copies;
        }
        Ok(Item::Misere(terms.into()))
    }

    pub(super) fn misere_form(&mut self, item: &Item) -> Result<MisereForm> {
        terms_of(item)?.iter().try_fold(MisereForm::ZERO, |total, (&term, copies)| {
            let one = match term {
                MisereTerm::Form(form) => form,
                MisereTerm::Position(place) => self.games.misere_form(place, &mut self.misere)?,
            };
            let all = self.misere.multiple(one, copies)?;
            self.misere.sum(total, all)
        })
    }

    pub(super) fn genus(&mut self, item: &Item) -> Result<Genus> {
        let (terms, mut genera) = (terms_of(item)?, Vec::new());
        for &term in terms.keys() {
            genera.push(match term {
                MisereTerm::Form(form) => self.misere.genus(form)?,
                MisereTerm::Position(place) => self.games.genus(place, &mut self.misere)?,
            });
        }
        match Genus::of_tame_sum(genera.iter().zip(terms.values().map(|copies| copies % 2u8 == 1))) {
            Some(genus) => Ok(genus),
            None if terms.values().eq([&Int::ONE]) => Ok(genera.remove(0)),
            None => self.misere_form(item).and_then(|form| self.misere.genus(form)),
        }
    }

    pub(super) fn are_equal_in_misere(&mut self, a: &Item, b: &Item) -> Result<bool> {
        Ok(self.misere_form(a)? == self.misere_form(b)?)
    }
}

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
