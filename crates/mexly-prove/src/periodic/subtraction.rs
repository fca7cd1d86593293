//! Plain subtraction sets at the two extremes that the table kernels do not serve well: sets with
//! few members, and amounts too large for one entry a heap.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use mexly_check::periodic::{HEAP_BOUND, HeapMoves, HeapNumbers, Measure};
use mexly_context::{ByPlayer, Context, Error, Result, Work, message};
use mexly_rules::{Expr, Play, Rules};

use super::guess::{BYTES_PER_RUN, PeriodSearch, proved_period};
use super::{MOST_AMOUNTS, SubtractionSet};

/// Up to this amount, changes of value are not worth following.
const LARGE_AMOUNT: u64 = 4096;
const MOST_RANGES: usize = 64;

/// The most memory that a table takes without patience.
const USUAL_BYTES: u128 = BYTES_PER_RUN << 25;

pub(super) struct Subtraction<'a> {
    /// The first and the last amount of each range.
    ranges: Vec<(u64, u64)>,
    /// Each amount, in increasing order, if they are few.
    members: Option<Vec<usize>>,
    play: Play,
    measure: Measure,
    shape: &'a HeapMoves,
}

/// The values among the options of the present heap.
#[derive(Default)]
struct Options {
    counts: Vec<i64>,
    absent: BTreeSet<usize>,
}

impl<'a> Subtraction<'a> {
    pub fn recognise(rules: &Rules, measure: Measure, shape: &'a HeapMoves) -> Option<Self> {
        let number =
            |expr: &Expr| u64::try_from(expr.constant()?).ok().filter(|amount| (1..HEAP_BOUND / 4).contains(amount));
        let ranges = rules.subtraction_ranges()?;
        let ranges = ranges.iter().map(|(first, last)| number(first).zip(number(last))).collect::<Option<Vec<_>>>()?;
        let members = ranges.iter().flat_map(|&(first, last)| first..=last).take(MOST_AMOUNTS + 1);
        let members = members.map(|amount| usize::try_from(amount).ok()).collect::<Option<Vec<_>>>();
        let members = members.filter(|members| (1..=MOST_AMOUNTS).contains(&members.len()));
        let members = members.map(|members| BTreeSet::from_iter(members).into_iter().collect());
        let game = Self { ranges, members, play: rules.play, measure, shape };
        let fits = if game.reach() > LARGE_AMOUNT { game.ranges.len() <= MOST_RANGES } else { game.members.is_some() };
        fits.then_some(game)
    }

    fn reach(&self) -> u64 {
        self.ranges.iter().map(|&(_, last)| last).max().unwrap_or(0)
    }

    pub fn search(&self, context: &Context) -> PeriodSearch {
        let set =
            self.members.as_ref().map(|amounts| SubtractionSet { amounts, play: self.play, measure: self.measure });
        // No losing stretch is longer than the least amount, and each makes one winning stretch for each amount.
        let has_short_runs = |amounts: &[usize]| amounts[0] as u128 * amounts.len() as u128 <= BYTES_PER_RUN;
        let fits = 2 * u128::from(self.reach()) <= room(context);
        if let Some(set) = set.filter(|set| self.reach() <= LARGE_AMOUNT || fits && has_short_runs(set.amounts)) {
            return follow_heaps(set, context);
        }
        let mut runs = Vec::new();
        match self.follow_changes(&mut runs, context) {
            Ok(None) => {
                drop(runs);
                follow_heaps(set.expect("only a set of few members gives way to bytes"), context)
            }
            found => (HeapNumbers::Runs(runs), found),
        }
    }

