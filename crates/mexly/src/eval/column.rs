//! The values of many positions of one game, for a table.

use mexly_context::{Context, Result};
use mexly_rules::{Play, Position, Sum};
use mexly_solve::values::Valuer;
use mexly_values::{Forms, Style, Values};

use crate::Game;

/// Remembers what it has worked out, so it is quickest when small positions come first.
pub struct Column {
    game: Game,
    reduced: bool,
    valuer: Valuer,
    values: Values,
    forms: Forms,
}

impl Column {
    /// Canonical forms, or reduced canonical forms if `reduced`; in scoring play, always reduced forms.
    /// `None` if the game's conventions admit no such values.
    pub fn new(game: &Game, reduced: bool, context: &Context) -> Option<Self> {
        let conventions = game.ruleset().conventions();
        (conventions.has_additive_values() || conventions.play == Play::Scoring).then(|| Self {
            game: game.clone(),
            reduced,
            valuer: Valuer::default(),
            values: Values::new(context),
            forms: Forms::new(context),
        })
    }

    /// `None` if play from the position can go on for ever, or if it is a scoring game that is not guaranteed.
    pub fn value(&mut self, position: &Position, style: Style) -> Result<Option<String>> {
        let sum = Sum::from(position.clone());
        if self.game.ruleset().conventions().play == Play::Scoring {
            let form = self.valuer.form(self.game.ruleset(), &sum, &mut self.forms)?;
            let form = form.filter(|&form| self.forms.is_guaranteed(form));
            return form.map(|form| self.forms.write(form, style)).transpose();
        }
        let value = self.game.form(&sum, self.reduced, &mut self.values, &mut self.valuer)?;
        value.map(|value| self.values.write(value, style)).transpose()
    }
}
