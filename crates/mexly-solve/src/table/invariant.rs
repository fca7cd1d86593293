//! The amounts of a game that subtracts the same vectors at every position. They are read off the options of the far
//! corner, which has them all.

use mexly_compile::{CompiledMoves, Line, Lister, Listing, MOST_LISTED, NumericRules, Target};
use mexly_context::{Context, Player, Result};
use mexly_rules::{Rules, Ruleset};

use super::bounding_box::BoundingBox;

/// A run, and its copies in the lists from which kernels are planned.
const BYTES_PER_RUN: u128 = 80;
/// The kernels for fixed amounts try every direction made of zeros and ones.
const MOST_AXES: usize = 8;

/// The cells `first`, `first + stride` and so on.
#[derive(Debug, Clone, Copy)]
pub struct CellRun {
    pub first: usize,
    pub stride: usize,
    pub count: usize,
}

impl CellRun {
    fn cells(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |turn| self.first + turn * self.stride)
    }

    fn last(self) -> usize {
        self.first + (self.count - 1) * self.stride
    }
}

/// What can be subtracted within a box. An amount is named by the cell with its coordinates.
pub struct Amounts {
    /// They may overlap.
    pub runs: Vec<CellRun>,
}

impl Amounts {
    /// `None` unless the game is impartial and every move subtracts, without errors, a vector that
    /// does not depend on the position, and the amounts fit in memory.
    pub fn of(rules: &NumericRules, bbox: &BoundingBox, context: &Context) -> Result<Option<Self>> {
        let has_few_axes = bbox.sizes().len() <= MOST_AXES && rules.sorted().is_none();
        if !has_few_axes || rules.conventions().players().len() > 1 || !rules.has_fixed_amounts() {
            return Ok(None);
        }
        let has_tests = !rules.requirements.is_empty() || !rules.endings.is_empty();
        let bare = has_tests.then(|| Rules { requirements: Vec::new(), endings: Vec::new(), ..Rules::clone(rules) });
        let Some(rules) = NumericRules::new(bare.as_ref().unwrap_or(rules), bbox.sizes().len(), context) else {
            return Ok(None);
        };
        let target = Target::by_rows(bbox.sizes(), Some(Player::Left));
        let (mut lister, mut listing) = (Lister::new(CompiledMoves::new(&rules, target, context)), Listing::default());
        lister.list_start(&bbox.corner(), usize::MAX, &mut listing, rules.source, context)?;
        let options = listing.position(0);
        let listed = (options.words.len() + options.runs().count()) as u128;
        if !options.is_open() || context.check_memory(listed * BYTES_PER_RUN).is_err() {
            return Ok(None);
        }
        let singles = options.words.iter().map(|&first| (Line { first, stride: 1 }, 1));
        // The corner itself is not reached by subtracting.
        let amounts = |(cells, count): (Line, usize)| {
            let first = bbox.cells() - 1 - cells.first.max(cells.at(count - 1)) as usize;
            let stride = if count > 1 { cells.stride.unsigned_abs() as usize } else { 1 };
            (first > 0).then_some(CellRun { first, stride, count: if stride == 0 { 1 } else { count } })
        };
        let runs = singles.chain(options.runs().map(|run| (run.line(0), run.count()))).map(amounts);
        Ok(runs.collect::<Option<_>>().map(|runs| Self { runs }))
    }

    /// With repeats.
    pub fn count(&self) -> u128 {
        self.runs.iter().map(|run| run.count as u128).sum()
    }

    /// Increasing and distinct. `None` if there are too many to list.
    pub fn listed(&self) -> Option<Vec<usize>> {
        if self.count() > MOST_LISTED as u128 {
            return None;
        }
        let mut amounts: Vec<usize> = self.runs.iter().flat_map(|run| run.cells()).collect();
        amounts.sort();
        amounts.dedup();
        Some(amounts)
    }

    /// The first and last amount of each range, in order. `None` if there are too many to list.
    pub fn ranges(&self) -> Option<Vec<(usize, usize)>> {
        let (solid, scattered): (Vec<_>, Vec<_>) = self.runs.iter().partition(|run| run.stride <= 1);
        let singles = Self { runs: scattered }.listed()?.into_iter().map(|amount| (amount, amount));
        let mut ranges: Vec<_> = solid.iter().map(|run| (run.first, run.last())).chain(singles).collect();
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Some(ranges)
    }
}
