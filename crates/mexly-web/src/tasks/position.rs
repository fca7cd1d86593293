//! Positions and their cells on the board, and the answer for one of them.

use mexly::rules::Play;
use mexly::table::Layout;
use mexly::{Context, Error, Game, Player, Result, Sum};
use serde::Deserialize;
use serde_json::{Value, json};

use super::game::GameChoice;

/// The page shows at most this many of a player's winning moves.
const MOST_MOVES: usize = 60;

/// A game, the board that the page shows, and perhaps a position, typed or clicked.
#[derive(Deserialize)]
pub struct Pointer {
    game: GameChoice,
    #[serde(default)]
    settings: Vec<String>,
    position: Option<String>,
    pub cell: Option<Vec<u64>>,
}

pub struct Plane<'a> {
    pub game: Game,
    /// A board that cannot be drawn must not keep positions from being solved.
    layout: Option<Layout>,
    context: &'a Context,
}

impl Pointer {
    pub fn open<'a>(&self, context: &'a Context) -> Result<Plane<'a>> {
        let game = self.game.open(context)?;
        let layout = game.rules().and_then(|rules| Layout::new(rules, None, &self.settings, context).ok());
        Ok(Plane { game, layout, context })
    }

    pub fn position(&self, plane: &Plane<'_>) -> Result<Sum> {
        let text = match (&self.cell, plane.game.rules().zip(plane.layout.as_ref())) {
            (None, _) => self.position.clone().unwrap_or_default(),
            (Some(cell), Some((rules, layout))) if cell.len() == layout.runs.len() => {
                plane.game.format_position(&layout.position(rules, cell, plane.context)?.into())
            }
            _ => return Err(Error::input("that cell is not on the board")),
        };
        // Reading it as text checks that the position exists.
        plane.game.parse_position(&text, plane.context)
    }
}

impl Plane<'_> {
    pub fn place(&self, sum: &Sum) -> Value {
        json!({"position": self.game.format_position(sum), "cell": self.cell(sum)})
    }

    fn cell(&self, sum: &Sum) -> Option<Vec<u64>> {
        let (rules, layout, position) = (self.game.rules()?, self.layout.as_ref()?, sum.single()?);
        let numbers = layout.runs.iter().map(|run| u64::try_from(position.get(run.axis)?).ok());
        let cell: Vec<u64> = numbers.collect::<Option<_>>()?;
        (!cell.is_empty() && layout.position(rules, &cell, self.context).ok()? == *position).then_some(cell)
    }
}

#[derive(Deserialize)]
pub struct Solve(Pointer);

impl Solve {
    pub fn perform(self, context: &Context) -> Result<Value> {
        let plane = self.0.open(context)?;
        let (game, position) = (&plane.game, self.0.position(&plane)?);
        let mut answer = game.solve(&position, true, context)?;
        let explanation = std::mem::take(&mut answer.explanation);
        let conventions = game.ruleset().conventions();
        let moves = conventions.players().iter().map(|&player: &Player| {
            let heading = match conventions.players() {
                [_] => "Follow a winning move".to_owned(),
                _ if conventions.play == Play::Scoring => format!("Follow {}'s best move", player.name()),
                _ => format!("Follow {}'s winning move", player.name()),
            };
            let to: Value =
                answer.solution.moves[player].iter().take(MOST_MOVES).map(|win| plane.place(&win.to)).collect();
            json!({"heading": heading, "to": to})
        });
        let (text, moves) = (answer.text(game.ruleset(), &position, context)?, moves.collect::<Value>());
        Ok(json!({"at": plane.place(&position), "text": text, "moves": moves, "explanation": explanation}))
    }
}
