//! Shows that the moves from every large heap follow one pattern, however the rules are spelled.
//!
//! Write a heap as n = 2m + parity, and a move as what it leaves in its first part, x. If every bound
//! and condition is affine, and can change its truth only where x is a fixed distance from 0, m or
//! 2m, then a larger m merely stretches the gaps between those three places. One heap of each parity
//! beyond the horizon then shows the moves of them all.

use mexly_rules::{Cond, Expr, Function, Loop, LoopSource, MoveRule, Operator, Relation, Rules, Set};

/// The largest distance allowed: the heaps below the horizon are left to the plain move generator.
const MOST_REACH: i64 = 1100;
/// How many turns of constant loops are unrolled, in all.
const MOST_TURNS: usize = 20_000;

/// A heap size from which on the moves of each parity follow one pattern. The pattern has no
/// feature between a quarter of this size and the middle of the heap.
pub(super) fn horizon(rules: &Rules) -> Option<usize> {
    let mut walk = HorizonFinder { parity: 0, slots: vec![None; rules.slots], bounds: Vec::new(), reach: 0, turns: 0 };
    for parity in [0, 1] {
        walk.parity = parity;
        let mut endings = Vec::new();
        rules.endings.iter().try_for_each(|ending| walk.comparisons(&ending.condition, &mut endings))?;
        endings.into_iter().try_for_each(|form| walk.note(form.0[CONSTANT]))?;
        rules.moves.iter().try_for_each(|rule| walk.descend(rule, &rule.loops, FIRST))?;
    }
    Some(4 * walk.reach as usize + 16)
}

/// The coefficients of 1, of m, and of the variables of at most two loops that grow with the heap.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Affine([i64; 4]);

const CONSTANT: usize = 0;
const HALF: usize = 1;
const FIRST: usize = 2;
const SECOND: usize = 3;

impl Affine {
    const ZERO: Self = Self([0; 4]);

    fn term(index: usize, coefficient: i64) -> Self {
        let mut form = Self::ZERO;
        form.0[index] = coefficient;
        form
    }

    fn constant(self) -> Option<i64> {
        (self.0[HALF..] == [0; 3]).then_some(self.0[CONSTANT])
    }

    /// `self + factor * other`, unless a coefficient grows out of all proportion.
    fn plus(mut self, factor: i64, other: Self) -> Option<Self> {
        for (own, added) in self.0.iter_mut().zip(other.0) {
            *own = factor.checked_mul(added)?.checked_add(*own).filter(|sum| sum.unsigned_abs() < 1 << 40)?;
        }
        Some(self)
    }

    /// Removes a variable by means of `equation == 0`, where its coefficient is 1 or -1.
    fn eliminate(self, variable: usize, equation: Self) -> Option<Self> {
        self.plus(-self.0[variable] * equation.0[variable], equation)
    }
}

struct HorizonFinder {
    parity: i64,
    slots: Vec<Option<Affine>>,
    /// The forms whose signs bound the enclosing loops.
    bounds: Vec<Affine>,
    /// The largest distance from 0, m or 2m at which anything changes.
    reach: i64,
    turns: usize,
}

impl HorizonFinder {
    fn heap(&self) -> Affine {
        Affine([self.parity, 2, 0, 0])
    }

    fn note(&mut self, distance: i64) -> Option<()> {
        self.reach = self.reach.max(distance.abs());
        (self.reach <= MOST_REACH).then_some(())
    }

