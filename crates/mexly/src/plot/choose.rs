//! Chooses the kind of picture that suits a table.

use mexly_context::{Context, Error, Result, message};
use mexly_solve::ValueKind;

use super::difference::SecondBoard;
use super::marks::MarkSource;
use super::{Chart, ChartRequest, View, board, scatter};
use crate::Game;
use crate::table::{Layout, RowFormula, check_palace_numbers, rules_of};

/// Past this many cells a heat map shows no more than the P-positions do, and costs far more.
const MOST_CELLS_OF_A_HEAT_MAP: u128 = 2001 * 2001;
/// With fewer blocked options, the P-positions are the better picture.
const LEAST_BLOCK_FOR_PALACES: u64 = 9;
/// Past this many cells, the colours of palace numbers blend into one.
const MOST_CELLS_OF_PALACES: u128 = 5001 * 5001;

/// Draws the positions that `request` covers.
pub fn chart(game: &Game, request: &ChartRequest, context: &Context) -> Result<Chart> {
    request.sheet.check()?;
    let layout = Layout::new(rules_of(game)?, &request.bounds, context)?;
    let condition = request.condition.as_deref().map(|text| RowFormula::condition(rules_of(game)?, text, context));
    let condition = condition.transpose()?;
    let needed = condition.as_ref().is_some_and(|condition| condition.reads_value).then_some(View::Values);
    let view = choose_view(game, request.view.or(needed), &layout)?;
    if let Some(versus) = &request.versus {
        SecondBoard::check_coordinates(game, &versus.game)?;
        choose_view(&versus.game, Some(view), &layout)?;
    }
    let is_plain = request.fold.is_none() && request.versus.is_none();
    let draw = if layout.runs.len() == 1 && view != View::Outcomes && is_plain { scatter::draw } else { board::draw };
    // Where play can go on for ever, not every position has a value.
    let outcomes = || chart(game, &ChartRequest { view: Some(View::Outcomes), ..request.clone() }, context);
    draw(&MarkSource { game, layout: &layout, view, condition: condition.as_ref() }, request, context)?
        .map_or_else(outcomes, Ok)
}

fn choose_view(game: &Game, asked: Option<View>, layout: &Layout) -> Result<View> {
    let conventions = game.ruleset().conventions();
    let has_values = ValueKind::of(conventions).is_numeric();
    let is_small = layout.runs.len() == 1 || layout.region.cell_count() <= MOST_CELLS_OF_A_HEAT_MAP;
    let has_palaces = conventions.block >= LEAST_BLOCK_FOR_PALACES && !conventions.partizan && layout.runs.len() > 1;
    let no_values = || Error::input("this game has neither Grundy values nor stops to draw");
    match asked {
        Some(View::Values) if !has_values => Err(no_values().help(message!("draw its {Outcomes}"))),
        Some(View::PalaceNumbers) => check_palace_numbers(conventions).map(|()| View::PalaceNumbers),
        Some(view) => Ok(view),
        None if has_palaces && layout.region.cell_count() <= MOST_CELLS_OF_PALACES => Ok(View::PalaceNumbers),
        None => Ok(if has_values && is_small { View::Values } else { View::Outcomes }),
    }
}
