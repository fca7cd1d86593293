//! Finds the kernels whose shape some rules have, and picks the quickest that fits in memory.

use std::sync::Arc;

use mexly_context::{Context, Result};
use mexly_rules::{Play, Rules, Ruleset};

use super::board::Board;
use super::closure::Closure;
use super::dense::Dense;
use super::invariant::Amounts;
use super::keep::Keeping;
use super::kernel::Method;
use super::long_runs::{LongRun, Way};
use super::nested::{Nested, Shape};
use super::rays::{Counters, Moves, RaySieve};
use super::subtraction::Subtraction;
use super::windows::Windows;
use super::{Kernel, Quantity};
use crate::ValueKind;
use crate::long::{Sieve, Splitting};

pub struct Planner<'a, 'c> {
    rules: &'a Rules,
    /// `Values` only if the game has some.
    want: Quantity,
    allowed: &'c [Kernel],
    context: &'c Context,
    pub best: Option<Box<dyn Method + 'a>>,
    /// The least memory that a kernel needs, among those that need too much.
    pub refused_memory: Option<u128>,
}

impl<'a, 'c> Planner<'a, 'c> {
    /// Tries the kernels from the most special to the most general, while that can still pay.
    pub fn run(
        rules: &'a Rules,
        board: &Board,
        want: Quantity,
        allowed: &'c [Kernel],
        context: &'c Context,
    ) -> Result<Self> {
        let mut planner = Self { rules, want, allowed, context, best: None, refused_memory: None };
        if let Some(amounts) = Amounts::of(rules, board, context)? {
            planner.offer_one_heap(&amounts, board);
            if planner.can_gain(amounts.count() * 50) {
                planner.offer_rays(&amounts, board)?;
            }
        }
        if rules.conventions().splits && want != Quantity::LosingOptions {
            let splitting = Splitting::recognise(rules, context)?;
            planner.offer(splitting.map(|splitting| LongRun { board: board.clone(), way: Way::Splitting(splitting) }));
        }
        // Planning a dense table lists the splits of its largest heap, so one that cannot fit is not planned.
        let least_memory = (size_of::<u32>() * usize::from(rules.conventions().splits)) as u128 * board.cells() as u128;
        if planner.best.is_none() && Dense::fits(rules, want) && context.check_memory(least_memory).is_ok() {
            planner.offer_general(board)?;
        }
        Ok(planner)
    }

    fn offer(&mut self, method: Option<impl Method + 'a>) {
        let Some(method) = method.filter(|method| self.allowed.contains(&method.kernel())) else { return };
        if self.admits(method.memory()) && self.can_gain(self.cost(&method)) {
            self.best = Some(Box::new(method));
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

    /// Stages are seldom saved and hold the whole board, so with a checkpoint they must be much the quickest.
    fn cost(&self, method: &dyn Method) -> u128 {
        let is_staged =
            self.context.checkpoint().is_some() && matches!(method.keeping(), Some(Keeping::CellsInStages(_)));
        method.work().saturating_mul(if is_staged { 4 } else { 1 })
    }

    fn offer_one_heap(&mut self, amounts: &Amounts, board: &Board) {
        let rules = self.rules;
        let is_bare = rules.block == 0 && rules.endings.is_empty() && rules.requirements.is_empty();
        if board.sizes().len() > 1 || !is_bare || self.want == Quantity::LosingOptions {
            return;
        }
        let is_misere = rules.play == Play::Misere;
        self.offer(amounts.ranges().filter(|_| !is_misere).and_then(|ranges| Windows::new(ranges, board)));
        let Some(listed) = self.can_gain(amounts.count() * 50).then(|| amounts.listed()).flatten() else { return };
        if self.want == Quantity::Outcomes {
            let sieve =
                Sieve::new(listed.iter().map(|&amount| amount as u64).collect(), is_misere, board.cells() as u64 - 1);
            self.offer(Some(LongRun { board: board.clone(), way: Way::Sieve(sieve) }));
        }
        self.offer(Subtraction::new(listed, board).filter(|_| !is_misere));
    }

    fn offer_rays(&mut self, amounts: &Amounts, board: &Board) -> Result<()> {
        // Misere play must know how many options a position has, and requirements hide that.
        if self.rules.play == Play::Misere && !self.rules.requirements.is_empty() {
            return Ok(());
        }
        if !Moves::memory_to_split(amounts).is_some_and(|memory| self.admits(memory)) {
            return Ok(());
        }
        if let Some(moves) = Moves::new(amounts, board, self.context)?.map(Arc::new) {
            self.offer(RaySieve::new(self.rules, moves.clone(), self.want));
            self.offer(Counters::new(self.rules, moves, self.want));
        }
        Ok(())
    }

    fn offer_general(&mut self, board: &Board) -> Result<()> {
        let Some(closure) = Closure::of(self.rules, board, self.context)? else { return Ok(()) };
        let shape = Shape::of(self.rules).filter(|_| self.want != Quantity::LosingOptions);
        let nested = shape.map(|shape| Nested::new(shape, closure.clone(), self.want));
        self.offer(nested.filter(|nested| self.context.checkpoint().is_none() || nested.can_resume(self.context)));
        self.offer(Some(Dense::new(self.rules, closure, self.want)));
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
pub fn threads_for(method: &dyn Method, context: &Context) -> usize {
    if method.work() > 2_000_000 { context.threads() } else { 1 }
}
