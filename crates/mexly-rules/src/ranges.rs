//! The form that a set of ranges keeps: those with a variable bound come first, and if there are none, all are merged.

use std::sync::Arc;

use mexly_numbers::Int;

use crate::{Expr, Range};

/// The first and last member of a range.
pub(crate) type RangeEnds = (Int, Option<Int>);

impl Range {
    pub(crate) fn is_constant(&self) -> bool {
        self.first.constant().is_some() && self.last.as_ref().is_none_or(|last| last.constant().is_some())
    }
}

pub(crate) fn are_constant(ranges: &[Range]) -> bool {
    ranges.first().is_none_or(Range::is_constant)
}

/// Whatever changes a bound must call this.
pub(crate) fn normalise(ranges: &mut Arc<[Range]>) {
    if !ranges.iter().all(Range::is_constant) {
        Arc::make_mut(ranges).sort_by_key(Range::is_constant);
    } else if !are_merged(ranges) {
        let ends = |Range { first, last }: &Range| {
            Some((first.constant()?.clone(), last.as_ref().and_then(Expr::constant).cloned()))
        };
        *ranges = constant_ranges(ranges.iter().filter_map(ends).collect());
    }
}

pub(crate) fn constant_ranges(bounds: Vec<RangeEnds>) -> Arc<[Range]> {
    let constant = |(first, last): RangeEnds| Range { first: first.into(), last: last.map(Expr::Int) };
    merged(bounds).into_iter().map(constant).collect()
}

/// The same numbers, as sorted ranges that are not empty and do not touch.
pub(crate) fn merged(mut bounds: Vec<RangeEnds>) -> Vec<RangeEnds> {
    bounds.retain(|(first, last)| last.as_ref().is_none_or(|last| first <= last));
    bounds.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    bounds.dedup_by(|(first, last), (_, reach)| {
        let touches = reach.as_ref().is_none_or(|reach| *first <= reach + Int::ONE);
        if touches {
            *reach = reach.take().zip(last.take()).map(|(reach, last)| reach.max(last));
        }
        touches
    });
    bounds
}

/// A named set is folded again at each use, which must not copy it.
fn are_merged(ranges: &[Range]) -> bool {
    let is_apart = |pair: &[Range]| {
        let reach = pair[0].last.as_ref().and_then(Expr::constant);
        reach.zip(pair[1].first.constant()).is_some_and(|(reach, next)| reach + Int::ONE < *next)
    };
    let is_filled = |range: &Range| range.last.as_ref().is_none_or(|last| range.first.constant() <= last.constant());
    ranges.iter().all(is_filled) && ranges.windows(2).all(is_apart)
}
