//! What a picture needs to know of each cell.

use mexly_context::{ByPlayer, Context, Error, Result};
use mexly_engine::RowsQuery;
use mexly_solve::Outcome;
use mexly_solve::table::{Cell, Quantity};

use super::View;
use crate::Game;
use crate::table::{Cursor, Layout, outcome_of, rules_of};

/// One cell, as it is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Absent,
    /// `None` if it is unknown.
    Outcome(Option<Outcome>),
    Grundy(u64),
    Stops(ByPlayer<i64>),
    /// The palace number, less the number of P-options that wins.
    Surplus(i64),
}

/// The table behind a picture.
#[derive(Clone, Copy)]
pub struct MarkSource<'a> {
    pub game: &'a Game,
    pub layout: &'a Layout,
    pub view: View,
}

impl Mark {
    /// In scoring play, the stop when Left starts.
    pub fn number(self) -> Option<i128> {
        match self {
            Self::Grundy(value) => Some(value.into()),
            Self::Stops(ByPlayer([number, _])) | Self::Surplus(number) => Some(number.into()),
            Self::Absent | Self::Outcome(_) => None,
        }
    }
}

impl MarkSource<'_> {
    /// How many of its options must be P-positions for a position to be won.
    pub fn threshold(&self) -> i128 {
        i128::from(self.game.ruleset().conventions().block) + 1
    }

    /// Visits the cells in order, each with the values of the runs. With `skips_wins`, N-positions may be left out.
    pub fn for_each(
        &self,
        skips_wins: bool,
        context: &Context,
        mut visit: impl FnMut(&[u64], Mark) -> Result<()>,
    ) -> Result<()> {
        let want = match self.view {
            View::Values => Quantity::Values,
            View::Outcomes => Quantity::Outcomes,
            View::PalaceNumbers => Quantity::LosingOptions,
        };
        let threshold = self.threshold();
        let surplus = |count: u64| i64::try_from(i128::from(count) - threshold);
        let too_large = || Error::too_large("a number in this table is too large to draw");
        let mut ticker = context.ticker();
        let mut visit_cell = |numbers: &[u64], cell: &Cell| {
            ticker.tick()?;
            let mark = match cell {
                Cell::Absent => Mark::Absent,
                Cell::Grundy(value) if want == Quantity::Values => Mark::Grundy(*value),
                Cell::Stops(stops) if want == Quantity::Values => {
                    Mark::Stops(ByPlayer::try_from_fn(|player| i64::try_from(&stops[player]).map_err(|_| too_large()))?)
                }
                Cell::LosingOptions(count) => Mark::Surplus(surplus(*count).map_err(|_| too_large())?),
                _ => Mark::Outcome(outcome_of(cell)),
            };
            visit(numbers, mark)
        };
        let query = RowsQuery { rules: rules_of(self.game)?, region: &self.layout.region, quantity: want, context };
        let plan = self.game.session().rows(query)?;
        let mut cursor = Cursor::new(self.layout, skips_wins);
        plan.stream(&mut |cells| cursor.visit(cells, &mut visit_cell), context).map(drop)
    }
}
