//! Keeps a search within the limits of its context.

use mexly_context::{Cause, Context, Error, Result, Work};

/// What it costs a search to look at one option.
pub(super) const WORK_PER_OPTION: Work = Work(300);
pub(super) const OPTIONS_BETWEEN_CHECKS: u64 = 1024;

/// What one search has used.
#[derive(Default)]
pub(crate) struct Usage {
    /// How many it has looked at. The allowances for endless play are counted in these.
    pub options: u64,
    /// Memory that the search's owner holds elsewhere.
    pub other_bytes: usize,
}

impl Usage {
    /// Counts options, and tells whether it is time for [`Usage::check`].
    #[inline]
    pub fn count(&mut self, options: u64, context: &Context) -> Result<bool> {
        let is_too_much = context.work_left().is_some_and(|left| left < WORK_PER_OPTION * options);
        let before = self.options / OPTIONS_BETWEEN_CHECKS;
        self.options += options;
        context.count(WORK_PER_OPTION * options);
        if is_too_much { Err(Error::limit(Cause::Effort)) } else { Ok(before != self.options / OPTIONS_BETWEEN_CHECKS) }
    }

    /// For a search that holds `positions` in `bytes`.
    pub fn check(&self, positions: usize, bytes: usize, context: &Context) -> Result<()> {
        // A table that grows holds its old and new buffers for a moment, hence the margin.
        context.check_memory((bytes + bytes / 2 + self.other_bytes) as u128)?;
        context.advance("positions searched", positions as u64, None)
    }
}
