//! Counts and totals over a range of heaps of any length, from a proved period.

use std::collections::BTreeMap;

use mexly_check::periodic::{Measure, PeriodicSequence};
use mexly_check::{Conjecture, Failure};
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Evaluator, Rules};
use mexly_solve::table::Axis;

use crate::{CountQuery, Counts};

pub(super) fn count(
    sequence: &PeriodicSequence,
    rules: &Rules,
    census: &CountQuery<'_>,
    context: &Context,
) -> Result<Option<Counts>> {
    let &[Axis::Range { first, last }] = census.region.axes.as_slice() else { return Ok(None) };
    let (first, end) = (i128::from(first), i128::from(last) + 1);
    let counted = |number: i64| !census.p_positions_only || sequence.measure.is_losing(number);
    let mut by_number = BTreeMap::<i64, i128>::new();
    let mut sum = Int::ZERO;
    let mut ticker = context.ticker();
    if census.filter.is_none() && census.sum.is_none() {
        let period = i128::from(sequence.period);
        for (heaps, period) in [(0..sequence.preperiod, None), (sequence.cycle(), Some(period))] {
            for (run, number) in sequence.table.runs(heaps).filter(|run| counted(run.1)) {
                ticker.tick()?;
                let (start, len) = (i128::from(run.start), i128::from(run.end - run.start));
                let below = |bound: i128| match ((bound - start).max(0), period) {
                    (past, Some(period)) => past / period * len + (past % period).min(len),
                    (past, None) => past.min(len),
                };
                *by_number.entry(number).or_default() += (below(end) - below(first)).max(0);
            }
        }
    } else {
        let question = Conjecture { losing: None, value: census.sum.cloned(), restriction: census.filter.cloned() };
        let horizon = match sequence.horizon(rules, &question, context) {
            Ok(horizon) => horizon,
            Err(Failure::Rejected(_)) => return Ok(None),
            Err(Failure::Error(error)) => return Err(error),
        };
        let (start, step) = (i128::from(horizon.start).max(first), i128::from(horizon.period));
        let term = |heap: i128, expr| Evaluator::new(rules, &[heap.into()], context).int(expr);
        // From `start` on, each heap stands for its whole progression.
        for heap in first..end.min(start + step) {
            ticker.tick()?;
            let number = sequence.get(heap as u64);
            let passes = |filter| Evaluator::new(rules, &[heap.into()], context).holds(filter);
            if !counted(number) || !census.filter.map_or(Ok(true), passes)? {
                continue;
            }
            let later = if heap < start { 0 } else { (end - 1 - heap) / step };
            *by_number.entry(number).or_default() += later + 1;
            if let Some(expr) = census.sum {
                sum += (term(heap, expr)? + term(heap + later * step, expr)?) * (later + 1) / 2;
            }
        }
    }
    by_number.retain(|_, count| *count > 0);
    let losing = by_number.iter().filter(|(number, _)| sequence.measure.is_losing(**number));
    let values = (sequence.measure == Measure::Grundy).then_some(&by_number);
    Ok(Some(Counts {
        positions: by_number.values().sum::<i128>().into(),
        p_positions: losing.map(|(_, count)| count).sum::<i128>().into(),
        max_value: values.and_then(|values| values.keys().next_back()).map(|&value| value.into()),
        sum_of_values: values.map(|values| values.iter().map(|(&value, &count)| Int::from(value) * count).sum()),
        by_value: values.map(|values| values.iter().map(|(&value, &count)| (value as u64, count.into())).collect()),
        sum: census.sum.map(|_| sum),
    }))
}
