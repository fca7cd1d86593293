//! What one position asks of a table, and how the cells answer it.

use mexly_compile::NumericRules;
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Play, Rules, Ruleset, Sum};

use super::bounding_box::{BoundingBox, position_of, raise};
use super::cells::{Cell, Quantity};
use super::failure::out_of_reach;
use crate::Solution;
use crate::search::{by_fates, by_stops, by_values};

/// The rules, and the least box that holds the parts of `sum`. `None` unless the cells of such a box can solve it.
pub fn box_of<'a>(
    ruleset: &'a dyn Ruleset,
    sum: &Sum,
    want: Quantity,
    context: &Context,
) -> Option<(NumericRules<'a>, BoundingBox)> {
    let (conventions, len) = (ruleset.conventions(), sum.parts.first()?.position.len());
    let is_single = sum.single().is_some() && !conventions.splits;
    let adds = want == Quantity::Values && conventions.has_grundy_values();
    ((is_single || adds) && sum.parts.iter().all(|part| part.position.len() == len)).then_some(())?;
    let mut corner = position_of(&vec![0; len]);
    sum.parts.iter().for_each(|part| raise(&mut corner, &part.position));
    let bbox = BoundingBox::up_to(&corner)?;
    Some((NumericRules::new(ruleset.rules()?, len, context)?, bbox))
}

pub fn solve_by_cells(
    rules: &Rules,
    sum: &Sum,
    want: Quantity,
    context: &Context,
    mut cell_at: impl FnMut(&[Int]) -> Result<Cell>,
) -> Result<Solution> {
    let mut has_values = want == Quantity::Values;
    for part in &sum.parts {
        // Where play can repeat, there are only fates.
        has_values &= !matches!(cell_at(&part.position)?, Cell::Fates(_));
    }
    if !has_values {
        by_fates(rules, sum, context, |sum, mover| {
            match cell_at(sum.single().ok_or_else(out_of_reach)?)?.into_outcome() {
                Cell::Fates(fates) => Ok(fates[mover]),
                _ => Err(out_of_reach()),
            }
        })
    } else if rules.play == Play::Scoring {
        by_stops(rules, sum, context, |sum| match cell_at(sum.single().ok_or_else(out_of_reach)?)? {
            Cell::Stops(stops) => Ok(stops),
            _ => Err(out_of_reach()),
        })
    } else {
        by_values(rules, sum, context, |position| cell_at(position)?.number().map(Int::from).ok_or_else(out_of_reach))
    }
}
