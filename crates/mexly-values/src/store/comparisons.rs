//! Comparisons, and the tables that remember them.

use foldhash::HashMap;
use mexly_context::Player;

use super::Id;
use crate::as_seen_by;

/// How a comparison is eased or tightened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slack {
    None,
    /// A positive number, as small as need be, is added to the first game.
    Positive,
    Negative,
    /// The stops of these two scoring games do not count, though those of their options do.
    Unscored,
}

/// Is `first`, with the slack added, at least `second`?
#[derive(Clone, Copy)]
pub struct Comparison<T> {
    pub first: Id<T>,
    pub second: Id<T>,
    pub slack: Slack,
}

/// A shape, and an offset that is less than 2^30 in size. Games of one shape differ by a number, which is in
/// proportion to the difference of their offsets.
pub type Placed<T> = (Id<T>, i32);

/// Two bits for each question: whether it is answered, and the answer.
#[derive(Default)]
pub(super) struct Comparisons {
    /// Games that were made together are compared together, so a word holds 4 by 8 neighbours.
    pub tiles: HashMap<u64, u64>,
    /// In place of the tiles, for games that are [`Placed`]. The more the first leads by in offset, the sooner a
    /// question holds, so two shapes have a greatest lead that is known to fail and a least that is known to hold.
    pub leads: HashMap<u64, [i32; 2]>,
    /// By the index of the game that the draft was compared with.
    pub with_draft: Vec<u16>,
    pub touched_by_draft: Vec<usize>,
}

impl<T> Comparison<T> {
    /// Does `player` like `a` at least as much as `b`?
    pub fn by(player: Player, a: Id<T>, b: Id<T>, slack: Slack) -> Self {
        let (first, second) = as_seen_by(player, a, b);
        Self { first, second, slack }
    }
}

pub(crate) fn map_bytes<K, V>(map: &HashMap<K, V>) -> usize {
    map.capacity() * (size_of::<(K, V)>() + 1) / 7 * 8
}
