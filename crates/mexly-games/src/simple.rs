//! The short way to write a game in Rust.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use mexly_context::{Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Conventions, MoveVisitor, Pieces, Play, Position, Ruleset, Sum};

/// A game with positions of its own type, in which a player who cannot move loses. Moves that split or score, and
/// games that must be fast, need a [`Ruleset`].
pub trait SimpleGame: Send + Sync + Sized + 'static {
    /// Solvers store a position as its text, so that must read back as the same position. ` + ` joins those of a sum.
    type Position: FromStr<Err: Display> + Display;
    /// Whether the players may have different moves.
    const PARTIZAN: bool;

    /// Where `player` can move to. In an impartial game only Left is asked.
    fn options(&self, position: &Self::Position, player: Player) -> Vec<Self::Position>;

    /// The move in words, as they follow "I" or "You".
    fn describe_move(&self, _from: &Self::Position, _to: &Self::Position) -> Option<String> {
        None
    }

    /// How play draws a position.
    fn pieces(&self, position: &Self::Position) -> Pieces {
        Pieces::Rows(vec![position.to_string()])
    }

    fn into_ruleset(self, misere: bool) -> Arc<dyn Ruleset> {
        Arc::new(AsRuleset(self, if misere { Play::Misere } else { Play::Normal }))
    }
}

struct AsRuleset<G>(G, Play);

/// Fills the last number of a position. UTF-8 has no such byte.
const PADDING: u8 = 0xff;

fn encode(position: &impl Display) -> Position {
    let number = |bytes: &[u8]| u64::from_le_bytes(std::array::from_fn(|at| *bytes.get(at).unwrap_or(&PADDING)));
    position.to_string().as_bytes().chunks(8).map(|bytes| number(bytes).into()).collect()
}

fn text_of(position: &[Int]) -> String {
    let bytes = position.iter().flat_map(u64::try_from).flat_map(u64::to_le_bytes);
    String::from_utf8_lossy(&Vec::from_iter(bytes.filter(|&byte| byte != PADDING))).into_owned()
}

impl<G: SimpleGame> AsRuleset<G> {
    fn read(text: &str) -> Result<G::Position> {
        text.parse().map_err(|reason| Error::input(format!("`{text}` is not a position: {reason}")))
    }

    fn single(sum: &Sum) -> Option<G::Position> {
        Self::read(&text_of(sum.single()?)).ok()
    }
}

impl<G: SimpleGame> Ruleset for AsRuleset<G> {
    fn conventions(&self) -> Conventions {
        Conventions { play: self.1, partizan: G::PARTIZAN, ..Conventions::default() }
    }

    fn for_each_move(&self, position: &[Int], player: Player, _: &Context, visit: MoveVisitor) -> Result<()> {
        let options = self.0.options(&Self::read(&text_of(position))?, if G::PARTIZAN { player } else { Player::Left });
        options.iter().try_for_each(|option| visit(Sum::from(encode(option)).into()))
    }

    fn parse_position(&self, text: &str, _: &Context) -> Result<Sum> {
        text.split(" + ").map(|part| Ok(encode(&Self::read(part.trim())?))).collect()
    }

    fn format_position(&self, sum: &Sum) -> String {
        let parts = sum.parts.iter().flat_map(|part| (0..part.copies).map(|_| text_of(&part.position)));
        parts.collect::<Vec<_>>().join(" + ")
    }

    fn describe_move(&self, from: &Sum, to: &Sum, _: Player) -> Option<String> {
        self.0.describe_move(&Self::single(from)?, &Self::single(to)?)
    }

    fn pieces(&self, sum: &Sum) -> Pieces {
        Self::single(sum).map_or_else(|| Pieces::Rows(vec![self.format_position(sum)]), |one| self.0.pieces(&one))
    }
}
