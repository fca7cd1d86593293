//! Where a loop may stop, because all its remaining turns give a negative coordinate.

use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::is_negative;

use crate::enclosure::{Encloser, probe_bits};
use crate::ranges::are_constant;
use crate::{
    Cond, Cutoff, Evaluator, Expr, Fold, Function, Loop, LoopSource, MoveRule, Node, NodeMut, Operator, Real, Relation,
    RowExpr, Set, Trend,
};

/// Substituting loop bounds into each other can grow an expression exponentially.
const LARGEST_CEILING: usize = 400;
/// For finding out whether a loop without a cutoff ends.
const MOST_PROBING_STEPS: u64 = 1 << 20;

impl Cutoff {
    /// Whether, at this position and these turns of the outer loops, the cutoff will come.
    pub fn applies(&self, evaluator: &mut Evaluator<'_>) -> Result<bool> {
        let mut falls = false;
        for (_, rate) in &self.trend.rates {
            let rate = evaluator.int(rate)?;
            if rate > Int::ZERO {
                return Ok(false);
            }
            falls |= is_negative(&rate);
        }
        Ok(falls)
    }

    pub fn is_reached(&self, evaluator: &mut Evaluator<'_>) -> Result<bool> {
        for expr in &self.trend.settles {
            if is_negative(&evaluator.int(expr)?) {
                return Ok(false);
            }
        }
        Ok(is_negative(&evaluator.int(&self.ceiling)?))
    }
}

impl MoveRule {
    /// For a loop without a [`Cutoff`]: whether every turn from `turn` on gives a negative coordinate.
    pub(crate) fn is_spent_from(&self, depth: usize, turn: &[Int], evaluator: &mut Evaluator<'_>) -> bool {
        let mut encloser = Encloser::from_turn(evaluator, &self.loops[depth].slots, turn).probing();
        coordinates_of(self).iter().any(|coordinate| encloser.is_negative(coordinate, &self.loops[depth + 1..]))
    }

    /// Whether such a turn comes, at this position and these turns of the outer loops.
    pub(crate) fn gets_spent(&self, depth: usize, evaluator: &mut Evaluator<'_>) -> bool {
        let turn = |bits: usize| vec![Int::ONE << bits; self.loops[depth].slots.len()];
        let most_bits = probe_bits(evaluator);
        let distances = (0..64).chain((6..20).map(|power| 1 << power).take_while(|&bits| bits <= most_bits));
        evaluator.within_steps(MOST_PROBING_STEPS, |evaluator| {
            distances.map(turn).any(|turn| self.is_spent_from(depth, &turn, evaluator))
        })
    }
}

/// The cutoffs of each loop. A finite loop gets none if stopping early could hide an error.
pub(crate) fn cutoffs(rule: &MoveRule, context: &Context) -> Vec<Vec<Cutoff>> {
    let signs = Signs::new(&rule.loops, context);
    let may_fail = Node::parts_of(rule).into_iter().flat_map(Node::descendants).any(|node| signs.may_fail(node));
    let coordinates = coordinates_of(rule);
    let for_loop = |(depth, each): (usize, &Loop)| {
        let is_ordered = each.slots.len() == 1 && !matches!(each.source, LoopSource::Row(_)) && !each.binds_row();
        if !each.is_endless() && (may_fail || !is_ordered) {
            return Vec::new();
        }
        let cutoff = |coordinate: &Expr| {
            let ceiling = signs.ceiling(coordinate, &rule.loops[depth + 1..])?;
            let trend = Trend::of(&ceiling, &each.slots)?;
            let rates = || trend.rates.iter().map(|(_, rate)| rate);
            let may_fall = rates().any(|rate| !signs.is_natural(rate))
                && rates().all(|rate| rate.constant().is_none_or(|rate| *rate <= Int::ZERO));
            may_fall.then_some(Cutoff { ceiling, trend })
        };
        coordinates.iter().filter_map(cutoff).collect()
    };
    rule.loops.iter().enumerate().map(for_loop).collect()
}

