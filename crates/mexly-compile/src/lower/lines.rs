//! Finds what moves in a straight line as a loop's variable goes on, and cuts a bent move into straight pieces.

use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, Function, MoveRule, Node, NodeMut, Operator, Relation};

const MOST_PIECES: usize = 16;

/// `[base, slope]`, for `base + slope * k`.
pub(super) type Affine = [Expr; 2];

/// The base and the slope evaluate, between them, every part that does not read `k`, so that no error is lost.
pub(super) fn affine(expr: &Expr, slot: usize) -> Option<Affine> {
    let moves = |expr| Node::Expr(expr).reads_any(&[slot]);
    Some(match expr {
        _ if !moves(expr) => [expr.clone(), zero()],
        Expr::Variable(_) => [zero(), Int::ONE.into()],
        Expr::Unary(Function::Negate, a) => affine(a, slot)?.map(|part| minus(zero(), part)),
        Expr::Binary(operator @ (Operator::Add | Operator::Subtract), a, b) => {
            let ([a_base, a_slope], [b_base, b_slope]) = (affine(a, slot)?, affine(b, slot)?);
            [Expr::binary(*operator, a_base, b_base), Expr::binary(*operator, a_slope, b_slope)]
        }
        Expr::Binary(Operator::Multiply, a, b) if moves(a) != moves(b) => {
            let (moving, fixed) = if moves(a) { (a, &**b) } else { (b, &**a) };
            affine(moving, slot)?.map(|part| Expr::binary(Operator::Multiply, fixed.clone(), part))
        }
        _ => return None,
    })
}

/// Lines that must not be negative, if the condition says just that.
pub(super) fn demands(condition: &Cond, slot: usize) -> Option<Vec<Affine>> {
    condition.inequalities()?.into_iter().map(|[big, small]| affine(&minus(big, small), slot)).collect()
}

pub(super) fn zero() -> Expr {
    Int::ZERO.into()
}

fn minus(a: Expr, b: Expr) -> Expr {
    Expr::binary(Operator::Subtract, a, b)
}

/// The numbers of a move that may change from turn to turn.
pub(super) fn numbers(rule: &MoveRule) -> impl Iterator<Item = &Expr> {
    rule.result.iter().flat_map(|part| &part.coordinates).chain([&rule.score])
}

/// Rules with the same options between them, in each of which the guard and the result are straight. The pieces test
/// the guard's parts in another order, so the rule must be one that raises no error.
pub(super) fn straight_pieces(rule: &MoveRule, slot: usize) -> Option<Vec<MoveRule>> {
    let (mut pending, mut pieces) = (vec![rule.clone()], Vec::new());
    for _ in 0..4 * MOST_PIECES {
        let Some(piece) = pending.pop() else { return (pieces.len() <= MOST_PIECES).then_some(pieces) };
        let mut conditions = Vec::from_iter(piece.guard.conjuncts().into_iter().cloned());
        let is_bent = |condition: &Cond| Node::Cond(condition).reads_any(&[slot]) && demands(condition, slot).is_none();
        let with =
            |conditions: &[Cond], last| MoveRule { guard: Cond::And([conditions, &[last]].concat()), ..piece.clone() };
        let bent = conditions.iter().position(is_bent);
        if let Some((at, cases)) = bent.and_then(|at| Some((at, cases(&conditions[at])?))) {
            conditions.remove(at);
            pending.extend(cases.into_iter().map(|case| with(&conditions, case)));
            continue;
        }
        let crooked = numbers(&piece).find(|expr| affine(expr, slot).is_none()).map(Node::Expr);
        let Some(node) = bent.map(|at| Node::Cond(&conditions[at])).or(crooked) else {
            pieces.push(piece);
            continue;
        };
        let (expr, test, [yes, no]) = bend(node, slot)?;
        for (test, branch) in [(Cond::Not(Box::new(test.clone())), no), (test, yes)] {
            let mut case = with(&conditions, test);
            let MoveRule { guard, result, score, .. } = &mut case;
            let numbers = result.iter_mut().flat_map(|part| &mut part.coordinates).chain([score]).map(NodeMut::Expr);
            for node in numbers.chain([NodeMut::Cond(guard)]) {
                node.substitute(&|found| (found == expr).then(|| branch.clone()));
            }
            pending.push(case);
        }
    }
    None
}

/// Simpler conditions, of which one holds exactly where this one does.
fn cases(condition: &Cond) -> Option<Vec<Cond>> {
    let not = |terms: &[Cond]| terms.iter().map(|term| Cond::Not(Box::new(term.clone()))).collect();
    let compare = |relations: &[Relation], a: &Expr, b: &Expr| {
        relations.iter().map(|&relation| Cond::Compare(relation, a.clone(), b.clone())).collect()
    };
    Some(match condition {
        Cond::Or(terms) => terms.clone(),
        Cond::Compare(Relation::NotEqual, a, b) => compare(&[Relation::Less, Relation::Greater], a, b),
        Cond::Not(inner) => match &**inner {
            Cond::Not(twice) => vec![(**twice).clone()],
            Cond::And(terms) => not(terms),
            Cond::Or(terms) => vec![Cond::And(not(terms))],
            Cond::Compare(relation, a, b) => compare(&[relation.negated()], a, b),
            _ => return None,
        },
        _ => return None,
    })
}

/// A part that is one of two expressions, by a test; that test; and the two.
fn bend(node: Node<'_>, slot: usize) -> Option<(&Expr, Cond, [Expr; 2])> {
    let at_most = |a: &Expr, b: &Expr| Cond::Compare(Relation::LessOrEqual, a.clone(), b.clone());
    Some(match node {
        _ if !node.reads_any(&[slot]) => return None,
        Node::Expr(expr @ Expr::Binary(Operator::Min, a, b)) => (expr, at_most(a, b), [(**a).clone(), (**b).clone()]),
        Node::Expr(expr @ Expr::Binary(Operator::Max, a, b)) => (expr, at_most(a, b), [(**b).clone(), (**a).clone()]),
        Node::Expr(expr @ Expr::Unary(Function::Abs, a)) => {
            (expr, at_most(&zero(), a), [(**a).clone(), minus(zero(), (**a).clone())])
        }
        Node::Expr(expr @ Expr::If(test, a, b)) => (expr, (**test).clone(), [(**a).clone(), (**b).clone()]),
        Node::Expr(
            Expr::Unary(Function::Negate, _)
            | Expr::Binary(Operator::Add | Operator::Subtract | Operator::Multiply, ..),
        )
        | Node::Cond(Cond::Compare(..)) => return node.children().into_iter().find_map(|child| bend(child, slot)),
        _ => return None,
    })
}
