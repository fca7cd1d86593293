//! The two simplifications that hold in every universe.

use mexly_context::{Player, Result};

use super::{Comparison, GameStore, Id, Side, Slack, Universe};

impl<T: Universe> GameStore<T> {
    /// Deletes dominated options of `player`.
    pub(crate) fn undominated(&mut self, options: &[Id<T>], player: Player, slack: Slack) -> Result<Side<T>> {
        let mut kept = Side::new();
        for &option in options {
            self.admit(&mut kept, option, player, slack)?;
        }
        Ok(kept)
    }

    /// Replaces options by what `bypass` gives for them until it gives nothing, and keeps them undominated.
    pub(crate) fn bypass_reversible(
        &mut self,
        side: &mut Side<T>,
        player: Player,
        slack: Slack,
        mut bypass: impl FnMut(&mut Self, Id<T>) -> Result<Option<Side<T>>>,
    ) -> Result<()> {
        let mut unexamined = side.clone();
        while let Some(option) = unexamined.pop() {
            if side.contains(&option)
                && let Some(replacements) = bypass(self, option)?
            {
                side.retain(|kept| *kept != option);
                for replacement in replacements {
                    if self.admit(side, replacement, player, slack)? {
                        unexamined.push(replacement);
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds `option` unless it is dominated, and deletes what it dominates.
    #[inline]
    fn admit(&mut self, kept: &mut Side<T>, option: Id<T>, player: Player, slack: Slack) -> Result<bool> {
        self.count_steps(kept.len() as u64)?;
        for place in 0..kept.len() {
            if self.answer(Comparison::by(player, kept[place], option, slack))? {
                // What dominates one option is likely to dominate the next.
                kept.swap(0, place);
                return Ok(false);
            }
        }
        for place in (0..kept.len()).rev() {
            if self.answer(Comparison::by(player, option, kept[place], slack))? {
                kept.swap_remove(place);
            }
        }
        kept.push(option);
        Ok(true)
    }
}
