//! Solves a box of positions, as data to fit formulas to.

use mexly_check::{Conjecture, ProvedQuantity};
use mexly_context::{Context, Error, Result, Work};
use mexly_rules::{Cond, Rules};
use mexly_solve::Fate;
use mexly_solve::table::{Axis, Cell, Cells, Plan, Quantity, Region};

use super::data::Data;
use super::depth::Depth;
use super::vocabulary::Vocabulary;
use crate::bounds::{Bound, bounds};
use crate::counted_axes;
use crate::limits::within_reach;

/// Making a position, and reading its cell.
const WORK_PER_POSITION: Work = Work(100);
/// No axis has more than one part in so many of the cells, since a long one has many moves.
const PARTS_OF_CELLS_PER_AXIS: u128 = 8;
/// An axis should be so many times as long as the largest number in the rules, and a table may grow so much for that.
const SIDE_PER_CONSTANT: u64 = 4;
const MOST_GROWTH: u128 = 4;
/// Each table has this many times the cells of the one that is kept in case it takes too long.
const GROWTH: u128 = 8;

/// The positions of a game, or those that a restriction admits.
pub struct Tables<'a> {
    rules: &'a Rules,
    about: ProvedQuantity,
    part: Option<&'a Conjecture>,
    /// `None` for a coordinate that keeps its default.
    bounds: Vec<Option<Bound>>,
    /// How many heaps the row has.
    pub heaps: usize,
}

impl<'a> Tables<'a> {
    /// Only the restriction of `part` is read.
    pub fn new(
        rules: &'a Rules,
        about: ProvedQuantity,
        part: Option<&'a Conjecture>,
        context: &Context,
    ) -> Result<Self> {
        let required = rules.requirements.iter().map(|rule| rule.condition.clone());
        let all = Cond::And(required.chain(part.and_then(|part| part.restriction.clone())).collect());
        let found = bounds(&all, rules, context)?.unwrap_or(vec![(0, Some(0)); rules.coordinates.len()]);
        let counted = part.map_or(vec![true; found.len()], |part| counted_axes(rules, part));
        let bounds = found.into_iter().zip(counted).map(|(bound, is_counted)| is_counted.then_some(bound)).collect();
        Ok(Self { rules, about, part, bounds, heaps: 0 })
    }

    /// The largest table of this depth that takes little work. A P-position has the label 1, or else each its value.
    pub fn data(&self, vocabulary: &Vocabulary, depth: Depth, context: &Context) -> Result<Data> {
        let wanted = SIDE_PER_CONSTANT * vocabulary.constants.last().map_or(0, |&largest| largest as u64);
        let side = self.side(depth.cells).max(wanted.min(self.side(MOST_GROWTH * depth.cells)));
        let mut data = self.solve(self.side(depth.cells / GROWTH), context)?;
        let budget = &context.clone().with_work_limit(depth.table);
        for side in [self.side(depth.cells / 2), side] {
            let Some(larger) = within_reach(self.solve(side, budget))? else { break };
            data = larger;
        }
        Ok(data)
    }

    fn region(&self, side: u64) -> Region {
        let range = |&(first, last): &Bound| Axis::Range {
            first,
            last: first.saturating_add(side - 1).min(last.unwrap_or(u64::MAX)),
        };
        let singles = self.bounds.iter().map(|bound| bound.as_ref().map_or(Axis::Fresh, range));
        Region { axes: singles.chain(std::iter::repeat_n(range(&(0, None)), self.heaps)).collect() }
    }

    /// The longest side of a box with at most so many cells.
    fn side(&self, cells: u128) -> u64 {
        let longer =
            |side: &u64| Some(side + 1 + side / 32).filter(|&side| u128::from(side) * PARTS_OF_CELLS_PER_AXIS <= cells);
        let sides = std::iter::successors(Some(2), longer);
        sides.take_while(|&side| self.region(side).cell_count() <= cells).last().unwrap_or(2)
    }

    fn solve(&self, side: u64, context: &Context) -> Result<Data> {
        let (rules, region, has_values) = (self.rules, self.region(side), self.about == ProvedQuantity::Values);
        let (mut positions, mut ticker) = (region.positions(rules, context), context.ticker_of(WORK_PER_POSITION));
        let mut numbers = Vec::new();
        let mut keep = |cells: Cells<'_>| {
            for (cell, position) in cells.iter().zip(&mut positions) {
                ticker.tick()?;
                let label = match cell {
                    Cell::Absent => continue,
                    Cell::Grundy(value) if has_values => value.try_into().unwrap_or(i64::MAX),
                    Cell::Grundy(_) => cell.is_losing().into(),
                    Cell::Fates(fates)
                        if !has_values && fates.0.iter().all(|fate| matches!(fate, Fate::Win | Fate::Lose)) =>
                    {
                        cell.is_losing().into()
                    }
                    Cell::Stops(_) => return Err(Error::too_large("the game has scores")),
                    _ => return Err(Error::too_large("play need not end")),
                };
                let position = position?;
                // A formula sees a sorted row as the rules do.
                let is_repeat =
                    rules.row.as_ref().is_some_and(|row| row.sorted) && !position[self.bounds.len()..].is_sorted();
                if !is_repeat && self.part.map_or(Ok(true), |part| part.covers(rules, &position, context))? {
                    numbers.extend(position.iter().map(|n| n.try_into().unwrap_or(i64::MAX)).chain([label]));
                }
            }
            Ok(())
        };
        let want = if has_values { Quantity::Values } else { Quantity::Outcomes };
        Plan::new(rules, &region, want, context)?.stream(&mut keep, context)?;
        let axes = region.axes.len();
        Ok(Data::new(axes, numbers.chunks(axes + 1).map(|point| (&point[..axes], point[axes]))))
    }
}
