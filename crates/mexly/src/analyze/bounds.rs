//! The least box around the positions that a condition admits, as far as arithmetic on intervals can tell.

use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::{bit_length, floor_div_rem};
use mexly_rules::{Cond, Expr, Function, Operator, Relation, Set};

/// A bound on one coordinate may tighten another's, as in `x > 9 and y > x`.
const ROUNDS: usize = 4;
/// A longer number is not followed, which keeps every step cheap.
const MOST_BITS: usize = 256;

/// Both ends are included. `None` is no bound.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Interval {
    low: Option<Int>,
    high: Option<Int>,
}

/// The first and perhaps the last value of one coordinate.
pub(super) type Bound = (u64, Option<u64>);

/// `None` if the condition holds nowhere.
pub(super) fn bounds(condition: &Cond, axes: usize, context: &Context) -> Result<Option<Vec<Bound>>> {
    let mut bounds = vec![(0, None); axes];
    for axis in (0..ROUNDS).flat_map(|_| 0..axes) {
        context.check()?;
        if !may_hold(condition, &bounds) {
            return Ok(None);
        }
        let (first, last) = bounds[axis];
        let holds_in = |bound| may_hold(condition, &[&bounds[..axis], &[bound], &bounds[axis + 1..]].concat());
        let first = least(first, last.unwrap_or(u64::MAX), |end| holds_in((first, Some(end))));
        let beyond = least(first, u64::MAX, |start| last.is_some_and(|last| start > last) || !holds_in((start, last)));
        bounds[axis] = (first, (beyond < u64::MAX).then(|| beyond.saturating_sub(1).max(first)));
    }
    Ok(Some(bounds))
}

/// The least number in the range from which on `holds`, or else `last`.
fn least(mut first: u64, mut last: u64, holds: impl Fn(u64) -> bool) -> u64 {
    while first < last {
        let middle = first.midpoint(last);
        if holds(middle) { last = middle } else { first = middle + 1 }
    }
    first
}

/// False only if the condition holds nowhere within the bounds.
pub(super) fn may_hold(condition: &Cond, bounds: &[Bound]) -> bool {
    may_be(true, condition, bounds)
}

fn may_be(truth: bool, condition: &Cond, bounds: &[Bound]) -> bool {
    let excess = |a, b| Interval::of(a, bounds).plus(&Interval::of(b, bounds).negated());
    let may_relate = |relation: Relation, a, b| excess(a, b).signs().any(|sign| relation.accepts(sign) == truth);
    match condition {
        Cond::Constant(constant) => *constant == truth,
        Cond::Not(inner) => may_be(!truth, inner, bounds),
        Cond::And(all) | Cond::Or(all) if matches!(condition, Cond::And(_)) == truth => {
            all.iter().all(|each| may_be(truth, each, bounds))
        }
        Cond::And(any) | Cond::Or(any) => any.iter().any(|each| may_be(truth, each, bounds)),
        Cond::Compare(relation, a, b) => may_relate(*relation, a, b),
        Cond::Member(member, Set::Ranges(ranges)) if truth => ranges.iter().any(|range| {
            may_relate(Relation::GreaterOrEqual, &member[0], &range.first)
                && range.last.iter().all(|last| may_relate(Relation::LessOrEqual, &member[0], last))
        }),
        Cond::Member(member, Set::Vectors(vectors)) if truth => {
            vectors.iter().any(|vector| member.iter().zip(vector).all(|(a, b)| may_relate(Relation::Equal, a, b)))
        }
        Cond::Member(..) | Cond::Sign(..) => true,
    }
}

impl Interval {
    fn new(low: Option<Int>, high: Option<Int>) -> Self {
        let [low, high] = [low, high].map(|end| end.filter(|end| bit_length(end) <= MOST_BITS));
        Self { low, high }
    }

    /// Holds every value that the expression has within the bounds.
    fn of(expr: &Expr, bounds: &[Bound]) -> Self {
        let of = |expr| Self::of(expr, bounds);
        match expr {
            Expr::Int(number) => Self::new(Some(number.clone()), Some(number.clone())),
            Expr::Coordinate(axis) => Self::new(Some(bounds[*axis].0.into()), bounds[*axis].1.map(Int::from)),
            Expr::Unary(Function::Negate, a) => of(a).negated(),
            Expr::Unary(Function::Abs, a) => {
                let a = of(a);
                a.max(&a.negated()).max(&Self::new(Some(Int::ZERO), Some(Int::ZERO)))
            }
            Expr::Binary(operator, a, b) => of(a).combined(*operator, &of(b)),
            _ => Self::default(),
        }
    }

