//! Looks for a period in the values so far, and says when they suffice to prove it.

use mexly_context::{Context, Result};

use super::Splitting;
use super::values::Value;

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
/// A rolling hash keeps the time linear however nearly the values repeat, and needs no memory.
pub(super) fn apparent_period<T: Value>(values: &[T], context: &Context) -> Result<Option<Period>> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let window = values.len().div_ceil(8);
    let start = values.len() - window;
    let shifted_in = |hash: u64, value: &T| hash.wrapping_mul(BASE).wrapping_add(value.index() as u64);
    let (wanted, weight) = (values[start..].iter().rev())
        .fold((0, 1u64), |(hash, weight), value| (shifted_in(hash, value), weight.wrapping_mul(BASE)));
    let mut hash = wanted;
    for (shift, (entering, leaving)) in (1..).zip(values[..start].iter().rev().zip(values.iter().rev())) {
        let change = (entering.index() as u64).wrapping_sub(weight.wrapping_mul(leaving.index() as u64));
        hash = hash.wrapping_mul(BASE).wrapping_add(change);
        if hash == wanted || shift % (1 << 22) == 0 {
            context.check()?;
            let pairs = values[shift..].iter().rev().zip(values[..values.len() - shift].iter().rev());
            let repeated = pairs.take_while(|(later, earlier)| later == earlier).count();
            if repeated >= window {
                let preperiod = (values.len() - shift - repeated) as u64;
                return Ok(Some(Period { preperiod, period: shift as u64 }));
            }
        }
    }
    Ok(None)
}
