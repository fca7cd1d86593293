//! The children of a node of the diagram: an endless list that repeats from some point on.

use smallvec::SmallVec;

pub type Node = u32;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Children {
    /// Up to the end of the first period.
    pub nodes: SmallVec<[Node; 6]>,
    /// Where that period starts.
    pub start: usize,
}

impl Children {
    #[inline]
    pub fn at(&self, copies: usize) -> usize {
        let place = if copies < self.nodes.len() { copies } else { self.start + (copies - self.start) % self.period() };
        self.nodes[place] as usize
    }

    pub fn period(&self) -> usize {
        self.nodes.len() - self.start
    }

    /// The same list without its first child.
    pub fn rest(mut self) -> Self {
        if self.start == 0 {
            self.nodes.rotate_left(1);
        } else {
            self.nodes.remove(0);
            self.start -= 1;
        }
        self
    }

    /// The same list with its least period and start.
    #[inline]
    pub fn shortest(mut self) -> Self {
        let cycle = &self.nodes[self.start..];
        let repeats = |&shift: &usize| {
            cycle.len().is_multiple_of(shift) && cycle.iter().zip(&cycle[shift..]).all(|(a, b)| a == b)
        };
        let period = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
        while self.start > 0 && self.nodes[self.start - 1] == self.nodes[self.start - 1 + period] {
            self.start -= 1;
        }
        self.nodes.truncate(self.start + period);
        self
    }
}

/// The least period that two lists share, which saturates.
#[inline]
pub fn common_period(a: usize, b: usize) -> usize {
    if a == b || b == 1 {
        return a;
    }
    let times = (1..b).find(|&times| (a % b * times).is_multiple_of(b)).unwrap_or(b);
    a.saturating_mul(times)
}
