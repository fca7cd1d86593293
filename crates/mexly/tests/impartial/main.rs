//! The impartial catalog against the plain solver and published values, and invented rules.

mod against_search;
#[path = "../../examples/studies/computations/mod.rs"]
mod computations;
mod genus;
mod huge;
mod invent;
mod oeis;
mod remoteness;
mod studies;
mod sums_over_loops;

use mexly::table::{Bounds, Column, Table, TableRequest};
use mexly::{Answer, Context, Game, Need, Question, Result, Settings, Sum};

fn game(spec: &str) -> Game {
    Game::new(spec, Settings::default(), &Context::default()).unwrap()
}

fn misere(spec: &str) -> Game {
    Game::new(spec, Settings { misere: true, ..Settings::default() }, &Context::default()).unwrap()
}

fn position(game: &Game, text: &str) -> Sum {
    game.parse_position(text, &Context::default()).unwrap()
}

/// Each position of the table that exists, with its entry as text.
fn entries(game: &Game, to: u64, column: Column) -> Vec<(Sum, String)> {
    let (context, mut all) = (Context::default(), Vec::new());
    let request = TableRequest { column, condition: Some("0 == 0".into()), ..Bounds::up_to([to]).into() };
    let table = Table::new(game, &request, &context).unwrap();
    let mut keep = |row: mexly::table::TableRow<'_>| {
        all.push((row.position.clone().into(), row.entry.to_string()));
        Ok(())
    };
    table.rows(&context).unwrap().for_each(&mut keep).unwrap();
    all
}

/// What the entry's theorem says, with no search behind it.
fn try_theorem(game: &Game, position: &Sum) -> Result<Option<Answer>> {
    let question =
        Question { game: game.ruleset(), position, need: Need::Usual, explain: true, context: &Context::default() };
    match game.session().with_strategies(game.entry().unwrap().theorem).position(question) {
        Err(error) if error.to_string() == "no method reaches this far" => Ok(None),
        answer => answer.map(Some),
    }
}

fn by_theorem(game: &Game, position: &Sum) -> Option<Answer> {
    try_theorem(game, position).unwrap()
}
