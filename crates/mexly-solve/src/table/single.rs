//! Solves one position from the few cells of a table that it needs.

use mexly_context::{Context, Error, Result, Work};
use mexly_numbers::Int;
use mexly_rules::{Play, Rules, Ruleset, Sum};

use super::batch::unless_failed;
use super::board::{Board, position_of, raise};
use super::kernel::{Method, check_room};
use super::nested::Shape;
use super::output::Output;
use super::planner::{Planner, attainable, numeric_rules, threads_for};
use super::region::Span;
use super::tally::Receiver;
use super::{Cell, Cells, Grid, Kernel, Quantity, Region};
use crate::Solution;
use crate::search::{by_fates, by_stops, by_values};

/// The plain solver is done with a board this small before a kernel has been chosen.
const FEWEST_CELLS: usize = 64;

/// A kernel that reaches one position.
pub struct Lookup<'a> {
    rules: &'a Rules,
    sum: &'a Sum,
    quantity: Quantity,
    method: Box<dyn Method + 'a>,
}

impl<'a> Lookup<'a> {
    /// `None` if the position is better left to the plain solver, or no kernel reaches it with `most` work.
    pub fn plan(
        ruleset: &'a dyn Ruleset,
        sum: &'a Sum,
        quantity: Quantity,
        most: Work,
        context: &Context,
    ) -> Result<Option<Self>> {
        let (conventions, Some(rules)) = (ruleset.conventions(), numeric_rules(ruleset)) else { return Ok(None) };
        let quantity = attainable(quantity, ruleset);
        let is_single = sum.single().is_some() && !conventions.splits;
        let adds = quantity == Quantity::Values && conventions.has_grundy_values();
        let mut corner = position_of(&vec![0; rules.coordinates.len()]);
        sum.parts.iter().for_each(|part| raise(&mut corner, &part.position));
        let board = Board::up_to(&corner).filter(|board| board.cells() >= FEWEST_CELLS);
        let Some(board) = board.filter(|_| is_single || adds) else { return Ok(None) };
        Ok(within(most.0.into(), rules, &board, quantity, context)?.map(|method| Self { rules, sum, quantity, method }))
    }

    pub fn work(&self) -> Work {
        Work::of_estimate(self.method.work())
    }

    pub fn kernel(&self) -> Kernel {
        self.method.kernel()
    }

    /// `None` if the kernel met a cell that it could not vouch for.
    pub fn solve(&self, context: &Context) -> Result<Option<Solution>> {
        let Self { rules, sum, quantity, ref method } = *self;
        let (conventions, context) = (rules.conventions(), &context.prepay(self.work())?);
        unless_failed(if conventions.block > 0 || conventions.splits && method.board().sizes().len() == 1 {
            from_grid(rules, sum, method.board(), quantity, context)
        } else {
            from_picks(rules, sum, &**method, quantity, context)
        })
    }
}

fn within<'a>(
    most_work: u128,
    rules: &'a Rules,
    board: &Board,
    want: Quantity,
    context: &Context,
) -> Result<Option<Box<dyn Method + 'a>>> {
    // Even choosing a kernel takes time, so first comes the least that any of them spends.
    let cells = if Shape::of(rules).is_some() { 0 } else { board.cells() as u128 };
    let least_work = board.width() as u128 / 2
        + 100 * board.rows() as u128
        + if want == Quantity::Values { 6 * cells } else { cells / 32 };
    if least_work > most_work {
        return Ok(None);
    }
    Ok(Planner::run(rules, board, want, None, context)?.best.filter(|method| method.work() <= most_work))
}

/// Keeps every cell. A winning move under `block` comes with the options to forbid, and one heap splits into any.
fn from_grid(rules: &Rules, sum: &Sum, board: &Board, want: Quantity, context: &Context) -> Result<Solution> {
    let grid = Grid::compute(rules, &Region::with_corner(&board.corner()), want, context)?;
    by_cells(rules, sum, want, context, |position| board.locate(position).map(|cell| grid.at(cell)))
}

/// Keeps only the cells of the position's parts and of their options.
fn from_picks(rules: &Rules, sum: &Sum, method: &dyn Method, want: Quantity, context: &Context) -> Result<Solution> {
    let board = method.board();
    check_room(method.memory(), context)?;
    let mut wanted = Vec::new();
    let mut pick = |sum: &Sum| {
        for part in &sum.parts {
            wanted.push(board.locate(&part.position).ok_or_else(out_of_reach)?);
        }
        context.check_memory(method.memory() + (wanted.len() * (8 + size_of::<Cell>())) as u128)
    };
    pick(sum)?;
    for part in &sum.parts {
        if rules.ending(&part.position, context)?.is_none() {
            for &player in rules.conventions().players() {
                rules.for_each_move(&part.position, player, context, &mut |option| pick(&option.to))?;
            }
        }
    }
    wanted.sort_unstable();
    wanted.dedup();
    let mut found = Vec::new();
    let mut keep = |cells: Cells<'_>| {
        found.extend(cells.iter());
        Ok(())
    };
    let spans = wanted.chunk_by(|a, b| a + 1 == *b).map(|cells| Ok(Span::OnBoard(cells[0]..cells[0] + cells.len())));
    let mut receiver = Receiver::Sink(&mut keep);
    method.run(&mut Output::new(spans, want, &mut receiver, context)?, threads_for(method, context), context)?;
    by_cells(rules, sum, want, context, |position| {
        found.get(wanted.binary_search(&board.locate(position)?).ok()?).cloned()
    })
}

fn by_cells(
    rules: &Rules,
    sum: &Sum,
    want: Quantity,
    context: &Context,
    cell_at: impl Fn(&[Int]) -> Option<Cell>,
) -> Result<Solution> {
    let cell_of = |sum: &Sum| cell_at(sum.single()?);
    match want {
        Quantity::Values if rules.play == Play::Scoring => by_stops(rules, sum, context, |sum| match cell_of(sum) {
            Some(Cell::Stops(stops)) => Ok(stops),
            _ => Err(out_of_reach()),
        }),
        Quantity::Values => by_values(rules, sum, context, |position| {
            cell_at(position).and_then(|cell| cell.number()).map(Int::from).ok_or_else(out_of_reach)
        }),
        _ => by_fates(rules, sum, context, |sum, mover| match cell_of(sum) {
            Some(Cell::Fates(fates)) => Ok(fates[mover]),
            _ => Err(out_of_reach()),
        }),
    }
}

fn out_of_reach() -> Error {
    Error::too_large("the kernel did not reach this position")
}
