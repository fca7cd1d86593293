//! Whether some rules are N-heap Wythoff, however they are spelled.
//!
//! Every way to take amounts from a row of one or more heaps is in one of six classes. A class writes its numbers as
//! sums of unknown natural numbers, and each rule is evaluated on those sums. A comparison that could go either way
//! splits the class in two. Whatever is not understood, and so whatever could fail in play, refuses the rules.

use std::array::from_fn;
use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::{Add, Sub};

use mexly_rules::{Cond, Expr, Fold, Function, Loop, LoopSource, MoveRule, Operator, Play, Range, RowExpr, Rules, Set};

/// Rules that take more steps than this to read are refused.
const MOST_STEPS: u32 = 50_000;
/// So are rules that reach a larger multiple. Sums of that many such multiples are far from wrapping.
const LARGEST_MULTIPLE: i128 = 1 << 100;

/// A constant, and then a multiple of each unknown. The unknowns from [`OF_ONE_HEAP`] on differ from heap to heap.
#[derive(Clone, Copy, PartialEq, Eq)]
struct LinearSum([i128; 15]);

const OF_ONE_HEAP: usize = 10;
const ZERO: LinearSum = LinearSum([0; 15]);
const ONE: LinearSum = LinearSum([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);

/// A row, by its number at the chosen heap, and at any heap of each of two other kinds.
type ByKind = [LinearSum; 3];

/// Some ways to take amounts from a row. The chosen heap is the only one that changes, or one that loses most.
#[derive(Clone)]
struct MoveClass {
    /// Whether these are moves of N-heap Wythoff. `None` if they leave a negative heap, which is no move in any game.
    is_move: Option<bool>,
    /// How many heaps are of each kind.
    counts: ByKind,
    indices: ByKind,
    heaps: ByKind,
    amounts: ByKind,
    /// Of all the amounts.
    total: LinearSum,
    nim_sum: LinearSum,
    /// None of these is negative.
    facts: Vec<LinearSum>,
}

/// What a loop's variable stands for: the chosen heap's index, amount or remainder, or the row of all of those.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Index,
    Amount,
    Remainder,
    Amounts,
    Remainders,
}

/// The answer depends on whether this sum is negative; or with `None`, the rule is not understood.
type Known<T> = Result<T, Option<Box<LinearSum>>>;

/// Evaluates one rule in one class.
#[derive(Clone, Copy)]
struct ClassEvaluator<'a> {
    class: &'a MoveClass,
    rule: &'a MoveRule,
    roles: &'a [Role],
    /// The variable of the innermost computed row. An outer one is hidden, as its heap would be taken for this one's.
    inner: Option<(usize, LinearSum)>,
    steps: &'a Cell<u32>,
}

/// True only if the position is one row of heaps, play is normal, and from every row that is not empty the rules
/// allow exactly the moves of the definition. Sorting the heaps changes nothing.
pub fn is_n_heap_wythoff(rules: &Rules) -> bool {
    let is_plain = rules.row.is_some()
        && rules.coordinates.is_empty()
        && rules.requirements.is_empty()
        && rules.endings.is_empty()
        && (rules.play, rules.block) == (Play::Normal, 0)
        && rules.moves.iter().all(|rule| rule.player.is_none() && !rule.splits());
    is_plain && compare_moves(&rules.moves).is_some()
}

fn compare_moves(moves: &[MoveRule]) -> Option<()> {
    use Role::{Amount, Amounts, Index, Remainder, Remainders};
    let one_loop: [&[Role]; 3] = [&[Amounts], &[Remainders], &[Index]];
    let two_loops: [&[Role]; 4] = [&[Index, Amount], &[Amount, Index], &[Index, Remainder], &[Remainder, Index]];
    let (mut classes, steps) = (classes(), &Cell::new(0));
    let reading = |rule| {
        let fits = |roles, class| ClassEvaluator { class, rule, roles, inner: None, steps }.fits() == Ok(true);
        let mut readings = one_loop.into_iter().chain(two_loops);
        readings.find(|roles| classes.iter().all(|class| fits(roles, class))).map(|roles| (rule, roles))
    };
    let moves = moves.iter().map(reading).collect::<Option<Vec<_>>>()?;
    while let Some(class) = classes.pop() {
        let allows = |&(rule, roles)| ClassEvaluator { class: &class, rule, roles, inner: None, steps }.allows();
        match moves.iter().try_fold(false, |some, rule| Known::Ok(some | allows(rule)?)) {
            Ok(is_allowed) if class.is_move == Some(!is_allowed) => return None,
            Ok(_) => {}
            Err(open) => {
                let (open, facts) = (*open?, &class.facts[..]);
                let given = |fact| MoveClass { facts: [facts, &[fact]].concat(), ..class };
                classes.extend([open, ZERO - ONE - open].map(given));
            }
        }
    }
    Some(())
}

