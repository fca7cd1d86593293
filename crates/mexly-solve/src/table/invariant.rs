//! The amounts of a game that subtracts the same vectors at every position. They are read off the options of the far
//! corner, which has them all.

use mexly_context::{Context, Player, Result};
use mexly_rules::{Rules, Ruleset};

use super::batch::{MOST_LISTED, Run, Walker};
use super::board::Board;

/// A run, and its copies in the lists from which kernels are planned.
const BYTES_PER_RUN: u128 = 80;

/// What can be subtracted within a board. An amount is named by the cell with its coordinates.
pub struct Amounts {
    /// They may overlap.
    pub runs: Vec<Run>,
}

impl Amounts {
    /// `None` unless the game is impartial and every move subtracts, without errors, a vector that
    /// does not depend on the position, and the amounts fit in memory.
    pub fn of(rules: &Rules, board: &Board, context: &Context) -> Result<Option<Self>> {
        if rules.conventions().players().len() > 1 || !rules.has_fixed_amounts() {
            return Ok(None);
        }
        let unrestricted =
            (!rules.requirements.is_empty()).then(|| Rules { requirements: Vec::new(), ..rules.clone() });
        let mut walker = Walker::new(unrestricted.as_ref().unwrap_or(rules), board, false, context);
        let Some(lots) = walker.options_at(&board.corner(), Player::Left)? else { return Ok(None) };
        if context.check_memory(lots.iter().map(|lot| lot.listed() as u128 * BYTES_PER_RUN).sum()).is_err() {
            return Ok(None);
        }
        let singles = lots
            .iter()
            .flat_map(|lot| &lot.cells)
            .filter(|&&cell| cell != board.nowhere())
            .map(|&first| Run { first, stride: 1, count: 1 });
        // Neither the corner itself nor a position off the board is reached by subtracting.
        let amounts = |run: Run| {
            let first = (board.cells() - 1).checked_sub(run.last()).filter(|&first| first > 0)?;
            Some(Run { first, ..run })
        };
        let runs = singles.chain(lots.iter().flat_map(|lot| lot.runs.iter().copied())).map(amounts);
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
