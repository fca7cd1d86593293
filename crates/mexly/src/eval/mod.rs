//! Game values for front ends: the calculator, and the values of positions in answers and tables.

mod column;
mod positions;

use std::sync::Arc;

use mexly_context::{Context, Result};
pub use mexly_values::calculator::{Calculator, Reply};
pub use mexly_values::{Corner, GameGraph, GraphNode, Style, Thermograph};

use crate::{Game, Settings};
pub use column::Column;

/// Opens a game by its name, as [`Game::new`] does. A front end that may read files passes its own.
pub type OpenGame = Arc<dyn Fn(&str, Settings, &Context) -> Result<Game> + Send + Sync>;

#[derive(Clone)]
pub struct Options {
    /// Plain numbers are scores.
    pub scoring: bool,
    /// Positions are worked out from the rules alone.
    pub no_theorems: bool,
    pub open_game: OpenGame,
}

impl Default for Options {
    fn default() -> Self {
        Self { scoring: false, no_theorems: false, open_game: Arc::new(Game::new) }
    }
}

/// A calculator in which the positions of games are values too.
///
/// ```
/// use mexly::{Context, eval};
///
/// let (mut calculator, context) = (eval::calculator(eval::Options::default()), Context::default());
/// calculator.evaluate("x = golden_nugget(8) + nim(2)", &context)?;
/// assert_eq!(calculator.evaluate("temperature(x)", &context)?.text, "1/4");
/// # Ok::<(), mexly::Error>(())
/// ```
pub fn calculator(options: Options) -> Calculator {
    let scoring = options.scoring;
    Calculator::new(Box::new(positions::Positions::new(options)), scoring)
}
