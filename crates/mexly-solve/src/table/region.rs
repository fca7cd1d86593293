//! The positions that a table covers.

use std::ops::Range;

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::is_negative;
use mexly_rules::{Position, Rules, Ruleset};

use super::bounding_box::{BoundingBox, raise};
use super::failure::unless_failed;

/// The values that one coordinate takes in a table.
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

/// Wanted cells that follow each other.
pub enum CellSpan {
    /// By their numbers in the box, which rise from span to span.
    Inside(Range<usize>),
    /// This many positions that do not exist, since a default is negative.
    Absent(usize),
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
        self.count_from(0)
    }

    /// The cells of the box from the origin to the region's far corner, but for the axes of defaults.
    pub fn cells_from_origin(&self) -> u128 {
        let side = |axis: &Axis| if let Axis::Range { last, .. } = *axis { u128::from(last) + 1 } else { 1 };
        self.axes.iter().map(side).fold(1, u128::saturating_mul)
    }

    /// The positions in the order in which their cells stream, with defaults filled in.
    pub fn positions(&self, ruleset: &dyn Ruleset, context: &Context) -> impl Iterator<Item = Result<Position>> {
        (0..self.cell_count()).map(move |index| self.position(index, ruleset, context))
    }

    /// The position whose cell comes at `index` of the stream. A default may be negative, and the
    /// cell is then absent.
    pub fn position(&self, mut index: u128, ruleset: &dyn Ruleset, context: &Context) -> Result<Position> {
        let mut position = Position::from_elem(Int::ZERO, self.axes.len());
        for (axis, number) in self.axes.iter().zip(&mut position).rev() {
            if let Axis::Range { first, .. } = *axis {
                *number = (u128::from(first) + index % axis.count()).into();
                index /= axis.count();
            }
        }
        for axis in (0..self.axes.len()).filter(|&axis| self.axes[axis] == Axis::Fresh) {
            let rules = ruleset.rules().filter(|rules| axis < rules.coordinates.len());
            let default = rules.map_or(Ok(None), |rules| rules.default_at(axis, &position, context))?;
            position[axis] = default.ok_or_else(|| Error::input(format!("coordinate {} has no default", axis + 1)))?;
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

    pub(super) fn with_corner(corner: &[usize]) -> Self {
        Self::up_to(&Vec::from_iter(corner.iter().map(|&last| last as u64)))
    }

    pub(super) fn check(&self, ruleset: &dyn Ruleset) -> Result<()> {
        let Some(rules) = ruleset.rules() else { return Ok(()) };
        let (axes, coordinates) = (self.axes.len(), rules.coordinates.len());
        if axes < coordinates || axes > coordinates && rules.row.is_none() {
            return Err(Error::input(format!("the table has {axes} axes, but the game has {coordinates} coordinates")));
        }
        Ok(())
    }

    /// Whether its cells may lie in any order in a box: a default may read the heaps of a row, which come after it.
    pub(super) fn is_scattered(&self, rules: &Rules) -> bool {
        rules.row.is_some() && self.axes.contains(&Axis::Fresh)
    }

    /// The least box that holds the region, if a kernel could take it.
    pub(super) fn bbox(&self, rules: &Rules, context: &Context) -> Result<Option<BoundingBox>> {
        let last = |axis: &Axis| if let Axis::Range { last, .. } = *axis { Int::from(last) } else { Int::ZERO };
        let mut corner: Position = self.axes.iter().map(last).collect();
        if self.cell_count() == 0 {
            return Ok(None);
        }
        if let Some(last_fresh) = self.axes.iter().rposition(|&axis| axis == Axis::Fresh) {
            let stride = if self.is_scattered(rules) { 1 } else { self.count_from(last_fresh) };
            if context.check_memory((self.cell_count() / stride).saturating_mul(32)).is_err() {
                return Ok(None);
            }
            for index in 0..self.cell_count() / stride {
                context.check()?;
                let Some(position) = unless_failed(self.position(index * stride, rules, context))? else {
                    return Ok(None);
                };
                raise(&mut corner, &position);
            }
        }
        Ok(BoundingBox::up_to(&corner))
    }

    /// The region, but for its first `skipped` cells, as runs of cells of a box that holds it. It must not be
    /// scattered.
    pub(super) fn spans<'a>(
        &'a self,
        ruleset: &'a dyn Ruleset,
        bbox: &'a BoundingBox,
        skipped: u128,
        context: &'a Context,
    ) -> impl Iterator<Item = Result<CellSpan>> + 'a {
        let is_whole = |axis: usize| self.axes[axis] == Axis::Range { first: 0, last: bbox.sizes()[axis] as u64 - 1 };
        let len = self.count_from((0..self.axes.len()).rfind(|&axis| !is_whole(axis)).unwrap_or(0));
        (skipped / len..self.cell_count() / len).map(move |index| {
            let first = self.position(index * len, ruleset, context)?;
            debug_assert!(bbox.locate(&first).is_some() || first.iter().any(is_negative));
            let (skipped, len) = (skipped.saturating_sub(index * len) as usize, len as usize);
            let inside = |start| CellSpan::Inside(start + skipped..start + len);
            Ok(bbox.locate(&first).map_or(CellSpan::Absent(len - skipped), inside))
        })
    }

    /// How many cells there are for each choice of the coordinates before `axis`.
    fn count_from(&self, axis: usize) -> u128 {
        self.axes[axis..].iter().fold(1, |count, axis| count.saturating_mul(axis.count()))
    }
}
