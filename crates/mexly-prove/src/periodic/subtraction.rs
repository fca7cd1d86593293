//! Plain subtraction sets at the two extremes that the table kernels do not serve well: small
//! sets, which sweeps ask for by the thousand, and amounts too large for one entry a heap.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use mexly_check::periodic::{HEAP_BOUND, Measure, Shape, Table};
use mexly_context::{ByPlayer, Context, Error, Result};
use mexly_rules::{Cond, Expr, Loop, MoveRule, Operator, Play, Rules, Ruleset, Set, Source};

use super::Search;
use super::guess::proved_period;
use super::tabulate::BYTES_PER_RUN;

/// Between these bounds the solver's kernels are faster. The values of a small set fit in one word.
const LARGE_AMOUNT: u64 = 4096;
const MOST_RANGES: usize = 64;
const MOST_SMALL_MEMBERS: u64 = 16;

/// The most changes of value that are followed without patience: about 2 GB.
const USUAL_RUNS: usize = 1 << 25;

type Runs = Vec<(u64, i64)>;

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
    pub fn recognise(rules: &Rules) -> Option<Self> {
        if rules.conventions().partizan || rules.play == Play::Scoring || !rules.endings.is_empty() {
            return None;
        }
        let ranges = rules.moves.iter().map(amounts).collect::<Option<Vec<_>>>()?.concat();
        let game = Self { ranges, misere: rules.play == Play::Misere };
        let members = game.ranges.iter().map(|(first, last)| last - first + 1);
        let fits =
            if game.is_large() { game.ranges.len() <= MOST_RANGES } else { members.sum::<u64>() <= MOST_SMALL_MEMBERS };
        fits.then_some(game)
    }

    fn is_large(&self) -> bool {
        self.ranges.iter().any(|&(_, last)| last > LARGE_AMOUNT)
    }

    pub fn search(&self, measure: Measure, shape: &Shape, context: &Context) -> Search {
        let mut runs = Vec::new();
        let method = if self.is_large() { Self::follow_changes } else { Self::follow_heaps };
        match method(self, measure, shape, &mut runs, context) {
            Ok((preperiod, period)) => Search::Repeats(Table::Runs(runs), preperiod, period),
            Err(error) => Search::Stopped(Table::Runs(runs), error),
        }
    }

    fn follow_heaps(&self, measure: Measure, shape: &Shape, runs: &mut Runs, context: &Context) -> Result<(u64, u64)> {
        let amounts: Vec<usize> =
            self.ranges.iter().flat_map(|&(first, last)| first as usize..=last as usize).collect();
        // One bit for each heap's value, after a margin of heaps below 0 that have none.
        let margin = amounts.iter().copied().max().unwrap_or(0);
        let mut bits = vec![0u32; margin];
        let mut heaps = 4 * margin + 16;
        loop {
            for at in bits.len()..margin + heaps {
                let options = amounts.iter().fold(0, |options, amount| options | bits[at - amount]);
                let value = self.value(measure, options.trailing_ones() as usize, options == 0);
                bits.push(1 << value);
                Table::extend_runs(runs, (at - margin + 1) as u64, number(measure, value));
            }
            if let Some(found) = proved_period(runs, shape) {
                return Ok(found);
            }
            check_room(2 * heaps, heaps as u64, context)?;
            heaps *= 2;
        }
    }

    /// For outcomes, 0 is a loss and 1 a win.
    fn value(&self, measure: Measure, mex: usize, is_stuck: bool) -> usize {
        if measure == Measure::Outcome { usize::from(mex > 0 || (is_stuck && self.misere)) } else { mex }
    }

    /// Each change of value at heap h is felt at h + first and h + last of each range, and nowhere else.
    fn follow_changes(
        &self,
        measure: Measure,
        shape: &Shape,
        runs: &mut Runs,
        context: &Context,
    ) -> Result<(u64, u64)> {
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
            let value = self.value(measure, options.mex(), stuck);
            if previous != Some(value) {
                context.check_memory(48 * events.len() as u128)?;
                for &(first, last) in &self.ranges {
                    events.push(Reverse((heap + first, value, 1)));
                    events.extend(previous.map(|previous| Reverse((heap + last, previous, -1))));
                }
            }
            previous = Some(value);
            heap = events.peek().map_or(HEAP_BOUND, |event| event.0.0).min(HEAP_BOUND);
            Table::extend_runs(runs, heap, number(measure, value));
            let count = runs.len();
            ticker.tick()?;
            if count < next_look && heap < HEAP_BOUND {
                continue;
            }
            next_look = count + count / 2;
            if let Some(found) = proved_period(runs, shape) {
                return Ok(found);
            }
            if heap == HEAP_BOUND {
                return Err(Error::too_large("it does not repeat below heap 2^63"));
            }
            check_room(next_look + 2 * events.len(), heap, context)?;
        }
    }
}

fn number(measure: Measure, value: usize) -> i64 {
    if measure == Measure::Outcome { Measure::outcome(ByPlayer::both(value > 0)) } else { value as i64 }
}

fn check_room(runs: usize, heap: u64, context: &Context) -> Result<()> {
    if runs > USUAL_RUNS && !context.is_patient() {
        return Err(Error::too_large("a table that long is made only under a --time-limit"));
    }
    context.check_memory(BYTES_PER_RUN * runs as u128)?;
    context.advance("heaps", heap, None)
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
