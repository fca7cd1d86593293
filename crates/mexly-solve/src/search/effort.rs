//! Keeps a search within its limits.

use mexly_context::{Context, Error, Result, Work};

const WORK_PER_OPTION: Work = Work(200);

/// Counts work in options looked at.
pub(super) struct Effort {
    pub spent: u64,
    pub most: u64,
    /// Memory that the search's owner holds elsewhere.
    pub other_bytes: usize,
}

impl Default for Effort {
    fn default() -> Self {
        Self { spent: 0, most: u64::MAX, other_bytes: 0 }
    }
}

impl Effort {
    pub fn limit(&mut self, more: u64) {
        self.most = self.spent.saturating_add(more);
    }

    pub fn is_used_up(&self) -> bool {
        self.spent > self.most
    }

    /// Adds work, by a search that holds `positions` in `bytes`.
    pub fn spend(&mut self, work: u64, positions: usize, bytes: usize, context: &Context) -> Result<()> {
        let before = self.spent;
        self.spent += work;
        context.count(WORK_PER_OPTION * work);
        if self.is_used_up() {
            return Err(Error::too_large("this is too large for a quick search"));
        } else if before / 1024 != self.spent / 1024 {
            // A vector that grows holds its old and new buffers for a moment, hence the margin.
            context.check_memory((bytes + bytes / 2 + self.other_bytes) as u128)?;
            context.advance("positions searched", positions as u64, None)?;
        }
        Ok(())
    }
}
