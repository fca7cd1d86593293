//! Subtraction games whose amounts are too large for a table with one entry for each heap.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use mexly_check::periodic::{HEAP_BOUND, Measure, Shape, Table};
use mexly_context::{ByPlayer, Context, Error, Result};
use mexly_rules::{Cond, Expr, Loop, MoveRule, Operator, Play, Rules, Ruleset, Set, Source};

use super::Search;
use super::guess::proved_period;
use super::tabulate::BYTES_PER_RUN;

/// Below this amount, or with more ranges than this, the solver's kernels are faster.
const LARGE: u64 = 4096;
const MOST_RANGES: usize = 64;

/// The most changes of value that are followed without patience: about a second's work.
const USUAL_RUNS: usize = 1 << 23;

pub(super) struct Subtraction {
    /// The first and the last amount of each range.
    ranges: Vec<(u64, u64)>,
    misere: bool,
}

/// The values among the options of the present heap.
#[derive(Default)]
struct Options {
    counts: Vec<i64>,
    absent: BTreeSet<usize>,
}

impl Subtraction {
    /// Only plain sets of amounts, with some large member.
    pub fn recognise(rules: &Rules) -> Option<Self> {
        if rules.conventions().partizan || rules.play == Play::Scoring || !rules.endings.is_empty() {
            return None;
        }
        let ranges = rules.moves.iter().map(amounts).collect::<Option<Vec<_>>>()?.concat();
        let is_large = ranges.len() <= MOST_RANGES && ranges.iter().any(|&(_, last)| last > LARGE);
        is_large.then_some(Self { ranges, misere: rules.play == Play::Misere })
    }

    pub fn search(&self, measure: Measure, shape: &Shape, context: &Context) -> Search {
        let mut table = Table::Runs(Vec::new());
        match self.follow(measure, shape, &mut table, context) {
            Ok((preperiod, period)) => Search::Repeats(table, preperiod, period),
            Err(error) => Search::Stopped(table, error),
        }
    }

    /// Each change of value at heap h is felt at h + first and h + last of each range, and nowhere else.
    fn follow(&self, measure: Measure, shape: &Shape, table: &mut Table, context: &Context) -> Result<(u64, u64)> {
        // Heaps that are all one move apart have different values.
        let distinct_values = self.ranges.iter().map(|(first, last)| last / first).max().unwrap_or(0);
        if measure == Measure::Grundy {
            context.check_memory(BYTES_PER_RUN * u128::from(distinct_values))?;
        }
        let mut options = Options::default();
        // The heap at which a value comes into reach (+1) or goes out of it (-1).
        let mut events = BinaryHeap::<Reverse<(u64, usize, i64)>>::new();
        let mut ticker = context.ticker();
        let (mut heap, mut previous, mut next_look) = (0, None, 16);
        loop {
            while let Some(&Reverse((at, value, change))) = events.peek()
                && at == heap
            {
                events.pop();
                options.change(value, change);
            }
            let stuck = self.ranges.iter().all(|&(first, _)| first > heap);
            let value = match measure {
                Measure::Outcome => usize::from(options.mex() > 0 || (stuck && self.misere)),
                _ => options.mex(),
            };
            if previous != Some(value) {
                for &(first, last) in &self.ranges {
                    events.push(Reverse((heap + first, value, 1)));
                    events.extend(previous.map(|previous| Reverse((heap + last, previous, -1))));
                }
            }
            previous = Some(value);
            heap = events.peek().map_or(HEAP_BOUND, |event| event.0.0).min(HEAP_BOUND);
            let Table::Runs(runs) = table else { unreachable!("the table is made of runs") };
            let number =
                if measure == Measure::Outcome { Measure::outcome(ByPlayer::both(value > 0)) } else { value as i64 };
            Table::extend_runs(runs, heap, number);
            let count = runs.len();
            ticker.tick()?;
            if count < next_look && heap < HEAP_BOUND {
                continue;
            }
            next_look = count + count / 2;
            if let Some(found) = proved_period(table, shape) {
                return Ok(found);
            }
            if heap == HEAP_BOUND || (count >= USUAL_RUNS && !context.is_patient()) {
                return Err(Error::too_large(format!("the first {heap} heaps were not enough")));
            }
            context.check_memory(BYTES_PER_RUN * next_look as u128 + 72 * events.len() as u128)?;
            context.advance("heaps", heap, None)?;
        }
    }
}

impl Options {
    fn change(&mut self, value: usize, change: i64) {
        while self.counts.len() <= value {
            self.absent.insert(self.counts.len());
            self.counts.push(0);
        }
        self.counts[value] += change;
        if self.counts[value] == 0 {
            self.absent.insert(value);
        } else if self.counts[value] == change {
            self.absent.remove(&value);
        }
    }

    fn mex(&self) -> usize {
        self.absent.first().copied().unwrap_or(self.counts.len())
    }
}

/// The ranges of `move (n - k) for k in SET`, or the one amount of `move (n - 5)`.
fn amounts(rule: &MoveRule) -> Option<Vec<(u64, u64)>> {
    let number =
        |expr: &Expr| u64::try_from(expr.constant()?).ok().filter(|amount| (1..HEAP_BOUND / 4).contains(amount));
    let ([part], Cond::Constant(true), false) = (rule.result.as_slice(), &rule.guard, rule.splits()) else {
        return None;
    };
    let [Expr::Binary(Operator::Subtract, heap, amount)] = part.coordinates.as_slice() else { return None };
    match (&**heap, &**amount, rule.loops.as_slice()) {
        (Expr::Coordinate(0), amount, []) => number(amount).map(|amount| vec![(amount, amount)]),
        (Expr::Coordinate(0), Expr::Variable(_), [Loop { source: Source::Set(Set::Ranges(ranges)), .. }]) => {
            ranges.iter().map(|range| Some((number(&range.first)?, number(range.last.as_ref()?)?))).collect()
        }
        _ => None,
    }
}
