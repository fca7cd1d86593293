//! Evaluates a term for a whole batch of *lanes*, which differ in one coordinate or loop variable.
//!
//! A lane that overflows or meets an error is marked as faulty, and its caller asks the plain
//! evaluator instead. So exact numbers and error messages need no second implementation here.

use std::rc::Rc;

use mexly_context::Context;
use mexly_numbers::Int;
use mexly_rules::{Evaluator, Expr, Function, Operator, Position, Relation, Rules};

use super::arithmetic::{self, Divisor, Extremes};
use super::term::{LaneTerm, Members};
use crate::table::vectors::Vectors;

pub const LANES: usize = 256;

/// Vector loops run to a multiple of this, and so need no scalar tail. The extra lanes hold junk.
const PADDING: usize = 32;

#[derive(Clone)]
#[repr(align(64))]
pub struct LaneValues(pub [i64; LANES]);

/// Hand it back with [`Machine::recycle`], or its buffer is allocated anew.
#[derive(Clone)]
pub enum Operand {
    Same(i64),
    Lanes(Rc<LaneValues>, Extremes),
}

/// The lanes that the plain evaluator would bring this far. Only their faults count.
#[derive(Clone, Copy)]
pub enum Active<'a> {
    All,
    Where(&'a Operand, bool, &'a Active<'a>),
}

/// Evaluates terms at up to [`LANES`] positions or loop turns at once.
pub struct Machine<'a> {
    pub rules: &'a Rules,
    pub context: &'a Context,
    pub vectors: Vectors,
    /// The value of each slot but the varying one.
    pub slots: Vec<i64>,
    /// What its batches have taken so far, in nanoseconds, roughly.
    pub work: usize,
    varying: Option<(usize, Extremes)>,
    input: Rc<LaneValues>,
    pub len: usize,
    faults: [bool; LANES],
    pub has_faults: bool,
    spare: Vec<Rc<LaneValues>>,
}

impl Operand {
    #[inline(always)]
    pub fn at(&self, lane: usize) -> i64 {
        match self {
            Self::Same(value) => *value,
            Self::Lanes(column, _) => column.0[lane % LANES],
        }
    }

    pub fn bounds(&self) -> Extremes {
        match self {
            Self::Same(value) => (*value, *value),
            Self::Lanes(_, bounds) => *bounds,
        }
    }
}

