//! States a move without its loops, where the result fixes each loop's variable. To an automaton, each would be a track.

use mexly_numbers::Int;

use crate::Expr::{Binary, Coordinate, Unary, Variable};
use crate::{Cond, Expr, Function, MoveRule, Node, NodeMut, Operator, Relation, Set};

/// The most nodes in what stands for a variable.
const LARGEST_SOLUTION: usize = 40;
/// A variable that is multiplied by more is cheaper on a track of its own.
const LARGEST_FACTOR: i32 = 16;

impl MoveRule {
    /// Conditions that all hold exactly where the rule has a move. They read the position's coordinates and then the
    /// result's. `None` unless every loop is a range that the result fixes, and nothing in the rule can raise an error.
    pub fn loop_free(&self) -> Option<Vec<Cond>> {
        let [part] = &self.result[..] else { return None };
        if self.sums_over_loops() || !Node::parts_of(self).into_iter().flat_map(Node::descendants).all(is_plain) {
            return None;
        }
        let compared = |relation, a: &Expr, b: &Expr| Cond::Compare(relation, a.clone(), b.clone());
        let mut tests = Vec::new();
        for each in &self.loops {
            let (range, &[slot]) = (each.only_range()?, &each.slots[..]) else { return None };
            tests.push(compared(Relation::LessOrEqual, &range.first, &Variable(slot)));
            tests.extend(range.last.iter().map(|last| compared(Relation::LessOrEqual, &Variable(slot), last)));
        }
        let results = part.coordinates.iter().zip(part.coordinates.len()..);
        tests.extend(results.map(|(expr, axis)| compared(Relation::Equal, expr, &Coordinate(axis))));
        let equations = tests.len() - part.coordinates.len()..tests.len();
        tests.extend(if let Cond::And(all) = &self.guard { all.clone() } else { vec![self.guard.clone()] });
        // The equation that is solved stays, and then always holds.
        for _ in &self.loops {
            let (slot, solution) = tests[equations.clone()].iter().find_map(|equation| match equation {
                Cond::Compare(_, expr, result) => solved(expr, result.clone()),
                _ => None,
            })?;
            let replacement = |expr: &Expr| (*expr == Variable(slot)).then(|| solution.clone());
            tests.iter_mut().for_each(|test| NodeMut::Cond(test).substitute(&replacement));
        }
        Some(tests.into_iter().flat_map(without_extremes).collect())
    }
}

fn is_plain(node: Node<'_>) -> bool {
    let is_small = |factor: &Expr| factor.constant().is_some_and(|n| (Int::ONE..=LARGEST_FACTOR.into()).contains(n));
    match node {
        Node::Expr(Binary(Operator::Add | Operator::Subtract | Operator::Min | Operator::Max, ..)) => true,
        Node::Expr(Binary(Operator::Multiply, a, b)) => is_small(a) || is_small(b),
        Node::Expr(Binary(Operator::Divide | Operator::Remainder, _, divisor)) => is_small(divisor),
        Node::Expr(Expr::Int(_) | Coordinate(_) | Variable(_) | Unary(Function::Negate | Function::Abs, _)) => true,
        Node::Cond(condition) => !matches!(condition, Cond::Sign(..) | Cond::Member(..)),
        other => matches!(other, Node::Set(Set::Ranges(_))),
    }
}

/// The only variable in `expr`, if it is just added or subtracted, and the value that makes `expr` equal `total`.
fn solved(expr: &Expr, total: Expr) -> Option<(usize, Expr)> {
    let is_known = |expr| !Node::Expr(expr).descendants().any(|node| matches!(node, Node::Expr(Variable(_))));
    let join = |operator, a: &Expr, b: &Expr| Binary(operator, Box::new(a.clone()), Box::new(b.clone()));
    match expr {
        _ if Node::Expr(&total).descendants().count() > LARGEST_SOLUTION => None,
        Variable(slot) => Some((*slot, total)),
        Binary(Operator::Add, a, b) if is_known(b) => solved(a, join(Operator::Subtract, &total, b)),
        Binary(Operator::Add, a, b) if is_known(a) => solved(b, join(Operator::Subtract, &total, a)),
        Binary(Operator::Subtract, a, b) if is_known(b) => solved(a, join(Operator::Add, &total, b)),
        Binary(Operator::Subtract, a, b) if is_known(a) => solved(b, join(Operator::Subtract, a, &total)),
        _ => None,
    }
}

/// `max(a, b) < c` as `a < c` and `b < c`, which spares the automaton that compares a with b; and the like.
fn without_extremes(test: Cond) -> Vec<Cond> {
    let (relation, small, large) = match &test {
        Cond::Compare(relation @ (Relation::Less | Relation::LessOrEqual), a, b) => (*relation, a, b),
        Cond::Compare(relation @ (Relation::Greater | Relation::GreaterOrEqual), a, b) => (relation.mirrored(), b, a),
        _ => return vec![test],
    };
    let (smalls, larges) = (rivals(small, Operator::Max), rivals(large, Operator::Min));
    smalls.iter().flat_map(|a| larges.iter().map(|b| Cond::Compare(relation, a.clone(), b.clone()))).collect()
}

/// The expressions of which `expr` is the `extreme`.
fn rivals(expr: &Expr, extreme: Operator) -> Vec<Expr> {
    let scaled = |factor: &Expr, inner| {
        let times = |rival| Binary(Operator::Multiply, Box::new(factor.clone()), Box::new(rival));
        rivals(inner, extreme).into_iter().map(times).collect()
    };
    let is_positive = |factor: &Expr| factor.constant().is_some_and(|n| *n > Int::ZERO);
    match expr {
        Binary(operator, a, b) if *operator == extreme => [rivals(a, extreme), rivals(b, extreme)].concat(),
        Unary(Function::Abs, a) if extreme == Operator::Max => vec![(**a).clone(), Unary(Function::Negate, a.clone())],
        Binary(Operator::Multiply, a, b) if is_positive(a) => scaled(a, b),
        Binary(Operator::Multiply, a, b) if is_positive(b) => scaled(b, a),
        _ => vec![expr.clone()],
    }
}
