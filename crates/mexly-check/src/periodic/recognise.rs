//! Reads the moves of large heaps from the rules, or says why no periodicity theorem covers them.

use mexly_context::{Context, Player};
use mexly_rules::{Play, Rules, Ruleset};

use super::large_heaps::{Eventually, LargeHeaps, Obstruction, by_class};
use super::moves::{UNBOUNDED, moves_of};
use super::{ENDLESS, HeapMoves, Measure, Take, numbers};
use crate::{Failure, ProvedQuantity, Verdict, ensure};

/// The most heaps whose options are listed straight from the rules.
const LONGEST_OPENING: u64 = 1_000_000;

impl HeapMoves {
    /// Rejects, with the part of the rules that is the cause, unless a theorem applies.
    pub fn of(rules: &Rules, context: &Context) -> Verdict<Self> {
        let shape = Self::of_large_heaps(rules, context)?;
        let measure = Measure::of(rules, ProvedQuantity::Values).unwrap_or(Measure::Outcome);
        numbers::opening(rules, &shape, measure, context).map(|_| shape)
    }

    pub(super) fn of_large_heaps(rules: &Rules, context: &Context) -> Verdict<Self> {
        Self::read(rules, false, context)
    }

    /// Also for rules that may take any amount from some least one on. The small heaps are not looked at.
    pub fn with_endless_takes(rules: &Rules, context: &Context) -> Verdict<Self> {
        Self::read(rules, true, context)
    }

    fn read(rules: &Rules, may_be_endless: bool, context: &Context) -> Verdict<Self> {
        let conventions = rules.conventions();
        ensure!(rules.coordinates.len() == 1 && rules.row.is_none(), "a position is more than one heap");
        ensure!(rules.requirements.is_empty(), "the rules leave out positions with `require`");
        ensure!(conventions.block == 0, "the rules have `block`");
        let is_plain = !(conventions.partizan || conventions.ends_whole_sum || rules.final_score.is_some());
        ensure!(
            rules.play != Play::Scoring || is_plain,
            "this scoring game is partizan, or has an ending that changes the result"
        );
        ensure!(
            !conventions.splits || conventions.has_grundy_values(),
            "the rules split heaps, and such a game is decided heap by heap only in impartial normal play"
        );
        let (mut place, mut shape) = (None, Self::default());
        let is_like_the_first = |large: &mut LargeHeaps<'_>| {
            let own = Self::in_class(large, may_be_endless, &mut place)?;
            if large.heap.offset.is_zero() {
                shape = own;
                return Ok(true);
            }
            Ok(own == shape)
        };
        let classes = by_class(rules, context, is_like_the_first).map_err(|stop| match stop {
            Obstruction::Error(error) => Failure::Error(error),
            Obstruction::Beyond(fault) if let Some(span) = place => {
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
    fn in_class(
        large: &mut LargeHeaps<'_>,
        may_be_endless: bool,
        place: &mut Option<mexly_context::Span>,
    ) -> Eventually<Self> {
        let rules = large.rules;
        let mut shape = Self::default();
        for ending in &rules.endings {
            *place = Some(ending.span);
            if large.holds(&ending.condition)? {
                return Err(Obstruction::Beyond("ends play at infinitely many heaps"));
            }
        }
        for rule in &rules.moves {
            *place = Some(rule.span);
            let (takes, splits) = moves_of(rule, large)?;
            if !may_be_endless && takes.iter().any(|take| take.last == ENDLESS) {
                return Err(UNBOUNDED);
            }
            for player in Player::BOTH.into_iter().filter(|&player| rule.player.is_none_or(|only| only == player)) {
                shape.takes[player].extend(&takes);
            }
            shape.splits.extend(splits);
            let count = shape.takes.0.iter().map(Vec::len).sum::<usize>() + shape.splits.len();
            large.context.check_memory((4 * count * size_of::<Take>()) as u128)?;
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
        shape.splits.dedup_by_key(|split| (split.taken, split.parts));
        Ok(shape)
    }
}
