//! Lists the members of sets, and tests membership.

use std::ops::ControlFlow::{self, Break, Continue};

use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_numbers::fibonacci::is_fibonacci;
use mexly_numbers::integer::{is_negative, is_prime, isqrt};
use smallvec::SmallVec;

use super::Evaluator;
use super::arithmetic::of_negative;
use crate::limits::LARGEST_PARTITIONED;
use crate::ranges::{RangeEnds, are_constant, merged};
use crate::{Cond, Expr, Loop, LoopSource, Range, RowExpr, Set};

pub(crate) type Flow = ControlFlow<()>;
pub(super) type SetMember = SmallVec<[Int; 2]>;

/// What a walk over a set comes to next.
#[derive(Clone, Copy)]
pub(crate) enum SetStep<'a> {
    Member(&'a [Int]),
    /// No member, but no later member is smaller in any coordinate. A filter that never holds again
    /// would otherwise keep a loop from reaching its cutoff.
    Floor(&'a [Int]),
}

pub(super) type SetVisitor<'v, 'a> = dyn FnMut(&mut Evaluator<'a>, SetStep<'_>) -> Result<Flow> + 'v;
type LoopBody<'v, 'a> = dyn FnMut(&mut Evaluator<'a>) -> Result<()> + 'v;

impl<'a> Evaluator<'a> {
    /// Visits the members in increasing order, until `visit` returns false.
    pub fn for_each_member(&mut self, set: &Set, mut visit: impl FnMut(&[Int]) -> Result<bool>) -> Result<()> {
        self.walk(set, &mut |_, step| match step {
            SetStep::Member(member) if !visit(member)? => Ok(Break(())),
            _ => Ok(Continue(())),
        })
        .map(drop)
    }

    /// Visits, in increasing order, the members whose first coordinate is at most `last`.
    pub fn for_each_member_up_to(
        &mut self,
        set: &Set,
        last: &Int,
        mut visit: impl FnMut(&[Int]) -> Result<()>,
    ) -> Result<()> {
        self.walk(set, &mut |_, step| match step {
            SetStep::Member([first, ..]) | SetStep::Floor([first, ..]) if first > last => Ok(Break(())),
            SetStep::Member(member) => visit(member).map(Continue),
            SetStep::Floor(_) => Ok(Continue(())),
        })
        .map(drop)
    }

    pub fn contains(&mut self, set: &Set, member: &[Int]) -> Result<bool> {
        let Some(n) = member.first() else { return Ok(false) };
        Ok(match set {
            Set::Ranges(ranges) => {
                // Constant ranges are sorted, so only one can hold the number.
                let at = || ranges.partition_point(|range| range.first.constant() <= Some(n)).saturating_sub(1);
                let (skipped, candidates) = if are_constant(ranges) { (at(), 1) } else { (0, ranges.len()) };
                let bounds = self.holding(|this| this.bounds(ranges.iter().skip(skipped).take(candidates)))?;
                bounds.iter().any(|(first, last)| first <= n && last.as_ref().is_none_or(|last| n <= last))
            }
            Set::Squares => !n.is_zero() && isqrt(n).is_some_and(|root| &root * &root == *n),
            Set::Primes => !is_negative(n) && is_prime(machine_word(n, "test whether a number is prime")?),
            Set::Fibonacci => is_fibonacci(n),
            Set::Beatty(slope) => slope.beatty_index(n).is_some(),
            Set::Divisors(of) => {
                let of = self.natural(of, "divisors")?;
                *n >= Int::ONE && !of.is_zero() && (of % n).is_zero()
            }
            _ => {
                let mut found = false;
                self.for_each_member_up_to(set, n, |candidate| {
                    found |= candidate == member;
                    Ok(())
                })?;
                found
            }
        })
    }

    /// Runs `body` for each turn of finite loops that passes `filter`.
    pub(crate) fn for_each_turn(&mut self, loops: &[Loop], filter: &Cond, body: &mut LoopBody<'_, 'a>) -> Result<()> {
        let Some((outer, inner)) = loops.split_first() else {
            return if self.holds(filter)? { body(self) } else { Ok(()) };
        };
        self.run_loop(outer, &mut |this, _| this.for_each_turn(inner, filter, body).map(Continue)).map(drop)
    }

    /// Walks a loop's source, with its variables set for each step.
    pub(crate) fn run_loop(&mut self, each: &Loop, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        let holds_rows = each.binds_row();
        let mut bind = |this: &mut Self, step: SetStep<'_>| {
            let (SetStep::Member(values) | SetStep::Floor(values)) = step;
            if holds_rows {
                this.rows.resize(this.rows.len().max(each.slots[0] + 1), Vec::new());
                values.clone_into(&mut this.rows[each.slots[0]]);
            } else {
                this.set_all(&each.slots, values);
            }
            visit(this, step)
        };
        match &each.source {
            LoopSource::Set(set) => self.walk(set, &mut bind),
            LoopSource::Row(row) => self.holding(|this| this.row(row).and_then(|heaps| this.numbers(heaps, &mut bind))),
        }
    }

    pub(super) fn set_all(&mut self, slots: &[usize], values: &[Int]) {
        slots.iter().zip(values).for_each(|(&slot, value)| self.set(slot, value.clone()));
    }

    pub(crate) fn walk(&mut self, set: &Set, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        self.holding(|this| this.walk_members(set, visit))
    }

    fn walk_members(&mut self, set: &Set, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        let naturals = || (1u64..).map(Int::from);
        match set {
            Set::Ranges(ranges) if are_constant(ranges) => {
                let bounds = ranges.iter().filter_map(|range| {
                    Some((range.first.constant()?.clone(), range.last.as_ref().and_then(Expr::constant).cloned()))
                });
                self.numbers(bounds.flat_map(upward), visit)
            }
            Set::Ranges(ranges) => {
                let bounds = merged(self.bounds(ranges.iter())?);
                self.numbers(bounds.into_iter().flat_map(upward), visit)
            }
            Set::Vectors(vectors) => {
                let members = vectors.iter().map(|vector| self.held(vector)).collect::<Result<_>>()?;
                self.in_order(members, visit)
            }
            Set::Squares => self.numbers(naturals().map(|n| &n * &n), visit),
            Set::Primes => self.numbers((2..).filter(|&n| is_prime(n)).map(Int::from), visit),
            Set::Fibonacci => {
                let pairs = std::iter::successors(Some((Int::ONE, Int::from(2))), |(a, b)| Some((b.clone(), a + b)));
                self.numbers(pairs.map(|(a, _)| a), visit)
            }
            Set::Beatty(slope) => self.numbers(naturals().map(|n| slope.floor_times(&n)), visit),
            Set::Divisors(of) => self.divisors(of).and_then(|divisors| self.numbers(divisors, visit)),
            Set::Digits(of) => {
                let digits = self.natural(of, "digits")?.to_string();
                self.numbers((0..10).filter(|digit| digits.contains(char::from(b'0' + digit))).map(Int::from), visit)
            }
            Set::Computed(computed) if set.is_endless() => self.endless(computed, visit),
            Set::Computed(computed) => {
                let members = self.gather(&computed.loops, &computed.filter, |this| this.held(&computed.member))?;
                self.in_order(members, visit)
            }
            Set::Recurrence(recurrence) => self.recurrence(recurrence, visit),
            Set::Between(low, high) => self.between(low, high, visit),
            Set::Partitions { total, are_distinct } => {
                let total =
                    u32::try_from(self.natural(total, "partitions")?).ok().filter(|&n| n <= LARGEST_PARTITIONED);
                let refusal = || Error::too_large(format!("mexly lists partitions only up to {LARGEST_PARTITIONED}"));
                self.members(partitions(total.ok_or_else(refusal)?, u32::from(*are_distinct)), visit)
            }
        }
    }

    fn members(&mut self, members: impl Iterator<Item: AsRef<[Int]>>, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        for member in members {
            self.step()?;
            self.heed_limits(member.as_ref().len())?;
            if visit(self, SetStep::Member(member.as_ref()))?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = Int>, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        self.members(numbers.into_iter().map(|number| [number]), visit)
    }

    /// A member that goes into a list.
    fn held(&mut self, exprs: &[Expr]) -> Result<SetMember> {
        self.hold(size_of::<SetMember>() - size_of::<Int>())?;
        exprs.iter().map(|expr| self.held_int(expr)).collect()
    }

    fn in_order(&mut self, mut members: Vec<SetMember>, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        members.sort_unstable();
        members.dedup();
        self.members(members.into_iter(), visit)
    }

    pub(crate) fn bounds<'r>(&mut self, ranges: impl Iterator<Item = &'r Range>) -> Result<Vec<RangeEnds>> {
        let mut end = |expr| self.held_int(expr);
        ranges.map(|range| Ok((end(&range.first)?, range.last.as_ref().map(&mut end).transpose()?))).collect()
    }

    fn natural(&mut self, expr: &Expr, function: &str) -> Result<Int> {
        self.int(expr).and_then(|n| if is_negative(&n) { Err(of_negative(function)) } else { Ok(n) })
    }

    fn divisors(&mut self, of: &Expr) -> Result<Vec<Int>> {
        let mut rest = machine_word(&self.natural(of, "divisors")?, "list the divisors of a number")?;
        let mut divisors = if rest == 0 { Vec::new() } else { vec![1u64] };
        let mut factor = 1;
        while rest > 1 {
            factor = if is_prime(rest) { rest } else { factor + 1 };
            while !rest.is_multiple_of(factor) {
                self.step()?;
                factor += 1 + factor % 2;
            }
            let without_factor = divisors.len();
            while rest.is_multiple_of(factor) {
                rest /= factor;
                let lower = divisors.len() - without_factor;
                divisors.extend_from_within(lower..);
                divisors[lower + without_factor..].iter_mut().for_each(|divisor| *divisor *= factor);
            }
        }
        divisors.sort_unstable();
        Ok(divisors.into_iter().map(Int::from).collect())
    }

    fn between(&mut self, low: &RowExpr, high: &RowExpr, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        let (low, high) = (self.row(low)?, self.row(high)?);
        if low.len() != high.len() {
            return Err(Error::input(format!("`between` got rows of {} and {} heaps", low.len(), high.len())));
        }
        let first = low.iter().zip(&high).all(|(low, high)| low <= high).then(|| low.clone());
        let rows = std::iter::successors(first, |row| {
            let raised = row.iter().zip(&high).rposition(|(heap, high)| heap < high)?;
            Some([&row[..raised], &[&row[raised] + Int::ONE], &low[raised + 1..]].concat())
        });
        self.members(rows, visit)
    }
}

/// In lexicographic order, with each heap at least `gap` more than the one before it.
fn partitions(total: u32, gap: u32) -> impl Iterator<Item = Vec<Int>> {
    let completed = move |mut heaps: Vec<u32>, mut rest: u32, mut least: u32| {
        while rest >= 2 * least + gap {
            heaps.push(least);
            (rest, least) = (rest - least, least + gap);
        }
        heaps.extend((rest > 0).then_some(rest));
        heaps
    };
    let rows = std::iter::successors(Some(completed(Vec::new(), total, 1)), move |row| {
        let [kept @ .., raised, last] = &row[..] else { return None };
        Some(completed(kept.to_vec(), raised + last, raised + 1))
    });
    rows.map(|row| row.into_iter().map(Int::from).collect())
}

fn upward((first, last): RangeEnds) -> impl Iterator<Item = Int> {
    std::iter::successors(Some(first), |n| Some(n + Int::ONE))
        .take_while(move |n| last.as_ref().is_none_or(|last| n <= last))
}

fn machine_word(n: &Int, task: &str) -> Result<u64> {
    u64::try_from(n).map_err(|_| Error::too_large(format!("mexly can {task} only below 2^64")))
}
