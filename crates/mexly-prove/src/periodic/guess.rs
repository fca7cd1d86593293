//! Finds the period that the end of a table suggests.

use mexly_check::About;
use mexly_check::periodic::{Measure, Sequence, Shape, Table};
use mexly_context::{Context, Result};
use mexly_rules::{Rules, Ruleset};

use super::{limit_clause, tabulate};
use crate::{Finding, Period};

/// The most heaps that are searched for a period that cannot be proved anyway.
const MOST_OBSERVED: u64 = 1 << 22;

/// For each shift, how many of the last items equal the items that far before them.
fn matches_from_end<T: PartialEq>(len: usize, item: impl Fn(usize) -> T) -> Vec<usize> {
    let mut matches = vec![0; len];
    let (mut from, mut to) = (0, 0);
    for shift in 1..len {
        let mut count = if shift < to { matches[shift - from].min(to - shift) } else { 0 };
        while shift + count < len && item(len - 1 - count) == item(len - 1 - shift - count) {
            count += 1;
        }
        matches[shift] = count;
        if shift + count > to {
            (from, to) = (shift, shift + count);
        }
    }
    matches
}

/// Each period that the end of the table has, from the shortest, with a heap from which it holds.
fn candidates(runs: &[(u64, i64)]) -> impl Iterator<Item = (u64, u64)> + '_ {
    let start = |index: usize| index.checked_sub(1).map_or(0, |before| runs[before].0);
    // The last run may go on, so it is left out of the comparison.
    let whole = runs.len().saturating_sub(1);
    let matches = matches_from_end(whole, |index| (runs[index].0 - start(index), runs[index].1));
    let longer = matches.into_iter().enumerate().filter(|&(_, count)| count > 0);
    let longer = longer.map(move |(shift, count)| (start(whole - shift - count), start(whole) - start(whole - shift)));
    std::iter::once((start(whole), 1)).chain(longer)
}

/// A heap from which the runs repeat, and their least period, if they do so over the window that proves it.
pub(super) fn proved_period(runs: &[(u64, i64)], shape: &Shape) -> Option<(u64, u64)> {
    let heaps = runs.last()?.0;
    let settled_heaps = runs.len().checked_sub(2).map_or(0, |before| runs[before].0);
    candidates(runs).find(|&(start, period)| {
        let known = if period == 1 { heaps } else { settled_heaps };
        shape.window_end(start, period).saturating_add(period) <= known
    })
}

/// The period that starts soonest, if it fills the later half of the table three times over.
fn likely_period(table: &Table) -> Option<(u64, u64)> {
    let (Table::Runs(runs), heaps) = (table, table.heaps()) else { return None };
    let holds_to_the_end = |period| {
        let last = runs.len().checked_sub(2).map_or(0, |before| runs[before].0);
        period == 1 || table.repeats(last - period..heaps - period, period)
    };
    let often = |&(start, period): &(u64, u64)| start <= heaps / 2 && period <= (heaps - start) / 3;
    let (start, period) = candidates(runs).filter(often).min().filter(|&(_, period)| holds_to_the_end(period))?;
    Some((table.repeats_from(start, period), period))
}

/// What a table that proves nothing suggests: a period, an arithmetic period, or nothing.
pub(super) fn finding(rules: &Rules, measure: Measure, table: Table, obstacle: String) -> Finding {
    let checked_to = table.heaps().checked_sub(1);
    let heap = &rules.coordinates[0].name;
    let observed = |kind, statement, period| Finding::Observed {
        kind,
        statement,
        period: Some(period),
        checked_to: checked_to.unwrap_or(0),
        obstacle: obstacle.clone(),
    };
    if (32..=MOST_OBSERVED).contains(&table.heaps()) {
        let table = map_runs(table.heaps(), |heap| table.get(heap));
        if let Some((preperiod, period)) = likely_period(&table) {
            let statement =
                Sequence { measure, table, preperiod, period }.statement(heap, rules.conventions().partizan);
            return observed("periodic", statement, Period { preperiod, period, saltus: 0 });
        }
        let rises = map_runs(table.heaps() - 1, |heap| table.get(heap + 1).saturating_sub(table.get(heap)));
        if let Some((preperiod, period)) = likely_period(&rises).filter(|_| measure != Measure::Outcome) {
            let saltus = table.get(preperiod + period).saturating_sub(table.get(preperiod));
            let (noun, f) = (measure.noun(), measure.symbol());
            let mut statement = format!(
                "The {noun} has period {period} and saltus {saltus} from heap {preperiod} on: \
                 {f}({heap} + {period}) = {f}({heap}) + {saltus} for all {heap} >= {preperiod}."
            );
            if preperiod + period <= 120 {
                let values: Vec<_> = (0..preperiod + period).map(|heap| table.get(heap).to_string()).collect();
                statement += &format!("\nFrom heap 0 it is {}, and so on.", values.join(", "));
            }
            return observed("arithmetic-periodic", statement, Period { preperiod, period, saltus });
        }
    }
    Finding::Nothing { checked_to, obstacle: Some(obstacle) }
}

fn map_runs(heaps: u64, number: impl Fn(u64) -> i64) -> Table {
    let mut runs = Vec::new();
    (0..heaps).for_each(|heap| Table::extend_runs(&mut runs, heap + 1, number(heap)));
    Table::Runs(runs)
}

/// Tabulates a one-heap game for as long as `context` allows, and reports the period that shows.
pub fn observe(rules: &Rules, about: About, obstacle: String, context: &Context) -> Result<Finding> {
    let Some(measure) = Measure::of(rules, about) else {
        return Ok(Finding::Nothing { checked_to: None, obstacle: Some(obstacle) });
    };
    let most = if context.is_patient() { MOST_OBSERVED } else { MOST_OBSERVED / 4 };
    let (table, stop) = tabulate::growing(rules, measure, 256, most, context, |_| false);
    stop.map(limit_clause).transpose()?;
    Ok(finding(rules, measure, table, obstacle))
}
