//! A game whose options come from a Python function.

use std::sync::{Arc, Mutex, PoisonError};

use mexly::rules::{Conventions, Move, Play};
use mexly::solve::table::{Cell, Cells, Plan, Quantity, Region};
use mexly::{Cause, Context, Error, Int, Outcome, Player, Position, Result, Ruleset, Sum};
use pyo3::prelude::*;

use crate::game::Extras;
use crate::running::{Limits, exception};

/// Positions travel as text: `1 2 + 3` is the sum of (1, 2) and (3), and `()` is a position with no heaps.
#[pyclass(frozen, module = "mexly._native")]
pub struct Function {
    game: mexly::Game,
    raised: Arc<Mutex<Option<PyErr>>>,
}

struct PythonRuleset {
    /// Takes a position and whether Left is to move, and yields positions.
    function: Py<PyAny>,
    conventions: Conventions,
    /// Holds the function's own exception while the solver unwinds.
    raised: Arc<Mutex<Option<PyErr>>>,
}

#[pymethods]
impl Function {
    #[new]
    fn new(function: Py<PyAny>, misere: bool, partizan: bool, splits: bool) -> Self {
        let play = if misere { Play::Misere } else { Play::Normal };
        let conventions = Conventions { play, partizan, splits, ..Conventions::default() };
        let raised = Arc::default();
        let options = PythonRuleset { function, conventions, raised: Arc::clone(&raised) };
        Self { game: mexly::Game::from_ruleset("function", Arc::new(options)), raised }
    }

    fn solve(&self, py: Python<'_>, position: &str, extras: Extras, limits: Limits) -> PyResult<(String, String)> {
        self.run(py, limits, |context| crate::game::solve(&self.game, position, extras, context))
    }

    /// Grundy values, or the codes that outcomes have in other tables, with the last axis running fastest.
    fn table(&self, py: Python<'_>, lasts: Vec<u64>, outcomes: bool, limits: Limits) -> PyResult<Vec<u64>> {
        let (ruleset, region) = (self.game.ruleset(), Region::up_to(&lasts));
        let numbers = !outcomes && ruleset.conventions().has_grundy_values();
        self.run(py, limits, |context| {
            context.check_memory(region.cell_count().saturating_mul(64))?;
            let mut entries = Vec::new();
            let unsettled = || Error::too_large("play may not end here, so a position has no entry");
            let mut sink = |cells: Cells<'_>| {
                for cell in cells.iter() {
                    let entry = if numbers { cell.number() } else { outcome_code(&cell) };
                    entries.push(entry.ok_or_else(|| unsettled().help("ask for outcomes, or use solve"))?);
                }
                Ok(())
            };
            let want = if numbers { Quantity::Values } else { Quantity::Outcomes };
            Plan::new(ruleset, &region, want, context)?.stream(&mut sink, context)?;
            Ok(entries)
        })
    }
}

impl Function {
    /// On the caller's own thread, where debuggers and Ctrl-C reach the function as they do any other.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        limits: Limits,
        work: impl FnOnce(&Context) -> Result<T> + Send,
    ) -> PyResult<T> {
        let context = limits.context().with_threads(1);
        let result = py.detach(|| work(&context));
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        raised.map_or_else(|| result.map_err(exception), Err)
    }
}

fn outcome_code(cell: &Cell) -> Option<u64> {
    let outcome = match cell {
        Cell::Fates(fates) => Outcome::from_fates(*fates)?,
        cell => [Outcome::N, Outcome::P][usize::from(cell.number()? == 0)],
    };
    let codes = [Outcome::P, Outcome::N, Outcome::L, Outcome::R, Outcome::D];
    codes.iter().position(|&other| other == outcome).map(|code| code as u64)
}

impl Ruleset for PythonRuleset {
    fn conventions(&self) -> Conventions {
        self.conventions
    }

    fn for_each_move(
        &self,
        position: &[Int],
        player: Player,
        context: &Context,
        visit: &mut dyn FnMut(Move) -> Result<()>,
    ) -> Result<()> {
        let from = self.format_position(&Position::from(position).into());
        let visited = Python::attach(|py| -> PyResult<Result<()>> {
            for (count, option) in self.function.bind(py).call1((from, player == Player::Left))?.try_iter()?.enumerate()
            {
                let option: String = option?.extract()?;
                let visited = mexly::rules::check_option_count(count)
                    .and_then(|()| context.check())
                    .and_then(|()| visit(self.parse_position(&option, context)?.into()));
                if visited.is_err() {
                    return Ok(visited);
                }
            }
            Ok(Ok(()))
        });
        visited.unwrap_or_else(|raised| {
            *self.raised.lock().unwrap_or_else(PoisonError::into_inner) = Some(raised);
            Err(Error::limit(Cause::Cancelled))
        })
    }

    fn parse_position(&self, text: &str, _: &Context) -> Result<Sum> {
        let heap = |word: &str| word.parse().map_err(|_| Error::input(format!("`{word}` is not a heap")));
        let position =
            |part: &str| part.split_whitespace().filter(|&word| word != "()").map(heap).collect::<Result<Position>>();
        text.split('+').map(position).collect()
    }

    fn format_position(&self, sum: &Sum) -> String {
        let words = |position: &Position| match position.as_slice() {
            [] => "()".to_owned(),
            heaps => heaps.iter().map(Int::to_string).collect::<Vec<_>>().join(" "),
        };
        let parts = sum.parts.iter().flat_map(|part| (0..part.copies).map(|_| words(&part.position)));
        parts.collect::<Vec<_>>().join(" + ")
    }
}
