//! Chooses the kind of picture that suits a table.

use mexly_context::{Context, Error, Result, message};
use mexly_solve::ValueKind;

use super::difference::SecondBoard;
use super::geometry::Projection;
use super::marks::MarkSource;
use super::{Chart, ChartRequest, View, board, scatter};
use crate::Game;
use crate::table::{Layout, check_palace_numbers, rules_of};

/// Past this many cells a heat map shows no more than the P-positions do, and costs far more.
const MOST_CELLS_OF_A_HEAT_MAP: u128 = 2001 * 2001;
/// With fewer blocked options, the P-positions are the better picture.
const LEAST_BLOCK_FOR_PALACES: u64 = 9;
/// Past this many cells, the colours of palace numbers blend into one.
const MOST_CELLS_OF_PALACES: u128 = 5001 * 5001;

/// Draws the positions that `request` covers.
pub fn chart(game: &Game, request: &ChartRequest, context: &Context) -> Result<Chart> {
    request.sheet.check()?;
    let mut layout = Layout::new(rules_of(game)?, &request.bounds, context)?;
    let view = choose_view(game, request.view, &layout)?;
    let is_plain = request.fold.is_none() && request.versus.is_none();
    if layout.runs.len() == 1 && view != View::Outcomes && is_plain {
        if let Some(chart) = scatter::draw(&MarkSource { game, layout: &layout, view }, request.sheet, context)? {
            return Ok(chart);
        }
        return chart(game, &ChartRequest { view: Some(View::Outcomes), ..request.clone() }, context);
    }
    let other = request.versus.as_ref().map(|versus| {
        SecondBoard::check_coordinates(game, &versus.game)?;
        choose_view(&versus.game, Some(view), &layout)?;
        SecondBoard::align(game, versus, &mut layout)
    });
    let mut other = other.transpose()?;
    let projection = Projection::new(&mut layout, request.fold)?;
    other.iter_mut().for_each(|other| other.follow(&layout));
    match board::draw(&MarkSource { game, layout: &layout, view }, other.as_ref(), &projection, request, context)? {
        Some(chart) => Ok(chart),
        // Play can go on for ever, so not every position has a value.
        None => chart(game, &ChartRequest { view: Some(View::Outcomes), ..request.clone() }, context),
    }
}

fn choose_view(game: &Game, asked: Option<View>, layout: &Layout) -> Result<View> {
    let conventions = game.ruleset().conventions();
    let has_values = ValueKind::of(conventions).is_numeric();
    let is_small = layout.runs.len() == 1 || layout.region.cell_count() <= MOST_CELLS_OF_A_HEAT_MAP;
    match asked {
        Some(View::Values) if !has_values => {
            Err(Error::input("this game has neither Grundy values nor stops to draw")
                .help(message!("draw its {Outcomes}")))
        }
        Some(View::PalaceNumbers) => check_palace_numbers(conventions).map(|()| View::PalaceNumbers),
        Some(view) => Ok(view),
        None if conventions.block >= LEAST_BLOCK_FOR_PALACES
            && !conventions.partizan
            && layout.runs.len() > 1
            && layout.region.cell_count() <= MOST_CELLS_OF_PALACES =>
        {
            Ok(View::PalaceNumbers)
        }
        None => Ok(if has_values && is_small { View::Values } else { View::Outcomes }),
    }
}
