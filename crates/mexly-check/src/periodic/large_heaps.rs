//! Evaluates expressions for all large heaps at once.
//!
//! Heaps are taken one class n = modulus*q + residue at a time. In a class, an expression made of
//! sums, constant multiples, division by constants and comparisons is linear in q once q is large
//! enough. Each comparison records how large that is.

use std::cmp::Ordering;

use mexly_context::{Context, Error};
use mexly_numbers::integer::{floor_div_rem, gcd};
use mexly_numbers::{Int, ops::Abs};
use mexly_rules::{Cond, Evaluator, Expr, Function, Operator, RowExpr, Rules, Set};

const LARGEST_MODULUS: u64 = 1 << 20;

/// `slope*q + offset + free*a`, where `a` is the one loop variable that is left unknown.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Affine {
    pub slope: Int,
    pub offset: Int,
    pub free: Int,
}

/// Why an evaluation does not hold for all large heaps of a class.
pub(super) enum Obstruction {
    /// The modulus must grow by this factor.
    Finer(Int),
    /// What the text does that is beyond this method, as a predicate.
    Beyond(&'static str),
    Error(Error),
}

pub(super) type Eventually<T> = Result<T, Obstruction>;

const NOT_LINEAR: Obstruction = Obstruction::Beyond("depends on the heap in a way that is not linear");
pub(super) const UNREAD: Obstruction =
    Obstruction::Beyond("uses a kind of set or number that these theorems do not cover");
pub(super) const LONG_LOOP: Obstruction = Obstruction::Beyond(
    "has an endless or very long loop, whose variable is not simply an amount to take or a part to split off",
);

/// Evaluates expressions at all the large heaps of one class.
pub(super) struct LargeHeaps<'a> {
    pub rules: &'a Rules,
    pub context: &'a Context,
    pub heap: Affine,
    pub variables: Vec<Affine>,
    /// Everything concluded so far holds for q >= this.
    pub from: Int,
}

/// One result for each class, valid for every heap from `start` on.
pub(super) struct ByResidue<T> {
    pub start: Int,
    pub results: Vec<T>,
}

impl From<Error> for Obstruction {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(_) => Self::Beyond("cannot be evaluated at large heaps"),
            error => Self::Error(error),
        }
    }
}

impl Affine {
    pub fn constant(offset: impl Into<Int>) -> Self {
        Self { offset: offset.into(), ..Self::default() }
    }

    pub fn as_constant(&self) -> Option<&Int> {
        (self.slope.is_zero() && self.free.is_zero()).then_some(&self.offset)
    }

    /// For an operation that needs this to be constant, and finds that it is not.
    fn obstacle(&self) -> Obstruction {
        if self.free.is_zero() { NOT_LINEAR } else { LONG_LOOP }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self { slope: &self.slope + &other.slope, offset: &self.offset + &other.offset, free: &self.free + &other.free }
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self { slope: &self.slope - &other.slope, offset: &self.offset - &other.offset, free: &self.free - &other.free }
    }

    pub fn times(&self, factor: &Int) -> Self {
        Self { slope: &self.slope * factor, offset: &self.offset * factor, free: &self.free * factor }
    }

    /// With `value` in place of the unknown variable.
    pub fn at(&self, value: &Self) -> Self {
        Self { free: Int::ZERO, ..self.clone() }.plus(&value.times(&self.free))
    }

    /// The quotient rounded down.
    pub fn over(&self, divisor: &Int) -> Eventually<Self> {
        if !self.free.is_zero() {
            return Err(LONG_LOOP);
        }
        let divided = floor_div_rem(&self.slope, divisor).zip(floor_div_rem(&self.offset, divisor));
        let ((slope, left), (offset, _)) = divided.ok_or(Obstruction::Beyond("divides by zero"))?;
        if !left.is_zero() {
            return Err(Obstruction::Finer(divisor.abs() / gcd(&self.slope, divisor)));
        }
        Ok(Self { slope, offset, free: Int::ZERO })
    }
}

