//! The amounts of a game that subtracts the same vectors at every position. They are read off the options of the far
//! corner, which has them all.

use mexly_context::{Context, Player, Result};
use mexly_rules::{Rules, Ruleset};

use super::batch::{CellRun, MOST_LISTED, OptionLister};
use super::bounding_box::BoundingBox;

/// A run, and its copies in the lists from which kernels are planned.
const BYTES_PER_RUN: u128 = 80;

/// What can be subtracted within a box. An amount is named by the cell with its coordinates.
pub struct Amounts {
    /// They may overlap.
    pub runs: Vec<CellRun>,
}

impl Amounts {
    /// `None` unless the game is impartial and every move subtracts, without errors, a vector that
    /// does not depend on the position, and the amounts fit in memory.
    pub fn of(rules: &Rules, bbox: &BoundingBox, context: &Context) -> Result<Option<Self>> {
        if rules.conventions().players().len() > 1 || !rules.has_fixed_amounts() {
            return Ok(None);
        }
        let unrestricted =
            (!rules.requirements.is_empty()).then(|| Rules { requirements: Vec::new(), ..rules.clone() });
        let mut lister = OptionLister::new(unrestricted.as_ref().unwrap_or(rules), bbox, false, context);
        let Some(options) = lister.options_at(&bbox.corner(), Player::Left)? else { return Ok(None) };
        if context.check_memory(options.iter().map(|list| list.listed() as u128 * BYTES_PER_RUN).sum()).is_err() {
            return Ok(None);
        }
        let cells = options.iter().flat_map(|list| &list.cells).filter(|&&cell| cell != bbox.nowhere());
        let singles = cells.map(|&first| CellRun { first, stride: 1, count: 1 });
        // Neither the corner itself nor a position outside the box is reached by subtracting.
        let amounts = |run: CellRun| {
            let first = (bbox.cells() - 1).checked_sub(run.last()).filter(|&first| first > 0)?;
            Some(CellRun { first, ..run })
        };
        let runs = singles.chain(options.iter().flat_map(|list| list.runs.iter().copied())).map(amounts);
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
