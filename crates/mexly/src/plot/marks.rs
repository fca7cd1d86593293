//! What a picture needs to know of each cell.

use mexly_context::{ByPlayer, Context, Error, Result};
use mexly_draw::Text;
use mexly_engine::RowsQuery;
use mexly_rules::Cond;
use mexly_solve::Outcome;
use mexly_solve::table::{Cell, Quantity};

use super::View;
use crate::Game;
use crate::table::{Cursor, Layout, RowFormula, TableEntry, TableRow, outcome_of, rules_of};

/// A longer condition is cut short in a heading.
const LONGEST_CONDITION: usize = 80;

/// One cell, as it is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// It does not exist, or fails the condition.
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
    pub condition: Option<&'a RowFormula<Cond>>,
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

    /// What the picture shows, and where.
    pub fn with_condition(&self, subject: &str) -> String {
        let Some(condition) = self.condition else { return subject.to_owned() };
        let words = Vec::from_iter(condition.text.split_whitespace()).join(" ");
        format!("{subject}, where {}", Text::shorten(&words, LONGEST_CONDITION))
    }

    /// A position that lacks the value that the condition reads is kept, and so counts as unknown.
    fn is_marked(&self, numbers: &[u64], cell: &Cell, context: &Context) -> Result<bool> {
        let Some(condition) = self.condition else { return Ok(true) };
        let outcome = outcome_of(cell);
        let entry = match (cell, outcome) {
            (Cell::Absent, _) => return Ok(false),
            (Cell::Grundy(number) | Cell::LosingOptions(number), _) if self.view != View::Outcomes => {
                TableEntry::Number(*number)
            }
            (Cell::Stops(stops), _) if self.view != View::Outcomes => TableEntry::Stops(stops.clone()),
            (_, Some(outcome)) => TableEntry::Outcome(outcome),
            (_, None) if condition.reads_value => return Ok(true),
            (_, None) => TableEntry::Unknown,
        };
        let rules = rules_of(self.game)?;
        let position = &self.layout.position(rules, numbers, context)?;
        condition.holds(rules, &TableRow { position, entry, outcome }, context)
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
                _ if !self.is_marked(numbers, cell, context)? => Mark::Absent,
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
        let mut cursor = Cursor::new(self.layout, skips_wins && self.condition.is_none());
        plan.stream(&mut |cells| cursor.visit(cells, &mut visit_cell), context).map(drop)
    }
}
