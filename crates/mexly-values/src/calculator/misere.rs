//! Works out the canonical form and the genus of a misere game, as far as a line needs them.

use std::collections::BTreeMap;

use mexly_context::Result;
use mexly_numbers::Int;

use super::item::MisereTerm;
use super::misere_sum::terms_of;
use super::{Item, Workspace};
use crate::{Genus, MisereForm};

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