    fn affine(&self, expr: &Expr) -> Option<Affine> {
        let scaled = |factor, form| Affine::ZERO.plus(factor, form);
        match expr {
            Expr::Int(value) => scaled(i64::try_from(value).ok()?, Affine::term(CONSTANT, 1)),
            Expr::Coordinate(_) => Some(self.heap()),
            Expr::Variable(slot) => self.slots[*slot],
            Expr::Unary(Function::Negate, operand) => scaled(-1, self.affine(operand)?),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.affine(left)?, self.affine(right)?);
                let divided = || {
                    let divisor = right.constant().filter(|&divisor| divisor > 0)?;
                    let is_even = left.0[HALF..].iter().all(|coefficient| coefficient % divisor == 0);
                    is_even.then(|| (Affine(left.0.map(|term| term.div_euclid(divisor))), divisor))
                };
                match operator {
                    Operator::Add => left.plus(1, right),
                    Operator::Subtract => left.plus(-1, right),
                    Operator::Multiply => match left.constant() {
                        Some(factor) => scaled(factor, right),
                        None => scaled(right.constant()?, left),
                    },
                    Operator::Divide => divided().map(|(quotient, _)| quotient),
                    Operator::Remainder => divided().and_then(|(quotient, divisor)| left.plus(-divisor, quotient)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn difference(&self, left: &Expr, right: &Expr) -> Option<Affine> {
        self.affine(left)?.plus(-1, self.affine(right)?)
    }

    /// Collects forms whose signs together decide the condition.
    fn comparisons(&self, condition: &Cond, forms: &mut Vec<Affine>) -> Option<()> {
        match condition {
            Cond::Constant(_) => {}
            Cond::Compare(_, left, right) => forms.push(self.difference(left, right)?),
            Cond::Member(members, Set::Ranges(ranges)) => {
                for end in ranges.iter().flat_map(|range| range.last.iter().chain([&range.first])) {
                    forms.push(self.difference(members.first()?, end)?);
                }
            }
            Cond::Not(inner) => self.comparisons(inner, forms)?,
            Cond::And(all) | Cond::Or(all) => all.iter().try_for_each(|inner| self.comparisons(inner, forms))?,
            Cond::Sign(..) | Cond::Member(..) => return None,
        }
        Some(())
    }

    /// A form that the guard requires to be 0, and that fixes the second variable.
    fn equation(&self, guard: &Cond) -> Option<Affine> {
        match guard {
            Cond::Compare(Relation::Equal, left, right) => {
                self.difference(left, right).filter(|form| form.0[SECOND].abs() == 1)
            }
            Cond::And(all) => all.iter().find_map(|inner| self.equation(inner)),
            _ => None,
        }
    }

    /// Unrolls loops of a fixed length, and gives each other loop the variable `free`.
    fn descend(&mut self, rule: &MoveRule, loops: &[Loop], free: usize) -> Option<()> {
        self.turns += 1;
        if self.turns > MOST_TURNS {
            return None;
        }
        let Some((outer, inner)) = loops.split_first() else { return self.inspect(rule, free) };
        let (LoopSource::Set(Set::Ranges(ranges)), &[slot]) = (&outer.source, outer.slots.as_slice()) else {
            return None;
        };
        for range in ranges.iter() {
            let first = self.affine(&range.first)?;
            let last = range.last.as_ref().map_or(Some(None), |last| self.affine(last).map(Some))?;
            if let Some(span) = last.and_then(|last| last.plus(-1, first)?.constant()) {
                for step in 0..=span {
                    self.slots[slot] = Some(first.plus(step, Affine::term(CONSTANT, 1))?);
                    self.descend(rule, inner, free)?;
                }
            } else {
                let variable = (free <= SECOND).then(|| Affine::term(free, 1))?;
                let enclosing = self.bounds.len();
                for end in last.into_iter().chain([first]) {
                    self.bounds.push(variable.plus(-1, end)?);
                }
                self.slots[slot] = Some(variable);
                self.descend(rule, inner, free + 1)?;
                self.bounds.truncate(enclosing);
            }
        }
        Some(())
    }

    /// Notes where the moves of one unrolled turn begin and end.
    fn inspect(&mut self, rule: &MoveRule, free: usize) -> Option<()> {
        let mut parts = Vec::new();
        for part in &rule.result {
            (self.affine(part.copies.count()?)?.constant()? == 1).then_some(())?;
            parts.push(self.affine(part.coordinates.first()?)?);
        }
        let mut forms = self.bounds.clone();
        self.comparisons(&rule.guard, &mut forms)?;
        if free > SECOND {
            let equation = self.equation(&rule.guard)?;
            for form in forms.iter_mut().chain(&mut parts) {
                *form = form.eliminate(SECOND, equation)?;
            }
        }
        // The second side is the other part of a split, or else what the move takes.
        let sides = match parts[..] {
            [left] => [left, self.heap().plus(-1, left)?],
            [left, right] => [left, right],
            _ => return None,
        };
        self.note(self.heap().plus(-1, sides[0])?.plus(-1, sides[1])?.constant()?)?;
        for side in sides {
            if free == FIRST {
                (0..=2).contains(&side.0[HALF]).then_some(())?;
                self.note(side.0[CONSTANT])?;
            } else if side.0[FIRST].abs() != 1 {
                return None;
            }
            for form in &forms {
                // The form is slope * side + rest, which vanishes where side = -rest / slope.
                let (slope, rest) = (form.0[FIRST] * side.0[FIRST], form.eliminate(FIRST, side)?);
                (slope == 0 || [0, -slope, -2 * slope].contains(&rest.0[HALF])).then_some(())?;
                if slope != 0 || rest.0[HALF] != 0 {
                    self.note(rest.0[CONSTANT])?;
                }
            }
        }
        Some(())
    }
}
