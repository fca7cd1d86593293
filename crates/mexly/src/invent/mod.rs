//! The inverse problem: invariant rules that have the wanted P-positions on a finite board.

mod board;
mod columns;
mod list;
mod moves;
mod slope;
mod text;

use mexly_context::{Context, Error, Result, byte_size};
use mexly_rules::MOST_TEXT_BYTES;

use self::board::{Board, Point};

/// The positions that are to be P. All others on the board are to be N.
pub struct Wanted {
    board: Board,
    /// In increasing order, from the origin.
    points: Vec<Point>,
    /// What they are, to end the sentence "The P-positions are exactly ...".
    description: String,
}

pub enum Invention {
    /// A rules file, and how many vectors are moves in it, mirror images included.
    Rules { text: String, moves: usize },
    /// Why no invariant game has these P-positions.
    Impossible { reason: String },
}

impl Wanted {
    fn new(board: Board, mut points: Vec<Point>, description: String) -> Self {
        // The origin has no move, so it is P in every invariant game.
        points.push(Point::default());
        points.sort_unstable();
        points.dedup();
        Self { board, points, description }
    }

    pub fn invent(&self, context: &Context) -> Result<Invention> {
        let moves = match moves::choose(self, context)? {
            Ok(moves) => moves,
            Err(stuck) => return Ok(Invention::Impossible { reason: text::impossibility(self, stuck) }),
        };
        let text = text::rules(self, &moves);
        if text.len() > MOST_TEXT_BYTES {
            let most = byte_size(MOST_TEXT_BYTES as u128);
            let message = format!("the invented rules are longer than the {most} that a rules file may have");
            return Err(Error::too_large(message).help("choose a smaller board with --to"));
        }
        Ok(Invention::Rules { text, moves: moves.vectors.len() })
    }
}
