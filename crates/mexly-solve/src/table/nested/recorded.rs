//! Staircases as recorded cells: each step is a run of equal codes along the row.

use mexly_context::Result;

use super::LimitedMoves;
use super::stairs::StairStep;
use crate::table::Quantity;
use crate::table::codes::{FIRST_CODE, UNKNOWN};
use crate::table::output::KernelOutput;

pub struct Recorded<'a> {
    /// Those of a row's cells. Nothing is recorded or recalled unless they never fall.
    limits: &'a [i64],
    is_sorted: bool,
    thresholds_are_amounts: bool,
    has_values: bool,
    steps: Vec<StairStep>,
}

impl<'a> Recorded<'a> {
    pub fn new(shape: &LimitedMoves, limits: &'a [i64], want: Quantity) -> Self {
        let (is_sorted, thresholds_are_amounts) = (limits.is_sorted(), shape.thresholds_are_amounts());
        Self { limits, is_sorted, thresholds_are_amounts, has_values: want == Quantity::Values, steps: Vec::new() }
    }

    /// The steps of the row through `point`, if its known cells decide them all.
    pub fn recall(&mut self, row: usize, point: &[usize], output: &mut KernelOutput) -> Option<&[StairStep]> {
        let (limits, width) = (self.limits, self.limits.len());
        self.steps.clear();
        let known = output.known(row * width..(row + 1) * width, 0..=1 << 31, |code, run| {
            let from = if run.start == 0 { i64::MIN } else { limits[run.start] };
            self.steps.push((from, turned(code as u32, self.has_values)));
        });
        let loosest = limits[known.checked_sub(1).filter(|_| self.is_sorted)?];
        if self.thresholds_are_amounts && point[..point.len() - 1].iter().all(|&heap| heap as i64 <= loosest) {
            return Some(&self.steps);
        }
        self.steps.push((loosest + 1, UNKNOWN));
        (known == width).then_some(&self.steps)
    }

    pub fn keep(&self, row: usize, steps: &[StairStep], output: &mut KernelOutput) -> Result<()> {
        let (start, end) = (row * self.limits.len(), (row + 1) * self.limits.len());
        let Some(record) = output.recording().filter(|record| self.is_sorted && record.len() < end) else {
            return Ok(());
        };
        let cell = |&(from, _): &StairStep| start + self.limits.partition_point(|&limit| limit < from);
        let mut first = start;
        for (&(_, code), next) in steps.iter().zip(steps[1..].iter().map(cell).chain([end])) {
            record.add(first, turned(code, self.has_values).into(), next - first);
            first = next;
        }
        output.pause(end, &|_| Ok(()))
    }
}

/// A staircase of outcomes has 0 at a P-position, and a record has 1.
fn turned(code: u32, has_values: bool) -> u32 {
    code ^ u32::from(!has_values && code >= FIRST_CODE)
}
