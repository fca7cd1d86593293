//! The impartial catalog against the plain solver and published values, and invented rules.

mod against_search;
mod huge;
mod invent;
mod oeis;
mod studies;

use mexly::{Answer, Context, Game, Question, Settings, Sum};

fn game(spec: &str) -> Game {
    Game::new(spec, Settings::default(), &Context::default()).unwrap()
}

fn misere(spec: &str) -> Game {
    Game::new(spec, Settings { misere: true, ..Settings::default() }, &Context::default()).unwrap()
}

fn position(game: &Game, text: &str) -> Sum {
    game.parse_position(text, &Context::default()).unwrap()
}

/// What the entry's theorem says, with no search behind it.
fn by_theorem(game: &Game, position: &Sum) -> Option<Answer> {
    let theorem = game.entry().unwrap().theorem.unwrap();
    theorem(Question { game, position, explain: true, context: &Context::default() }).unwrap()
}