    /// Each change of value at heap h is felt at h + first and h + last of each range, and nowhere else.
    /// Gives up once a byte for each heap would take less memory.
    fn follow_changes(&self, runs: &mut Vec<(u64, i64)>, context: &Context) -> Result<Option<(u64, u64)>> {
        // Heaps that are all one move apart have different values.
        let distinct_values = self.ranges.iter().map(|(first, last)| last / first).max().unwrap_or(0);
        if self.measure == Measure::Grundy {
            context.check_memory(BYTES_PER_RUN * u128::from(distinct_values))?;
        }
        let mut options = Options::default();
        // The heap at which a value comes into reach (+1) or goes out of it (-1).
        let mut events = BinaryHeap::<Reverse<(u64, usize, i64)>>::new();
        let mut ticker = context.ticker_of(Work(60 + 60 * self.ranges.len() as u64));
        let (mut heap, mut previous, mut next_look) = (0, None, 16);
        loop {
            while let Some(&Reverse((at, value, change))) = events.peek()
                && at == heap
            {
                events.pop();
                options.change(value, change);
            }
            let stuck = self.ranges.iter().all(|&(first, _)| first > heap);
            let mex = options.absent.first().copied().unwrap_or(options.counts.len());
            // For outcomes, 0 is a loss and 1 a win.
            let wins = mex > 0 || (stuck && self.play == Play::Misere);
            let value = if self.measure == Measure::Outcome { usize::from(wins) } else { mex };
            if previous != Some(value) {
                context.check_memory(48 * events.len() as u128)?;
                for &(first, last) in &self.ranges {
                    events.push(Reverse((heap + first, value, 1)));
                    events.extend(previous.map(|previous| Reverse((heap + last, previous, -1))));
                }
            }
            previous = Some(value);
            heap = events.peek().map_or(HEAP_BOUND, |event| event.0.0).min(HEAP_BOUND);
            let outcome = Measure::outcome(ByPlayer::both(wins));
            HeapNumbers::extend_runs(runs, heap, if self.measure == Measure::Outcome { outcome } else { mex as i64 });
            let count = runs.len();
            ticker.tick()?;
            if count < next_look && heap < HEAP_BOUND {
                continue;
            }
            next_look = count + count / 2;
            if let Some(found) = proved_period(runs, self.shape, context)? {
                return Ok(Some(found));
            }
            if heap == HEAP_BOUND {
                return Err(Error::too_large("it does not repeat below heap 2^63"));
            }
            let bytes = BYTES_PER_RUN * (next_look + 2 * events.len()) as u128;
            if self.members.is_some() && u128::from(heap.max(self.reach())) < bytes.min(room(context)) {
                return Ok(None);
            }
            check_room(bytes, context)?;
            context.advance("heaps", heap, None)?;
        }
    }
}

fn follow_heaps(set: SubtractionSet<'_>, context: &Context) -> PeriodSearch {
    let (most, mut numbers) = (room(context).min(isize::MAX as u128 / 2) as usize, Vec::new());
    let (paid, each) = (Cell::new(0), Work(2 + set.amounts.len() as u64 / 2));
    let progress = |heaps: usize| {
        context.count(each * (heaps - paid.replace(heaps)) as u64);
        context.advance("heaps", heaps as u64, None)
    };
    let found = set.find_period(most, &mut numbers, progress).and_then(|found| {
        let Some((preperiod, period)) = found else { return check_room(2 * most as u128 + 1, context).map(|()| None) };
        // Only one period is kept, since the checker is about to compute a table of its own.
        numbers.truncate(preperiod + period);
        numbers.shrink_to_fit();
        Ok(Some((preperiod as u64, period as u64)))
    });
    (HeapNumbers::Bytes(numbers), found)
}

/// The most bytes that a table may take.
fn room(context: &Context) -> u128 {
    let limit = context.memory_limit().into();
    if context.is_patient() { limit } else { USUAL_BYTES.min(limit) }
}

fn check_room(bytes: u128, context: &Context) -> Result<()> {
    if bytes > USUAL_BYTES && !context.is_patient() && u128::from(context.memory_limit()) > USUAL_BYTES {
        return Err(Error::too_large(context.say(message!("a table that long is made only with {MoreTime}"))));
    }
    context.check_memory(bytes)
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
}
