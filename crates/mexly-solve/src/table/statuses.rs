//! Which positions of a row exist, and where play is over.

use mexly_compile::{CompiledMoves, Lister, Listing, NumericRules, Status, Target};
use mexly_context::{Context, Result};
use mexly_rules::{Rules, Ruleset};

use super::bounding_box::{BoundingBox, position_of};
use super::output::KernelOutput;

const BETWEEN_CHECKS: usize = 4096;

/// The requirements and endings of a game, compiled.
pub struct Statuses<'a> {
    source: &'a Rules,
    /// `None` if the game has neither.
    lister: Option<Lister>,
    listing: Listing,
}

impl<'a> Statuses<'a> {
    pub fn new(rules: &NumericRules<'a>, bbox: &BoundingBox, context: &Context) -> Self {
        let target = Target::by_rows(bbox.sizes(), None);
        let has_tests = !rules.requirements.is_empty() || !rules.endings.is_empty();
        let lister = has_tests.then(|| Lister::new(CompiledMoves::new(rules, target, context)));
        Self { source: rules.source, lister, listing: Listing::default() }
    }

    /// Visits the columns of a row that are absent or ended. If a position raises an error, that is
    /// the result where the position is wanted, and otherwise false.
    pub fn closed_in_row(
        &mut self,
        bbox: &BoundingBox,
        row: usize,
        output: &KernelOutput,
        mut visit: impl FnMut(usize, Status),
    ) -> Result<bool> {
        let Self { source, lister: Some(lister), listing } = self else { return Ok(true) };
        let (context, start, mut first) = (output.context, row * bbox.width(), 0);
        while first < bbox.width() {
            context.check()?;
            listing.clear();
            lister.list(
                &bbox.point(start + first),
                BETWEEN_CHECKS.min(bbox.width() - first),
                listing,
                source,
                context,
            )?;
            for (column, status) in listing.closed().map(|(index, status)| (first + index, status)) {
                if status == Status::Failed {
                    let position = position_of(&bbox.point(start + column));
                    if output.wants(start + column) && source.exists(&position, context)? {
                        source.ending(&position, context)?;
                    }
                    return Ok(false);
                }
                visit(column, status);
            }
            first += listing.len();
        }
        Ok(true)
    }
}