/// Unknowns 1 and 2 are kept for [`ClassEvaluator::fold`].
fn classes() -> Vec<MoveClass> {
    let [more, rest, before, after, changed, other_amounts, xor] = from_fn(|place| unknown(3 + place));
    let [place_a, place_b, rest_a, rest_b, amount_a] = from_fn(|place| unknown(OF_ONE_HEAP + place));
    let (some, index) = (ONE + more, ONE + before);
    // The other kinds are the heaps before the chosen one, and those after it.
    let one_heap = |is_move, heap, amount| MoveClass {
        is_move,
        counts: [ONE, before, after],
        indices: [index, index - ONE - place_a, index + ONE + place_b],
        heaps: [heap, rest_a, rest_b],
        amounts: [amount, ZERO, ZERO],
        total: amount,
        nim_sum: amount,
        facts: vec![ZERO],
    };
    // The other kinds are the other heaps that change, and those that do not.
    let several_heaps = |is_move, nim_sum| MoveClass {
        is_move,
        counts: [ONE, ONE + changed, after],
        indices: [index, ONE + place_a, ONE + place_b],
        heaps: [some + rest, ONE + amount_a + rest_a, rest_b],
        amounts: [some, ONE + amount_a, ZERO],
        total: some + ONE + other_amounts,
        nim_sum,
        facts: vec![ZERO],
    };
    vec![
        one_heap(Some(false), rest, ZERO - some),
        one_heap(Some(false), rest, ZERO),
        one_heap(Some(true), some + rest, some),
        one_heap(None, rest, rest + some),
        several_heaps(Some(true), ZERO),
        several_heaps(Some(false), ONE + xor),
    ]
}

fn unknown(place: usize) -> LinearSum {
    LinearSum(from_fn(|other| (other == place).into()))
}

impl Add for LinearSum {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(from_fn(|place| self.0[place] + other.0[place]))
    }
}

impl Sub for LinearSum {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|place| self.0[place] - other.0[place]))
    }
}

impl MoveClass {
    fn remainders(&self) -> ByKind {
        from_fn(|kind| self.heaps[kind] - self.amounts[kind])
    }

    fn count(&self, is_counted: impl Fn(usize) -> bool) -> LinearSum {
        (0..3).filter(|&kind| is_counted(kind)).fold(ZERO, |count, kind| count + self.counts[kind])
    }

    fn shows_natural(&self, sum: LinearSum) -> bool {
        self.facts.iter().any(|&fact| (sum - fact).0.iter().all(|&multiple| multiple >= 0))
    }

    fn at_least(&self, a: LinearSum, b: LinearSum) -> Known<bool> {
        let is_one_question = (a - b).0[OF_ONE_HEAP..] == ZERO.0[OF_ONE_HEAP..];
        match (self.shows_natural(a - b), self.shows_natural(b - a - ONE)) {
            (false, false) => Err(is_one_question.then(|| Box::new(a - b))),
            (holds, _) => Ok(holds),
        }
    }

    /// Whether `accepts` holds of how `a` compares with `b`. It asks no more than it must.
    fn compare(&self, a: LinearSum, b: LinearSum, accepts: impl Fn(Ordering) -> bool) -> Known<bool> {
        let [less, equal, greater] = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(accepts);
        let differs = less != equal && !self.at_least(a, b)? || greater != equal && !self.at_least(b, a)?;
        Ok(equal != differs)
    }
}

