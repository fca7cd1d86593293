//! A last loop whose results lie evenly spaced on a line, as `x - k*y` does. Its turns are not
//! evaluated: the line is clipped, and the table is read in strides.

use mexly_numbers::Int;
use mexly_rules::{Expr, Function, MoveRule, Node, Operator, Rules};
use smallvec::SmallVec;

use super::machine::{Active, Machine, Operand};
use super::{CellRun, LaneTerm, OptionLists};
use crate::table::bounding_box::BoundingBox;

/// Such a loop, compiled.
pub struct Strided {
    first: LaneTerm,
    last: Option<LaneTerm>,
    /// The conditions that do not read the loop variable.
    gate: LaneTerm,
    /// Each is `[base, slope]`, and `base + slope * k` must not be negative. The result's coordinates
    /// come first, then what the guard demands.
    lines: Vec<[LaneTerm; 2]>,
}

impl Strided {
    pub fn new(rule: &MoveRule, rules: &Rules) -> Option<Self> {
        let each = rule.loops.last().filter(|_| !rule.splits())?;
        let (range, slot) = (each.only_range()?, each.slots[0]);
        let (moving, gate): (Vec<_>, Vec<_>) =
            rule.guard.conjuncts().into_iter().partition(|condition| Node::Cond(condition).reads_any(&[slot]));
        let mut naturals = rule.result[0].coordinates.clone();
        for condition in moving {
            naturals.extend(condition.inequalities()?.into_iter().map(|[big, small]| minus(big, small)));
        }
        let line = |expr| Some(affine(expr, slot)?.map(|part| LaneTerm::new(&part, rules)));
        let (lines, term) = (naturals.iter().map(line).collect::<Option<_>>()?, |expr| LaneTerm::new(expr, rules));
        let (first, last) = (term(&range.first), range.last.as_ref().map(term));
        Some(Self { first, last, gate: LaneTerm::all(gate, rules), lines })
    }

    /// Adds the run of each lane to that lane's options.
    pub fn run(&self, machine: &mut Machine, bbox: &BoundingBox, options: &mut [OptionLists]) {
        let mut evaluate = |term| machine.evaluate(term, &Active::All);
        let (gate, first, last) = (evaluate(&self.gate), evaluate(&self.first), self.last.as_ref().map(&mut evaluate));
        let lines: SmallVec<[[Operand; 2]; 4]> =
            self.lines.iter().map(|line| line.each_ref().map(&mut evaluate)).collect();
        for (lane, options) in options.iter_mut().enumerate().filter(|&(lane, _)| gate.at(lane) != 0) {
            let lines = lines.iter().map(|[base, slope]| (base.at(lane), slope.at(lane)));
            if clip(first.at(lane), last.as_ref().map(|last| last.at(lane)), lines, bbox, options).is_none() {
                machine.fault(lane);
            }
        }
        lines.into_iter().flatten().chain([gate, first]).chain(last).for_each(|value| machine.recycle(value));
    }
}

#[inline(always)]
fn clip(
    mut first: i64,
    last: Option<i64>,
    lines: impl Iterator<Item = (i64, i64)> + Clone,
    bbox: &BoundingBox,
    options: &mut OptionLists,
) -> Option<()> {
    let coordinates = lines.clone().zip(bbox.sizes());
    let mut last = last.or_else(|| coordinates.clone().any(|((_, slope), _)| slope < 0).then_some(i64::MAX))?;
    for (base, slope) in lines {
        match slope {
            0 if base < 0 => return Some(()),
            0 => {}
            -1 => last = last.min(base),
            ..0 => last = last.min(base.div_euclid(slope.checked_neg()?)),
            1.. => first = first.max(base.div_euclid(slope).checked_neg()?),
        }
    }
    if first > last {
        return Some(());
    }
    let (mut start, mut stride) = (0, 0);
    for ((base, slope), &size) in coordinates {
        let at = |turn: i64| base.checked_add(slope.checked_mul(turn)?);
        if at(first)?.max(at(last)?) >= size as i64 {
            options.cells.push(bbox.outside());
            return Some(());
        }
        start = start * size as i64 + at(first)?;
        stride = stride * size as i64 + if first < last { slope } else { 0 };
    }
    let steps = if stride == 0 { 0 } else { last - first };
    let least = start.min(start + stride * steps);
    let (first, stride, count) = (least as usize, stride.unsigned_abs() as usize, steps as usize + 1);
    options.runs.push(CellRun { first, stride, count });
    Some(())
}

/// `[base, slope]` such that the expression is `base + slope * k`. Between them they evaluate every
/// part of it that does not read `k`, so that no error is lost.
fn affine(expr: &Expr, slot: usize) -> Option<[Expr; 2]> {
    let moves = |expr| Node::Expr(expr).reads_any(&[slot]);
    let zero = || Expr::from(Int::ZERO);
    Some(match expr {
        _ if !moves(expr) => [expr.clone(), zero()],
        Expr::Variable(_) => [zero(), Int::ONE.into()],
        Expr::Unary(Function::Negate, a) => affine(a, slot)?.map(|part| minus(zero(), part)),
        Expr::Binary(operator @ (Operator::Add | Operator::Subtract), a, b) => {
            let ([a_base, a_slope], [b_base, b_slope]) = (affine(a, slot)?, affine(b, slot)?);
            [combine(*operator, a_base, b_base), combine(*operator, a_slope, b_slope)]
        }
        Expr::Binary(Operator::Multiply, a, b) if moves(a) != moves(b) => {
            let (moving, fixed) = if moves(a) { (a, &**b) } else { (b, &**a) };
            let [base, slope] = affine(moving, slot)?;
            let times = |part| combine(Operator::Multiply, fixed.clone(), part);
            [if base == zero() { base } else { times(base) }, times(slope)]
        }
        _ => return None,
    })
}

fn minus(a: Expr, b: Expr) -> Expr {
    combine(Operator::Subtract, a, b)
}

fn combine(operator: Operator, a: Expr, b: Expr) -> Expr {
    let neutral = Int::from(operator == Operator::Multiply);
    if b.constant() == Some(&neutral) { a } else { Expr::binary(operator, a, b) }
}