/// Whether evaluating `node` may raise an error, whatever the loops around it are.
pub(crate) fn may_fail(node: Node<'_>, context: &Context) -> bool {
    let has_own_errors = |node| matches!(node, Node::Row(RowExpr::Adjusted { .. }) | Node::Set(Set::Between(..)));
    let signs = Signs::new(&[], context);
    node.descendants().any(|node| signs.may_fail(node) || has_own_errors(node))
}

/// The numbers in a move's result that can be written as one expression each.
fn coordinates_of(rule: &MoveRule) -> Vec<Expr> {
    let heaps = |row: &RowExpr| if let RowExpr::Listed(heaps) = row { heaps.clone() } else { adjusted_heaps(row) };
    // A sum over loops may have no turn, and so no negative coordinate.
    let parts = || rule.result.iter().filter(|part| part.copies.count().is_some());
    let rows = parts().filter_map(|part| part.row.as_ref()).flat_map(heaps);
    parts().flat_map(|part| part.coordinates.iter().cloned()).chain(rows).collect()
}

/// The heaps that a chain of `take` and `give` changes.
fn adjusted_heaps(mut row: &RowExpr) -> Vec<Expr> {
    let mut changes = Vec::new();
    while let RowExpr::Adjusted { row: inner, index, amount } = row {
        changes.push((index, amount));
        row = inner;
    }
    let heap = |&(index, _): &(&Expr, &Expr)| {
        let before = Expr::Element(Box::new(row.clone()), Box::new(index.clone()));
        changes.iter().fold(before, |heap, &(other, amount)| {
            let same = Box::new(Cond::Compare(Relation::Equal, index.clone(), other.clone()));
            let applies = Expr::If(same, Box::new(Int::ONE.into()), Box::new(Int::ZERO.into()));
            Expr::binary(Operator::Add, heap, Expr::binary(Operator::Multiply, amount.clone(), applies))
        })
    };
    changes.iter().map(heap).collect()
}

/// What is known, without a position, about the signs and bounds of a move's expressions.
struct Signs<'a> {
    /// The loop variables that are never negative.
    naturals: Vec<usize>,
    context: &'a Context,
}

impl<'a> Signs<'a> {
    fn new(loops: &[Loop], context: &'a Context) -> Self {
        let mut signs = Self { naturals: Vec::new(), context };
        for each in loops {
            for (axis, &slot) in each.slots.iter().enumerate() {
                if signs.least(each, axis).is_some_and(|least| signs.is_natural(&least)) {
                    signs.naturals.push(slot);
                }
            }
        }
        signs
    }

