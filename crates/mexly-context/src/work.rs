//! Effort, counted by the methods themselves, so that no default result depends on the clock.

use std::fmt;
use std::ops::{Add, Div, Mul};

/// An amount of computation. One unit is about a nanosecond on one core of a desktop machine, but a method counts the
/// same units for the same job on every machine, under any load and with any number of threads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(pub u64);

impl Work {
    pub const UNLIMITED: Self = Self(u64::MAX);

    pub const fn millis(count: u64) -> Self {
        Self(count.saturating_mul(1_000_000))
    }

    pub const fn seconds(count: u64) -> Self {
        Self::millis(count.saturating_mul(1000))
    }

    /// Saturates, since an estimate may be of a table that could never be made.
    pub fn of_estimate(units: u128) -> Self {
        Self(units.try_into().unwrap_or(u64::MAX))
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self(self.0.saturating_add(more.0))
    }
}

impl Mul<u64> for Work {
    type Output = Self;

    fn mul(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

impl Div<u64> for Work {
    type Output = Self;

    fn div(self, parts: u64) -> Self {
        if self == Self::UNLIMITED { self } else { Self(self.0 / parts) }
    }
}

impl fmt::Display for Work {
    /// In seconds' worth, to the hundredth.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = self.0 / Self::millis(10).0;
        write!(out, "{}.{:02}", hundredths / 100, hundredths % 100)
    }
}
