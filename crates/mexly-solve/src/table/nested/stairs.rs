//! Each row's codes as a step function of the limit.

use crate::table::codes::{FIRST_CODE, UNKNOWN};

/// Above every limit.
pub const NEVER: i64 = i64::MAX;

/// From this limit on, until the next step, cells have this code.
pub type StairStep = (i64, u32);

pub struct Stairs {
    /// Otherwise the only values are 0 for a P-position and 1.
    has_values: bool,
    is_misere: bool,
    steps: Vec<StairStep>,
    /// Where each row's steps start, and where the last row's end.
    starts: Vec<usize>,
    /// For the next row, the least threshold of an option with each code.
    offered: Vec<i64>,
}

impl Stairs {
    pub fn new(has_values: bool, is_misere: bool) -> Self {
        Self { has_values, is_misere, steps: Vec::new(), starts: vec![0], offered: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.steps.len() * size_of::<StairStep>()
    }

    #[inline]
    pub fn steps(&self, row: usize) -> &[StairStep] {
        &self.steps[self.starts[row]..self.starts[row + 1]]
    }

    #[inline]
    pub fn code(&self, row: usize, limit: i64) -> u32 {
        let steps = self.steps(row);
        steps[steps.partition_point(|&(from, _)| from <= limit) - 1].1
    }

    pub fn add_flat(&mut self, code: u32) {
        self.add(&[(i64::MIN, code)]);
    }

    pub fn add(&mut self, steps: &[StairStep]) {
        self.steps.extend(steps);
        self.starts.push(self.steps.len());
    }

    #[inline]
    pub fn offer(&mut self, code: u32, threshold: i64) {
        if self.offered.len() <= code as usize {
            self.offered.resize(code as usize + 1, NEVER);
        }
        self.offered[code as usize] = self.offered[code as usize].min(threshold);
    }

    /// Adds the row whose options were offered.
    pub fn add_offered(&mut self) {
        let first = |code: u32| self.offered.get(code as usize).copied().unwrap_or(NEVER);
        let (losing, winning, unknown) = (FIRST_CODE, FIRST_CODE + 1, first(UNKNOWN));
        let mut from = i64::MIN;
        let mut hold = |code: u32, until: i64| {
            if until.min(unknown) > from {
                self.steps.push((from, code));
                from = until.min(unknown);
            }
            from < unknown
        };
        if self.has_values {
            (FIRST_CODE..).all(|code| hold(code, first(code)));
        } else {
            if self.is_misere {
                hold(winning, first(losing).min(first(winning)));
            }
            hold(losing, first(losing));
            hold(winning, NEVER);
        }
        self.steps.extend((unknown < NEVER).then_some((unknown, UNKNOWN)));
        self.starts.push(self.steps.len());
        self.offered.clear();
    }
}
