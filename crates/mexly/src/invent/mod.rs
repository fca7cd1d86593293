//! The inverse problem: invariant rules that have the wanted P-positions on a finite board.

mod board;
mod columns;
mod list;
mod moves;
mod slope;
mod text;

use mexly_context::{Context, Error, Result, byte_size, message};
use mexly_rules::MOST_TEXT_BYTES;

pub use self::board::Wanted;

/// Rules that have the wanted P-positions, or the reason why none do.
pub enum Invention {
    /// A rules file, and how many vectors are moves in it, mirror images included.
    Rules { text: String, moves: usize },
    /// Why no invariant game has these P-positions.
    Impossible { reason: String },
}

impl Wanted {
    pub fn invent(&self, context: &Context) -> Result<Invention> {
        let moves = match moves::choose(self, context)? {
            Ok(moves) => moves,
            Err(stuck) => return Ok(Invention::Impossible { reason: text::impossibility(self, stuck) }),
        };
        let text = text::rules(self, &moves);
        if text.len() > MOST_TEXT_BYTES {
            let most = byte_size(MOST_TEXT_BYTES as u128);
            let message = format!("the invented rules are longer than the {most} that a rules file may have");
            return Err(Error::too_large(message).help(message!("choose a smaller board with {Bound}")));
        }
        Ok(Invention::Rules { text, moves: moves.vectors.len() })
    }
}