impl Active<'_> {
    fn has(&self, lane: usize) -> bool {
        match self {
            Self::All => true,
            Self::Where(test, wanted, outer) => (test.at(lane) != 0) == *wanted && outer.has(lane),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(rules: &'a Rules, context: &'a Context) -> Self {
        let (vectors, slots) = (Vectors::new(context), vec![0; rules.coordinates.len() + rules.slots]);
        let (input, faults) = (Rc::new(LaneValues([0; LANES])), [false; LANES]);
        let (work, varying, has_faults, spare) = Default::default();
        Self { rules, context, vectors, slots, work, varying, input, len: 1, faults, has_faults, spare }
    }

    /// Starts a batch in which `slot` counts up from `first`. The last number must fit.
    pub fn count(&mut self, slot: usize, first: i64, len: usize) {
        let input = &mut Rc::make_mut(&mut self.input).0[..len.next_multiple_of(PADDING)];
        self.vectors.run(
            #[inline(always)]
            move |_| {
                for (lane, number) in input.iter_mut().enumerate() {
                    *number = first.wrapping_add(lane as i64);
                }
            },
        );
        self.start(Some(slot), len);
    }

    /// Starts a batch of `first` and the positions after it in its row.
    pub fn along(&mut self, first: &[usize], len: usize) {
        self.slots.iter_mut().zip(first).for_each(|(slot, &coordinate)| *slot = coordinate as i64);
        self.count(first.len() - 1, self.slots[first.len() - 1], len);
    }

    /// Starts a batch in which `slot` takes these increasing numbers.
    pub fn list(&mut self, slot: usize, numbers: &[i64]) {
        Rc::make_mut(&mut self.input).0[..numbers.len()].copy_from_slice(numbers);
        self.start(Some(slot), numbers.len());
    }

    /// Starts a batch of one lane.
    pub fn single(&mut self) {
        self.start(None, 1);
    }

    fn start(&mut self, slot: Option<usize>, len: usize) {
        self.work = self.work.saturating_add(10 + len);
        self.varying = slot.map(|slot| (slot, (self.input.0[0], self.input.0[len - 1])));
        self.len = len;
        if std::mem::take(&mut self.has_faults) {
            self.faults.fill(false);
        }
    }

    pub fn faults(&self) -> &[bool] {
        &self.faults[..self.len]
    }

    pub fn fault(&mut self, lane: usize) {
        (self.faults[lane], self.has_faults) = (true, true);
    }

    #[inline]
    pub fn recycle(&mut self, value: Operand) {
        if let Operand::Lanes(column, _) = value
            && Rc::strong_count(&column) == 1
        {
            self.spare.push(column);
        }
    }

    /// The value of a term at the slots as they stand. It ends the batch. `None` is a fault.
    pub fn number(&mut self, term: &LaneTerm) -> Option<i64> {
        self.single();
        let value = self.evaluate(term, &Active::All);
        let number = value.at(0);
        self.recycle(value);
        (!self.has_faults).then_some(number)
    }

    #[inline]
    pub fn evaluate(&mut self, term: &LaneTerm, active: &Active<'_>) -> Operand {
        match term {
            LaneTerm::Constant(value) => Operand::Same(*value),
            LaneTerm::Slot(slot) => match self.varying {
                Some((varying, bounds)) if varying == *slot => Operand::Lanes(self.input.clone(), bounds),
                _ => Operand::Same(self.slots[*slot]),
            },
            _ => self.compute(term, active),
        }
    }

    fn compute(&mut self, term: &LaneTerm, active: &Active<'_>) -> Operand {
        match term {
            LaneTerm::Constant(_) | LaneTerm::Slot(_) => self.evaluate(term, active),
            LaneTerm::Unary(function, a) => {
                let a = self.evaluate(a, active);
                let (least, most) = a.bounds();
                match function {
                    Function::Negate => self.binary(Operator::Subtract, Operand::Same(0), a, active),
                    Function::Abs if least > i64::MIN => {
                        self.zip(a, Operand::Same(0), (0, most.max(-least)), |a, _| a.wrapping_abs())
                    }
                    _ => self.checked(a, Operand::Same(0), active, |a, _| arithmetic::unary(*function, a)),
                }
            }
            LaneTerm::Binary(operator, operands) => {
                let (a, b) = (self.evaluate(&operands[0], active), self.evaluate(&operands[1], active));
                self.binary(*operator, a, b, active)
            }
            LaneTerm::Compare(relation, operands) => {
                let (a, b) = (self.evaluate(&operands[0], active), self.evaluate(&operands[1], active));
                self.compare(*relation, a, b)
            }
            LaneTerm::If(parts) => self.choose(parts, active),
            LaneTerm::Chain(goes_on, terms) => self.chain(*goes_on, terms, active),
            LaneTerm::Member(member, members) => {
                let member = self.evaluate(member, active);
                self.contains(members, member, active)
            }
            LaneTerm::Exact(expr) => self.exact(expr, active),
        }
    }

    #[inline]
    fn column(&mut self) -> Rc<LaneValues> {
        self.spare.pop().unwrap_or_else(|| Rc::new(LaneValues([0; LANES])))
    }

    /// Applies an operation that cannot fault, in vectors. It must not panic on junk.
    #[inline(always)]
    pub fn zip(&mut self, a: Operand, b: Operand, bounds: Extremes, operation: impl Fn(i64, i64) -> i64) -> Operand {
        if let (&Operand::Same(a), &Operand::Same(b)) = (&a, &b) {
            return Operand::Same(operation(a, b));
        }
        let mut column = self.column();
        self.zip_into(&mut Rc::make_mut(&mut column).0, a, b, operation);
        Operand::Lanes(column, bounds)
    }

    /// How many entries [`Machine::zip_into`] writes.
    pub fn padded_len(&self) -> usize {
        self.len.next_multiple_of(PADDING)
    }

    #[inline(always)]
    pub fn zip_into<T: Copy>(&mut self, target: &mut [T], a: Operand, b: Operand, operation: impl Fn(i64, i64) -> T) {
        let (target, operands) = (&mut target[..self.padded_len()], (&a, &b));
        self.vectors.run(
            #[inline(always)]
            move |_| match operands {
                (&Operand::Same(a), &Operand::Same(b)) => target.fill(operation(a, b)),
                (Operand::Lanes(a, _), &Operand::Same(b)) => apply(target, &a.0, &a.0, move |a, _| operation(a, b)),
                (&Operand::Same(a), Operand::Lanes(b, _)) => apply(target, &b.0, &b.0, move |_, b| operation(a, b)),
                (Operand::Lanes(a, _), Operand::Lanes(b, _)) => apply(target, &a.0, &b.0, operation),
            },
        );
        self.recycle(a);
        self.recycle(b);
    }

    /// Applies an operation that can fault, lane by lane.
    #[inline(always)]
    fn checked(&mut self, a: Operand, b: Operand, active: &Active, exact: impl Fn(i64, i64) -> Option<i64>) -> Operand {
        if let (&Operand::Same(a), &Operand::Same(b)) = (&a, &b)
            && let Some(result) = exact(a, b)
        {
            return Operand::Same(result);
        }
        let result = self.by_lane(active, |_, lane| exact(a.at(lane), b.at(lane)));
        self.recycle(a);
        self.recycle(b);
        result
    }

    #[inline(always)]
    fn by_lane(&mut self, active: &Active<'_>, value: impl Fn(&Self, usize) -> Option<i64>) -> Operand {
        let mut column = self.column();
        let (lanes, mut bounds) = (&mut Rc::make_mut(&mut column).0, (i64::MAX, i64::MIN));
        for (lane, entry) in lanes[..self.len].iter_mut().enumerate() {
            let value = value(self, lane);
            if value.is_none() && active.has(lane) {
                self.fault(lane);
            }
            let value = value.unwrap_or(0);
            *entry = value;
            bounds = (bounds.0.min(value), bounds.1.max(value));
        }
        Operand::Lanes(column, bounds)
    }

    fn binary(&mut self, operator: Operator, a: Operand, b: Operand, active: &Active<'_>) -> Operand {
        let varies = matches!(a, Operand::Lanes(..)) || matches!(b, Operand::Lanes(..));
        let Some(bounds) = varies.then(|| arithmetic::bounds(operator, a.bounds(), b.bounds())).flatten() else {
            return self.checked(a, b, active, |a, b| arithmetic::binary(operator, a, b));
        };
        match operator {
            Operator::Add => self.zip(a, b, bounds, i64::wrapping_add),
            Operator::Subtract => self.zip(a, b, bounds, i64::wrapping_sub),
            Operator::Multiply => self.zip(a, b, bounds, i64::wrapping_mul),
            Operator::Xor => self.zip(a, b, bounds, |a, b| a ^ b),
            Operator::BitAnd => self.zip(a, b, bounds, |a, b| a & b),
            Operator::BitOr => self.zip(a, b, bounds, |a, b| a | b),
            Operator::Min => self.zip(a, b, bounds, i64::min),
            Operator::Max => self.zip(a, b, bounds, i64::max),
            Operator::Divide => {
                let divisor = Divisor::new(b.at(0));
                self.zip(a, b, bounds, move |a, _| divisor.quotient(a))
            }
            Operator::Remainder => {
                let divisor = Divisor::new(b.at(0));
                self.zip(a, b, bounds, move |a, b| {
                    a.wrapping_sub((u64::from(divisor.quotient(a) as u32) * u64::from(b as u32)) as i64)
                })
            }
            Operator::Power | Operator::Gcd | Operator::Valuation => unreachable!("these have no bounds"),
        }
    }

    fn compare(&mut self, relation: Relation, a: Operand, b: Operand) -> Operand {
        match relation {
            Relation::Equal => self.zip(a, b, (0, 1), |a, b| (a == b).into()),
            Relation::NotEqual => self.zip(a, b, (0, 1), |a, b| (a != b).into()),
            Relation::Less => self.zip(a, b, (0, 1), |a, b| (a < b).into()),
            Relation::LessOrEqual => self.zip(a, b, (0, 1), |a, b| (a <= b).into()),
            Relation::Greater => self.compare(Relation::Less, b, a),
            Relation::GreaterOrEqual => self.compare(Relation::LessOrEqual, b, a),
        }
    }

    fn choose(&mut self, [test, yes, no]: &[LaneTerm; 3], active: &Active<'_>) -> Operand {
        let test = self.evaluate(test, active);
        if let Operand::Same(holds) = test {
            return self.evaluate(if holds != 0 { yes } else { no }, active);
        }
        let yes = self.evaluate(yes, &Active::Where(&test, true, active));
        let no = self.evaluate(no, &Active::Where(&test, false, active));
        let bounds = (yes.bounds().0.min(no.bounds().0), yes.bounds().1.max(no.bounds().1));
        let anything = (i64::MIN, i64::MAX);
        let change = self.zip(yes, no.clone(), anything, |yes, no| yes ^ no);
        let change = self.zip(change, test, anything, |change, test| change & test.wrapping_neg());
        self.zip(change, no, bounds, |change, no| change ^ no)
    }

    fn chain(&mut self, goes_on: bool, terms: &[LaneTerm], active: &Active<'_>) -> Operand {
        let mut so_far = Operand::Same(goes_on.into());
        for term in terms {
            so_far = match so_far {
                Operand::Same(holds) if (holds != 0) == goes_on => self.evaluate(term, active),
                Operand::Same(_) => break,
                Operand::Lanes(..) => {
                    let next = self.evaluate(term, &Active::Where(&so_far, goes_on, active));
                    self.binary(if goes_on { Operator::BitAnd } else { Operator::BitOr }, so_far, next, active)
                }
            };
        }
        so_far
    }

    fn contains(&mut self, members: &Members, member: Operand, active: &Active<'_>) -> Operand {
        let (context, most) = (self.context, member.bounds().1);
        match (most <= Members::MOST_MARKED).then(|| members.up_to(most, context)).flatten() {
            Some(listing) => self.zip(member, Operand::Same(0), (0, 1), |number, _| listing.contains(number).into()),
            None => {
                let test = |lane| Evaluator::closed(context).contains(&members.set, &[member.at(lane).into()]).ok();
                self.by_lane(active, |_, lane| active.has(lane).then(|| test(lane))?.map(i64::from))
            }
        }
    }

    fn exact(&mut self, expr: &Expr, active: &Active<'_>) -> Operand {
        self.by_lane(active, |this, lane| {
            active.has(lane).then(|| this.exactly(lane, |evaluator| i64::try_from(evaluator.int(expr).ok()?).ok()))?
        })
    }

    /// Runs the plain evaluator at one lane.
    pub fn exactly<T>(&self, lane: usize, work: impl FnOnce(&mut Evaluator<'_>) -> T) -> T {
        let number = |slot: usize| match self.varying {
            Some((varying, _)) if varying == slot => Int::from(self.input.0[lane]),
            _ => Int::from(self.slots[slot]),
        };
        let coordinates = self.rules.coordinates.len();
        let position: Position = (0..coordinates).map(number).collect();
        let mut evaluator = Evaluator::new(self.rules, &position, self.context);
        (0..self.rules.slots).rev().for_each(|slot| evaluator.set(slot, number(coordinates + slot)));
        work(&mut evaluator)
    }
}

/// An indexed loop, since the compiler does not always inline iterators into vector code.
#[inline(always)]
fn apply<T>(target: &mut [T], a: &[i64], b: &[i64], operation: impl Fn(i64, i64) -> T) {
    let (a, b) = (&a[..target.len()], &b[..target.len()]);
    for lane in 0..target.len() {
        target[lane] = operation(a[lane], b[lane]);
    }
}
