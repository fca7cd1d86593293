//! Recognises one-heap games that split a heap in two, such as octal games and Grundy's game.

use std::collections::BTreeSet;
use std::ops::Range;

use mexly_context::{Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Rules, Ruleset};

use super::grundy_list::Nimber;
use super::horizon::horizon;
use crate::repeat::Repeat;
use crate::table::bits;

/// The moves from every heap past a few small ones, whose values are given instead.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splitting {
    /// The values of the first heaps, up to the last that the moves below would get wrong.
    pub(super) opening: Vec<u32>,
    /// The amounts that may be taken without splitting, increasing.
    pub(super) takes: Vec<usize>,
    pub(super) take_any: Option<TakeAny>,
    /// Not empty, and in increasing order of what they remove.
    pub(super) splits: Vec<SplitKind>,
    /// The smallest part that a split may leave, at least 1. Leaving 0 counts as a take.
    pub(super) least_part: usize,
}

/// Any amount from `least_taken` on may be taken, as in Nim.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct TakeAny {
    pub least_taken: usize,
    pub least_left: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct SplitKind {
    pub removed: usize,
    /// The two parts must differ.
    pub unequal: bool,
}

/// What moves leave: the smaller part, which is 0 if there is no split, and the larger.
type PartsLeft = BTreeSet<(usize, usize)>;

impl Splitting {
    /// `None` unless the rules have this shape for every heap, as far as can be shown.
    pub fn recognise(rules: &Rules, context: &Context) -> Result<Option<Self>> {
        let pattern = if Self::may_fit(rules) { Self::pattern(rules, context)? } else { None };
        let Some((mut splitting, horizon)) = pattern.filter(|(splitting, _)| !splitting.splits.is_empty()) else {
            return Ok(None);
        };
        let (mut values, mut irregular) = (Vec::new(), 1);
        for heap in 0..horizon {
            context.check()?;
            let Some(actual) = options(rules, heap, context)? else { return Ok(None) };
            let value = mex(&actual, &values);
            if value != mex(&splitting.options(heap), &values) {
                irregular = heap + 1;
            }
            values.push(value);
        }
        values.truncate(irregular);
        splitting.opening = values;
        Ok(Some(splitting))
    }

    pub(super) fn may_fit(rules: &Rules) -> bool {
        let conventions = rules.conventions();
        let is_one_heap = rules.coordinates.len() == 1 && rules.row.is_none() && rules.requirements.is_empty();
        is_one_heap && conventions.splits && conventions.has_grundy_values()
    }

    /// The moves of large heaps, which may include no split, and the heap from which they hold. It has no opening.
    pub(super) fn pattern(rules: &Rules, context: &Context) -> Result<Option<(Self, usize)>> {
        let Some(horizon) = horizon(rules) else { return Ok(None) };
        let options = |heap| options(rules, heap, context);
        let (Some(even), Some(odd)) = (options(horizon)?, options(horizon + 1)?) else { return Ok(None) };
        let fits = |guess: &Self| guess.options(horizon) == even && guess.options(horizon + 1) == odd;
        Ok(Self::guess(horizon, &even, &odd).filter(fits).map(|pattern| (pattern, horizon)))
    }

    /// The only shape that could give these options from `heap`, which is even, and from the next heap.
    fn guess(heap: usize, even: &PartsLeft, odd: &PartsLeft) -> Option<Self> {
        let near = heap / 4;
        let is_left = |left: &usize| even.contains(&(0, *left));
        let take_any = (0..near).find(is_left).and_then(|least_left| {
            let first_gap = (least_left..=heap).find(|left| !is_left(left))?;
            Some(TakeAny { least_taken: heap + 1 - first_gap, least_left }).filter(|any| any.least_taken < near)
        });
        let takes = (1..take_any.map_or(near, |any| any.least_taken)).filter(|taken| is_left(&(heap - taken)));
        let least_part = even.iter().map(|option| option.0).find(|&part| part > 0).unwrap_or(1);
        (least_part < near).then_some(())?;
        let splits = (0..near).filter(|removed| even.contains(&(least_part, heap - removed - least_part)));
        let splits = splits.map(|removed| {
            let half = (heap + 1 - removed) / 2;
            SplitKind { removed, unequal: ![even, odd][removed % 2].contains(&(half, half)) }
        });
        let (takes, splits) = (takes.collect(), splits.collect());
        Some(Self { opening: Vec::new(), takes, take_any, splits, least_part })
    }

    fn options(&self, heap: usize) -> PartsLeft {
        self.parts_left(heap).collect()
    }

