//! Lays a second game's board over the first.

use std::sync::mpsc;
use std::thread;

use mexly_context::{Cause, Context, Error, Result, message};

use super::Versus;
use super::marks::{Mark, MarkSource};
use crate::Game;
use crate::table::Layout;

const BATCH: usize = 1 << 14;

/// The second game, whose cell at `numbers - shift` lies under the first game's at `numbers`.
pub struct SecondBoard<'a> {
    pub game: &'a Game,
    pub shift: Vec<i64>,
}

impl<'a> SecondBoard<'a> {
    pub fn check_coordinates(first: &Game, second: &Game) -> Result<()> {
        let shape = |game: &Game| {
            let rules = game.rules()?;
            let defaults: Vec<bool> = rules.coordinates.iter().map(|single| single.default.is_some()).collect();
            Some((defaults, rules.row.as_ref().map(|row| row.default.is_some())))
        };
        let is_alike = shape(first) == shape(second);
        if is_alike { Ok(()) } else { Err(Error::input("the two games must have the same coordinates")) }
    }

    /// Trims `layout` to the part that both boards cover.
    pub fn align(game: &Game, versus: &'a Versus, layout: &mut Layout) -> Result<Self> {
        let runs = layout.runs.len();
        let shift = versus.shift.clone().unwrap_or_else(|| natural_shift(game, &versus.game, runs));
        if shift.len() != runs {
            return Err(Error::input(message!("{Shift} needs one number for each coordinate that runs, so {}", runs)));
        }
        for (index, &shift) in shift.iter().enumerate() {
            let run = layout.runs[index];
            let first = run.first.max(shift.max(0).unsigned_abs());
            if first > run.last || run.last.checked_sub_signed(shift).is_none() {
                return Err(Error::input(format!("a shift of {shift} moves the second board off the first")));
            }
            layout.set_run(index, first, run.last);
        }
        Ok(Self { game: &versus.game, shift })
    }

    /// Visits each cell with both its marks. The two tables stream side by side, so neither is held.
    /// Each may take all the memory that `context` allows.
    pub fn for_each_pair(
        &self,
        first: &MarkSource<'_>,
        context: &Context,
        mut visit: impl FnMut(&[u64], Mark, Mark) -> Result<()>,
    ) -> Result<()> {
        let mut layout = first.layout.clone();
        for (index, (run, &shift)) in first.layout.runs.iter().zip(&self.shift).enumerate() {
            layout.set_run(index, run.first.saturating_sub_signed(shift), run.last.saturating_sub_signed(shift));
        }
        let second = MarkSource { game: self.game, layout: &layout, view: first.view, condition: None };
        let (sender, receiver) = mpsc::sync_channel::<Result<Vec<Mark>>>(4);
        let abandoned = || Error::limit(Cause::Cancelled);
        thread::scope(|scope| {
            scope.spawn(move || {
                let mut batch = Vec::new();
                let streamed = second.for_each(false, context, |_, mark| {
                    batch.push(mark);
                    match batch.len() {
                        BATCH => sender.send(Ok(std::mem::take(&mut batch))).map_err(|_| abandoned()),
                        _ => Ok(()),
                    }
                });
                // This fails only once the first table has failed, and that has its own error.
                sender.send(streamed.map(|()| batch)).ok();
            });
            let mut batch = Vec::new().into_iter();
            first.for_each(false, context, move |numbers, mark| {
                if batch.len() == 0 {
                    batch = receiver.recv().map_err(|_| abandoned())??.into_iter();
                }
                visit(numbers, mark, batch.next().ok_or_else(abandoned)?)
            })
        })
    }
}

/// The palaces of a blocking queen begin with the corner x + y + min(x, y) < k. Three more blocks
/// move its tip one step along the diagonal, and one more moves each end one step along its axis.
fn natural_shift(first: &Game, second: &Game, runs: usize) -> Vec<i64> {
    let [first, second] = [first, second].map(|game| i128::from(game.ruleset().conventions().block));
    match i64::try_from(first - second) {
        Ok(extra) if runs == 2 && extra % 3 == 0 => vec![extra / 3; 2],
        Ok(extra) if runs == 2 => vec![extra, 0],
        _ => vec![0; runs],
    }
}
