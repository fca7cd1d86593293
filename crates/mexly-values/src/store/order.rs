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

/// Games of one shape differ by a number, which is in proportion to the difference of their offsets.
#[derive(Clone, Copy)]
pub struct Placed<T> {
    pub shape: Id<T>,
    /// Less than 2^30 in size.
    pub offset: i32,
}

/// What is known of two shapes. The more the first game leads by in offset, the sooner a question holds.
#[derive(Clone, Copy)]
struct Leads {
    greatest_failing: i32,
    least_holding: i32,
}

/// Two bits for each question: whether it is answered, and the answer.
#[derive(Default)]
pub(super) struct Comparisons {
    /// Games that were made together are compared together, so a word holds 4 by 8 neighbours.
    tiles: HashMap<u64, u64>,
    /// In place of the tiles, for games that are [`Placed`].
    leads: HashMap<u64, Leads>,
    /// By the index of the game that the draft was compared with.
    with_draft: Vec<u16>,
    touched_by_draft: Vec<usize>,
}

/// A [`Slack::Unscored`] question with at most this many moves is not remembered. The answers to its moves are, so
/// asking again costs a few look-ups, and the table is a third of the size.
const MOST_REPLAYED_MOVES: usize = 12;

enum Slot {
    Nowhere,
    Tile { key: u64, shift: u32 },
    Draft { other: usize, shift: u32 },
    Shapes { key: u64, lead: i32 },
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
    fn slot(self, store: &Store<T>) -> Slot {
        if self.slack == Slack::Unscored && store.move_count(self) <= MOST_REPLAYED_MOVES {
            return Slot::Nowhere;
        }
        let (first, second, slack) = (self.first.0, self.second.0, self.slack as u32);
        if self.first == Id::DRAFT || self.second == Id::DRAFT {
            return Slot::Draft { other: (first | second) as usize, shift: slack * 4 + u32::from(first == 0) * 2 };
        }
        if let (Some(first), Some(second)) = (T::placed(store, self.first), T::placed(store, self.second)) {
            let key = u64::from(first.shape.0) << 33 | u64::from(second.shape.0) << 2 | u64::from(slack);
            return Slot::Shapes { key, lead: first.offset - second.offset };
        }
        let key = u64::from(first >> 2) << 32 | u64::from(second >> 3 << 2 | slack);
        Slot::Tile { key, shift: (first & 3) * 16 + (second & 7) * 2 }
    }
}

impl Comparisons {
    pub fn bytes(&self) -> usize {
        walk::map_bytes(&self.tiles) + walk::map_bytes(&self.leads) + self.with_draft.capacity() * size_of::<u16>()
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
        let bits = match question.slot(self) {
            Slot::Nowhere => return None,
            Slot::Tile { key, shift } => self.comparisons.tiles.get(&key)? >> shift,
            Slot::Draft { other, shift } => u64::from(self.comparisons.with_draft.get(other)? >> shift),
            Slot::Shapes { key, lead } => {
                let leads = self.comparisons.leads.get(&key)?;
                let holds = lead >= leads.least_holding;
                return (holds || lead <= leads.greatest_failing).then_some(holds);
            }
        };
        (bits & 1 == 1).then_some(bits & 2 == 2)
    }

    #[inline]
    pub(crate) fn remember(&mut self, question: Question<T>, answer: bool) {
        let bits = 1 | u16::from(answer) << 1;
        let (slot, known) = (question.slot(self), &mut self.comparisons);
        match slot {
            Slot::Nowhere => {}
            Slot::Shapes { key, lead } => {
                let leads =
                    known.leads.entry(key).or_insert(Leads { greatest_failing: i32::MIN, least_holding: i32::MAX });
                *(if answer { &mut leads.least_holding } else { &mut leads.greatest_failing }) = lead;
            }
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
