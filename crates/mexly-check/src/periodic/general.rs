//! The P-positions that a whole class of subtraction sets shares, endless sets included.

use std::collections::BTreeSet;

use super::LosingHeaps;
use crate::{Verdict, ensure};

/// The longest period that has a general form.
pub const LONGEST_GENERAL: u64 = 60;

/// Every set of positive amounts that holds `needed`, and whose members all have one of the `allowed` remainders, is
/// lost at the same heaps. There is no other way to get one than to have it verified.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GeneralForm {
    period: u64,
    needed: Vec<u64>,
    allowed: Vec<u64>,
}

impl GeneralForm {
    /// No allowed amount joins two losing heaps, and a needed one leads from each other heap to a losing one. What
    /// serves a heap in the second period serves all later heaps with its remainder.
    pub fn new(losing: &LosingHeaps, is_misere: bool, needed: &[u64]) -> Verdict<Self> {
        let period = losing.period.unwrap_or(0);
        let is_plain = (1..=LONGEST_GENERAL).contains(&period) && losing.also.is_empty() && losing.except.is_empty();
        ensure!(is_plain, "who wins has exceptions, or no short period");
        let loses = |heap: u64| losing.remainders.iter().any(|run| run.contains(&(heap % period)));
        let members = || (0..period).filter(|&heap| loses(heap));
        let joining = BTreeSet::from_iter(members().flat_map(|a| members().map(move |b| (period + a - b) % period)));
        let is_allowed = |amount: u64| amount > 0 && !joining.contains(&(amount % period));
        ensure!(needed.iter().all(|&amount| is_allowed(amount)), "a needed amount joins two losing heaps");
        for heap in 0..2 * period {
            let mut left = needed.iter().filter_map(|&amount| heap.checked_sub(amount));
            let is_right = if loses(heap) {
                !is_misere || left.next().is_some()
            } else {
                left.any(loses) || is_misere && heap < period && !(1..=heap).any(is_allowed)
            };
            ensure!(is_right, "the needed amounts do not decide heap {heap}");
        }
        let allowed = (0..period).filter(|remainder| !joining.contains(remainder)).collect();
        Ok(Self { period, needed: needed.to_vec(), allowed })
    }

    pub fn period(&self) -> u64 {
        self.period
    }

    pub fn needed(&self) -> &[u64] {
        &self.needed
    }

    pub fn allowed(&self) -> &[u64] {
        &self.allowed
    }
}
