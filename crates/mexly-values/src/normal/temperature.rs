//! Mean, temperature, cooling and heating.

use foldhash::HashMap;
use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::dyadic::Dyadic;

use super::{Value, Values};

impl Values {
    pub fn mean(&mut self, game: Value) -> Result<Dyadic> {
        Ok(self.thermograph(game)?.mast().value.clone())
    }

    /// That of a number is -1 over its denominator.
    pub fn temperature(&mut self, game: Value) -> Result<Dyadic> {
        match self.as_number(game) {
            Some(number) => Ok(Dyadic::new(Int::NEG_ONE, number.exponent())),
            None => Ok(self.thermograph(game)?.mast().temperature.clone()),
        }
    }

    /// The game with a tax on every move. Above its temperature it is its mean.
    pub fn cool(&mut self, game: Value, tax: &Dyadic) -> Result<Value> {
        if *tax < Dyadic::ZERO {
            return Err(Error::input("a game cannot be cooled by a negative amount").help("use heat"));
        }
        if tax.is_zero() {
            return Ok(game);
        }
        let bonus = self.number(-tax)?;
        self.with_bonus(game, bonus, |values, game| {
            let thermograph = values.thermograph(game)?;
            let mast = thermograph.mast();
            (*tax > mast.temperature).then(|| values.number(mast.value.clone())).transpose()
        })
    }

    /// The game with a bonus for every move that is made before it is a number.
    pub fn heat(&mut self, game: Value, bonus: Value) -> Result<Value> {
        self.with_bonus(game, bonus, |values, game| Ok(values.as_number(game).map(|_| game)))
    }

    /// The game with a bonus for every move that is made before it is an integer, and with each integer
    /// replaced by that many copies of `unit`.
    pub fn overheat(&mut self, game: Value, unit: Value, bonus: Value) -> Result<Value> {
        self.with_bonus(game, bonus, |values, game| {
            let count = values.as_number(game).and_then(Dyadic::as_integer).cloned();
            count.map(|count| values.multiple(unit, &count)).transpose()
        })
    }

    /// Pays `bonus` to the mover in every subposition for which `settled` has no result.
    fn with_bonus(
        &mut self,
        game: Value,
        bonus: Value,
        mut settled: impl FnMut(&mut Self, Value) -> Result<Option<Value>>,
    ) -> Result<Value> {
        let bonuses = ByPlayer([bonus, self.negative(bonus)?]);
        self.fold(
            &mut HashMap::default(),
            game,
            |values, game| match settled(values, game)? {
                None => values.unfold_to_walk(game).map(|()| None),
                result => Ok(result),
            },
            |values, _, mut options| {
                for player in Player::BOTH {
                    for option in &mut options[player] {
                        *option = values.sum(*option, bonuses[player])?;
                    }
                }
                values.game_of(&options)
            },
        )
    }
}
