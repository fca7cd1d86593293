//! The positions that a table covers.

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_rules::{Position, Ruleset};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// Both ends are included.
    Range { first: u64, last: u64 },
    /// The coordinate takes its default.
    Fresh,
}

/// A box of positions, with one axis for each number of a position. The last axis runs fastest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Region {
    pub axes: Vec<Axis>,
}

impl Axis {
    pub(super) fn count(self) -> u128 {
        match self {
            Self::Range { first, last } => (u128::from(last) + 1).saturating_sub(first.into()),
            Self::Fresh => 1,
        }
    }
}

impl Region {
    /// Each coordinate runs from 0 to its entry in `lasts`.
    pub fn up_to(lasts: &[u64]) -> Self {
        Self { axes: lasts.iter().map(|&last| Axis::Range { first: 0, last }).collect() }
    }

    /// Saturates at the largest `u128`.
    pub fn cell_count(&self) -> u128 {
        self.axes.iter().fold(1, |count, axis| count.saturating_mul(axis.count()))
    }

    /// The positions in the order in which their cells stream, with defaults filled in.
    pub fn positions<'a>(
        &'a self,
        ruleset: &'a dyn Ruleset,
        context: &'a Context,
    ) -> impl Iterator<Item = Result<Position>> + 'a {
        (0..self.cell_count()).map(move |index| self.position(index, ruleset, context))
    }

    /// The position whose cell comes at `index` of the stream.
    pub fn position(&self, mut index: u128, ruleset: &dyn Ruleset, _context: &Context) -> Result<Position> {
        let _ = ruleset;
        let mut position = Position::from_elem(Int::ZERO, self.axes.len());
        for (axis, number) in self.axes.iter().zip(&mut position).rev() {
            match *axis {
                Axis::Range { first, .. } => *number = (u128::from(first) + index % axis.count()).into(),
                Axis::Fresh => return Err(Error::too_large("tables of fresh positions are not available yet")),
            }
            index /= axis.count();
        }
        Ok(position)
    }

    /// Where a cell comes in the stream, given one number for each axis that is a range.
    pub fn index_of(&self, numbers: &[u64]) -> Option<u128> {
        let mut numbers = numbers.iter();
        let mut index = 0u128;
        for &axis in &self.axes {
            if let Axis::Range { first, last } = axis {
                let number = numbers.next().filter(|number| (first..=last).contains(number))?;
                index = index.checked_mul(axis.count())?.checked_add((number - first).into())?;
            }
        }
        numbers.next().is_none().then_some(index)
    }
}