impl ClassEvaluator<'_> {
    /// Whether the class holds any turns of the loops: one heap changes, or every heap loses from nothing to all.
    fn is_reached(&self) -> bool {
        let MoveClass { amounts, .. } = *self.class;
        if self.roles.contains(&Role::Index) {
            return amounts[1] == ZERO;
        }
        [amounts[0], self.class.remainders()[0]].iter().all(|&number| self.class.shows_natural(number))
    }

    /// Whether the variables have those roles. If they do in all classes, each turn of the loops is in some class.
    fn fits(&self) -> Known<bool> {
        if self.rule.loops.len() != self.roles.len() || !self.is_reached() {
            return Ok(self.rule.loops.len() == self.roles.len());
        }
        for (each, role) in self.rule.loops.iter().zip(self.roles) {
            let fits = match (role, &each.source) {
                (Role::Index, _) => self.is_every_index(each)?,
                (Role::Amount | Role::Remainder, LoopSource::Set(Set::Ranges(_))) => true,
                (Role::Amounts | Role::Remainders, LoopSource::Set(Set::Between(low, high))) => {
                    (self.row(low)?, self.row(high)?) == ([ZERO; 3], self.class.heaps)
                }
                _ => false,
            };
            if !fits {
                return Ok(false);
            }
        }
        // Without a variable for it, the chosen heap may become anything.
        let first = usize::from(self.roles == [Role::Index]);
        Ok(self.result()?[first..] == self.class.remainders()[first..])
    }

    /// Whether the rule allows the moves of the class.
    fn allows(&self) -> Known<bool> {
        let mut allows = self.is_reached();
        for each in &self.rule.loops {
            if let LoopSource::Set(Set::Ranges(ranges)) = &each.source {
                allows = allows && self.is_member(self.variable(each.slots[0])?[0], ranges)?;
            }
        }
        Ok(allows
            && self.holds(&self.rule.guard)?
            && self.class.compare(self.result()?[0], self.class.remainders()[0], Ordering::is_eq)?)
    }

    fn result(&self) -> Known<ByKind> {
        self.row(self.rule.result[0].row.as_ref().ok_or(None)?)
    }

    /// A row; or a number, three times.
    fn variable(&self, slot: usize) -> Known<ByKind> {
        if let Some((_, number)) = self.inner.filter(|inner| inner.0 == slot) {
            return Ok([number; 3]);
        }
        Ok(match self.roles[self.rule.loops.iter().position(|each| each.slots == [slot]).ok_or(None)?] {
            Role::Index => [self.class.indices[0]; 3],
            Role::Amount => [self.class.amounts[0]; 3],
            Role::Remainder => [self.class.remainders()[0]; 3],
            Role::Amounts => self.class.amounts,
            Role::Remainders => self.class.remainders(),
        })
    }

    fn is_every_index(&self, each: &Loop) -> Known<bool> {
        let Some(Range { first, last: Some(last) }) = each.only_range() else { return Ok(false) };
        Ok((self.number(first)?, self.number(last)?) == (ONE, self.class.count(|_| true)))
    }

    fn is_member(&self, number: LinearSum, ranges: &[Range]) -> Known<bool> {
        ranges.iter().try_fold(false, |is_found, Range { first, last }| {
            let (first, last) = (self.number(first)?, last.as_ref().map_or(Ok(number), |last| self.number(last))?);
            Ok(is_found || self.class.at_least(number, first)? && self.class.at_least(last, number)?)
        })
    }

    fn step(&self) -> Known<()> {
        self.steps.set(self.steps.get().saturating_add(1));
        if self.steps.get() > MOST_STEPS { Err(None) } else { Ok(()) }
    }

    fn holds(&self, condition: &Cond) -> Known<bool> {
        self.step()?;
        match condition {
            Cond::Constant(holds) => Ok(*holds),
            Cond::Compare(relation, a, b) => {
                self.class.compare(self.number(a)?, self.number(b)?, |order| relation.accepts(order))
            }
            Cond::Member(member, Set::Ranges(ranges)) if member.len() == 1 => {
                self.is_member(self.number(&member[0])?, ranges)
            }
            Cond::Not(inner) => Ok(!self.holds(inner)?),
            Cond::And(parts) => parts.iter().try_fold(true, |all, part| Ok(all && self.holds(part)?)),
            Cond::Or(parts) => parts.iter().try_fold(false, |any, part| Ok(any || self.holds(part)?)),
            _ => Err(None),
        }
    }

    fn number(&self, expr: &Expr) -> Known<LinearSum> {
        self.step()?;
        let sum = match expr {
            Expr::Int(number) => {
                let number = i64::try_from(number).map_err(|_| None)?;
                LinearSum(ONE.0.map(|one| one * i128::from(number)))
            }
            Expr::Variable(slot) => self.variable(*slot)?[0],
            Expr::Unary(Function::Negate, a) => ZERO - self.number(a)?,
            Expr::Binary(operator, a, b) => match (operator, self.number(a)?, self.number(b)?) {
                (Operator::Add, a, b) => a + b,
                (Operator::Subtract, a, b) => a - b,
                (Operator::Max, a, b) => [b, a][usize::from(self.class.at_least(a, b)?)],
                _ => return Err(None),
            },
            Expr::If(test, a, b) => self.number(if self.holds(test)? { a } else { b })?,
            Expr::Element(row, index) => {
                let index = self.number(index)?;
                self.row(row)?[self.class.indices.iter().position(|&known| known == index).ok_or(None)?]
            }
            Expr::Fold(Fold::Len, row) => {
                let row = self.filtered(row)?;
                self.class.count(|kind| row[kind].is_some())
            }
            Expr::Fold(fold, row) => self.fold(*fold, self.row(row)?)?,
            _ => return Err(None),
        };
        if sum.0.iter().all(|multiple| multiple.abs() <= LARGEST_MULTIPLE) { Ok(sum) } else { Err(None) }
    }

    fn fold(&self, fold: Fold, row: ByKind) -> Known<LinearSum> {
        let MoveClass { heaps, amounts, total, nim_sum, .. } = *self.class;
        let total_left = self.class.remainders()[0] + unknown(1);
        Ok(match fold {
            Fold::Sum if row == amounts => total,
            Fold::Sum if row == heaps => total_left + total,
            Fold::Sum if row == self.class.remainders() => total_left,
            Fold::Sum if row.iter().all(|bit| [ZERO, ONE].contains(bit)) => self.class.count(|kind| row[kind] == ONE),
            Fold::NimSum if row == amounts => nim_sum,
            Fold::Max if row == amounts && self.class.shows_natural(amounts[0]) => amounts[0],
            Fold::Max if row == heaps => heaps[0] + unknown(2),
            _ => return Err(None),
        })
    }

    fn row(&self, row: &RowExpr) -> Known<ByKind> {
        let [Some(chosen), Some(a), Some(b)] = self.filtered(row)? else { return Err(None) };
        Ok([chosen, a, b])
    }

    /// A row that may leave out the heaps of some kinds.
    fn filtered(&self, row: &RowExpr) -> Known<[Option<LinearSum>; 3]> {
        Ok(match row {
            RowExpr::Heaps => self.class.heaps.map(Some),
            RowExpr::Variable(slot) => self.variable(*slot)?.map(Some),
            RowExpr::Adjusted { row, index, amount } if self.number(index)? == self.class.indices[0] => {
                let [chosen, a, b] = self.row(row)?;
                [chosen + self.number(amount)?, a, b].map(Some)
            }
            RowExpr::Computed { element, loops, filter } if let [each @ Loop { slots, source }] = &loops[..] => {
                let outside = Self { inner: None, ..*self };
                let members = match source {
                    LoopSource::Row(row) => outside.row(row)?,
                    _ if outside.is_every_index(each)? => self.class.indices,
                    _ => return Err(None),
                };
                let [chosen, a, b] = members.map(|member| {
                    let inside = Self { inner: Some((slots[0], member)), ..*self };
                    inside.holds(filter)?.then(|| inside.number(element)).transpose()
                });
                [chosen?, a?, b?]
            }
            _ => return Err(None),
        })
    }
}
