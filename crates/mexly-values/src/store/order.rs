//! Remembered comparisons, and the two simplifications that hold in every theory.

use foldhash::HashMap;
use mexly_context::{Player, Result};

use super::{Id, Side, Store, Theory, walk};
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
pub struct Question<T> {
    pub first: Id<T>,
    pub second: Id<T>,
    pub slack: Slack,
}

/// Two bits for each question: whether it is answered, and the answer.
#[derive(Default)]
pub(super) struct Comparisons {
    /// Games that were made together are compared together, so a word holds 4 by 8 neighbours.
    tiles: HashMap<u64, u64>,
    /// By the index of the game that the draft was compared with.
    with_draft: Vec<u16>,
    touched_by_draft: Vec<usize>,
}

enum Slot {
    Tile { key: u64, shift: u32 },
    Draft { other: usize, shift: u32 },
}

impl<T: Theory> Question<T> {
    pub fn exact(first: Id<T>, second: Id<T>) -> Self {
        Self { first, second, slack: Slack::None }
    }

    /// Does `player` like `a` at least as much as `b`?
    pub fn by(player: Player, a: Id<T>, b: Id<T>, slack: Slack) -> Self {
        let (first, second) = as_seen_by(player, a, b);
        Self { first, second, slack }
    }

    #[inline]
    fn slot(self) -> Slot {
        let (first, second, slack) = (self.first.0, self.second.0, self.slack as u32);
        if self.first == Id::DRAFT || self.second == Id::DRAFT {
            return Slot::Draft { other: (first | second) as usize, shift: slack * 4 + u32::from(first == 0) * 2 };
        }
        let key = u64::from(first >> 2) << 32 | u64::from(second >> 3 << 2 | slack);
        Slot::Tile { key, shift: (first & 3) * 16 + (second & 7) * 2 }
    }
}

impl Comparisons {
    pub fn bytes(&self) -> usize {
        walk::map_bytes(&self.tiles) + self.with_draft.capacity() * size_of::<u16>()
    }

    pub fn forget_draft(&mut self) {
        for other in self.touched_by_draft.drain(..) {
            self.with_draft[other] = 0;
        }
    }
}

impl<T: Theory> Store<T> {
    #[inline]
    pub(crate) fn recall(&self, question: Question<T>) -> Option<bool> {
        let bits = match question.slot() {
            Slot::Tile { key, shift } => self.comparisons.tiles.get(&key)? >> shift,
            Slot::Draft { other, shift } => u64::from(self.comparisons.with_draft.get(other)? >> shift),
        };
        (bits & 1 == 1).then_some(bits & 2 == 2)
    }

    #[inline]
    pub(crate) fn remember(&mut self, question: Question<T>, answer: bool) {
        let bits = 1 | u16::from(answer) << 1;
        let known = &mut self.comparisons;
        match question.slot() {
            Slot::Tile { key, shift } => *known.tiles.entry(key).or_default() |= u64::from(bits) << shift,
            Slot::Draft { other, shift } => {
                if other >= known.with_draft.len() {
                    known.with_draft.resize(self.nodes.len(), 0);
                }
                known.with_draft[other] |= bits << shift;
                known.touched_by_draft.push(other);
            }
        }
    }

    /// Deletes dominated options. `as_good(store, a, b)` says whether their owner likes `a` at least as much as `b`.
    pub(crate) fn undominated(
        &mut self,
        options: &[Id<T>],
        mut as_good: impl FnMut(&mut Self, Id<T>, Id<T>) -> Result<bool>,
    ) -> Result<Side<T>> {
        let mut kept = Side::new();
        for &option in options {
            self.admit(&mut kept, option, &mut as_good)?;
        }
        Ok(kept)
    }

    /// Replaces options by what `bypass` gives for them until it gives nothing, and keeps them undominated.
    pub(crate) fn bypass_reversible(
        &mut self,
        side: &mut Side<T>,
        mut as_good: impl FnMut(&mut Self, Id<T>, Id<T>) -> Result<bool>,
        mut bypass: impl FnMut(&mut Self, Id<T>) -> Result<Option<Side<T>>>,
    ) -> Result<()> {
        let mut unexamined = side.clone();
        while let Some(option) = unexamined.pop() {
            if side.contains(&option)
                && let Some(replacements) = bypass(self, option)?
            {
                side.retain(|kept| *kept != option);
                for replacement in replacements {
                    if self.admit(side, replacement, &mut as_good)? {
                        unexamined.push(replacement);
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds `option` unless it is dominated, and deletes what it dominates.
    #[inline]
    fn admit(
        &mut self,
        kept: &mut Side<T>,
        option: Id<T>,
        as_good: &mut impl FnMut(&mut Self, Id<T>, Id<T>) -> Result<bool>,
    ) -> Result<bool> {
        self.spend(kept.len() as u64)?;
        for place in 0..kept.len() {
            if as_good(self, kept[place], option)? {
                // What dominates one option is likely to dominate the next.
                kept.swap(0, place);
                return Ok(false);
            }
        }
        for place in (0..kept.len()).rev() {
            if as_good(self, option, kept[place])? {
                kept.swap_remove(place);
            }
        }
        kept.push(option);
        Ok(true)
    }
}
