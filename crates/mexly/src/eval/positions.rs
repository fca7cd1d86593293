//! The positions of games as operands of the calculator.

use foldhash::HashMap;
use mexly_context::{ByPlayer, Context, Error, Result};
use mexly_numbers::Int;
use mexly_numbers::ops::UnsignedAbs;
use mexly_rules::{Play, RulesSource, Sum};
use mexly_solve::Fate;
use mexly_solve::values::Valuer;
use mexly_values::calculator::{Algebra, Function, Games, Item, Operand};
use mexly_values::{Forms, Value, Values};

use super::Options;
use crate::catalog::partizan::GOLDEN_NUGGET;
use crate::catalog::partizan::nugget::{self, Nugget};
use crate::memory::beside;
use crate::solving::answer_without_values;
use crate::{Game, Question, Settings, catalog};

const FUNCTIONS: &[Function] = &[
    Function::new("nugget_heap(G)", "the least Golden Nugget heap with this reduced form", |algebra, arguments| {
        nugget_heap(algebra, &arguments[0], &Int::ONE)
    }),
    Function::new("nugget_heap(G, i)", "the i-th such heap", |algebra, arguments| {
        algebra.integer(&arguments[1]).and_then(|place| nugget_heap(algebra, &arguments[0], &place))
    }),
];

pub struct Positions {
    options: Options,
    games: Vec<Opened>,
    /// By the name as it was typed, and for a game from outside the catalog also by its rules: a file may change.
    game_places: HashMap<(String, Option<RulesSource>), usize>,
    positions: Vec<(usize, Sum)>,
    position_places: HashMap<(usize, Sum), usize>,
}

struct Opened {
    name: String,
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
            self.games.push(Opened { name: name.to_owned(), game, valuer: Valuer::default() });
            self.games.len() - 1
        }))
    }

    /// The fastest method of `solve` that gives one. A theorem may know only who wins.
    fn grundy(&self, position: usize, context: &Context) -> Result<Option<Int>> {
        let (game, sum) = &self.positions[position];
        let Opened { name, game, .. } = &self.games[*game];
        match game.solve(sum, false, context)?.solution.grundy {
            None if game.entry().is_some() && !game.settings().no_theorems => {
                let settings = Settings { no_theorems: true, ..game.settings() };
                Ok((self.options.open_game)(name, settings, context)?.solve(sum, false, context)?.solution.grundy)
            }
            grundy => Ok(grundy),
        }
    }

    fn evaluate(&mut self, position: usize, exact: bool, values: &mut Values) -> Result<Value> {
        let (game, sum) = &self.positions[position];
        let value = if self.games[*game].game.ruleset().conventions().partizan {
            let Opened { game, valuer, .. } = &mut self.games[*game];
            match nugget_by_theorem(game, sum, exact, values)? {
                None if exact => valuer.value(game.ruleset(), sum, values)?,
                None => valuer.reduced(game.ruleset(), sum, values)?,
                known => known,
            }
        } else {
            // A theorem, a proof or a kernel may tell who wins and no more, so this need not mean endless play.
            let grundy = beside(values.bytes() as u128, values.context(), |context| self.grundy(position, context))?;
            let grundy = grundy.ok_or_else(|| {
                Error::too_large("no value was found: the position is too large, or play from it can go on for ever")
                    .help("outcome(...) or `mexly solve` may still tell who wins")
            })?;
            Some(values.nimber(grundy.unsigned_abs())?)
        };
        value.ok_or_else(endless)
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
        FUNCTIONS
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
        self.evaluate(position, true, values)
    }

    fn reduced(&mut self, position: usize, values: &mut Values) -> Result<Value> {
        self.evaluate(position, false, values)
    }

    fn wins_first(&mut self, position: usize, values: &Values) -> Result<Option<ByPlayer<bool>>> {
        let (game, sum) = &self.positions[position];
        let game = &self.games[*game].game;
        let conventions = game.ruleset().conventions();
        // Without values, a partizan sum has to be searched as a whole.
        if conventions.partizan && (conventions.splits || sum.single().is_none()) {
            return Ok(None);
        }
        let solve =
            |context: &Context| answer_without_values(Question { game, position: sum, explain: false, context });
        let first = beside(values.bytes() as u128, values.context(), solve)?.solution.first;
        ByPlayer::try_from_fn(|player| match first[player] {
            Fate::Win | Fate::Lose => Ok(first[player] == Fate::Win),
            Fate::Draw => Err(endless()),
            Fate::Unknown => Err(Error::too_large("who wins this position is unknown")),
        })
        .map(Some)
    }
}

/// The reduced form of a sum of Golden Nugget heaps; if `exact`, only where that is known to be its value.
pub(super) fn nugget_by_theorem(game: &Game, sum: &Sum, exact: bool, values: &mut Values) -> Result<Option<Value>> {
    if game.settings().no_theorems || game.entry().is_none_or(|entry| entry.name != GOLDEN_NUGGET.name) {
        return Ok(None);
    }
    let forms = nugget::of_sum(sum, values.context())?;
    let applies = !exact || nugget::are_exact(sum, &forms);
    applies.then(|| nugget::reduced_sum(sum, &forms, values)).transpose()
}

fn nugget_heap(algebra: &mut Algebra, form: &Item, place: &Int) -> Result<Item> {
    let form = algebra.reduced_value(form)?;
    let nugget = Nugget::of_value(form, &mut algebra.values)?.ok_or_else(|| {
        Error::input("no Golden Nugget heap has this reduced form")
            .help("the forms are 1, the numbers between 2/3 and 1, and s and {1|s} for s = 0, 1/2, 5/8, 21/32, ...")
    })?;
    nugget.heap(place, algebra.values.context()).map(Item::from)
}

fn endless() -> Error {
    Error::input("play from this position can go on for ever, so it has no value").help("`mexly solve` tells who wins")
}
