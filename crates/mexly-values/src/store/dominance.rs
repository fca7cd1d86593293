//! The two simplifications that hold in every universe.

use mexly_context::Result;

use super::{GameStore, Id, Side, Universe};

impl<T: Universe> GameStore<T> {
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
        self.count_steps(kept.len() as u64)?;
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
