//! Finds the period that the end of a table suggests.

use mexly_check::Statement;
use mexly_check::automatic::ArithmeticPeriod;
use mexly_check::periodic::{HeapMoves, HeapNumbers, LONGEST_CYCLE, Measure, PeriodicSequence};
use mexly_context::{Context, Result, Work};
use mexly_rules::{Rules, Ruleset};
use mexly_solve::repeat::{Repeat, find_repeat};

use crate::{Finding, limit_clause};

/// The most heaps that are searched for a period that cannot be proved anyway.
pub(super) const MOST_OBSERVED: u64 = 1 << 22;
const FEWEST_OBSERVED: u64 = 32;
const WORK_PER_RUN: Work = Work(10);
/// What a run of equal numbers costs while a period is sought, with room for the table to grow.
pub(super) const BYTES_PER_RUN: u128 = 56;

/// A table; and the heap from which it repeats over the theorem's window, with its least period, or else any limit
/// that stopped the work. For a flat table the heap is the least such.
pub(super) type PeriodSearch = (HeapNumbers, Result<Option<(u64, u64)>>);

/// The context for making a table, which leaves some time for reading it.
pub(super) fn before_guessing(context: &Context) -> Context {
    context.share(7, 8)
}

/// The periods that the end of the table has, from the shortest, each with a heap from which it holds. One is left out
/// if a shorter period explains as many of the last runs.
fn candidates(runs: &[(u64, i64)], context: &Context) -> Result<impl Iterator<Item = (u64, u64)>> {
    let start = |index: usize| index.checked_sub(1).map_or(0, |before| runs[before].0);
    // The last run may go on, so it is left out of the comparison.
    let whole = runs.len().saturating_sub(1);
    let items = Vec::from_iter((0..whole).map(|index| (runs[index].0 - start(index), runs[index].1)));
    let code = |(length, number): (u64, i64)| {
        length.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ (number as u64).wrapping_mul(0x1_0001)
    };
    let (mut found, mut window, mut tried) = (vec![(start(whole), 1)], 1, 0);
    context.count(WORK_PER_RUN * whole as u64);
    while let Some(Repeat { preperiod, period }) = find_repeat(&items, code, window, tried, || context.check())? {
        context.check()?;
        found.push((start(preperiod), start(whole) - start(whole - period)));
        (window, tried) = (whole - period - preperiod + 1, period);
    }
    Ok(found.into_iter())
}

/// A heap from which the runs repeat, and their least period, if they do so over the window that proves it.
pub(crate) fn proved_period(runs: &[(u64, i64)], shape: &HeapMoves, context: &Context) -> Result<Option<(u64, u64)>> {
    let Some(&(heaps, _)) = runs.last() else { return Ok(None) };
    let settled_heaps = runs.len().checked_sub(2).map_or(0, |before| runs[before].0);
    Ok(candidates(runs, context)?.find(|&(start, period)| {
        let known = if period == 1 { heaps } else { settled_heaps };
        shape.window_end(start, period).saturating_add(period) <= known
    }))
}

/// The period that starts soonest, if it fills the later half of the table three times over.
fn likely_period(table: &HeapNumbers, context: &Context) -> Result<Option<(u64, u64)>> {
    let (HeapNumbers::Runs(runs), heaps) = (table, table.heaps()) else { return Ok(None) };
    let often = |&(start, period): &(u64, u64)| start <= heaps / 2 && period <= (heaps - start) / 3;
    let Some((start, period)) = candidates(runs, context)?.filter(often).min() else { return Ok(None) };
    let last = runs.len().checked_sub(2).map_or(0, |before| runs[before].0);
    if period > 1 && !table.repeats(last - period..heaps - period, period, context)? {
        return Ok(None);
    }
    Ok(Some((table.repeats_from(start, period, context)?, period)))
}

/// What a table that proves nothing suggests: a period, an arithmetic period, or nothing.
pub fn finding(rules: &Rules, measure: Measure, table: HeapNumbers, why: String, context: &Context) -> Result<Finding> {
    // The table may have taken more than its share, and is no longer than this can read in a moment.
    let (heaps, context) = (table.heaps(), &context.clone().unmetered());
    let pattern = match heaps {
        ..FEWEST_OBSERVED => return Ok(Finding::Nothing { checked_to: None, obstacle: Some(why) }),
        // The search for a proof has looked at so long a table for itself.
        _ if heaps > MOST_OBSERVED => Ok(None),
        _ => pattern(rules, measure, table, context),
    };
    let checked_to = heaps - 1;
    Ok(match pattern {
        Ok(Some(statement)) => Finding::Observed { statement, checked_to, tested: heaps.into(), obstacle: why },
        Ok(None) => Finding::Nothing { checked_to: Some(checked_to), obstacle: Some(why) },
        Err(error) => {
            let why = format!("{why}\nThe table was not searched to the end: {}.", limit_clause(error, context)?);
            Finding::Nothing { checked_to: None, obstacle: Some(why) }
        }
    })
}

fn pattern(rules: &Rules, measure: Measure, table: HeapNumbers, context: &Context) -> Result<Option<Statement>> {
    let table = if let HeapNumbers::Runs(_) = table { table } else { runs_of(&table, |_, number| number, context)? };
    if let Some((preperiod, period)) = likely_period(&table, context)? {
        let sequence = PeriodicSequence { measure, table, preperiod, period };
        return Ok(Some(Statement::Periodic(sequence.periodicity(rules.conventions().partizan, context)?)));
    }
    if measure == Measure::Outcome {
        return Ok(None);
    }
    Ok(arithmetic_period(&table, context)?.map(Statement::ArithmeticPeriodic))
}

/// The likely one, whose saltus may be 0.
pub(super) fn arithmetic_period(table: &HeapNumbers, context: &Context) -> Result<Option<ArithmeticPeriod>> {
    // Each heap has its rise from the heap before.
    let rises = runs_of(table, |before, number| number.saturating_sub(before), context)?;
    let Some((start, period)) = likely_period(&rises, context)? else { return Ok(None) };
    let preperiod = start.saturating_sub(1);
    let saltus = table.get(preperiod + period).saturating_sub(table.get(preperiod));
    let listed = Some(preperiod + period).filter(|&count| count <= LONGEST_CYCLE as u64).unwrap_or(0);
    let first = (0..listed).map(|heap| table.get(heap)).collect();
    Ok(Some(ArithmeticPeriod { preperiod, period, saltus, first }))
}

/// `entry` makes each heap's entry from the number of the heap before, or 0, and its own.
fn runs_of(table: &HeapNumbers, entry: impl Fn(i64, i64) -> i64, context: &Context) -> Result<HeapNumbers> {
    let held =
        if let HeapNumbers::Runs(runs) = table { size_of_val(runs.as_slice()) as u128 } else { table.heaps().into() };
    let (mut runs, mut before, mut ticker) = (Vec::new(), 0, context.ticker());
    for (run, number) in table.runs(0..table.heaps()) {
        ticker.tick()?;
        context.check_memory(held + BYTES_PER_RUN * runs.len() as u128)?;
        HeapNumbers::extend_runs(&mut runs, run.start + 1, entry(before, number));
        if run.end > run.start + 1 {
            HeapNumbers::extend_runs(&mut runs, run.end, entry(number, number));
        }
        before = number;
    }
    Ok(HeapNumbers::Runs(runs))
}
