//! The impartial games of the catalog, and their theorems.

mod blocking;
mod building_nim;
mod entries;
mod euclid;
mod fibonacci_nim;
mod fraenkel_zusman;
mod global_fibonacci;
mod larsson_fox;
mod moves;
mod nim;
mod pairs;
pub mod studies;
mod thresholds;
mod valued;
mod words;
mod wythoff;
mod zeckendorf;

pub(super) use entries::ENTRIES;
use mexly_numbers::Int;
use mexly_rules::ParameterValue;

use mexly_engine::Question;

fn integer_parameter<'a>(question: Question<'a>, name: &str) -> Option<&'a Int> {
    match question.game.rules()?.parameter(name)? {
        ParameterValue::Int(value) => Some(value),
        _ => None,
    }
}
