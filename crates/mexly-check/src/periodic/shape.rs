//! The rules that the periodicity theorems cover, and the window that each theorem needs.

use mexly_context::{ByPlayer, Context, Player};
use mexly_rules::{Play, Rules, Ruleset};

use super::moves::moves_of;
use super::tail::{Step, Stop, Tail, by_class};
use super::{Measure, numbers};
use crate::{Failure, ProvedQuantity, Verdict, ensure};

pub(super) const LARGEST_TAKE: u64 = 1_000_000_000_000_000_000;

/// The most heaps whose options are listed straight from the rules.
const LONGEST_OPENING: u64 = 1_000_000;

/// Take any amount from `first` to `last` that the heap has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Take {
    pub first: u64,
    pub last: u64,
    pub score: i64,
}

/// Take `taken`, and split the rest into any two heaps of at least `least_part`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    pub taken: u64,
    pub least_part: u64,
}

/// All the moves of every heap from `settled` on. No such heap has an ending.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shape {
    pub settled: u64,
    /// Sorted. Outside scoring play the ranges do not touch; in it, each has one member.
    pub takes: ByPlayer<Vec<Take>>,
    /// Sorted, with one entry for each amount taken. Only games with Grundy values have any.
    pub splits: Vec<Split>,
}

impl Shape {
    /// Rejects, with the part of the rules that is the cause, unless a theorem applies.
    pub fn of(rules: &Rules, context: &Context) -> Verdict<Self> {
        let shape = Self::of_large_heaps(rules, context)?;
        let measure = Measure::of(rules, ProvedQuantity::Values).unwrap_or(Measure::Outcome);
        numbers::opening(rules, &shape, measure, context).map(|_| shape)
    }

    pub(super) fn of_large_heaps(rules: &Rules, context: &Context) -> Verdict<Self> {
        let conventions = rules.conventions();
        ensure!(rules.coordinates.len() == 1 && rules.row.is_none(), "a position is more than one heap");
        ensure!(rules.requirements.is_empty(), "the rules leave out positions with `require`");
        ensure!(conventions.block == 0, "the rules have `block`");
        ensure!(
            rules.play != Play::Scoring
                || !(conventions.partizan || conventions.ends_whole_sum || rules.final_score.is_some()),
            "this scoring game is partizan, or has an ending that changes the result"
        );
        ensure!(
            !conventions.splits || conventions.has_grundy_values(),
            "the rules split heaps, and such a game is decided heap by heap only in impartial normal play"
        );
        let (mut place, mut shape) = (None, Self::default());
        let is_like_the_first = |tail: &mut Tail<'_>| {
            let own = Self::in_class(tail, &mut place)?;
            if tail.heap.offset.is_zero() {
                shape = own;
                return Ok(true);
            }
            Ok(own == shape)
        };
        let classes = by_class(rules, context, is_like_the_first).map_err(|stop| match stop {
            Stop::Error(error) => Failure::Error(error),
            Stop::Beyond(fault) if let Some(span) = place => {
                let text = rules.text_of(span).split_whitespace().collect::<Vec<_>>().join(" ");
                Failure::Rejected(format!("`{text}` on line {} {fault}", rules.line_of(span)))
            }
            _ => Failure::rejected("the rules divide the heap by too large a number"),
        })?;
        ensure!(!classes.results.contains(&false), "the moves depend on a remainder of the heap");
        shape.settled = u64::try_from(classes.start).unwrap_or(u64::MAX);
        if !shape.splits.is_empty() {
            shape.settled = shape.settled.max(shape.reach() + 1);
        }
        ensure!(shape.settled <= LONGEST_OPENING, "the rules single out heaps above {LONGEST_OPENING}");
        Ok(shape)
    }

    /// Keeps `place` at the statement that is being read.
    fn in_class(tail: &mut Tail<'_>, place: &mut Option<mexly_context::Span>) -> Step<Self> {
        let rules = tail.rules;
        let mut shape = Self::default();
        for ending in &rules.endings {
            *place = Some(ending.span);
            if tail.holds(&ending.condition)? {
                return Err(Stop::Beyond("ends play at infinitely many heaps"));
            }
        }
        for rule in &rules.moves {
            *place = Some(rule.span);
            let (takes, splits) = moves_of(rule, tail)?;
            for player in Player::BOTH.into_iter().filter(|&player| rule.player.is_none_or(|only| only == player)) {
                shape.takes[player].extend(&takes);
            }
            shape.splits.extend(splits);
            let count = shape.takes.0.iter().map(Vec::len).sum::<usize>() + shape.splits.len();
            tail.context.check_memory((4 * count * size_of::<Take>()) as u128)?;
        }
        for takes in &mut shape.takes.0 {
            takes.sort_unstable();
            takes.dedup_by(|later, kept| {
                let joins = later == kept || (rules.play != Play::Scoring && later.first <= kept.last + 1);
                if joins {
                    kept.last = kept.last.max(later.last);
                }
                joins
            });
        }
        shape.splits.sort_unstable();
        shape.splits.dedup_by_key(|split| split.taken);
        Ok(shape)
    }

    /// The most that one move takes.
    pub fn reach(&self) -> u64 {
        let takes = self.takes.0.iter().flatten().map(|take| take.last);
        takes.chain(self.splits.iter().map(|split| split.taken)).max().unwrap_or(0)
    }

    /// If f(n + period) = f(n) for `preperiod <= n <` this, then it holds for all larger n.
    ///
    /// By induction on n. Beyond this bound, adding the period to the only or the larger part turns
    /// the options of n into exactly those of n + period, and that part is at least the preperiod
    /// and below n. With splits it must also be at least 1 and at least the least part allowed.
    pub fn window_end(&self, preperiod: u64, period: u64) -> u64 {
        let before_taking = match self.splits.iter().map(|split| split.least_part).max() {
            None => preperiod,
            Some(least_part) => preperiod.max(least_part).max(1).saturating_mul(2).saturating_add(period),
        };
        before_taking.saturating_add(self.reach()).max(self.settled)
    }
}
