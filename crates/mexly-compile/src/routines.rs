//! What a program calls on: the rarer arithmetic, lists of members, and the exact evaluator. `None` is a fault.

use mexly_context::{Cause, Context, Error, Result};
use mexly_numbers::Int;
use mexly_rules::{Evaluator, Expr, Function, Operator, Position, RowExpr, Rules, Set};

/// The most members of a set, or options of a position, that are listed one by one.
pub const MOST_LISTED: usize = 1 << 23;
/// Past this, testing one number costs less than marking a set's members.
const MOST_MARKED: i64 = 1 << 24;
/// Past this, to look for divisors takes too long to go without a look at the limits.
const MOST_FACTORED: u64 = 1 << 40;
const CALLS_BETWEEN_CHECKS: u32 = 1 << 12;

#[derive(PartialEq)]
pub(crate) enum Routine {
    Unary(Function),
    Binary(Operator),
    /// Lists the divisors of its argument, in any order.
    Divisors {
        list: usize,
    },
    /// Lists a set that is the same at all positions, at least as far as its argument.
    Extend {
        set: Set,
        list: usize,
    },
    /// Tests its argument, and may go on with the set's list of bits.
    Contains {
        set: Set,
        list: usize,
    },
    /// Its arguments are a bound on the members, the coordinates, and the variables in `slots`.
    Exact {
        task: ExactTask,
        slots: Vec<usize>,
    },
}

#[derive(PartialEq)]
pub(crate) enum ExactTask {
    Number(Expr),
    Members { set: Set, list: usize },
    Heaps { row: RowExpr, list: usize },
}

/// What one thread's routines keep between calls.
#[derive(Default)]
pub(crate) struct Lists {
    lists: Vec<List>,
    arguments: Vec<i64>,
    calls: u32,
    /// Roughly the nanoseconds that routines have taken.
    pub work: u64,
}

#[derive(Clone, Default)]
struct List {
    /// Bits; or else how far the set is listed, and then its members end to end.
    items: Vec<i64>,
    /// The least bound to which listing has failed.
    failed_at: Option<i64>,
    misses: i64,
}

/// Runs routines.
pub(crate) struct Host<'a> {
    pub routines: &'a [Routine],
    pub lists: &'a mut Lists,
    pub rules: &'a Rules,
    pub context: &'a Context,
}

impl Lists {
    pub fn new(count: usize) -> Self {
        Self { lists: vec![List::default(); count], ..Self::default() }
    }
}

impl Host<'_> {
    #[inline(always)]
    pub fn list(&self, list: usize) -> &[i64] {
        &self.lists.lists[list].items
    }

    #[inline(never)]
    pub fn call_with(&mut self, routine: usize, arguments: impl Iterator<Item = i64>) -> Option<i64> {
        let mut words = std::mem::take(&mut self.lists.arguments);
        words.clear();
        words.extend(arguments);
        let result = self.call(routine, &words);
        self.lists.arguments = words;
        result
    }

    #[inline]
    pub fn call(&mut self, routine: usize, arguments: &[i64]) -> Option<i64> {
        let (Lists { lists, calls, work, .. }, context, first) = (&mut *self.lists, self.context, arguments[0]);
        (*calls, *work) = (calls.wrapping_add(1), *work + 10);
        if calls.is_multiple_of(CALLS_BETWEEN_CHECKS) {
            context.check().ok()?;
        }
        match &self.routines[routine] {
            Routine::Unary(function) => unary(*function, first),
            Routine::Binary(operator) => binary(*operator, first, arguments[1]),
            Routine::Divisors { list } => {
                *work += first.unsigned_abs().isqrt() / 4;
                divisors(first.try_into().ok().filter(|&n| n < MOST_FACTORED)?, &mut lists[*list].items);
                Some(0)
            }
            Routine::Extend { set, list } => lists[*list].extend(set, first, context).map(|()| 0),
            Routine::Contains { set, list } => lists[*list].contains(set, first, context).map(i64::from),
            Routine::Exact { task, slots } => {
                let (coordinates, variables) = arguments[1..].split_at(arguments.len() - 1 - slots.len());
                let position: Position = coordinates.iter().map(|&number| number.into()).collect();
                let mut evaluator = Evaluator::new(self.rules, &position, context);
                slots.iter().zip(variables).for_each(|(&slot, &number)| evaluator.set(slot, number.into()));
                let (list, items) = match task {
                    ExactTask::Number(expr) => {
                        *work += 300;
                        return evaluator.int(expr).ok()?.try_into().ok();
                    }
                    ExactTask::Members { set, list } => (list, members(&mut evaluator, set, first, context).ok()?),
                    ExactTask::Heaps { row, list } => {
                        let heaps = [Int::ZERO].into_iter().chain(evaluator.row(row).ok()?);
                        (list, heaps.map(|heap| heap.try_into().ok()).collect::<Option<_>>()?)
                    }
                };
                *work += 100 * items.len() as u64;
                lists[*list].items = items;
                Some(0)
            }
        }
    }
}

impl List {
    fn extend(&mut self, set: &Set, bound: i64, context: &Context) -> Option<()> {
        let reach = self.items.first().copied().unwrap_or(0);
        self.items = self.further(set, bound, reach, context)?;
        Some(())
    }

