//! The positions of games as operands of the calculator.

use foldhash::HashMap;
use mexly_context::{ByPlayer, Context, Error, Result};
use mexly_rules::{Play, RulesSource, Sum};
use mexly_solve::Fate;
use mexly_solve::values::Valuer;
use mexly_values::calculator::{Function, Games, Operand};
use mexly_values::{Forms, Value, Values};

use super::Options;
use crate::memory::beside;
use crate::{Game, Settings, catalog};

pub struct Positions {
    options: Options,
    games: Vec<Opened>,
    /// By the name as it was typed, and for a game from outside the catalog also by its rules: a file may change.
    game_places: HashMap<(String, Option<RulesSource>), usize>,
    positions: Vec<(usize, Sum)>,
    position_places: HashMap<(usize, Sum), usize>,
}

struct Opened {
    game: Game,
    valuer: Valuer,
}

impl Positions {
    pub fn new(options: Options) -> Self {
        let (games, game_places, positions, position_places) = Default::default();
        Self { options, games, game_places, positions, position_places }
    }

    fn open(&mut self, name: &str, context: &Context) -> Result<usize> {
        if let Some(&place) = self.game_places.get(&(name.to_owned(), None)) {
            return Ok(place);
        }
        let settings = Settings { no_theorems: self.options.no_theorems, ..Settings::default() };
        let game = (self.options.open_game)(name, settings, context).map_err(|error| error.in_text("game", name))?;
        let statement = game.rules().filter(|_| game.entry().is_none()).map(|rules| rules.source.clone());
        Ok(*self.game_places.entry((name.to_owned(), statement)).or_insert_with(|| {
            self.games.push(Opened { game, valuer: Valuer::default() });
            self.games.len() - 1
        }))
    }

    fn evaluate(&mut self, position: usize, is_reduced: bool, values: &mut Values) -> Result<Value> {
        let (game, sum) = &self.positions[position];
        let Opened { game, valuer } = &mut self.games[*game];
        game.form(sum, is_reduced, values, valuer)?.ok_or_else(endless)
    }
}

impl Games for Positions {
    fn knows(&self, name: &str) -> bool {
        let letters = || name.bytes().map(|byte| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() });
        catalog::entries().any(|entry| entry.name.bytes().eq(letters()))
    }

    fn names(&self) -> Vec<String> {
        catalog::entries().map(|entry| entry.name.replace('-', "_")).collect()
    }

    fn functions(&self) -> &'static [Function] {
        catalog::FUNCTIONS
    }

    fn position(&mut self, game: &str, position: &str, forms: &mut Forms) -> Result<Operand> {
        let place = self.open(game, forms.context())?;
        let Opened { game, valuer, .. } = &mut self.games[place];
        let mut sum = game.parse_position(position, forms.context()).map_err(|e| e.in_text("position", position))?;
        let conventions = game.ruleset().conventions();
        if conventions.play == Play::Scoring {
            return valuer.terms(game.ruleset(), &sum, forms)?.map(Operand::Scoring).ok_or_else(endless);
        }
        if !conventions.has_additive_values() {
            let reason = "misere play, blocking and endings that stop a whole sum admit none";
            let message = format!("the positions of {} have no values: {reason}", game.name());
            return Err(Error::input(message).help("`mexly solve` tells who wins"));
        }
        sum.sort();
        Ok(Operand::Position(*self.position_places.entry((place, sum)).or_insert_with_key(|position| {
            self.positions.push(position.clone());
            self.positions.len() - 1
        })))
    }

    fn value(&mut self, position: usize, values: &mut Values) -> Result<Value> {
        self.evaluate(position, false, values)
    }

    fn reduced(&mut self, position: usize, values: &mut Values) -> Result<Value> {
        self.evaluate(position, true, values)
    }

    fn wins_first(&mut self, position: usize, values: &Values) -> Result<Option<ByPlayer<bool>>> {
        let (game, sum) = &self.positions[position];
        let game = &self.games[*game].game;
        let conventions = game.ruleset().conventions();
        // Without values, a partizan sum has to be searched as a whole.
        if conventions.partizan && (conventions.splits || sum.single().is_none()) {
            return Ok(None);
        }
        let first = beside(values.bytes() as u128, values.context(), |context| game.winner(sum, context))?.first;
        ByPlayer::try_from_fn(|player| match first[player] {
            Fate::Win | Fate::Lose => Ok(first[player] == Fate::Win),
            Fate::Draw => Err(endless()),
            Fate::Unknown => Err(Error::too_large("who wins this position is unknown")),
        })
        .map(Some)
    }
}

fn endless() -> Error {
    Error::input("play from this position can go on for ever, so it has no value").help("`mexly solve` tells who wins")
}