    fn is_natural(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Int(value) => !is_negative(value),
            Expr::Coordinate(_) | Expr::Fold(Fold::Len, _) => true,
            Expr::Variable(slot) => self.naturals.contains(slot),
            Expr::Element(row, _) | Expr::Fold(_, row) => **row == RowExpr::Heaps,
            Expr::Unary(function, _) => *function != Function::Negate,
            Expr::Binary(Operator::Subtract, ..) | Expr::Floor(_) | Expr::Unknown(_) => false,
            Expr::Binary(Operator::Max, a, b) => self.is_natural(a) || self.is_natural(b),
            Expr::Binary(_, a, b) | Expr::If(_, a, b) => self.is_natural(a) && self.is_natural(b),
        }
    }

    fn is_never_positive(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Int(value) => *value <= Int::ZERO,
            Expr::Binary(Operator::Add, a, b) => self.is_never_positive(a) && self.is_never_positive(b),
            Expr::Binary(Operator::Multiply, a, b) => {
                self.is_never_positive(a) && self.is_natural(b) || self.is_natural(a) && self.is_never_positive(b)
            }
            _ => false,
        }
    }

    /// Whether this node itself, apart from its children, can raise an error in the rules.
    fn may_fail(&self, node: Node<'_>) -> bool {
        match node {
            Node::Expr(Expr::Binary(Operator::Divide | Operator::Remainder, _, by)) => {
                by.constant().is_none_or(Int::is_zero)
            }
            Node::Expr(Expr::Unary(Function::Isqrt | Function::Fib | Function::BitLength, a))
            | Node::Expr(Expr::Binary(Operator::Power, _, a))
            | Node::Set(Set::Divisors(a) | Set::Digits(a) | Set::Partitions { total: a, .. }) => !self.is_natural(a),
            Node::Expr(Expr::Binary(Operator::Valuation | Operator::DigitSum, ..) | Expr::Element(..))
            | Node::Expr(Expr::Fold(Fold::Min | Fold::Max, _))
            | Node::Real(Real::Sqrt(_) | Real::Reciprocal(_) | Real::Power(..)) => true,
            _ => false,
        }
    }

    /// An expression free of the `inner` loops' variables that is at least `expr` in all their turns.
    fn ceiling(&self, expr: &Expr, inner: &[Loop]) -> Option<Expr> {
        let mut ceiling = expr.clone();
        for each in inner.iter().rev() {
            for (axis, &slot) in each.slots.iter().enumerate() {
                let trend = Trend::of(&ceiling, &[slot])?;
                let rates = || trend.rates.iter().map(|(_, rate)| rate);
                if trend.rates.is_empty() {
                    continue;
                } else if !trend.settles.iter().all(|argument| self.is_natural(argument)) {
                    return None;
                }
                let extreme = if rates().all(|rate| self.is_never_positive(rate)) {
                    self.least(each, axis)?
                } else {
                    rates().all(|rate| self.is_natural(rate)).then(|| greatest(each))??
                };
                NodeMut::Expr(&mut ceiling)
                    .substitute(&|part| (*part == Expr::Variable(slot)).then(|| extreme.clone()));
                if Node::Expr(&ceiling).descendants().nth(LARGEST_CEILING).is_some() {
                    return None;
                }
            }
        }
        Some(ceiling)
    }

    /// A lower bound on one coordinate of a loop's members.
    fn least(&self, each: &Loop, axis: usize) -> Option<Expr> {
        let LoopSource::Set(set) = &each.source else { return None };
        match set {
            Set::Ranges(ranges) if are_constant(ranges) => Some(ranges.first()?.first.clone()),
            Set::Ranges(ranges) => extreme(Operator::Min, ranges.iter().map(|range| Some(&range.first))),
            Set::Vectors(vectors) => extreme(Operator::Min, vectors.iter().map(|vector| vector.get(axis))),
            Set::Squares | Set::Primes | Set::Fibonacci | Set::Beatty(_) | Set::Divisors(_) => Some(Int::ONE.into()),
            Set::Digits(_) => Some(Int::ZERO.into()),
            Set::Computed(_) | Set::Recurrence(_) if set.is_endless() && Node::Set(set).is_closed() => {
                let mut first = None;
                let keep = |member: &[Int]| Ok(first.replace(member[axis].clone()).is_some());
                Evaluator::closed(self.context).for_each_member(set, keep).ok()?;
                first.map(Expr::Int)
            }
            Set::Computed(_) | Set::Recurrence(_) | Set::Between(..) | Set::Partitions { .. } => None,
        }
    }
}

/// An upper bound on a loop's numbers.
fn greatest(each: &Loop) -> Option<Expr> {
    match &each.source {
        LoopSource::Set(Set::Ranges(ranges)) => extreme(Operator::Max, ranges.iter().map(|range| range.last.as_ref())),
        LoopSource::Set(Set::Divisors(of)) => Some((**of).clone()),
        LoopSource::Set(Set::Digits(_)) => Some(Int::from(9).into()),
        _ => None,
    }
}

fn extreme<'e>(pick: Operator, mut exprs: impl Iterator<Item = Option<&'e Expr>>) -> Option<Expr> {
    let first = exprs.next()??.clone();
    exprs.try_fold(first, |best, next| {
        let best = Expr::binary(pick, best, next?.clone());
        let is_small = Node::Expr(&best).descendants().count() < LARGEST_CEILING / 4;
        is_small.then_some(best)
    })
}
