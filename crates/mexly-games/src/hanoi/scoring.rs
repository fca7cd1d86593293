//! Scoring play, on three pegs.
//!
//! Only the smallest disk completes a tower, and with two or more disks its player can always put
//! that off. So that player wins if some ending leaves them ahead, and otherwise draws.

use std::cmp::Ordering;

use mexly_context::{Cause, Context, Result};
use mexly_numbers::Int;
use mexly_solve::Fate;

use super::board::{DiskMove, DiskState, Hanoi, HanoiPosition};
use super::plan::Plan;
use super::rounds::{best_gain, shortest_win};
use super::verdict::{Bound, HanoiVerdict, LineOfPlay};
use super::weights::Weights;

pub struct Scoring<'a> {
    pub hanoi: &'a Hanoi,
    pub weights: &'a Weights,
    /// The theorem needs at least three disks.
    pub by_theorem: bool,
    pub context: &'a Context,
}

impl Scoring<'_> {
    /// The verdict stands without its line, if the search for that meets a limit.
    pub fn verdict(&self, turn: &HanoiPosition) -> Result<HanoiVerdict> {
        let fate = self.fate(turn)?;
        let mut line = match self.line(turn, fate) {
            Err(error) if error.cause() != Some(&Cause::Cancelled) => None,
            line => line?,
        };
        let mut winning = Vec::new();
        for (step, _) in self.hanoi.moves(&turn.state) {
            if self.fate(&self.hanoi.play(turn, step))? == Fate::Lose {
                winning.push(step);
            }
        }
        let quickest = line.as_mut().and_then(LineOfPlay::first);
        winning.sort_by_key(|&step| Some(step) != quickest);
        let best_lead = (turn.state.last != Some(1)).then(|| self.best_lead(turn)).transpose()?;
        Ok(HanoiVerdict { fate, winning, line, best_lead })
    }

    fn best_lead(&self, turn: &HanoiPosition) -> Result<Bound> {
        let by_theorem = || self.weights.common().cloned().map_or(Bound::Unbounded, Bound::At);
        let gain = if self.by_theorem { by_theorem() } else { best_gain(self.hanoi, &turn.state, self.context)? };
        Ok(if let Bound::At(gain) = gain { Bound::At(gain + &turn.lead) } else { Bound::Unbounded })
    }

    fn forced_step(&self, state: &DiskState) -> Option<DiskMove> {
        self.hanoi.moves(state).next().filter(|_| state.is_forced()).map(|(step, _)| step)
    }

    pub fn fate(&self, turn: &HanoiPosition) -> Result<Fate> {
        if let Some(step) = self.forced_step(&turn.state) {
            let next = self.fate(&self.hanoi.play(turn, step))?;
            return Ok(if next == Fate::Draw { next } else { Fate::from_win(next == Fate::Lose) });
        }
        let lead = if turn.state.is_over() { Bound::At(turn.lead.clone()) } else { self.best_lead(turn)? };
        let must_end = turn.state.is_over() || self.hanoi.disks == 1;
        Ok(match lead.cmp(&Bound::At(Int::ZERO)) {
            Ordering::Greater => Fate::Win,
            Ordering::Less if must_end => Fate::Lose,
            _ => Fate::Draw,
        })
    }

    /// `None` if best play is endless.
    pub fn line(&self, turn: &HanoiPosition, fate: Fate) -> Result<Option<LineOfPlay>> {
        let hanoi = self.hanoi;
        if turn.state.is_over() || hanoi.disks == 1 {
            let best = hanoi.moves(&turn.state).map(|(step, _)| step).min_by_key(|&step| -hanoi.score(step));
            return Ok(Some(LineOfPlay::listed(best.into_iter().collect())));
        }
        if fate == Fate::Draw {
            return Ok(None);
        }
        if let Some(step) = self.forced_step(&turn.state) {
            return Ok(self.line(&hanoi.play(turn, step), Fate::Win)?.map(|line| line.preceded_by(step)));
        }
        let wins = |plan: &Plan| &turn.lead + plan.gain(&turn.state, self.weights) > Int::ZERO;
        Ok(Some(match self.by_theorem.then(|| Plan::quickest(hanoi, &turn.state)).filter(wins) {
            Some(plan) => LineOfPlay::planned(plan, &turn.state),
            None => LineOfPlay::listed(shortest_win(hanoi, turn, self.by_theorem, self.context)?),
        }))
    }
}
