//! Which positions of a row exist, and where play is over.

use mexly_context::{Context, Result};
use mexly_rules::{Cond, Ending, Rules, Ruleset};

use super::machine::{Active, LANES, Machine, Operand};
use super::{LaneTerm, unless_failed};
use crate::table::bounding_box::{BoundingBox, ahead, position_of};
use crate::table::output::KernelOutput;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CellStatus {
    Open,
    Absent,
    Ended(Ending),
    /// A requirement or an ending raises an error here.
    Failed,
}

/// The requirements and endings of a game, compiled.
pub struct Statuses<'a> {
    machine: Machine<'a>,
    /// The first that holds decides.
    tests: Vec<(LaneTerm, CellStatus)>,
    found: Vec<CellStatus>,
}

impl CellStatus {
    /// By the plain evaluator.
    pub fn of(rules: &Rules, point: &[usize], context: &Context) -> Result<Self> {
        let position = position_of(point);
        if !rules.exists(&position, context)? {
            return Ok(Self::Absent);
        }
        Ok(rules.ending(&position, context)?.map_or(Self::Open, Self::Ended))
    }
}

impl<'a> Statuses<'a> {
    pub fn new(rules: &'a Rules, context: &'a Context) -> Self {
        let test = |condition: &Cond, status| (LaneTerm::condition(condition, rules), status);
        let broken = |condition: &Cond| test(&Cond::Not(Box::new(condition.clone())), CellStatus::Absent);
        let requirements = rules.requirements.iter().map(|each| broken(&each.condition));
        let endings = rules.endings.iter().map(|each| test(&each.condition, CellStatus::Ended(each.ending)));
        Self { machine: Machine::new(rules, context), tests: requirements.chain(endings).collect(), found: Vec::new() }
    }

    /// Visits the columns of a row that are absent or ended. If a position raises an error, that is
    /// the result where the position is wanted, and otherwise false.
    pub fn closed_in_row(
        &mut self,
        bbox: &BoundingBox,
        row: usize,
        output: &KernelOutput,
        mut visit: impl FnMut(usize, CellStatus),
    ) -> Result<bool> {
        let (rules, context, width) = (self.machine.rules, self.machine.context, bbox.width());
        for first in (0..if self.tests.is_empty() { 0 } else { width }).step_by(LANES) {
            context.check()?;
            let point = bbox.point(row * width + first);
            for (lane, &status) in self.along(&point, LANES.min(width - first))?.iter().enumerate() {
                match status {
                    CellStatus::Open => {}
                    CellStatus::Failed if !output.wants(row * width + first + lane) => return Ok(false),
                    CellStatus::Failed => return CellStatus::of(rules, &ahead(&point, lane), context).map(|_| false),
                    _ => visit(first + lane, status),
                }
            }
        }
        Ok(true)
    }

    /// For `first` and the positions after it in its row, at most `LANES` in all.
    pub fn along(&mut self, first: &[usize], len: usize) -> Result<&[CellStatus]> {
        if self.tests.is_empty() {
            return Ok(&[CellStatus::Open; LANES][..len]);
        }
        let machine = &mut self.machine;
        machine.along(first, len);
        let mut decided = Operand::Same(0);
        for (number, (test, _)) in (1..).zip(&self.tests) {
            let holds = machine.evaluate(test, &Active::Where(&decided, false, &Active::All));
            let first_to_hold = |old, holds: i64| if old == 0 { number & holds.wrapping_neg() } else { old };
            decided = machine.zip(decided, holds, (0, number), first_to_hold);
        }
        let status =
            |lane| (decided.at(lane) as usize).checked_sub(1).map_or(CellStatus::Open, |test| self.tests[test].1);
        self.found.clear();
        self.found.extend((0..len).map(status));
        machine.recycle(decided);
        for lane in (0..len).filter(|&lane| machine.faults()[lane]) {
            let status = CellStatus::of(machine.rules, &ahead(first, lane), machine.context);
            self.found[lane] = unless_failed(status)?.unwrap_or(CellStatus::Failed);
        }
        Ok(&self.found)
    }
}
