//! What the page can ask for. `page/types.js` describes the replies.

mod game;
mod picture;
mod play;
mod position;
mod theory;

use mexly::plot::Picture;
use mexly::{Cause, Context, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use self::game::GameChoice;

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
enum Task {
    Catalog,
    Describe { game: GameChoice },
    Chart(picture::Chart),
    Export(picture::Export),
    Solve(position::Solve),
    Play(play::Play),
    Prove(theory::Prove),
    Calculate { expression: String },
}

/// The last line of a reply: a result, or an error.
pub fn perform(body: &[u8], context: &Context) -> Value {
    let task = serde_json::from_slice(body).map_err(|error| Error::input(format!("this is not a task: {error}")));
    let result = task.and_then(|task| match task {
        Task::Catalog => Ok(game::catalog()),
        Task::Describe { game } => game.describe(context),
        Task::Chart(task) => task.perform(context),
        Task::Export(task) => task.perform(context),
        Task::Solve(task) => task.perform(context),
        Task::Play(task) => task.perform(context),
        Task::Prove(task) => task.perform(context),
        Task::Calculate { expression } => theory::calculate(&expression, context),
    });
    match result {
        Ok(result) => json!({"result": result}),
        Err(error) => json!({"error": failure(error)}),
    }
}

fn failure(error: Error) -> Value {
    match error {
        Error::Input(bad) => {
            let place = bad.place.zip(bad.span).filter(|(place, _)| place.origin == game::EDITOR);
            let place = place.map(|(place, span)| json!({"line": place.line, "start": span.start, "end": span.end}));
            json!({"message": bad.message, "help": bad.help, "place": place})
        }
        Error::Limit(mut limit) => {
            let flag = match limit.cause {
                Cause::Time(_) => Some("--time-limit"),
                Cause::Memory { .. } => Some("--memory-limit"),
                _ => None,
            };
            let help = flag.map(|flag| format!("ask a smaller question, or start `mexly web` with a higher {flag}"));
            let help = help.or(limit.help.take());
            json!({"message": limit.to_string().lines().next(), "help": help})
        }
        Error::Io(_) => json!({"message": error.to_string()}),
    }
}

fn figure(picture: &Picture, context: &Context) -> Result<Value> {
    Ok(json!({"svg": picture.to_svg(context)?, "description": picture.description()}))
}
