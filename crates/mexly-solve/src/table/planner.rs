//! Finds the kernels whose shape some rules have, and picks the quickest that fits in memory.

use std::sync::Arc;

use mexly_compile::NumericRules;
use mexly_context::{Context, Result};
use mexly_rules::Play;

use super::bounding_box::BoundingBox;
use super::codes::Coding;
use super::failure::unless_failed;
use super::general::General;
use super::invariant::Amounts;
use super::keep::{Bookmark, CheckpointMode};
use super::kernel::FittedKernel;
use super::long_runs::{is_one_bare_heap, sieve, splitting, three_way};
use super::nested::Nested;
use super::rays::{Counters, RayMoves, RaySieve};
use super::subtraction::SubtractionBlocks;
use super::windows::Windows;
use super::{Kernel, Quantity};
use crate::long::Sieve;

/// Up to this many nanoseconds a cell, no other kernel is tried in place of one that follows rays.
const MOST_WORK_ON_RAYS: u128 = 1000;

/// The search for the best kernel for one table.
pub struct Planner<'a, 'c> {
    rules: NumericRules<'a>,
    /// `Values` only if the game has some.
    want: Quantity,
    /// The one kernel that may be chosen, if the choice is not free.
    only: Option<Kernel>,
    context: &'c Context,
    pub best: Option<FittedKernel<'a>>,
    /// The least memory that a kernel needs, among those that need too much.
    pub refused_memory: Option<u128>,
}

impl<'a, 'c> Planner<'a, 'c> {
    pub fn new(rules: NumericRules<'a>, want: Quantity, only: Option<Kernel>, context: &'c Context) -> Self {
        Self { rules, want, only, context, best: None, refused_memory: None }
    }

    /// Tries the kernels from the most special to the most general, while that can still pay. Of the box's cells,
    /// `cells_sent` are wanted.
    pub fn run(mut self, bbox: &BoundingBox, cells_sent: u128) -> Result<Self> {
        let (rules, want, context) = (&self.rules.clone(), self.want, self.context);
        let has_row = rules.source.row.is_some();
        if let Some(amounts) = Amounts::of(rules, bbox, context)? {
            self.offer_one_heap(&amounts, bbox);
            self.offer_rays(&amounts, bbox)?;
        }
        if want != Quantity::LosingOptions && !has_row {
            self.offer(splitting(rules.source, bbox, context)?);
            self.offer(three_way(rules.source, bbox, context)?);
        }
        if self.best.is_none() {
            self.offer(Nested::fit(rules, bbox, want, cells_sent, context)?);
        } else if !self.best.as_ref().is_some_and(|best| self.has_many_single_moves(best)) {
            return Ok(self);
        }
        // Planning lists the options of the far corner, so a table that cannot fit is not planned.
        if Coding::for_rules(rules, want).is_some() && self.admits(General::memory(rules, bbox)) {
            let general = General::new(rules, bbox, want, context);
            let general = if self.best.is_some() { unless_failed(general)?.flatten() } else { general? };
            self.offer(general.map(General::fit));
        }
        Ok(self)
    }

    /// Whether so few of the amounts lie on rays that compiled moves may be quicker.
    fn has_many_single_moves(&self, best: &FittedKernel) -> bool {
        // Compiled moves could not go on from a bookmark.
        let parts = self.context.checkpoint().map(|checkpoint| checkpoint.subjects()).unwrap_or_default();
        matches!(best.kernel, Kernel::Rays | Kernel::Counters)
            && !parts.iter().any(|part| Bookmark::is_subject(part))
            && best.work > MOST_WORK_ON_RAYS * best.bbox.cells() as u128
    }

    fn offer(&mut self, fitted: Option<FittedKernel<'a>>) {
        let Some(fitted) = fitted.filter(|fitted| self.only.is_none_or(|only| only == fitted.kernel)) else { return };
        if self.admits(fitted.memory) && self.can_gain(self.cost(&fitted)) {
            self.best = Some(fitted);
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
        self.best.as_ref().is_none_or(|best| work < self.cost(best))
    }

    fn cost(&self, fitted: &FittedKernel) -> u128 {
        let Some(checkpoint) = self.context.checkpoint() else { return fitted.work };
        match (fitted.kernel, fitted.mode) {
            // No other kernel can take up what the sieve has saved.
            (Kernel::Sieve, _) if checkpoint.subjects().iter().any(|part| part.starts_with(Sieve::SUBJECT)) => 0,
            // Stages are seldom saved and hold the whole box, so they must be much the quickest.
            (_, CheckpointMode::CellsInStages(_)) => fitted.work.saturating_mul(4),
            _ => fitted.work,
        }
    }

    fn offer_one_heap(&mut self, amounts: &Amounts, bbox: &BoundingBox) {
        if self.rules.source.row.is_some()
            || !is_one_bare_heap(self.rules.source)
            || self.want == Quantity::LosingOptions
        {
            return;
        }
        let is_misere = self.rules.play == Play::Misere;
        self.offer(amounts.ranges().filter(|_| !is_misere).and_then(|ranges| Windows::fit(ranges, bbox)));
        let Some(listed) = self.can_gain(amounts.count() * 50).then(|| amounts.listed()).flatten() else { return };
        if self.want == Quantity::Outcomes {
            self.offer(Some(sieve(self.rules.source, &listed, bbox)));
        }
        self.offer(SubtractionBlocks::fit(listed, bbox).filter(|_| !is_misere));
    }

    fn offer_rays(&mut self, amounts: &Amounts, bbox: &BoundingBox) -> Result<()> {
        // Misere play must know how many options a position has, and requirements hide that.
        let is_hidden = self.rules.play == Play::Misere && !self.rules.requirements.is_empty();
        let may_pay = !is_hidden && self.can_gain(amounts.count() * 50);
        let fits = may_pay && RayMoves::memory_to_split(amounts).is_some_and(|memory| self.admits(memory));
        if fits && let Some(moves) = RayMoves::new(amounts, bbox, self.context)?.map(Arc::new) {
            self.offer(RaySieve::fit(self.rules.clone(), moves.clone(), self.want));
            self.offer(Counters::fit(self.rules.clone(), moves, self.want));
        }
        Ok(())
    }
}

/// Starting threads takes longer than a small job.
pub fn threads_for(fitted: &FittedKernel, context: &Context) -> usize {
    if fitted.work > 2_000_000 { context.threads() } else { 1 }
}
