//! Bounds an expression over all the turns that are left of an endless loop, or over a box of positions.
//!
//! A loop variable that has reached 7 is written as `7 + t`, with `t >= 0`. An expression then becomes a polynomial:
//! `k*k - k` is `42 + 13t + t^2`, which is never below 42. Whatever is not a polynomial is enclosed by one whose
//! coefficients are intervals, so `k % 3` is `[0, 2]`. `None` always means that nothing could be shown.

mod arithmetic;
mod conditions;
mod polynomial;
#[cfg(test)]
#[path = "../../tests/unit/enclosure.rs"]
mod tests;

use mexly_numbers::integer::{bit_length, is_negative};
use mexly_numbers::{Int, Quadratic};

pub use self::conditions::PositionBox;
use self::polynomial::{Enclosure, Indeterminate};
use crate::limits::MOST_BITS;
use crate::ranges::are_constant;
use crate::{
    Cond, Evaluator, Expr, Fold, Function, Loop, LoopSource, Node, Operator, Range, Real, Recurrence, RowExpr, Set,
};

/// Encloses expressions in which some numbers move. All the others are the evaluator's.
pub(crate) struct Encloser<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    /// By slot, the innermost last.
    moving: Vec<(usize, Enclosure)>,
    /// For each number of the position, if it moves. Empty if none does.
    moving_position: Vec<Option<Enclosure>>,
    /// Nothing is known of the position's row, not even its length.
    has_any_row: bool,
    indeterminates: u32,
    /// The binary places to which irrationals are taken.
    places: usize,
    /// No power or Fibonacci number with more binary digits is worked out.
    most_bits: usize,
}

/// The length of numbers that is worth following in a guess at where a bound lies.
pub(crate) fn probe_bits(evaluator: &Evaluator<'_>) -> usize {
    4096 + 4 * evaluator.position.iter().map(bit_length).sum::<usize>()
}

impl<'e, 'a> Encloser<'e, 'a> {
    /// For the turns in which each of the `slots` is at least its number in `start`.
    pub fn from_turn(evaluator: &'e mut Evaluator<'a>, slots: &[usize], start: &[Int]) -> Self {
        let places = 64 + start.iter().map(bit_length).sum::<usize>();
        let (moving, moving_position, most_bits) = (Vec::new(), Vec::new(), MOST_BITS);
        let mut encloser =
            Self { evaluator, moving, moving_position, has_any_row: false, indeterminates: 0, places, most_bits };
        for (&slot, least) in slots.iter().zip(start) {
            let variable = encloser.upward_from(least.clone().into());
            encloser.moving.push((slot, variable.expect("two terms are few enough")));
        }
        encloser
    }

    /// For turns that play may never reach, whose powers could be far too long.
    pub fn probing(self) -> Self {
        Self { most_bits: probe_bits(self.evaluator), ..self }
    }

    /// The exponent, or a lesser one if the power of a number with `base_bits` would be too long.
    fn affordable(&self, exponent: Int, base_bits: usize) -> Int {
        exponent.min((self.most_bits / base_bits.max(1)).max(2).into())
    }

    /// A lower bound on the expression in all those turns.
    pub fn least(&mut self, expr: &Expr) -> Option<Int> {
        self.int(expr)?.least()
    }

    /// Whether the expression is negative in all those turns, whatever the `inner` loops do.
    pub fn is_negative(&mut self, expr: &Expr, inner: &[Loop]) -> bool {
        self.within(inner, |this| this.int(expr)?.greatest()).is_some_and(|greatest| is_negative(&greatest))
    }

    /// Whether no member after `member` is smaller in any coordinate: the step keeps every such bound.
    pub fn stays_above(&mut self, recurrence: &Recurrence, member: &[Int]) -> bool {
        // For a step such as (a, b) -> (b, 4*b - a), what it keeps is the gaps between the coordinates.
        self.places += member.iter().map(bit_length).sum::<usize>();
        [false, true].into_iter().any(|by_gaps| self.keeps_bounds(recurrence, member, by_gaps) == Some(true))
    }

    fn keeps_bounds(&mut self, recurrence: &Recurrence, member: &[Int], by_gaps: bool) -> Option<bool> {
        let mut axes = Vec::from_iter(0..member.len());
        axes.sort_by_key(|&axis| &member[axis]);
        let below = |rank: usize| rank.checked_sub(1).filter(|_| by_gaps);
        let gap = |rank: usize| &member[axes[rank]] - below(rank).map_or(&Int::ZERO, |lower| &member[axes[lower]]);
        let base = |known: &[Enclosure], rank| below(rank).map_or(Int::ZERO.into(), |lower| known[lower].clone());
        let mut before: Vec<Enclosure> = Vec::new();
        for rank in 0..axes.len() {
            before.push(self.upward_from(base(&before, rank).plus(gap(rank).into())?)?);
        }
        let after: Vec<Enclosure> = self.scoped(|this| {
            this.moving.extend(axes.iter().map(|&axis| recurrence.slots[axis]).zip(before));
            axes.iter().map(|&axis| this.int(&recurrence.step[axis])).collect()
        })?;
        (0..axes.len()).try_fold(true, |is_kept, rank| {
            Some(is_kept && after[rank].clone().minus(base(&after, rank))?.least()? >= gap(rank))
        })
    }

