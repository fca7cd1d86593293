//! Turns what is asked of a whole row, such as its least heap or a count, into arithmetic on single heaps.

use mexly_numbers::Int;

use super::{RowWriter, balanced, size};
use crate::{Cond, Expr, Fold, LoopSource, Node, NodeMut, Operator, Relation, RowExpr};

/// A heap that a row has only where the condition holds.
pub(super) type OptionalHeap = (Cond, Expr);

impl RowWriter {
    /// The heaps that a row may have, in order.
    pub(super) fn optional_heaps(&mut self, row: &RowExpr, depth: usize) -> Option<Vec<OptionalHeap>> {
        let (element, loops, filter) = match row {
            RowExpr::Listed(heaps) => return Some(always(heaps.clone())),
            RowExpr::Computed { element, loops, filter } => (element, loops, filter),
            _ => return None,
        };
        let Some((each, inner)) = loops.split_first() else {
            return Some(Vec::from_iter((*filter != Cond::Constant(false)).then(|| (filter.clone(), element.clone()))));
        };
        let depth = depth.checked_sub(1)?;
        let turns = match &each.source {
            LoopSource::Row(source) => self.optional_heaps(source, depth).filter(|heaps| self.can_drop(heaps))?,
            LoopSource::Set(_) => always(self.turns(each)?),
        };
        let mut heaps = Vec::new();
        for (when, turn) in turns {
            let filter = Cond::And(vec![when, filter.clone()]);
            let mut rest = RowExpr::Computed { element: element.clone(), loops: inner.to_vec(), filter };
            self.put(NodeMut::Row(&mut rest), each.slots[0], &turn)?;
            self.simplify_within(NodeMut::Row(&mut rest), depth)?;
            heaps.extend(self.optional_heaps(&rest, depth)?);
        }
        Some(heaps)
    }

    /// Whether no error is lost if some of them are never worked out.
    fn can_drop(&self, heaps: &[OptionalHeap]) -> bool {
        self.are_safe(heaps.iter().flat_map(|(when, heap)| [Node::Cond(when), Node::Expr(heap)]))
    }

    /// The same in any order, which is all that a fold needs.
    fn unordered_heaps(&mut self, row: &RowExpr, depth: usize) -> Option<Vec<OptionalHeap>> {
        let RowExpr::Distinct(row) = row else { return self.optional_heaps(row, depth) };
        let heaps = self.unordered_heaps(row, depth.checked_sub(1)?).filter(|heaps| self.can_drop(heaps))?;
        let nodes = heaps.iter().map(|(when, heap)| Node::Cond(when).descendants().count() + size(heap));
        self.grow(heaps.len().saturating_mul(nodes.sum()))?;
        let if_new = |(place, (when, heap)): (usize, &OptionalHeap)| {
            let differs = |(other_when, other): &OptionalHeap| {
                let unequal = Cond::Compare(Relation::NotEqual, heap.clone(), other.clone());
                Cond::Or(vec![Cond::Not(Box::new(other_when.clone())), unequal])
            };
            (Cond::And([when.clone()].into_iter().chain(heaps[..place].iter().map(differs)).collect()), heap.clone())
        };
        Some(heaps.iter().enumerate().map(if_new).collect())
    }

    /// `None` leaves the fold as it is.
    pub(super) fn folded(&mut self, fold: Fold, row: &RowExpr, depth: usize) -> Option<Expr> {
        if let (Fold::Min | Fold::Max, RowExpr::Distinct(row)) = (fold, row) {
            return self.folded(fold, row, depth);
        }
        let heaps = self.unordered_heaps(row, depth)?;
        let operator = match fold {
            Fold::Len if !self.are_safe(heaps.iter().map(|(_, heap)| Node::Expr(heap))) => return None,
            Fold::Len | Fold::Sum => Operator::Add,
            Fold::NimSum => Operator::Xor,
            _ if heaps.is_empty() || heaps.iter().any(|(when, _)| *when != Cond::Constant(true)) => return None,
            Fold::Min => Operator::Min,
            Fold::Max => Operator::Max,
        };
        let term = |(when, heap)| {
            let term = if fold == Fold::Len { Int::ONE.into() } else { heap };
            Expr::If(Box::new(when), Box::new(term), Box::new(Int::ZERO.into()))
        };
        let mut folded = balanced(operator, &Vec::from_iter(heaps.into_iter().map(term)));
        self.simplify_within(NodeMut::Expr(&mut folded), depth).map(|()| folded)
    }

    /// `any`, `all` and `in` compare a count with 0. As `or` and `and` they spare automata a case for each sum.
    /// And a nim sum of two heaps is 0 where they are equal, which needs no binary digits.
    pub(super) fn compared_with_zero(&self, relation: Relation, count: &Expr) -> Option<Cond> {
        if let (Relation::Equal | Relation::NotEqual, Expr::Binary(Operator::Xor, a, b)) = (relation, count) {
            let is_pair = ![a, b].iter().any(|heap| matches!(***heap, Expr::Binary(Operator::Xor, ..)));
            return is_pair.then(|| Cond::Compare(relation, (**a).clone(), (**b).clone()));
        }
        let mut tests = Vec::new();
        let mut terms = vec![count];
        while let Some(term) = terms.pop() {
            let is_one = |expr: &Expr| expr.constant().filter(|n| n.is_zero() || n.is_one()).map(Int::is_one);
            match term {
                Expr::Binary(Operator::Add, a, b) => terms.extend([&**b, &**a]),
                Expr::If(test, yes, no) if is_one(yes)? != is_one(no)? => tests.push(((**test).clone(), is_one(yes)?)),
                _ => tests.push((Cond::Constant(is_one(term)?), true)),
            }
        }
        let has = |(test, truth): (Cond, bool)| if truth { test } else { Cond::Not(Box::new(test)) };
        match relation {
            _ if !self.are_safe([Node::Expr(count)].into_iter()) => None,
            Relation::Greater => Some(Cond::Or(tests.into_iter().map(has).collect())),
            Relation::Equal => Some(Cond::And(tests.into_iter().map(|(test, counts)| has((test, !counts))).collect())),
            _ => None,
        }
    }
}

pub(super) fn always(heaps: Vec<Expr>) -> Vec<OptionalHeap> {
    heaps.into_iter().map(|heap| (Cond::Constant(true), heap)).collect()
}
