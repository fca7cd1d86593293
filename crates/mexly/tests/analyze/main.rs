//! `analyze` from the rules alone: what it must prove, what it must never prove, and what the checker rejects.

mod bytes;
mod certificates;
mod claims;
mod never;
mod periods;
mod random;
mod sweeps;

use std::time::Duration;

use mexly::analyze::{Analysis, Request, analyze};
use mexly::{Context, Game, Settings};

fn game(spec: &str) -> Game {
    Game::new(spec, Settings::default(), &Context::default()).unwrap()
}

fn analysis(spec: &str) -> Analysis {
    analyze(&game(spec), &Request::default(), &Context::default()).unwrap()
}

fn within(milliseconds: u64) -> Context {
    Context::default().with_time_limit(Duration::from_millis(milliseconds)).with_threads(1)
}

fn subtraction(set: &str) -> String {
    format!("game g(n); move (n - k) for k in {set}")
}
