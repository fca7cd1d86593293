//! `mexly eval`: one expression, a script, or a prompt.

mod prompt;
mod session;

use std::io::{self, IsTerminal};
use std::sync::Arc;

use mexly::{Error, Result, eval};
use mexly_run::games::open_game;

pub use self::session::Args;
use self::session::EvalSession;
use crate::output::Output;
use crate::status::Status;

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    if args.misere {
        return Err(
            Error::input("eval has no misere values").help("`mexly solve GAME POSITION --misere` tells who wins")
        );
    }
    let options = eval::CalculatorSettings {
        scoring: args.scoring,
        no_theorems: args.no_theorems,
        open_game: Arc::new(open_game),
    };
    let words: Vec<&str> = args.expression.iter().chain(&args.rest).map(String::as_str).collect();
    let expression = (!words.is_empty()).then(|| words.join(" "));
    let mut session = EvalSession { calculator: eval::calculator(options), args };
    match expression {
        Some(expression) => session.answer(&expression, None, out),
        None if io::stdin().is_terminal() => prompt::run(&mut session, out),
        None => session.run_script(out),
    }
}
