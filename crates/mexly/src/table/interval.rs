//! Shows that a condition fails throughout a box of positions, which may be endless.

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_rules::{Cond, Evaluator, Expr, Fold, Function, Node, Operator, Position, Relation, Row, Rules, Set};

/// The numbers from `low` to `high`. `None` is no bound.
#[derive(Debug, Clone, Default)]
pub(super) struct Interval {
    low: Option<Int>,
    high: Option<Int>,
}

/// An interval for each number of a position, and one for the name `value`.
pub(super) struct Ranges<'a> {
    pub rules: &'a Rules,
    pub position: Vec<Interval>,
    pub value: Interval,
    pub context: &'a Context,
}

impl Interval {
    pub fn only(number: impl Into<Int>) -> Self {
        let number = number.into();
        Self { low: Some(number.clone()), high: Some(number) }
    }

    pub fn at_least(low: impl Into<Int>) -> Self {
        Self { low: Some(low.into()), high: None }
    }

    fn single(&self) -> Option<&Int> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    fn starts_at_or_after(&self, least: i8) -> bool {
        self.low.as_ref().is_some_and(|low| *low >= least.into())
    }

    fn negated(self) -> Self {
        Self { low: self.high.map(|high| -high), high: self.low.map(|low| -low) }
    }

    /// For an operator that never falls as either side rises within its interval.
    fn rising(self, operator: Operator, other: Self) -> Self {
        let apply = |a: Option<Int>, b: Option<Int>| operator.apply(a?, b?).ok();
        Self { low: apply(self.low, other.low), high: apply(self.high, other.high) }
    }

    fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.zip(other.high).map(|(a, b)| a.max(b)) }
    }

    fn combined(self, operator: Operator, other: Self) -> Self {
        let has_positive_divisor = other.single().is_some() && other.starts_at_or_after(1);
        match operator {
            _ if self.single().is_some() && other.single().is_some() => self.rising(operator, other),
            Operator::Add => self.rising(operator, other),
            Operator::Subtract => self.rising(Operator::Add, other.negated()),
            Operator::Max => self.max(other),
            Operator::Min => self.negated().max(other.negated()).negated(),
            Operator::Multiply if self.starts_at_or_after(0) && other.starts_at_or_after(0) => {
                self.rising(operator, other)
            }
            Operator::Power if self.starts_at_or_after(1) && other.starts_at_or_after(0) => {
                self.rising(operator, other)
            }
            Operator::Divide if has_positive_divisor => self.rising(operator, other),
            Operator::Remainder if has_positive_divisor => {
                Self { low: Some(Int::ZERO), high: other.high.map(|high| high - 1) }
            }
            _ => Self::default(),
        }
    }

    /// Whether some member is related so to 0.
    fn may_be(&self, relation: Relation, wanted: bool) -> bool {
        let sign = |bound: &Option<Int>, endless| bound.as_ref().map_or(endless, |bound| bound.cmp(&Int::ZERO) as i8);
        (sign(&self.low, -1)..=sign(&self.high, 1)).any(|sign| relation.accepts(sign.cmp(&0)) == wanted)
    }
}

impl Ranges<'_> {
    /// False only if the condition is nowhere `wanted`.
    pub fn may_be(&self, condition: &Cond, wanted: bool) -> Result<bool> {
        let related = |a: &Expr, relation, b: &Expr, wanted| {
            Result::Ok(self.of(a)?.combined(Operator::Subtract, self.of(b)?).may_be(relation, wanted))
        };
        match condition {
            Cond::Compare(relation, a, b) => related(a, *relation, b, wanted),
            Cond::Not(inner) => self.may_be(inner, !wanted),
            Cond::And(parts) | Cond::Or(parts) => {
                let needs_all = matches!(condition, Cond::And(_)) == wanted;
                for part in parts {
                    if self.may_be(part, wanted)? != needs_all {
                        return Ok(!needs_all);
                    }
                }
                Ok(needs_all)
            }
            Cond::Member(member, Set::Ranges(ranges)) if wanted && member.len() == 1 => {
                for range in ranges.iter() {
                    let is_within = |last| related(&member[0], Relation::LessOrEqual, last, true);
                    if range.last.as_ref().map_or(Ok(true), is_within)?
                        && related(&member[0], Relation::GreaterOrEqual, &range.first, true)?
                    {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Ok(self.exactly(Node::Cond(condition), |evaluator| evaluator.holds(condition))? != Some(!wanted)),
        }
    }

    fn of(&self, expr: &Expr) -> Result<Interval> {
        let heaps = &self.position[self.rules.coordinates.len()..];
        let fold = |operator| heaps.iter().cloned().reduce(|a, b| a.combined(operator, b)).unwrap_or_default();
        Ok(match expr {
            Expr::Int(number) => Interval::only(number.clone()),
            Expr::Coordinate(index) => self.position[*index].clone(),
            // Loops are never entered, so this can only be `value`.
            Expr::Variable(_) => self.value.clone(),
            Expr::Unary(Function::Negate, a) => self.of(a)?.negated(),
            Expr::Unary(Function::Abs, a) => self.of(a).map(|a| a.clone().negated().max(a))?,
            Expr::Binary(operator, a, b) => self.of(a)?.combined(*operator, self.of(b)?),
            Expr::Element(row, index) if **row == Row::Heaps => {
                let place = self.of(index)?.single().and_then(|index| usize::try_from(index - 1).ok());
                place.and_then(|place| heaps.get(place)).cloned().unwrap_or_default()
            }
            Expr::Fold(Fold::Sum, row) if **row == Row::Heaps => fold(Operator::Add),
            Expr::Fold(Fold::Max, row) if **row == Row::Heaps => fold(Operator::Max),
            _ => {
                self.exactly(Node::Expr(expr), |evaluator| evaluator.int(expr))?.map(Interval::only).unwrap_or_default()
            }
        })
    }

    /// `None` if the node reads anything that varies within the box, or fails.
    fn exactly<T>(&self, node: Node<'_>, evaluate: impl FnOnce(&mut Evaluator<'_>) -> Result<T>) -> Result<Option<T>> {
        let varies = |part: &[Interval]| part.iter().any(|interval| interval.single().is_none());
        let is_open = |node: Node<'_>| match node {
            Node::Expr(&Expr::Coordinate(index)) => varies(&self.position[index..=index]),
            Node::Row(Row::Heaps) => varies(&self.position[self.rules.coordinates.len()..]),
            _ => false,
        };
        if node.descendants().any(is_open) || node.reads_any(&[self.rules.slots]) {
            return Ok(None);
        }
        let position: Position =
            self.position.iter().map(|interval| interval.low.clone().unwrap_or_default()).collect();
        match evaluate(&mut Evaluator::new(self.rules, &position, self.context)) {
            Err(Error::Input(_)) => Ok(None),
            result => result.map(Some),
        }
    }
}
