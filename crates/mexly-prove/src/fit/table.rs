//! Solves a box of positions, as data to fit formulas to.

use std::cell::RefCell;

use mexly_check::{Conjecture, ProvedQuantity};
use mexly_context::{Context, Error, Player, Result};
use mexly_rules::{Cond, Rules};
use mexly_solve::Fate;
use mexly_solve::table::{Axis, Cell, Region};

use super::data::Data;
use super::depth::Depth;
use super::vocabulary::Vocabulary;
use crate::bounds::{Bound, bounds};
use crate::limits::within_reach;
use crate::{counted_axes, for_each_solved};

/// No axis has more than one part in so many of the cells, since a long one has many moves.
const PARTS_OF_CELLS_PER_AXIS: u128 = 8;
/// An axis should be so many times as long as the largest number in the rules, and a table may grow so much for that.
const SIDE_PER_CONSTANT: u64 = 4;
const MOST_GROWTH: u128 = 4;
/// Each table has this many times the cells of the one that is kept in case it takes too long.
const GROWTH: u128 = 8;

/// What a table holds, the heaps in its rows, and its side.
type TableKey = (ProvedQuantity, usize, u64);

/// The positions of a game, or those that a restriction admits.
pub struct Tables<'a> {
    rules: &'a Rules,
    about: ProvedQuantity,
    part: Option<&'a Conjecture>,
    /// `None` for a coordinate that keeps its default.
    bounds: Vec<Option<Bound>>,
    /// How many heaps the row has.
    pub heaps: usize,
    /// Counts a position as lost if this player loses by moving first.
    starter: Option<Player>,
    solved: RefCell<Vec<(TableKey, Data)>>,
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
        Ok(Self { rules, about, part, bounds, heaps: 0, starter: None, solved: RefCell::default() })
    }

    pub fn of_starter(rules: &'a Rules, player: Player, context: &Context) -> Result<Self> {
        Ok(Self { starter: Some(player), ..Self::new(rules, ProvedQuantity::Outcomes, None, context)? })
    }

    /// The largest table of this depth that takes little work. A P-position has the label 1, or else each its value.
    pub fn data(&self, vocabulary: &Vocabulary, depth: Depth, context: &Context) -> Result<Data> {
        self.data_about(self.about, vocabulary, depth, context)
    }

    pub fn data_about(
        &self,
        about: ProvedQuantity,
        vocabulary: &Vocabulary,
        depth: Depth,
        context: &Context,
    ) -> Result<Data> {
        let wanted = SIDE_PER_CONSTANT * vocabulary.constants.last().map_or(0, |&largest| largest as u64);
        let side = self.side(depth.cells).max(wanted.min(self.side(MOST_GROWTH * depth.cells)));
        let mut data = self.solve(about, self.side(depth.cells / GROWTH), context)?;
        let budget = &context.clone().with_work_limit(depth.table);
        for side in [self.side(depth.cells / 2), side] {
            let Some(larger) = within_reach(self.solve(about, side, budget))? else { break };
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

    fn solve(&self, about: ProvedQuantity, side: u64, context: &Context) -> Result<Data> {
        let (key, region) = ((about, self.heaps, side), self.region(side));
        if let Some((_, data)) = self.solved.borrow().iter().find(|known| known.0 == key) {
            return Ok(data.clone());
        }
        let (has_values, mut numbers) = (about == ProvedQuantity::Values, Vec::new());
        for_each_solved(self.rules, &region, about, self.part, context, |position, cell| {
            let label = match cell {
                Cell::Grundy(value) if has_values => value.try_into().unwrap_or(i64::MAX),
                Cell::Grundy(_) => cell.is_losing().into(),
                Cell::Fates(fates)
                    if !has_values && fates.0.iter().all(|fate| matches!(fate, Fate::Win | Fate::Lose)) =>
                {
                    self.starter.map_or(cell.is_losing(), |player| fates[player] == Fate::Lose).into()
                }
                Cell::Stops(_) => return Err(Error::too_large("the game has scores")),
                _ => return Err(Error::too_large("play need not end")),
            };
            numbers.extend(position.iter().map(|n| n.try_into().unwrap_or(i64::MAX)).chain([label]));
            Ok(())
        })?;
        let axes = region.axes.len();
        let data = Data::new(axes, numbers.chunks(axes + 1).map(|point| (&point[..axes], point[axes])));
        self.solved.borrow_mut().push((key, data.clone()));
        Ok(data)
    }
}
