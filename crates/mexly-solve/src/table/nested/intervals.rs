//! Finds thresholds without walking the options, for one heap where taking more never lowers the next limit.
//!
//! One step of a heap's staircase is then reached by an interval of amounts, so from an interval of
//! heaps. A heap needs only the nearest earlier heap that offers it each value.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use mexly_context::Context;
use mexly_rules::Evaluator;

use super::LimitedMoves;
use super::stairs::{StairStep, Stairs};
use crate::table::bounding_box::BoundingBox;

/// The heap that makes an offer, and the first heap that it no longer reaches.
type ValueOffer = (usize, usize);

#[derive(Default)]
pub struct Intervals {
    heaps: usize,
    least_amount: usize,
    /// The limit that follows each amount from the least on. It never falls.
    next_limits: Vec<i64>,
    /// Offers by the first heap that they reach, with their codes.
    waiting: BinaryHeap<Reverse<(usize, u32, ValueOffer)>>,
    /// For each code, the offers that have begun.
    open: Vec<BinaryHeap<ValueOffer>>,
    count: usize,
    /// How many heaps have made their offers.
    added: usize,
}

impl Intervals {
    pub fn new(shape: &LimitedMoves, bbox: &BoundingBox, limits: &[i64], context: &Context) -> Option<Self> {
        let (next, rules) = (shape.next_state.as_ref()?, &shape.rules);
        let mut evaluator = Evaluator::new(rules, &[], context);
        // A capped limit is looked up uncapped, so it may pass every limit in the box.
        let most = (bbox.rows() as i64 - 1).min(if next.is_capped { i64::MAX } else { *limits.iter().max()? });
        let limit_after = |amount: i64| {
            evaluator.set(next.slot, amount.into());
            let state = usize::try_from(evaluator.int(&next.state).ok()?).ok()?;
            if next.is_capped { state.try_into().ok() } else { limits.get(state).copied() }
        };
        let next_limits: Vec<i64> = (next.least_amount.into()..=most).map(limit_after).collect::<Option<_>>()?;
        let (heaps, least_amount) = (bbox.rows(), next.least_amount as usize);
        next_limits.is_sorted().then(|| Self { heaps, least_amount, next_limits, ..Self::default() })
    }

    pub fn bytes(&self) -> usize {
        32 * self.count
    }

    /// Leaves out the offers that end before the heap `next`.
    fn add(&mut self, heap: usize, steps: &[StairStep], next: usize) {
        let reached = |limit: i64| heap + self.least_amount + self.next_limits.partition_point(|&next| next < limit);
        let mut end = reached(i64::MAX);
        for &(from, code) in steps.iter().rev() {
            if end <= next {
                break;
            }
            let start = reached(from);
            if start < end.min(self.heaps) {
                self.waiting.push(Reverse((start, code, (heap, end))));
                self.count += 1;
            }
            end = start;
        }
    }

    /// Offers each code among the options of `heap`, with the least amount that reaches it.
    pub fn nearest(&mut self, heap: usize, stairs: &mut Stairs) {
        for earlier in std::mem::replace(&mut self.added, heap)..heap {
            self.add(earlier, stairs.steps(earlier), heap);
        }
        while let Some(&Reverse((_, code, offer))) = self.waiting.peek().filter(|first| first.0.0 <= heap) {
            self.waiting.pop();
            self.open.resize_with(self.open.len().max(code as usize + 1), BinaryHeap::new);
            self.open[code as usize].push(offer);
        }
        for (code, offers) in (0..).zip(&mut self.open) {
            while offers.peek().is_some_and(|&(_, end)| end <= heap) {
                offers.pop();
                self.count -= 1;
            }
            if let Some((nearest, _)) = offers.peek() {
                stairs.offer(code, (heap - nearest) as i64);
            }
        }
    }
}