/// Runs `work` on every class of the least modulus that it asks for.
pub(super) fn by_class<T>(
    rules: &Rules,
    context: &Context,
    mut work: impl FnMut(&mut LargeHeaps<'_>) -> Eventually<T>,
) -> Eventually<ByResidue<T>> {
    let mut modulus = 1u64;
    let mut classes = ByResidue { start: Int::ZERO, results: Vec::new() };
    while (classes.results.len() as u64) < modulus {
        context.check()?;
        let heap = Affine { slope: modulus.into(), offset: classes.results.len().into(), free: Int::ZERO };
        let mut large =
            LargeHeaps { rules, context, heap, variables: vec![Affine::default(); rules.slots], from: Int::ZERO };
        match work(&mut large) {
            Ok(result) => {
                // The last heap of the class that the result may not cover is one modulus lower.
                let first = (large.from - Int::ONE) * modulus + large.heap.offset + Int::ONE;
                classes.start = first.max(classes.start);
                classes.results.push(result);
            }
            Err(Obstruction::Finer(factor)) => {
                let finer = u64::try_from(factor * modulus).ok().filter(|&finer| finer <= LARGEST_MODULUS);
                modulus = finer.ok_or(Obstruction::Beyond("divides the heap by too large a number"))?;
                classes = ByResidue { start: Int::ZERO, results: Vec::new() };
            }
            Err(stop) => return Err(stop),
        }
    }
    Ok(classes)
}

impl LargeHeaps<'_> {
    pub fn compare(&mut self, left: &Affine, right: &Affine) -> Eventually<Ordering> {
        let difference = left.minus(right);
        if !difference.free.is_zero() {
            return Err(LONG_LOOP);
        }
        let Some((crossing, _)) = floor_div_rem(&-&difference.offset, &difference.slope) else {
            return Ok(difference.offset.cmp(&Int::ZERO));
        };
        if crossing >= self.from {
            self.from = crossing + Int::ONE;
        }
        Ok(difference.slope.cmp(&Int::ZERO))
    }

    pub fn min(&mut self, a: Affine, b: Affine) -> Eventually<Affine> {
        Ok(if self.compare(&a, &b)?.is_le() { a } else { b })
    }

    pub fn max(&mut self, a: Affine, b: Affine) -> Eventually<Affine> {
        Ok(if self.compare(&a, &b)?.is_ge() { a } else { b })
    }

    pub fn value(&mut self, expr: &Expr) -> Eventually<Affine> {
        match expr {
            Expr::Int(value) => Ok(Affine::constant(value.clone())),
            Expr::Coordinate(_) => Ok(self.heap.clone()),
            Expr::Variable(slot) => self.variables.get(*slot).cloned().ok_or(UNREAD),
            Expr::If(test, then, otherwise) => {
                let branch = if self.holds(test)? { then } else { otherwise };
                self.value(branch)
            }
            Expr::Unary(function, operand) => {
                let operand = self.value(operand)?;
                let negated = operand.times(&Int::NEG_ONE);
                match (function, operand.as_constant()) {
                    (Function::Negate, _) => Ok(negated),
                    (Function::Abs, _) => self.max(operand, negated),
                    (_, known) => Ok(Affine::constant(function.apply(known.ok_or(operand.obstacle())?.clone())?)),
                }
            }
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                match (operator, left.as_constant(), right.as_constant()) {
                    (Operator::Add, ..) => Ok(left.plus(&right)),
                    (Operator::Subtract, ..) => Ok(left.minus(&right)),
                    (Operator::Min, ..) => self.min(left, right),
                    (Operator::Max, ..) => self.max(left, right),
                    (_, Some(a), Some(b)) => Ok(Affine::constant(operator.apply(a.clone(), b.clone())?)),
                    (Operator::Multiply, Some(factor), _) => Ok(right.times(factor)),
                    (Operator::Multiply, _, Some(factor)) => Ok(left.times(factor)),
                    (Operator::Divide, _, Some(divisor)) => left.over(divisor),
                    (Operator::Remainder, _, Some(divisor)) => Ok(left.minus(&left.over(divisor)?.times(divisor))),
                    _ => Err(if left.free.is_zero() { right.obstacle() } else { LONG_LOOP }),
                }
            }
            Expr::Element(row, index) if let RowExpr::Listed(entries) = &**row => {
                let (index, entries) = (self.value(index)?, entries.iter().map(Expr::constant));
                let place = usize::try_from(index.as_constant().ok_or(index.obstacle())? - Int::ONE).ok();
                let entry = place.zip(entries.collect::<Option<Vec<_>>>()).and_then(|(at, all)| all.get(at).copied());
                entry.cloned().map(Affine::constant).ok_or(UNREAD)
            }
            Expr::Unknown(_) | Expr::Floor(_) | Expr::Element(..) | Expr::Fold(..) => Err(UNREAD),
        }
    }

    pub fn holds(&mut self, cond: &Cond) -> Eventually<bool> {
        match cond {
            Cond::Constant(truth) => Ok(*truth),
            Cond::Compare(relation, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                Ok(relation.accepts(self.compare(&left, &right)?))
            }
            Cond::Not(inner) => Ok(!self.holds(inner)?),
            Cond::And(parts) | Cond::Or(parts) => {
                let decisive = matches!(cond, Cond::Or(_));
                for part in parts {
                    if self.holds(part)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Cond::Member(member, set) if member.len() == 1 => {
                let member = self.value(&member[0])?;
                self.is_member(&member, set)
            }
            Cond::Member(..) | Cond::Sign(..) => Err(UNREAD),
        }
    }

    pub fn is_member(&mut self, member: &Affine, set: &Set) -> Eventually<bool> {
        match set {
            Set::Ranges(ranges) => {
                let (mut found, mut ticker) = (false, self.context.ticker());
                for range in ranges.iter() {
                    ticker.tick()?;
                    let first = self.value(&range.first)?;
                    let last = range.last.as_ref().map_or(Ok(member.clone()), |last| self.value(last))?;
                    found |= self.compare(member, &first)?.is_ge() && self.compare(member, &last)?.is_le();
                }
                Ok(found)
            }
            Set::Squares | Set::Primes | Set::Fibonacci | Set::Beatty(_) => {
                let member = member.as_constant().ok_or(member.obstacle())?;
                Ok(Evaluator::closed(self.context).contains(set, std::slice::from_ref(member))?)
            }
            _ => Err(UNREAD),
        }
    }
}
