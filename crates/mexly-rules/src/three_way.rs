//! Recognises a move that takes a fixed amount from one heap, and splits the rest in three in every way.
//!
//! The last two loops of the rule are read in terms of the parts x, y and z. Each bound and test is then a linear
//! inequality, which holds wherever `least <= x <= y <= z` if it holds at the corner of that cone and along its edges.

use std::collections::BTreeMap;

use mexly_numbers::Int;
use mexly_numbers::integer::is_negative;

use crate::{Expr, Function, Loop, LoopSource, MoveRule, Operator, Range, Set};

/// The most turns of the outer loops, which choose the amount.
const MOST_TURNS: usize = 1000;
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// At every heap: take `taken`, and leave any three heaps of at least `least_part`. The two are not both 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ThreeWaySplit {
    pub taken: u32,
    pub least_part: u32,
}

/// Multiples of three unknowns, and a constant.
#[derive(Clone, Default)]
struct Form([Int; 3], Int);

/// The heap, and the loop variables by their slots.
#[derive(Clone, Default)]
struct Scope {
    heap: Form,
    variables: BTreeMap<usize, Form>,
}

impl MoveRule {
    /// All that this rule does in a game of one heap, if it is seen to make such splits and no other move.
    pub fn three_way_splits(&self) -> Option<Vec<ThreeWaySplit>> {
        let is_single = self.result.iter().all(|part| part.copies.constant() == Some(&Int::ONE));
        let (outer, [a, b]) = self.loops.split_last_chunk().filter(|_| self.result.len() == 3 && is_single)?;
        let mut scopes = vec![Scope { heap: Form::unknown(0), ..Scope::default() }];
        for (slot, ranges) in outer.iter().map(ranges_of).collect::<Option<Vec<_>>>()? {
            for scope in std::mem::take(&mut scopes) {
                for Range { first, last } in ranges {
                    let end = |end| i64::try_from(scope.form(end)?.constant()?).ok();
                    for value in end(first)?..=end(last.as_ref()?)? {
                        scopes.push(scope.clone().with(slot, Form::number(value)));
                        (scopes.len() <= MOST_TURNS).then_some(())?;
                    }
                }
            }
        }
        let ((a, [of_a]), (b, [of_b])) = (ranges_of(a)?, ranges_of(b)?) else { return None };
        let mut inequalities = Vec::new();
        for (slot, Range { first, last }) in [(a, of_a), (b, of_b)] {
            inequalities.push([Expr::Variable(slot), first.clone()]);
            inequalities.extend(last.iter().map(|last| [last.clone(), Expr::Variable(slot)]));
        }
        for test in self.guard.conjuncts() {
            inequalities.extend(test.inequalities()?);
        }
        scopes.into_iter().map(|scope| self.split(scope, [a, b], &inequalities)).collect()
    }

    fn split(&self, scope: Scope, [a, b]: [usize; 2], inequalities: &[[Expr; 2]]) -> Option<ThreeWaySplit> {
        // First the unknowns are the heap, a and b.
        let scope = scope.with(a, Form::unknown(1)).with(b, Form::unknown(2));
        let [x, y, z] = [0, 1, 2].map(|at| scope.form(&self.result[at].coordinates[0]));
        let (x, y, z) = (x?, y?, z?);
        let taken = u32::try_from(scope.heap.minus(&x).minus(&y).minus(&z).constant()?).ok()?;
        let determinant = &x.0[1] * &y.0[2] - &x.0[2] * &y.0[1];
        (determinant.is_one() || determinant == Int::NEG_ONE).then_some(())?;

        // Then they are the parts, which give a and b by Cramer's rule.
        let heap = Form([Int::ONE; 3], taken.into());
        let rest =
            |at, part: &Form| Form::unknown(at).minus(&heap.times(&part.0[0])).minus(&Form::number(part.1.clone()));
        let (of_x, of_y) = (rest(0, &x).times(&determinant), rest(1, &y).times(&determinant));
        let scope = Scope { heap, ..scope }
            .with(a, of_x.times(&y.0[2]).minus(&of_y.times(&x.0[2])))
            .with(b, of_y.times(&x.0[1]).minus(&of_x.times(&y.0[1])));
        let slacks = inequalities.iter().map(|[big, small]| scope.slack(big, small)).collect::<Option<Vec<_>>>()?;

        let least = least_part(&slacks);
        let holds_in = |[low, middle, high]: &[usize; 3], Form(times, constant): &Form| {
            let edges = [times[*high].clone(), &times[*high] + &times[*middle]];
            let diagonal = &edges[1] + &times[*low];
            !edges.iter().chain([&diagonal, &(&diagonal * &least + constant)]).any(is_negative)
        };
        let has_all = ORDERS.iter().any(|order| slacks.iter().all(|slack| holds_in(order, slack)));
        let least_part = u32::try_from(least).ok()?;
        (has_all && (taken, least_part) != (0, 0)).then_some(ThreeWaySplit { taken, least_part })
    }
}

