//! The older universes of scoring games. Membership is a property of the form, not of the value.

use foldhash::HashMap;
use mexly_context::{Player, Result};

use super::{ScoringForm, ScoringForms};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Every subposition is a number, or has moves for both players.
    Ettinger,
    /// Ettinger, and no subposition is a zugzwang.
    Milnor,
    /// Ettinger, with integer scores, and the lengths of all lines of play have one parity.
    Johnson,
}

impl ScoringForms {
    pub fn is_in_class(&mut self, game: ScoringForm, class: Class) -> Result<bool> {
        let fits = |forms: &mut Self, game| {
            let is_even = |game| forms.birthday(game).is_multiple_of(2);
            let mut options = Player::BOTH.into_iter().flat_map(|player| forms.side(game, player));
            match class {
                Class::Ettinger => true,
                Class::Milnor => forms.stop(game, Player::Left) >= forms.stop(game, Player::Right),
                Class::Johnson => options.all(|&option| is_even(option) != is_even(game)),
            }
        };
        let at_an_end = |forms: &mut Self, game| match forms.as_number(game) {
            Some(score) => Ok(Some(class != Class::Johnson || score.is_int())),
            None => Ok(Player::BOTH.iter().any(|&player| forms.atom_of(game, player).is_some()).then_some(false)),
        };
        self.fold(&mut HashMap::default(), game, at_an_end, |forms, game, below| {
            Ok(below.0.iter().flatten().all(|&member| member) && fits(forms, game))
        })
    }
}
