//! The value calculator.

use std::sync::{Arc, LazyLock};

use mexly::eval::{self, CalculatorSettings};
use mexly::plot::{self, Sheet};
use mexly::{Context, RecentGames};
use mexly_run::files::read_spec;
use pyo3::prelude::*;

use crate::game::{Images, images};
use crate::running::{Limits, run};

/// Each call has a new calculator, so the games and their proofs are kept here.
static GAMES: LazyLock<RecentGames> = LazyLock::new(RecentGames::default);

/// Evaluates `expression` with each variable set to the value of its text. `play` is "normal", "scoring" or "misere".
/// The reply is text, or LaTeX, and then "misere" for a misere game, "genus" for a genus, or nothing.
#[pyfunction]
pub fn calculate(
    py: Python<'_>,
    expression: &str,
    variables: Vec<(String, String)>,
    play: &str,
    latex: bool,
    limits: Limits,
) -> PyResult<(String, &'static str)> {
    let [scoring, misere] = ["scoring", "misere"].map(|name| name == play);
    run(py, limits, |context| {
        let open_game =
            Arc::new(|name: &str, settings, context: &Context| GAMES.open(read_spec(name)?, settings, context));
        let mut calculator =
            eval::calculator(CalculatorSettings { scoring, misere, open_game, ..CalculatorSettings::default() });
        // A large value is printed with names for its subgames, which must not be taken for the user's.
        for (index, (_, text)) in variables.iter().enumerate() {
            calculator.evaluate(text, context)?;
            calculator.evaluate(&format!("python_operand_{index} = ans;"), context)?;
        }
        for (index, (name, _)) in variables.iter().enumerate() {
            calculator.evaluate(&format!("{name} = python_operand_{index};"), context)?;
        }
        let reply = calculator.evaluate(expression, context)?;
        let kinds = [(reply.is_misere_game(), "misere"), (reply.is_genus(), "genus")];
        let kind = kinds.into_iter().find_map(|(applies, kind)| applies.then_some(kind)).unwrap_or_default();
        Ok((if latex { calculator.latex(&reply, context)? } else { reply.text }, kind))
    })
}

/// The thermograph of a value, or its tree.
#[pyfunction]
pub fn draw_value(py: Python<'_>, text: &str, scoring: bool, as_thermograph: bool) -> PyResult<Images> {
    run(py, Limits::default(), |context| {
        let mut calculator = eval::calculator(CalculatorSettings { scoring, ..CalculatorSettings::default() });
        let reply = calculator.evaluate(text, context)?;
        let picture = if as_thermograph {
            plot::thermograph(&*calculator.thermograph(&reply, context)?, text, Sheet::default())?
        } else {
            plot::tree(&calculator.value(&reply, context)?, text, Sheet::default(), context)?
        };
        images(&picture, context)
    })
}