    fn upward_from(&mut self, least: Enclosure) -> Option<Enclosure> {
        self.indeterminates += 1;
        least.plus(Indeterminate::Offset(self.indeterminates).into())
    }

    fn at_least(&mut self, least: impl Into<Enclosure>) -> Option<Enclosure> {
        self.indeterminates += 1;
        least.into().plus(Indeterminate::Slack(self.indeterminates).into())
    }

    fn moves(&self, node: Node<'_>) -> bool {
        let is_moving_part = |part: Node<'_>| match part {
            Node::Expr(&Expr::Coordinate(index)) => self.moving_position[index].is_some(),
            Node::Row(RowExpr::Heaps) if self.has_any_row => true,
            Node::Row(RowExpr::Heaps) => self.moving_position[self.evaluator.row_places()].iter().any(Option::is_some),
            _ => false,
        };
        node.reads_any(&Vec::from_iter(self.moving.iter().map(|(slot, _)| *slot)))
            || (self.has_any_row || !self.moving_position.is_empty()) && node.descendants().any(is_moving_part)
    }

    fn number_at(&self, place: usize) -> Enclosure {
        let moving = self.moving_position.get(place).cloned().flatten();
        moving.unwrap_or_else(|| self.evaluator.position[place].clone().into())
    }

    fn int(&mut self, expr: &Expr) -> Option<Enclosure> {
        self.evaluator.step().ok()?;
        let enclosure = match expr {
            Expr::Variable(slot) if let Some((_, moving)) = self.moving.iter().rfind(|(known, _)| known == slot) => {
                moving.clone()
            }
            Expr::Coordinate(index) => self.number_at(*index),
            Expr::Unary(function, a) => self.int(a).and_then(|a| self.unary(*function, a))?,
            Expr::Binary(operator, a, b) => self.int(a).zip(self.int(b)).and_then(|ab| self.binary(*operator, ab))?,
            Expr::If(test, a, b) => match self.truth(test) {
                Some(holds) => self.int(if holds { a } else { b })?,
                None => self.int(a)?.hull(self.int(b)?)?,
            },
            Expr::Floor(real) if self.moves(Node::Real(real)) => self.real(real)?.minus(Enclosure::fraction())?,
            Expr::Fold(fold, row) if self.moves(Node::Row(row)) => self.fold(*fold, row)?,
            Expr::Element(row, index) if self.moves(Node::Expr(expr)) => self.element(row, index)?,
            _ => self.evaluator.int(expr).ok()?.into(),
        };
        self.evaluator.heed_limits(enclosure.bits()).ok().map(|()| enclosure)
    }

    fn real(&mut self, real: &Real) -> Option<Enclosure> {
        match real {
            _ if !self.moves(Node::Real(real)) => self.evaluator.real(real).ok().and_then(|x| self.irrational(&x)),
            Real::Integer(expr) => self.int(expr),
            Real::Sqrt(n) => self.int(n).and_then(|n| self.unary(Function::Isqrt, n))?.plus(Enclosure::fraction()),
            Real::Add(a, b) => self.real(a)?.plus(self.real(b)?),
            Real::Multiply(a, b) => self.real(a)?.times(&self.real(b)?),
            Real::Power(base, exponent) if self.real(base)?.minus(Int::ONE.into())?.is_never_negative() => {
                let lowest =
                    Real::Power(base.clone(), self.least(exponent).map(|least| self.affordable(least, 2))?.into());
                let lowest = (!self.moves(Node::Real(base))).then(|| self.real(&lowest))??;
                self.at_least(lowest)
            }
            _ => None,
        }
    }

    fn irrational(&self, number: &Quadratic) -> Option<Enclosure> {
        let scale = Int::ONE << self.places;
        let low = number.floor_times(&scale);
        Enclosure::between(low.clone(), low + Int::ONE).over(&scale)
    }

    fn element(&mut self, row: &RowExpr, index: &Expr) -> Option<Enclosure> {
        if *row != RowExpr::Heaps || self.has_any_row || self.moves(Node::Expr(index)) {
            return self.heap_of(row);
        }
        let offset = usize::try_from(self.evaluator.int(index).ok()? - Int::ONE).ok()?;
        self.evaluator.row_places().nth(offset).map(|place| self.number_at(place))
    }

    fn fold(&mut self, fold: Fold, row: &RowExpr) -> Option<Enclosure> {
        if let (Fold::Sum | Fold::Max, RowExpr::Heaps, false) = (fold, row, self.has_any_row) {
            let operator = if fold == Fold::Sum { Operator::Add } else { Operator::Max };
            let (mut places, zero) = (self.evaluator.row_places(), Int::ZERO.into());
            return places.try_fold(zero, |total, place| self.binary(operator, (total, self.number_at(place))));
        }
        let heap = if fold == Fold::Len { Int::ONE.into() } else { self.heap_of(row)? };
        match (fold, row) {
            (Fold::Min | Fold::Max, _) => Some(heap),
            _ if is_negative(&heap.least()?) => None,
            (Fold::Sum | Fold::Len, RowExpr::Computed { element, loops, filter }) => {
                let element = if fold == Fold::Len { &Int::ONE.into() } else { element };
                // No term is negative, so any of them add up to a lower bound.
                let mut certain = Int::ZERO;
                self.add_certain_terms(element, loops, filter, &mut certain);
                self.at_least(certain)
            }
            _ => self.at_least(Int::ZERO),
        }
    }

    /// Adds lower bounds on the terms that a sum over ranges has in every turn, for as long as it finds them.
    fn add_certain_terms(&mut self, element: &Expr, loops: &[Loop], filter: &Cond, sum: &mut Int) -> Option<()> {
        let Some((Loop { slots, source }, inner)) = loops.split_first() else {
            if self.truth(filter) == Some(true) {
                *sum += self.least(element)?;
            }
            return Some(());
        };
        let LoopSource::Set(Set::Ranges(ranges)) = source else { return None };
        let [Range { first, last: Some(last) }] = &ranges[..] else { return None };
        let (mut index, last) = (self.int(first)?.greatest()?, self.least(last)?);
        while index <= last {
            self.evaluator.step().ok()?;
            self.evaluator.set(slots[0], index.clone());
            self.add_certain_terms(element, inner, filter, sum)?;
            index += Int::ONE;
        }
        Some(())
    }

    /// Encloses every heap of a row.
    fn heap_of(&mut self, row: &RowExpr) -> Option<Enclosure> {
        match row {
            RowExpr::Heaps => self.at_least(Int::ZERO),
            RowExpr::Listed(heaps) => self.hull(heaps, Self::int),
            RowExpr::Computed { element, loops, .. } => self.within(loops, |this| this.int(element)),
            RowExpr::Distinct(row) => self.heap_of(row),
            RowExpr::Variable(_) | RowExpr::Adjusted { .. } => None,
        }
    }

    /// Encloses each coordinate of a set's members.
    fn member_of(&mut self, set: &Set) -> Option<Vec<Enclosure>> {
        let number = match set {
            Set::Ranges(ranges) if are_constant(ranges) => {
                self.range(&Range { first: ranges.first()?.first.clone(), last: ranges.last()?.last.clone() })
            }
            Set::Ranges(ranges) => self.hull(ranges, Self::range),
            Set::Squares | Set::Primes | Set::Fibonacci | Set::Beatty(_) => self.upward_from(Int::ONE.into()),
            Set::Divisors(of) => self.int(of)?.hull(Int::ONE.into()),
            Set::Digits(_) => Some(Enclosure::between(Int::ZERO, 9.into())),
            Set::Vectors(vectors) => {
                let axis = |axis: usize| self.hull(vectors, |this, vector| this.int(&vector[axis]));
                return (0..vectors.first()?.len()).map(axis).collect();
            }
            Set::Computed(computed) => {
                return self
                    .within(&computed.loops, |this| computed.member.iter().map(|expr| this.int(expr)).collect());
            }
            Set::Recurrence(recurrence) => {
                // Gaps between lower bounds say nothing of the gaps in the first member.
                let least: Vec<Int> = recurrence.first.iter().map(|expr| self.least(expr)).collect::<Option<_>>()?;
                self.keeps_bounds(recurrence, &least, false)?.then_some(())?;
                return least.into_iter().map(|least| self.upward_from(least.into())).collect();
            }
            Set::Between(..) | Set::Partitions { .. } => None,
        };
        Some(vec![number?])
    }

    fn range(&mut self, Range { first, last }: &Range) -> Option<Enclosure> {
        let first = self.int(first)?;
        match last {
            Some(last) => first.hull(self.int(last)?),
            None => self.upward_from(first),
        }
    }

    fn hull<T>(&mut self, items: &[T], enclose: impl Fn(&mut Self, &T) -> Option<Enclosure>) -> Option<Enclosure> {
        let first = enclose(self, items.first()?)?;
        items[1..].iter().try_fold(first, |hull, item| hull.hull(enclose(self, item)?))
    }

    /// Runs `enclose` with the variables of `loops` moving too.
    fn within<T>(&mut self, loops: &[Loop], enclose: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.scoped(|this| {
            for Loop { slots, source } in loops {
                let member = match source {
                    LoopSource::Set(set) => this.member_of(set)?,
                    LoopSource::Row(row) => vec![this.heap_of(row)?],
                };
                this.moving.extend(slots.iter().copied().zip(member));
            }
            enclose(this)
        })
    }

    fn scoped<T>(&mut self, enclose: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = self.moving.len();
        let result = enclose(self);
        self.moving.truncate(outer);
        result
    }
}
