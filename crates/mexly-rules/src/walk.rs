//! Walks over checked expressions of every type.

use std::sync::Arc;

use crate::ranges::{are_constant, normalise};
use crate::{Cond, Expr, Loop, LoopSource, MoveRule, Range, Real, RowExpr, Set};

/// Writes the walk once, for shared and for mutable references.
macro_rules! node_type {
    ($(#[$derive:meta])? $node:ident, $open:path $(, $mutable:tt)?) => {
        /// A reference to an expression of any type.
        $(#[$derive])?
        pub enum $node<'a> {
            Expr(&'a $($mutable)? Expr),
            Cond(&'a $($mutable)? Cond),
            Real(&'a $($mutable)? Real),
            Row(&'a $($mutable)? RowExpr),
            Set(&'a $($mutable)? Set),
        }

        impl<'a> $node<'a> {
            /// The nodes directly below this one. Constant ranges are left out.
            pub fn children(self) -> Vec<Self> {
                match self {
                    Self::Expr(Expr::Int(_) | Expr::Coordinate(_) | Expr::Variable(_) | Expr::Unknown(_))
                    | Self::Cond(Cond::Constant(_))
                    | Self::Real(Real::Constant(_))
                    | Self::Row(RowExpr::Heaps | RowExpr::Variable(_))
                    | Self::Set(Set::Squares | Set::Primes | Set::Fibonacci | Set::Beatty(_)) => Vec::new(),
                    Self::Expr(Expr::Unary(_, a)) | Self::Set(Set::Divisors(a) | Set::Digits(a)) => vec![Self::Expr(a)],
                    Self::Set(Set::Partitions { total, .. }) => vec![Self::Expr(total)],
                    Self::Expr(Expr::Binary(_, a, b)) => vec![Self::Expr(a), Self::Expr(b)],
                    Self::Expr(Expr::If(test, a, b)) => vec![Self::Cond(test), Self::Expr(a), Self::Expr(b)],
                    Self::Expr(Expr::Floor(a)) | Self::Real(Real::Reciprocal(a)) => vec![Self::Real(a)],
                    Self::Expr(Expr::Element(row, index)) => vec![Self::Row(row), Self::Expr(index)],
                    Self::Expr(Expr::Fold(_, row)) | Self::Row(RowExpr::Distinct(row)) => vec![Self::Row(row)],
                    Self::Cond(Cond::Compare(_, a, b)) => vec![Self::Expr(a), Self::Expr(b)],
                    Self::Cond(Cond::Sign(_, a)) => vec![Self::Real(a)],
                    Self::Cond(Cond::Member(member, set)) => Self::exprs(member).chain([Self::Set(set)]).collect(),
                    Self::Cond(Cond::Not(a)) => vec![Self::Cond(a)],
                    Self::Cond(Cond::And(all) | Cond::Or(all)) => all.into_iter().map(Self::Cond).collect(),
                    Self::Real(Real::Integer(a) | Real::Sqrt(a)) => vec![Self::Expr(a)],
                    Self::Real(Real::Add(a, b) | Real::Multiply(a, b)) => vec![Self::Real(a), Self::Real(b)],
                    Self::Real(Real::Power(a, b)) => vec![Self::Real(a), Self::Expr(b)],
                    Self::Row(RowExpr::Listed(heaps)) => Self::exprs(heaps).collect(),
                    Self::Row(RowExpr::Computed { element, loops, filter }) => {
                        Self::sources(loops).chain([Self::Cond(filter), Self::Expr(element)]).collect()
                    }
                    Self::Row(RowExpr::Adjusted { row, index, amount }) => {
                        vec![Self::Row(row), Self::Expr(index), Self::Expr(amount)]
                    }
                    Self::Set(Set::Ranges(ranges)) if are_constant(ranges) => Vec::new(),
                    Self::Set(Set::Ranges(ranges)) => ($open(ranges).into_iter())
                        .flat_map(|Range { first, last }| [first].into_iter().chain(last).map(Self::Expr))
                        .collect(),
                    Self::Set(Set::Vectors(vectors)) => $open(vectors).into_iter().flatten().map(Self::Expr).collect(),
                    Self::Set(Set::Computed(computed)) => {
                        let crate::Comprehension { member, loops, filter, .. } = $open(computed);
                        Self::sources(loops).chain([Self::Cond(filter)]).chain(Self::exprs(member)).collect()
                    }
                    Self::Set(Set::Recurrence(recurrence)) => {
                        let crate::Recurrence { first, step, .. } = $open(recurrence);
                        Self::exprs(first).chain(Self::exprs(step)).collect()
                    }
                    Self::Set(Set::Between(low, high)) => vec![Self::Row(low), Self::Row(high)],
                }
            }

            /// A move's loop sources, guard, score and result.
            pub fn parts_of(rule: &'a $($mutable)? MoveRule) -> Vec<Self> {
                let MoveRule { loops, guard, result, score, .. } = rule;
                let result = result.into_iter().flat_map(|crate::PartRule { copies, coordinates, row }| {
                    let crate::Copies { count, turns } = copies;
                    let turns = turns.into_iter().flat_map(|(loops, filter)| Self::sources(loops).chain([Self::Cond(filter)]));
                    turns.chain([Self::Expr(count)]).chain(Self::exprs(coordinates)).chain(row.into_iter().map(Self::Row))
                });
                Self::sources(loops).chain([Self::Cond(guard), Self::Expr(score)]).chain(result).collect()
            }

            fn exprs(exprs: &'a $($mutable)? [Expr]) -> impl Iterator<Item = Self> {
                exprs.into_iter().map(Self::Expr)
            }

            fn sources(loops: &'a $($mutable)? [Loop]) -> impl Iterator<Item = Self> {
                loops.into_iter().map(|Loop { source, .. }| match source {
                    LoopSource::Set(set) => Self::Set(set),
                    LoopSource::Row(row) => Self::Row(row),
                })
            }
        }
    };
}

node_type! { #[derive(Clone, Copy)] Node, Arc::as_ref }
node_type! { NodeMut, Arc::make_mut, mut }

impl<'a> Node<'a> {
    /// This node and all below it.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.children())))
    }

    pub fn reads_position(self) -> bool {
        self.descendants().any(Self::is_position)
    }

    fn is_position(self) -> bool {
        matches!(self, Self::Expr(Expr::Coordinate(_)) | Self::Row(RowExpr::Heaps))
    }

    pub fn reads_any(self, slots: &[usize]) -> bool {
        self.descendants().filter_map(Self::slot_read).any(|slot| slots.contains(&slot))
    }

    /// Whether it depends neither on the position, nor on an unknown, nor on a loop outside it.
    pub fn is_closed(self) -> bool {
        let is_unknown = |node| matches!(node, Self::Expr(Expr::Unknown(_)));
        if self.descendants().any(|node| node.is_position() || is_unknown(node)) {
            return false;
        }
        let mut bound: Vec<usize> = self.descendants().flat_map(Self::slots_bound).collect();
        bound.sort_unstable();
        self.descendants().filter_map(Self::slot_read).all(|slot| bound.binary_search(&slot).is_ok())
    }

    fn slot_read(self) -> Option<usize> {
        match self {
            Self::Expr(Expr::Variable(slot)) | Self::Row(RowExpr::Variable(slot)) => Some(*slot),
            _ => None,
        }
    }

    fn slots_bound(self) -> Vec<usize> {
        match self {
            Self::Row(RowExpr::Computed { loops, .. }) => slots_of(loops),
            Self::Set(Set::Computed(computed)) => slots_of(&computed.loops),
            Self::Set(Set::Recurrence(recurrence)) => recurrence.slots.clone(),
            _ => Vec::new(),
        }
    }
}

pub(crate) fn slots_of(loops: &[Loop]) -> Vec<usize> {
    loops.iter().flat_map(|each| each.slots.iter().copied()).collect()
}

impl NodeMut<'_> {
    pub(crate) fn reborrow(&mut self) -> NodeMut<'_> {
        match self {
            Self::Expr(expr) => NodeMut::Expr(expr),
            Self::Cond(condition) => NodeMut::Cond(condition),
            Self::Real(real) => NodeMut::Real(real),
            Self::Row(row) => NodeMut::Row(row),
            Self::Set(set) => NodeMut::Set(set),
        }
    }

    /// Replaces each outermost integer expression for which `replacement` gives one.
    pub fn substitute(mut self, replacement: &impl Fn(&Expr) -> Option<Expr>) {
        if let Self::Expr(expr) = &mut self
            && let Some(new) = replacement(expr)
        {
            **expr = new;
        } else {
            self.reborrow().children().into_iter().for_each(|child| child.substitute(replacement));
            if let Self::Set(Set::Ranges(ranges)) = self {
                normalise(ranges);
            }
        }
    }
}
