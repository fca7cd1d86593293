//! Works out constants ahead of time, so that the planner and the prover see plain shapes.

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bytes_of;

use super::Checker;
use super::sets::width;
use crate::ranges::{constant_ranges, normalise};
use crate::{Cond, Evaluator, Expr, Node, NodeMut, Real, Set};

impl Checker<'_> {
    pub(super) fn fold(&mut self, mut node: NodeMut<'_>) -> Result<()> {
        let children = node.reborrow().children();
        if !children.is_empty() {
            self.context.check()?;
        }
        children.into_iter().try_for_each(|child| self.fold(child))?;
        fold_top(node, self.context, &mut |bytes| self.keep_constant(bytes))
    }
}

/// Is told the bytes of each new constant.
type Keep<'k> = &'k mut dyn FnMut(usize) -> Result<()>;

/// Folds a node whose children are folded. A constant that fails to evaluate is left alone: it is an error only if play
/// reaches it.
pub(crate) fn fold_top(node: NodeMut<'_>, context: &Context, keep: Keep<'_>) -> Result<()> {
    let mut evaluator = Evaluator::closed(context);
    let folded = match node {
        NodeMut::Expr(expr) => fold_expr(expr, &mut evaluator, keep),
        NodeMut::Cond(condition) => fold_cond(condition, &mut evaluator),
        NodeMut::Real(real) if Node::Real(real).is_closed() => {
            evaluator.real(real).map(|value| *real = Real::Constant(value))
        }
        NodeMut::Set(set) => fold_set(set, &mut evaluator, keep),
        NodeMut::Real(_) | NodeMut::Row(_) => Ok(()),
    };
    folded.or_else(|error| if let Error::Input(_) = error { Ok(()) } else { Err(error) })
}

fn fold_expr(expr: &mut Expr, evaluator: &mut Evaluator<'_>, keep: Keep<'_>) -> Result<()> {
    match expr {
        Expr::Int(_) => {}
        Expr::Floor(real) if let Real::Integer(whole) = &**real => *expr = whole.clone(),
        Expr::If(test, a, b) if let Cond::Constant(holds) = **test => *expr = (**if holds { a } else { b }).clone(),
        _ if Node::Expr(expr).is_closed() => {
            let value = evaluator.int(expr)?;
            keep(bytes_of(&value))?;
            *expr = value.into();
        }
        _ => {}
    }
    Ok(())
}

fn fold_set(set: &mut Set, evaluator: &mut Evaluator<'_>, keep: Keep<'_>) -> Result<()> {
    match set {
        Set::Ranges(ranges) => normalise(ranges),
        Set::Computed(_) | Set::Divisors(_) | Set::Digits(_) if !set.is_endless() && Node::Set(set).is_closed() => {
            let mut numbers = Vec::new();
            evaluator.for_each_member(set, |member| {
                numbers.extend_from_slice(member);
                keep(2 * member.iter().map(bytes_of).sum::<usize>()).map(|()| true)
            })?;
            let vector = |member: &[Int]| member.iter().cloned().map(Expr::Int).collect();
            let single = |member: Int| (member.clone(), Some(member));
            *set = match width(set).filter(|&width| width > 1 && !numbers.is_empty()) {
                Some(width) => Set::Vectors(numbers.chunks(width).map(vector).collect()),
                None => Set::Ranges(constant_ranges(numbers.into_iter().map(single).collect())),
            };
        }
        _ => {}
    }
    Ok(())
}

fn fold_cond(condition: &mut Cond, evaluator: &mut Evaluator<'_>) -> Result<()> {
    let is_and = matches!(condition, Cond::And(_));
    if let Cond::And(terms) | Cond::Or(terms) = condition {
        let flattened = std::mem::take(terms).into_iter().flat_map(|term| match term {
            Cond::And(inner) if is_and => inner,
            Cond::Or(inner) if !is_and => inner,
            other => vec![other],
        });
        terms.extend(flattened.filter(|term| *term != Cond::Constant(is_and)));
        if let Some(decisive) = terms.iter().position(|term| *term == Cond::Constant(!is_and)) {
            terms.truncate(decisive + 1);
        }
        if terms.len() == 1 {
            *condition = terms.remove(0);
        }
    }
    if Node::Cond(condition).is_closed() {
        *condition = Cond::Constant(evaluator.holds(condition)?);
    }
    Ok(())
}