    /// The members up to `bound` at least. It goes twice as far as `reach`, or else halfway to where it has failed.
    fn further(&mut self, set: &Set, bound: i64, reach: i64, context: &Context) -> Option<Vec<i64>> {
        while self.failed_at.is_none_or(|failed| bound < failed) {
            let safe = self.failed_at.map_or(i64::MAX, |failed| bound.midpoint(failed - 1));
            let last = bound.max(reach.saturating_mul(2).min(safe));
            match members(&mut Evaluator::closed(context), set, last, context) {
                Ok(items) => return Some(items),
                Err(error) if is_interruption(&error) => break,
                Err(_) => self.failed_at = Some(last),
            }
        }
        None
    }

    fn contains(&mut self, set: &Set, number: i64, context: &Context) -> Option<bool> {
        self.misses += 1;
        // To test a computed set is to list it. The others are marked once enough tests have missed.
        let is_due = matches!(set, Set::Computed(_) | Set::Recurrence(_)) || self.misses * 16 > number;
        let reach = 64 * self.items.len() as i64;
        if is_due
            && (0..MOST_MARKED).contains(&number)
            && let Some(listed) = self.further(set, number | 63, reach, context)
        {
            self.items = vec![0; (listed[0] as usize + 1) / 64];
            for member in listed[1..].iter().filter_map(|&member| usize::try_from(member).ok()) {
                self.items.get_mut(member / 64).into_iter().for_each(|word| *word |= 1 << (member % 64));
            }
        }
        Evaluator::closed(context).contains(set, &[number.into()]).ok()
    }
}

/// Whether an error says nothing of the rules, but only that work must stop.
pub(crate) fn is_interruption(error: &Error) -> bool {
    matches!(error.cause(), Some(Cause::Time(_) | Cause::Cancelled | Cause::Effort))
}

/// How many numbers one list may have. It takes an eighth of the memory at most.
pub fn room_to_list(context: &Context) -> usize {
    usize::try_from(context.memory_limit() / 64).map_or(MOST_LISTED, |room| room.min(MOST_LISTED))
}

pub(crate) fn too_many() -> Error {
    Error::too_large("too many numbers to list")
}

/// `last`, and then the members whose first coordinate is at most that.
fn members(evaluator: &mut Evaluator<'_>, set: &Set, last: i64, context: &Context) -> Result<Vec<i64>> {
    let (mut items, room) = (vec![last], room_to_list(context));
    let mut keep = |member: &[Int]| {
        for number in member {
            items.push(number.try_into().ok().filter(|_| items.len() <= room).ok_or_else(too_many)?);
        }
        Ok(())
    };
    match last {
        // Without a bound, a member that fits no word is still a member.
        i64::MAX if set.is_endless() => return Err(too_many()),
        i64::MAX => evaluator.for_each_member(set, |member| keep(member).map(|()| true))?,
        _ => evaluator.for_each_member_up_to(set, &last.into(), keep)?,
    }
    Ok(items)
}

fn divisors(mut rest: u64, items: &mut Vec<i64>) {
    items.clear();
    items.extend([0].into_iter().chain((rest > 0).then_some(1)));
    // Past 3, only the neighbours of multiples of 6 are tried.
    let (mut factor, mut step) = (2, 1);
    while rest > 1 {
        if factor * factor > rest {
            factor = rest;
        }
        let without_factor = items.len() - 1;
        while rest.is_multiple_of(factor) {
            rest /= factor;
            (0..without_factor).for_each(|_| items.push(items[items.len() - without_factor] * factor as i64));
        }
        (factor, step) = (factor + step, if factor < 5 { 2 } else { 6 - step });
    }
}

fn unary(function: Function, n: i64) -> Option<i64> {
    match function {
        Function::Isqrt => n.checked_isqrt(),
        Function::BitLength => (n >= 0).then(|| (64 - n.leading_zeros()).into()),
        // F(92) is the last that fits.
        Function::Fib => (0..=92).contains(&n).then(|| (0..n).fold((1, 0), |(before, f), _| (f, before + f)).1),
        Function::Negate | Function::Abs => function.apply(n.into()).ok()?.try_into().ok(),
    }
}

fn binary(operator: Operator, a: i64, b: i64) -> Option<i64> {
    let rounds_up = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
    match operator {
        Operator::Divide => Some(a.checked_div(b)? - i64::from(rounds_up(a % b))),
        Operator::Remainder => a.checked_rem(b).map(|remainder| remainder + if rounds_up(remainder) { b } else { 0 }),
        Operator::Power => a.checked_pow(b.try_into().ok()?),
        Operator::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
        Operator::Valuation if a != 0 && b >= 2 => {
            let quotients = std::iter::successors(Some(a), |rest| (rest % b == 0).then_some(rest / b));
            Some(if b == 2 { a.trailing_zeros().into() } else { quotients.count() as i64 - 1 })
        }
        Operator::DigitSum if a >= 0 && b == 2 => Some(a.count_ones().into()),
        Operator::DigitSum if a >= 0 && b > 2 => {
            Some(std::iter::successors(Some(a), |&rest| (rest >= b).then(|| rest / b)).map(|rest| rest % b).sum())
        }
        _ => operator.apply(a.into(), b.into()).ok()?.try_into().ok(),
    }
}

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}
