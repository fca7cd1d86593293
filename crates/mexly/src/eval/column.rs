//! The values of many positions of one game, for a table.

use mexly_context::{Context, Result};
use mexly_rules::{Play, Position, Sum};
use mexly_solve::values::Valuer;
use mexly_values::{Forms, Style, Value, Values};

use super::positions::nugget_by_theorem;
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
        self.normal_value(&sum)?.map(|value| self.values.write(value, style)).transpose()
    }

    fn normal_value(&mut self, sum: &Sum) -> Result<Option<Value>> {
        if !self.reduced {
            return self.valuer.value(self.game.ruleset(), sum, &mut self.values);
        }
        match nugget_by_theorem(&self.game, sum, false, &mut self.values)? {
            None => self.valuer.reduced(self.game.ruleset(), sum, &mut self.values),
            known => Ok(known),
        }
    }
}
