//! A game in Rust. Left's toads go right and Right's frogs go left, by a step or by a jump over one opponent.

use std::fmt;
use std::str::FromStr;

use mexly::Player;
use mexly::catalog::{Definition, Entry, Native, SimpleGame};

pub const TOADS_AND_FROGS: Entry = Entry::new(
    "toads-and-frogs",
    Definition::Native(Native::new("A strip such as TT.FF", |_, misere, _| Ok(ToadsAndFrogs.into_ruleset(misere)))),
);

struct ToadsAndFrogs;

/// Whose animal sits on each square.
#[derive(Clone)]
struct Strip(Vec<Option<Player>>);

impl SimpleGame for ToadsAndFrogs {
    type Position = Strip;
    const PARTIZAN: bool = true;

    fn options(&self, strip: &Strip, player: Player) -> Vec<Strip> {
        let ahead = if player == Player::Left { 1 } else { -1 };
        let moved = |from: usize| {
            let next = from.checked_add_signed(ahead)?;
            let jumps = *strip.0.get(next)? == Some(player.opponent());
            let to = if jumps { next.checked_add_signed(ahead)? } else { next };
            strip.0.get(to)?.is_none().then(|| {
                let mut after = strip.clone();
                after.0.swap(from, to);
                after
            })
        };
        (0..strip.0.len()).filter(|&from| strip.0[from] == Some(player)).filter_map(moved).collect()
    }
}

impl FromStr for Strip {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let square = |letter| match letter {
            'T' => Ok(Some(Player::Left)),
            'F' => Ok(Some(Player::Right)),
            '.' => Ok(None),
            _ => Err("write T, F or a full stop for each square"),
        };
        text.chars().map(square).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Strip {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|square| match square {
            Some(Player::Left) => out.write_str("T"),
            Some(Player::Right) => out.write_str("F"),
            None => out.write_str("."),
        })
    }
}
