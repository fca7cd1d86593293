//! The moves that the periodicity theorems cover, and the window that each theorem needs.

use mexly_context::ByPlayer;

pub(super) const LARGEST_TAKE: u64 = 1_000_000_000_000_000_000;

/// As the last amount of a take, it stands for no limit. Only [`HeapMoves::with_endless_takes`] gives one.
pub const ENDLESS: u64 = 1 << 63;

/// Take any amount from `first` to `last` that the heap has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Take {
    pub first: u64,
    pub last: u64,
    pub score: i64,
}

/// Take `taken`, and split the rest into any `parts` heaps of at least `least_part`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    pub taken: u64,
    /// 2 or 3.
    pub parts: u64,
    pub least_part: u64,
}

/// All the moves of every heap from `settled` on. No such heap has an ending.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HeapMoves {
    pub settled: u64,
    /// Sorted. Outside scoring play the ranges do not touch; in it, each has one member.
    pub takes: ByPlayer<Vec<Take>>,
    /// Sorted, with one entry for each amount taken and number of parts. Only games with Grundy values have any.
    pub splits: Vec<Split>,
}

impl HeapMoves {
    /// The most that one move takes. An endless take counts with its least amount.
    pub fn reach(&self) -> u64 {
        let takes = self.takes.0.iter().flatten().map(|take| if take.last == ENDLESS { take.first } else { take.last });
        takes.chain(self.splits.iter().map(|split| split.taken)).max().unwrap_or(0)
    }

    pub fn is_bounded(&self) -> bool {
        self.takes.0.iter().flatten().all(|take| take.last != ENDLESS)
    }

    /// The most heaps that one move leaves.
    pub fn most_parts(&self) -> u64 {
        self.splits.iter().map(|split| split.parts).max().unwrap_or(1)
    }

    /// If f(n + period) = f(n) for `preperiod <= n <` this, then it holds for all larger n.
    ///
    /// By induction on n. Beyond this bound, adding the period to the largest part turns
    /// the options of n into exactly those of n + period, and that part is at least the preperiod
    /// and below n. With splits it must also be at least 1 and at least the least part allowed.
    pub fn window_end(&self, preperiod: u64, period: u64) -> u64 {
        let before_taking = match self.splits.iter().map(|split| split.least_part).max() {
            None => preperiod,
            Some(least_part) => {
                let least = preperiod.max(least_part).max(1);
                least.saturating_add(period).saturating_mul(self.most_parts() - 1).saturating_add(least)
            }
        };
        before_taking.saturating_add(self.reach()).max(self.settled)
    }
}
