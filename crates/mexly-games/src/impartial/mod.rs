//! The impartial games of the catalog, and their theorems.

mod blocking;
mod building_nim;
mod building_search;
mod entries;
mod euclid;
mod fibonacci_nim;
mod fraenkel_zusman;
mod global_fibonacci;
mod larsson_fox;
mod moves;
mod nim;
mod pairs;
mod thresholds;
mod valued;
mod words;
mod wythoff;
mod zeckendorf;

pub use building_search::BuildingSearch;
pub(super) use entries::ENTRIES;
use mexly_engine::Question;
use mexly_numbers::Int;
use mexly_rules::{ParameterValue, Play, Position, Range, Set};
pub use thresholds::Thresholds;

fn integer_parameter<'a>(question: Question<'a>, name: &str) -> Option<&'a Int> {
    if let ParameterValue::Int(value) = question.game.rules()?.parameter(name)? { Some(value) } else { None }
}

/// The range, if the parameter is one range that starts at 1.
fn range_from_one<'a>(question: Question<'a>, name: &str) -> Option<&'a Range> {
    let ParameterValue::Set(Set::Ranges(ranges)) = question.game.rules()?.parameter(name)? else { return None };
    ranges.first().filter(|range| ranges.len() == 1 && range.first.constant() == Some(&Int::ONE))
}

/// The position, if it is a single one in normal play.
fn normal_single(question: Question<'_>) -> Option<&Position> {
    question.position.single().filter(|_| question.game.conventions().play == Play::Normal)
}