/// A bound below every part, from the inequalities that compare a part with a number or with another part.
fn least_part(slacks: &[Form]) -> Int {
    let mut least = [Int::ZERO; 3];
    for slack in [slacks; 3].into_iter().flatten() {
        for [part, other, _] in ORDERS {
            let beyond = slack.minus(&Form::unknown(part));
            let bound = match (beyond.constant(), beyond.plus(&Form::unknown(other)).constant()) {
                (Some(constant), _) => -constant,
                (_, Some(constant)) => &least[other] - constant,
                _ => continue,
            };
            least[part] = bound.max(least[part].clone());
        }
    }
    least.into_iter().min().unwrap_or_default()
}

fn ranges_of(each: &Loop) -> Option<(usize, &[Range])> {
    let (&[slot], LoopSource::Set(Set::Ranges(ranges))) = (&each.slots[..], &each.source) else { return None };
    Some((slot, ranges))
}

impl Scope {
    fn with(mut self, slot: usize, form: Form) -> Self {
        self.variables.insert(slot, form);
        self
    }

    fn form(&self, expr: &Expr) -> Option<Form> {
        match expr {
            Expr::Int(value) => Some(Form::number(value.clone())),
            Expr::Coordinate(_) => Some(self.heap.clone()),
            Expr::Variable(slot) => self.variables.get(slot).cloned(),
            Expr::Unary(Function::Negate, a) => Some(Form::default().minus(&self.form(a)?)),
            Expr::Binary(Operator::Add, a, b) => Some(self.form(a)?.plus(&self.form(b)?)),
            Expr::Binary(Operator::Subtract, a, b) => Some(self.form(a)?.minus(&self.form(b)?)),
            Expr::Binary(Operator::Multiply, a, b) if let Some(factor) = a.constant() => {
                Some(self.form(b)?.times(factor))
            }
            Expr::Binary(Operator::Multiply, a, b) => Some(self.form(a)?.times(b.constant()?)),
            _ => None,
        }
    }

    /// A form that is at least 0 just where `big >= small`.
    fn slack(&self, big: &Expr, small: &Expr) -> Option<Form> {
        let Expr::Binary(Operator::Divide, dividend, divisor) = big else {
            return Some(self.form(big)?.minus(&self.form(small)?));
        };
        let divisor = divisor.constant().filter(|&divisor| *divisor > Int::ZERO)?;
        Some(self.form(dividend)?.minus(&self.form(small)?.times(divisor)))
    }
}

impl Form {
    fn number(value: impl Into<Int>) -> Self {
        Self(Default::default(), value.into())
    }

    fn unknown(index: usize) -> Self {
        Self(std::array::from_fn(|at| u8::from(at == index).into()), Int::ZERO)
    }

    fn constant(&self) -> Option<Int> {
        self.0.iter().all(Int::is_zero).then(|| self.1.clone())
    }

    fn plus(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| &self.0[at] + &other.0[at]), &self.1 + &other.1)
    }

    fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Int::NEG_ONE))
    }

    fn times(&self, factor: &Int) -> Self {
        Self(self.0.each_ref().map(|own| own * factor), &self.1 * factor)
    }
}
