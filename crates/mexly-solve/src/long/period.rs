//! Looks for a period in the values so far, and says when they suffice to prove it.

use mexly_context::{Context, Result};

use super::Splitting;
use super::grundy_list::Nimber;
use crate::repeat::find_repeat;

/// G(n + period) = G(n) for every n from `preperiod` on. Both are the least that will do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    pub preperiod: u64,
    pub period: u64,
}

impl Splitting {
    /// Whether a period that holds long enough holds for good. With unequal parts it need not.
    pub fn has_periodicity_theorem(&self) -> bool {
        self.take_any.is_none() && self.splits.iter().all(|split| !split.unequal)
    }

    /// How many values prove `period`, by the argument of Guy and Smith: from there on, the larger
    /// part of any split can grow or shrink by a period and keep its value.
    pub(super) fn heaps_to_prove(&self, period: Period) -> usize {
        let removals = self.takes.iter().copied().chain(self.splits.iter().map(|split| split.removed));
        let (start, period) = (self.least_part.max(period.preperiod as usize), period.period as usize);
        (2 * start + period + removals.max().unwrap_or(0)).max(self.opening.len()) + period
    }
}

/// The least shift at which the last eighth of `values` occurs earlier, and how far back it holds.
///
/// A true period shows this way well before the values can prove it, at about half the length.
pub(super) fn apparent_period<T: Nimber>(values: &[T], context: &Context) -> Result<Option<Period>> {
    let found = find_repeat(values, |value| value.index() as u64, values.len().div_ceil(8), 0, || context.check())?;
    Ok(found.map(|found| Period { preperiod: found.preperiod as u64, period: found.period as u64 }))
}
