//! Which positions of a row exist, and where play is over.

use mexly_context::{Context, Result};
use mexly_rules::{Cond, Ending, Rules, Ruleset};

use super::machine::{Active, LANES, Machine, Value};
use super::{Term, unless_failed};
use crate::table::board::{Board, ahead, position_of};
use crate::table::output::Output;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Open,
    Absent,
    Ended(Ending),
    /// A requirement or an ending raises an error here.
    Failed,
}

pub struct Statuses<'a> {
    machine: Machine<'a>,
    /// The first that holds decides.
    tests: Vec<(Term, Status)>,
    found: Vec<Status>,
}

impl Status {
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
        let broken = |condition| Term::condition(&Cond::Not(Box::new(condition)), rules);
        let requirements = rules.requirements.iter().map(|each| (broken(each.condition.clone()), Status::Absent));
        let endings =
            rules.endings.iter().map(|each| (Term::condition(&each.condition, rules), Status::Ended(each.ending)));
        Self { machine: Machine::new(rules, context), tests: requirements.chain(endings).collect(), found: Vec::new() }
    }

    /// Visits the columns of a row that are absent or ended. If a position raises an error, that is
    /// the result where the position is wanted, and otherwise false.
    pub fn closed_in_row(
        &mut self,
        board: &Board,
        row: usize,
        output: &Output<'_, '_>,
        mut visit: impl FnMut(usize, Status),
    ) -> Result<bool> {
        let (rules, context, width) = (self.machine.rules, self.machine.context, board.width());
        for first in (0..if self.tests.is_empty() { 0 } else { width }).step_by(LANES) {
            context.check()?;
            let point = board.point(row * width + first);
            for (lane, &status) in self.along(&point, LANES.min(width - first))?.iter().enumerate() {
                match status {
                    Status::Open => {}
                    Status::Failed if !output.wants(row * width + first + lane) => return Ok(false),
                    Status::Failed => return Status::of(rules, &ahead(&point, lane), context).map(|_| false),
                    _ => visit(first + lane, status),
                }
            }
        }
        Ok(true)
    }

    /// For `first` and the positions after it in its row, at most `LANES` in all.
    pub fn along(&mut self, first: &[usize], len: usize) -> Result<&[Status]> {
        if self.tests.is_empty() {
            return Ok(&[Status::Open; LANES][..len]);
        }
        let machine = &mut self.machine;
        machine.along(first, len);
        let mut decided = Value::Same(0);
        for (number, (test, _)) in (1..).zip(&self.tests) {
            let holds = machine.evaluate(test, &Active::Where(&decided, false, &Active::All));
            decided =
                machine.zip(
                    decided,
                    holds,
                    (0, number),
                    |old, holds| if old == 0 { number & holds.wrapping_neg() } else { old },
                );
        }
        let status = |lane| (decided.at(lane) as usize).checked_sub(1).map_or(Status::Open, |test| self.tests[test].1);
        self.found.clear();
        self.found.extend((0..len).map(status));
        machine.recycle(decided);
        for lane in (0..len).filter(|&lane| machine.faults()[lane]) {
            let status = Status::of(machine.rules, &ahead(first, lane), machine.context);
            self.found[lane] = unless_failed(status)?.unwrap_or(Status::Failed);
        }
        Ok(&self.found)
    }
}
