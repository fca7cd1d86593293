//! Tables, pictures and play, through the public API.

mod limits;
mod messages;
mod play;
mod plot;
mod requests;
mod table;
mod terms;
mod typed_back;

use mexly::{Context, Game, Settings};

fn game(spec: &str) -> Game {
    Game::new(spec, Settings::default(), &Context::default()).unwrap()
}
