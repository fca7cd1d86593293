//! Works out constants ahead of time, so that the planner and the prover see plain shapes.

use mexly_context::{Error, Result};
use mexly_numbers::Int;

use super::Checker;
use crate::eval::merged;
use crate::{Cond, Evaluator, Expr, Node, NodeMut, Range, Real, Set};

impl Checker<'_> {
    /// A constant that fails to evaluate is left alone: it is an error only if play reaches it.
    pub(super) fn fold(&self, mut node: NodeMut<'_>) -> Result<()> {
        node.reborrow().children().into_iter().try_for_each(|child| self.fold(child))?;
        let mut evaluator = Evaluator::closed(self.context);
        let folded = match node {
            NodeMut::Expr(expr) => fold_expr(expr, &mut evaluator),
            NodeMut::Cond(condition) => fold_cond(condition, &mut evaluator),
            NodeMut::Real(real) if Node::Real(real).is_closed() => {
                evaluator.real(real).map(|value| *real = Real::Constant(value))
            }
            NodeMut::Set(set) => fold_set(set, &mut evaluator),
            NodeMut::Real(_) | NodeMut::Row(_) => Ok(()),
        };
        folded.or_else(|error| if let Error::Input(_) = error { Ok(()) } else { Err(error) })
    }
}

fn fold_expr(expr: &mut Expr, evaluator: &mut Evaluator<'_>) -> Result<()> {
    match expr {
        Expr::Int(_) => {}
        Expr::Floor(real) if let Real::Integer(whole) = &**real => *expr = whole.clone(),
        Expr::If(test, a, b) if let Cond::Constant(holds) = **test => *expr = (**if holds { a } else { b }).clone(),
        _ if Node::Expr(expr).is_closed() => *expr = evaluator.int(expr)?.into(),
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

fn fold_set(set: &mut Set, evaluator: &mut Evaluator<'_>) -> Result<()> {
    let constant = |(first, last): (Int, Option<Int>)| Range { first: first.into(), last: last.map(Expr::Int) };
    match set {
        Set::Ranges(ranges) if ranges.iter().all(Range::is_constant) => {
            *ranges = merged(evaluator.bounds(ranges.iter())?).into_iter().map(constant).collect();
        }
        Set::Ranges(ranges) => std::sync::Arc::make_mut(ranges).sort_by_key(Range::is_constant),
        Set::Computed(_) | Set::Divisors(_) | Set::Digits(_) if !set.is_endless() && Node::Set(set).is_closed() => {
            let mut members = Vec::new();
            evaluator.for_each_member(set, |member| {
                members.push(member.to_vec());
                Ok(true)
            })?;
            *set = if members.iter().all(|member| member.len() == 1) {
                let bounds = members.into_iter().flatten().map(|member| (member.clone(), Some(member)));
                Set::Ranges(merged(bounds.collect()).into_iter().map(constant).collect())
            } else {
                Set::Vectors(members.into_iter().map(|member| member.into_iter().map(Expr::Int).collect()).collect())
            };
        }
        _ => {}
    }
    Ok(())
}
