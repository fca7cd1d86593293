//! Gets the numbers of the heaps from the solver, which recognises the rules for itself.

use mexly_check::ProvedQuantity;
use mexly_check::periodic::{HeapMoves, HeapNumbers, Measure};
use mexly_context::{ByPlayer, Context, Error, Player, Result, Work};
use mexly_rules::Rules;
use mexly_solve::Fate;
use mexly_solve::long::{GrundyList, Splitting, SplittingRun};
use mexly_solve::table::{Cell, Cells, Plan, Quantity, Region};

use super::guess::{BYTES_PER_RUN, MOST_OBSERVED, PeriodSearch, before_guessing, finding, proved_period};
use crate::{Finding, limit_clause};

/// Adding a heap to the runs.
const WORK_PER_HEAP: Work = Work(10);

pub(super) fn search_splitting(rules: &Rules, shape: &HeapMoves, context: &Context) -> Result<PeriodSearch> {
    let Some(game) = Splitting::recognise(rules, context)? else {
        return Ok(search(rules, Measure::Grundy, Some(shape), context));
    };
    let mut run = SplittingRun::start(&game, context)?;
    let found = run.seek_period(u64::MAX, context);
    let kept = match &found {
        Ok(Some(found)) => found.preperiod + found.period,
        _ => run.values().len(),
    };
    // Only one period is kept, since the checker is about to compute a table of its own.
    let table = match run.into_values() {
        GrundyList::Narrow(values) => flat(values, kept),
        GrundyList::Medium(values) => flat(values, kept),
        GrundyList::Wide(values) => flat(values, kept),
    };
    Ok(match found {
        Ok(None) => search(rules, Measure::Grundy, Some(shape), context),
        found => (table, found.map(|found| found.map(|found| (found.preperiod as u64, found.period as u64)))),
    })
}

fn flat<T: Copy + Into<u32> + Send + Sync + 'static>(mut values: Vec<T>, len: usize) -> HeapNumbers {
    values.truncate(len);
    values.shrink_to_fit();
    HeapNumbers::Flat(values.len() as u64, Box::new(move |heap| values[heap].into()))
}

/// Makes ever longer tables until one proves a period by `shape`, or without it, is the longest to observe.
pub(super) fn search(rules: &Rules, measure: Measure, shape: Option<&HeapMoves>, context: &Context) -> PeriodSearch {
    let (first, most) = match shape {
        Some(shape) => (shape.window_end(0, 1).saturating_mul(4).max(64), 1 << 40),
        None => (256, if context.is_patient() { MOST_OBSERVED } else { MOST_OBSERVED / 4 }),
    };
    let (mut heaps, mut longest) = (first.min(most), Vec::new());
    loop {
        let mut runs = Vec::new();
        let stop = stream(rules, measure, heaps, &mut runs, context).err();
        if runs.last() > longest.last() {
            longest = runs;
        }
        let found = shape.map_or(Ok(None), |shape| proved_period(&longest, shape, context));
        match (found, stop) {
            (Ok(None) | Err(_), Some(error)) => return (HeapNumbers::Runs(longest), Err(error)),
            (Ok(None), None) if heaps < most => heaps = heaps.saturating_mul(4).min(most),
            (found, _) => return (HeapNumbers::Runs(longest), found),
        }
    }
}

pub(super) fn stream(
    rules: &Rules,
    measure: Measure,
    heaps: u64,
    runs: &mut Vec<(u64, i64)>,
    context: &Context,
) -> Result<()> {
    let want = if measure == Measure::Outcome { Quantity::Outcomes } else { Quantity::Values };
    let undecided = |heap: u64| Error::too_large(format!("heap {heap} has no single number to repeat"));
    let mut end = 0;
    let mut sink = |cells: Cells<'_>| {
        context.count(WORK_PER_HEAP * cells.len() as u64);
        for cell in cells.iter() {
            end += 1;
            HeapNumbers::extend_runs(runs, end, number(&cell, measure).ok_or_else(|| undecided(end - 1))?);
        }
        context.check_memory(BYTES_PER_RUN * runs.len() as u128)
    };
    Plan::new(rules, &Region::up_to(&[heaps - 1]), want, context)?.stream(&mut sink, context).map(drop)
}

fn number(cell: &Cell, measure: Measure) -> Option<i64> {
    match (cell, measure) {
        (Cell::Grundy(value), Measure::Grundy) => i64::try_from(*value).ok(),
        (Cell::Grundy(value), Measure::Outcome) => Some(Measure::outcome(ByPlayer::both(*value != 0))),
        (Cell::Fates(fates), Measure::Outcome) if fates.0.iter().all(|fate| matches!(fate, Fate::Win | Fate::Lose)) => {
            Some(Measure::outcome(ByPlayer::from_fn(|player| fates[player] == Fate::Win)))
        }
        (Cell::Stops(stops), Measure::Lead) if stops[Player::Left] == -&stops[Player::Right] => {
            i64::try_from(&stops[Player::Left]).ok()
        }
        _ => None,
    }
}

/// Tabulates a one-heap game for as long as `context` allows, and reports the period that shows.
pub fn observe(rules: &Rules, about: ProvedQuantity, context: &Context) -> Result<Finding> {
    let Some(measure) = Measure::of(rules, about) else {
        return Ok(Finding::Nothing { checked_to: None, obstacle: None });
    };
    // The rises need as much room again as the table.
    let making = before_guessing(context).with_memory_limit(context.memory_limit() / 2);
    let (table, found) = search(rules, measure, None, &making);
    let clause = found.err().map(|error| limit_clause(error, context)).transpose()?;
    let obstacle = clause.map(|clause| format!("The table for a period ended when {clause}.")).unwrap_or_default();
    finding(rules, measure, table, obstacle, context)
}
