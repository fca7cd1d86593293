//! Finds the kernels whose shape some rules have, and picks the quickest that fits in memory.

use std::sync::Arc;

use mexly_context::{Context, Result};
use mexly_rules::{Play, Rules, Ruleset};

use super::bounding_box::BoundingBox;
use super::closure::Closure;
use super::dense::Dense;
use super::invariant::Amounts;
use super::keep::CheckpointMode;
use super::kernel::FittedKernel;
use super::long_runs::{LongKernel, LongRun, is_one_bare_heap, sieve};
use super::nested::{LimitedMoves, Nested};
use super::rays::{Counters, RayMoves, RaySieve};
use super::subtraction::SubtractionBlocks;
use super::windows::Windows;
use super::{Kernel, Quantity};
use crate::ValueKind;
use crate::long::{Sieve, Splitting};

/// The search for the best kernel for one table.
pub struct Planner<'a, 'c> {
    rules: &'a Rules,
    /// `Values` only if the game has some.
    want: Quantity,
    /// The one kernel that may be chosen, if the choice is not free.
    only: Option<Kernel>,
    context: &'c Context,
    pub best: Option<Box<dyn FittedKernel + 'a>>,
    /// The least memory that a kernel needs, among those that need too much.
    pub refused_memory: Option<u128>,
}

impl<'a, 'c> Planner<'a, 'c> {
    /// Tries the kernels from the most special to the most general, while that can still pay.
    pub fn run(
        rules: &'a Rules,
        bbox: &BoundingBox,
        want: Quantity,
        only: Option<Kernel>,
        context: &'c Context,
    ) -> Result<Self> {
        let mut planner = Self { rules, want, only, context, best: None, refused_memory: None };
        if let Some(amounts) = Amounts::of(rules, bbox, context)? {
            planner.offer_one_heap(&amounts, bbox);
            if planner.can_gain(amounts.count() * 50) {
                planner.offer_rays(&amounts, bbox)?;
            }
        }
        if want != Quantity::LosingOptions
            && let Some(game) = Splitting::recognise(rules, context)?
        {
            let work = game.work(bbox.cells() as u64 - 1, context)?;
            planner.offer(Some(LongRun { bbox: bbox.clone(), long: LongKernel::Splitting(game, work) }));
        }
        // Planning a dense table lists the splits of its largest heap, so one that cannot fit is not planned.
        let least_memory = (size_of::<u32>() * usize::from(rules.conventions().splits)) as u128 * bbox.cells() as u128;
        if planner.best.is_none() && Dense::fits(rules, want) && context.check_memory(least_memory).is_ok() {
            planner.offer_general(bbox)?;
        }
        Ok(planner)
    }

    fn offer(&mut self, fitted: Option<impl FittedKernel + 'a>) {
        let Some(fitted) = fitted.filter(|fitted| self.only.is_none_or(|only| only == fitted.kernel())) else { return };
        if self.admits(fitted.memory()) && self.can_gain(self.cost(&fitted)) {
            self.best = Some(Box::new(fitted));
        }
    }

    /// Whether `memory` is within the limit. A refusal is remembered.
    fn admits(&mut self, memory: u128) -> bool {
        let fits = self.context.check_memory(memory).is_ok();
        if !fits {
            self.refused_memory = Some(memory.min(self.refused_memory.unwrap_or(memory)));
        }
        fits
    }

    fn can_gain(&self, work: u128) -> bool {
        self.best.as_ref().is_none_or(|best| work < self.cost(&**best))
    }

    fn cost(&self, fitted: &dyn FittedKernel) -> u128 {
        let Some(checkpoint) = self.context.checkpoint() else { return fitted.work() };
        match (fitted.kernel(), fitted.checkpoint_mode()) {
            // No other kernel can take up what the sieve has saved.
            (Kernel::Sieve, _) if checkpoint.subjects().iter().any(|part| part.starts_with(Sieve::SUBJECT)) => 0,
            // Stages are seldom saved and hold the whole box, so they must be much the quickest.
            (_, CheckpointMode::CellsInStages(_)) => fitted.work().saturating_mul(4),
            _ => fitted.work(),
        }
    }

    fn offer_one_heap(&mut self, amounts: &Amounts, bbox: &BoundingBox) {
        if !is_one_bare_heap(self.rules) || self.want == Quantity::LosingOptions {
            return;
        }
        let is_misere = self.rules.play == Play::Misere;
        self.offer(amounts.ranges().filter(|_| !is_misere).and_then(|ranges| Windows::new(ranges, bbox)));
        let Some(listed) = self.can_gain(amounts.count() * 50).then(|| amounts.listed()).flatten() else { return };
        if self.want == Quantity::Outcomes {
            self.offer(Some(LongRun { bbox: bbox.clone(), long: LongKernel::Sieve(sieve(self.rules, &listed, bbox)) }));
        }
        self.offer(SubtractionBlocks::new(listed, bbox).filter(|_| !is_misere));
    }

    fn offer_rays(&mut self, amounts: &Amounts, bbox: &BoundingBox) -> Result<()> {
        // Misere play must know how many options a position has, and requirements hide that.
        if self.rules.play == Play::Misere && !self.rules.requirements.is_empty() {
            return Ok(());
        }
        if !RayMoves::memory_to_split(amounts).is_some_and(|memory| self.admits(memory)) {
            return Ok(());
        }
        if let Some(moves) = RayMoves::new(amounts, bbox, self.context)?.map(Arc::new) {
            self.offer(RaySieve::new(self.rules, moves.clone(), self.want));
            self.offer(Counters::new(self.rules, moves, self.want));
        }
        Ok(())
    }

    fn offer_general(&mut self, bbox: &BoundingBox) -> Result<()> {
        let Some(closure) = Closure::of(self.rules, bbox, self.context)? else { return Ok(()) };
        let shape = LimitedMoves::of(self.rules).filter(|_| self.want != Quantity::LosingOptions);
        let nested = shape.map(|shape| Nested { shape, closure: closure.clone(), want: self.want });
        self.offer(nested.filter(|nested| self.context.checkpoint().is_none() || nested.can_resume(self.context)));
        self.offer(Some(Dense { rules: self.rules, closure, want: self.want }));
        Ok(())
    }
}

/// The rules, if their positions are single numbers only.
pub fn numeric_rules(ruleset: &dyn Ruleset) -> Option<&Rules> {
    ruleset.rules().filter(|rules| rules.row.is_none())
}

/// Outcomes stand in for values where the game has none.
pub fn attainable(want: Quantity, ruleset: &dyn Ruleset) -> Quantity {
    let has_values = ValueKind::of(ruleset.conventions()).is_numeric();
    if want == Quantity::Values && !has_values { Quantity::Outcomes } else { want }
}

/// Starting threads takes longer than a small job.
pub fn threads_for(fitted: &dyn FittedKernel, context: &Context) -> usize {
    if fitted.work() > 2_000_000 { context.threads() } else { 1 }
}