    fn combined(&self, operator: Operator, other: &Self) -> Self {
        let constant = other.low.as_ref().filter(|&low| Some(low) == other.high.as_ref() && *low > Int::ZERO);
        let is_natural = |interval: &Self| interval.low >= Some(Int::ZERO);
        match (operator, constant) {
            (Operator::Add, _) => self.plus(other),
            (Operator::Subtract, _) => self.plus(&other.negated()),
            (Operator::Max, _) => self.max(other),
            (Operator::Min, _) => self.negated().max(&other.negated()).negated(),
            (Operator::Multiply, _) if is_natural(self) && is_natural(other) => self.end_by_end(other, |a, b| a * b),
            (Operator::Divide, Some(_)) => self.end_by_end(other, |a, b| floor_div_rem(a, b).unwrap_or_default().0),
            (Operator::Remainder, Some(modulus)) => match self.combined(Operator::Divide, other) {
                Self { low: Some(quotient), high } if high.as_ref() == Some(&quotient) => {
                    let whole = -quotient * modulus;
                    self.plus(&Self::new(Some(whole.clone()), Some(whole)))
                }
                _ => Self::new(Some(Int::ZERO), Some(modulus - Int::ONE)),
            },
            _ => Self::default(),
        }
    }

    /// For an operation that rises with its first operand, and with its second unless that is constant.
    fn end_by_end(&self, other: &Self, operation: fn(&Int, &Int) -> Int) -> Self {
        let end = |a: &Option<Int>, b: &Option<Int>| Some(operation(a.as_ref()?, b.as_ref()?));
        Self::new(end(&self.low, &other.low), end(&self.high, &other.high))
    }

    fn plus(&self, other: &Self) -> Self {
        self.end_by_end(other, |a, b| a + b)
    }

    fn negated(&self) -> Self {
        Self { low: self.high.as_ref().map(|high| -high), high: self.low.as_ref().map(|low| -low) }
    }

    fn max(&self, other: &Self) -> Self {
        Self { low: self.low.clone().max(other.low.clone()), ..self.end_by_end(other, |a, b| a.max(b).clone()) }
    }

    /// How its members compare with 0.
    fn signs(&self) -> impl Iterator<Item = std::cmp::Ordering> {
        let sign = |end: &Option<Int>, unbounded| end.as_ref().map_or(unbounded, |end| end.cmp(&Int::ZERO) as i8);
        (sign(&self.low, -1)..=sign(&self.high, 1)).map(|sign| sign.cmp(&0))
    }
}

#[cfg(test)]
mod tests {
    use mexly_rules::Rules;

    use super::*;

    fn term(random: &mut fastrand::Rng, depth: u32) -> String {
        let forms = ["(@ + @)", "(@ - @)", "(@*@)", "(@/#)", "(@ % #)", "min(@, @)", "max(@, @)", "abs(@)", "(-@)"];
        let form = if depth == 0 { ["x", "y", "#"][random.usize(..3)] } else { forms[random.usize(..forms.len())] };
        let fill = |letter| match letter {
            '@' => {
                let depth = random.u32(..depth);
                term(random, depth)
            }
            '#' => random.u32(1..12).to_string(),
            _ => letter.to_string(),
        };
        form.chars().map(fill).collect()
    }

    #[test]
    fn no_position_that_meets_a_condition_is_left_out() {
        let (rules, context) = (Rules::parse("game g(x, y); move (x - 1, y)").unwrap(), Context::default());
        let (mut random, mut narrowed) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..400 {
            let [a, b, c, d] = [2, 0, 1, 0].map(|depth| term(&mut random, depth));
            let [first, second] = [0, 1].map(|_| ["==", "<", ">=", "!=", "in 3..4 +"][random.usize(..5)]);
            let link = ["and", "or", "and not"][random.usize(..3)];
            let text = format!("{a} {first} {b} {link} {c} {second} {d}");
            let condition = rules.compile_condition(&text, "test", &[], &context).unwrap();
            let found = bounds(&condition.term, 2, &context).unwrap();
            narrowed += usize::from(found != Some(vec![(0, None); 2]));
            for position in (0..15u64).flat_map(|x| (0..15).map(move |y| [x, y])) {
                let is_within = |(&n, &(first, last)): (&u64, &Bound)| first <= n && last.is_none_or(|last| n <= last);
                let is_inside = found.as_ref().is_some_and(|found| position.iter().zip(found).all(is_within));
                let holds = condition.holds(&rules, &position.map(Int::from), &[], &context).unwrap();
                assert!(is_inside || !holds, "{text} at {position:?}: {found:?}");
            }
        }
        assert!(narrowed > 80, "{narrowed}");
    }
}