    pub(super) fn parts_left(&self, heap: usize) -> impl Iterator<Item = (usize, usize)> {
        let taken = self.takes.iter().filter_map(move |&taken| heap.checked_sub(taken));
        let splits = self.splits.iter().flat_map(move |split| {
            self.smaller_parts(*split, heap).map(move |smaller| (smaller, heap - split.removed - smaller))
        });
        taken.chain(self.left_by_any(heap)).map(|left| (0, left)).chain(splits)
    }

    /// What taking any amount may leave of `heap`.
    pub(super) fn left_by_any(&self, heap: usize) -> Range<usize> {
        self.take_any.map_or(0..0, |any| any.least_left..(heap + 1).saturating_sub(any.least_taken))
    }

    /// The sizes that the smaller part may have when `heap` is split so.
    #[inline(always)]
    pub(super) fn smaller_parts(&self, split: SplitKind, heap: usize) -> Range<usize> {
        self.least_part..(heap + 2).saturating_sub(split.removed + usize::from(split.unequal)) / 2
    }

    /// Adds to `reached` what the takes reach from the heap that follows `values`.
    #[inline(always)]
    pub(super) fn mark_takes<T: Nimber>(&self, values: &[T], reached: &mut [u64]) {
        for left in self.takes.iter().map_while(|&taken| values.len().checked_sub(taken)) {
            // Masking changes no value, but lets a set of one word stay in a register.
            bits::set(reached, values[left].index() & (reached.len() * 64 - 1));
        }
    }

    /// Whether a period that holds long enough holds for good. With unequal parts it need not.
    pub(super) fn has_periodicity_theorem(&self) -> bool {
        self.take_any.is_none() && self.splits.iter().all(|split| !split.unequal)
    }

    /// How many values prove `repeat`, by the argument of Guy and Smith: from there on, the larger
    /// part of any split can grow or shrink by a period and keep its value.
    pub(super) fn heaps_to_prove(&self, repeat: Repeat) -> usize {
        let removals = self.takes.iter().copied().chain(self.splits.iter().map(|split| split.removed));
        let (start, period) = (self.least_part.max(repeat.preperiod), repeat.period);
        (2 * start + period + removals.max().unwrap_or(0)).max(self.opening.len()) + period
    }

    /// States the game exactly, and in the same words for every spelling of it.
    pub(crate) fn subject(&self) -> String {
        let removed = |unequal| -> Vec<usize> {
            self.splits.iter().filter(|split| split.unequal == unequal).map(|split| split.removed).collect()
        };
        let any = self.take_any.iter().flat_map(|any| [any.least_taken, any.least_left]).collect::<Vec<_>>();
        let Self { takes, least_part, opening, .. } = self;
        let splits = format!("split {:?}; split unequally {:?}", removed(false), removed(true));
        format!("values; take {takes:?}; take any {any:?}; {splits}; least part {least_part}; opening {opening:?}")
    }
}

/// The options by the plain move generator, or `None` if one of them fails to shrink the heap.
pub(super) fn options(rules: &Rules, heap: usize, context: &Context) -> Result<Option<PartsLeft>> {
    match listed_options(rules, heap, context) {
        // A fault in the rules is for the plain solver to report, if the question ever reaches it.
        Err(error) if error.cause().is_none() => Ok(None),
        result => result,
    }
}

fn listed_options(rules: &Rules, heap: usize, context: &Context) -> Result<Option<PartsLeft>> {
    let position = [Int::from(heap)];
    let (mut options, mut shrinks) = (Vec::new(), true);
    if rules.ending(&position, context)?.is_none() {
        rules.for_each_move(&position, Player::Left, context, &mut |option| {
            // The horizon exists only where no move leaves more than two heaps.
            let mut heaps = option.to.parts.iter().flat_map(|part| {
                let size = usize::try_from(&part.position[0]).unwrap_or(usize::MAX);
                std::iter::repeat_n(size, part.copies as usize)
            });
            let (first, second) = (heaps.next().unwrap_or(0), heaps.next().unwrap_or(0));
            shrinks &= first.max(second) < heap;
            options.push((first.min(second), first.max(second)));
            Ok(())
        })?;
    }
    Ok(shrinks.then(|| options.into_iter().collect()))
}

fn mex(options: &PartsLeft, values: &[u32]) -> u32 {
    let mut reached = vec![0; options.len() / 64 + 1];
    let sums = options.iter().map(|&(smaller, larger)| (values[smaller] ^ values[larger]) as usize);
    sums.filter(|&sum| sum < options.len()).for_each(|sum| bits::set(&mut reached, sum));
    bits::first_gap(&reached, 0) as u32
}
