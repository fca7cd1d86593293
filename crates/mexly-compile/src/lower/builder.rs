//! Writes a program's instructions, and keeps what is known of each register, so that most checks can be left out.

use foldhash::HashMap;
use mexly_context::Context;
use mexly_rules::Expr;

use super::value::{Extremes, Value};
use crate::program::{Arguments, Instruction, Label, Operands, Orders, Program, Register, Test};
use crate::routines::Routine;

/// Rules that take more steps to compile are left to the exact evaluator.
const MOST_STEPS: usize = 1 << 18;
/// How many of the latest results are searched for one that can be used again.
const REUSED: usize = 48;
/// How many bounds may be put into one another to tell a sign.
const DEEPEST_BOUND: u32 = 4;

/// Where control goes if the rules may raise an error.
pub(super) const ERROR: Label = Label(0);

/// What holds of a register wherever it is read.
#[derive(Default)]
pub(super) struct Facts {
    pub extremes: Extremes,
    pub at_least: Vec<Value>,
    pub at_most: Vec<Value>,
}

pub(super) struct Builder<'a> {
    pub context: &'a Context,
    pub program: Program,
    facts: Vec<Facts>,
    constants: HashMap<i64, Register>,
    /// The instruction at each label, and whether anything jumps there.
    labels: Vec<(u32, bool)>,
    is_reachable: bool,
    steps: usize,
    pub can_fail: bool,
    /// What has been worked out on every path to here, and the loop variables.
    known: Vec<(Expr, Value)>,
    held: Vec<(Value, Register)>,
    variables: Vec<(usize, Value)>,
}

impl<'a> Builder<'a> {
    pub fn new(sizes: &[usize], context: &'a Context) -> Self {
        let (facts, constants, known, held, variables) = Default::default();
        let (program, labels) = (Program { axes: sizes.len(), ..Program::default() }, vec![(0, false)]);
        let (is_reachable, steps, can_fail) = (true, 0, false);
        let mut builder =
            Self { context, program, facts, constants, labels, is_reachable, steps, can_fail, known, held, variables };
        sizes.iter().for_each(|&size| _ = builder.fresh((0, size as i64 - 1)));
        builder
    }

    /// `None` if the rules were too large.
    pub fn finish(mut self) -> Option<Program> {
        self.place(ERROR);
        self.program.instructions.push(Instruction::Fault);
        for label in self.program.instructions.iter_mut().filter_map(Instruction::label_mut) {
            *label = Label(self.labels[label.0 as usize].0);
        }
        (self.steps <= MOST_STEPS).then_some(self.program)
    }

    /// Counts a step. False where nothing more need be written.
    pub fn goes_on(&mut self) -> bool {
        self.steps += 1;
        self.is_reachable && self.steps <= MOST_STEPS
    }

    pub fn emit(&mut self, mut instruction: Instruction) {
        if self.goes_on() {
            if let Some(&mut label) = instruction.label_mut() {
                self.labels[label.0 as usize].1 = true;
                self.can_fail |= label == ERROR;
            }
            self.is_reachable = !matches!(instruction, Instruction::Jump(_) | Instruction::Finish(_));
            self.program.instructions.push(instruction);
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push((0, false));
        Label(self.labels.len() as u32 - 1)
    }

    pub fn place(&mut self, label: Label) {
        let (at, is_used) = &mut self.labels[label.0 as usize];
        *at = self.program.instructions.len() as u32;
        self.is_reachable |= *is_used;
    }

    /// `body` gets the label of its own end. What it works out or binds is forgotten there.
    pub fn block<R>(&mut self, body: impl FnOnce(&mut Self, Label) -> R) -> R {
        let (end, lens) = (self.label(), (self.known.len(), self.held.len(), self.variables.len()));
        let result = body(self, end);
        self.known.truncate(lens.0);
        self.held.truncate(lens.1);
        self.variables.truncate(lens.2);
        self.place(end);
        result
    }

    /// A block that is taken back unless `body`, which also gets the number of its first instruction, returns true.
    pub fn tentatively(&mut self, body: impl FnOnce(&mut Self, Label, usize) -> bool) -> bool {
        let before = (self.program.instructions.len(), self.is_reachable, self.can_fail);
        let is_kept = self.block(|this, end| body(this, end, before.0));
        if !is_kept {
            self.program.instructions.truncate(before.0);
            (self.is_reachable, self.can_fail) = (before.1, before.2);
        }
        is_kept
    }

    /// Whether the code that `body` would write can meet an error in the rules.
    pub fn may_fail(&mut self, body: impl FnOnce(&mut Self, Label)) -> bool {
        let mut fails = false;
        self.tentatively(|this, end, _| {
            this.can_fail = false;
            body(this, end);
            fails = this.can_fail;
            false
        });
        fails
    }

    pub fn bind(&mut self, slot: usize, value: Value) {
        self.variables.push((slot, value));
    }

    pub fn variables(&self) -> &[(usize, Value)] {
        &self.variables
    }

    /// The value of `expr`, by `compute` unless it is known already.
    pub fn once(&mut self, expr: &Expr, compute: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some((_, value)) = self.known.iter().rev().take(REUSED).find(|(known, _)| known == expr) {
            return value.clone();
        }
        let value = compute(self);
        self.known.push((expr.clone(), value.clone()));
        value
    }

    pub fn fresh(&mut self, extremes: Extremes) -> Register {
        self.facts.push(Facts { extremes, ..Facts::default() });
        self.program.constants.push(None);
        self.facts.len() as Register - 1
    }

    pub fn facts(&mut self, register: Register) -> &mut Facts {
        &mut self.facts[register as usize]
    }

    pub fn constant(&mut self, number: i64) -> Register {
        self.constants.get(&number).copied().unwrap_or_else(|| {
            let register = self.fresh((number, number));
            self.program.constants[register as usize] = Some(number);
            *self.constants.entry(number).or_insert(register)
        })
    }

    /// A register that holds `value`, and that must not be written.
    pub fn register(&mut self, value: &Value) -> Register {
        match value.terms[..] {
            [] => return self.constant(value.constant),
            [(register, 1)] if value.constant == 0 => return register,
            _ => {}
        }
        if let Some(&(_, register)) = self.held.iter().rev().take(REUSED).find(|(held, _)| held == value) {
            return register;
        }
        let mut terms = value.terms.clone();
        let mut total = match terms.iter().position(|term| term.1 == 1).filter(|_| value.constant == 0) {
            Some(at) => terms.remove(at).0,
            None => self.constant(value.constant),
        };
        for (a, factor) in terms {
            let (b, to) = (self.constant(factor), self.fresh(super::value::ANY));
            self.emit(Instruction::MultiplyAdd(Operands { to, a, b }, total));
            total = to;
        }
        self.held.push((value.clone(), total));
        total
    }

    /// A register that starts as `value`, and stays within `extremes` however it is written.
    pub fn mutable(&mut self, value: &Value, extremes: Extremes) -> Register {
        let to = self.fresh(extremes);
        self.assign(to, value);
        to
    }

    pub fn assign(&mut self, to: Register, value: &Value) {
        let from = self.register(value);
        self.emit(Instruction::Copy { to, from });
    }

    /// One instruction on two values, whose result is known to lie within `extremes`.
    pub fn compute(
        &mut self,
        instruction: impl FnOnce(Operands) -> Instruction,
        [a, b]: [&Value; 2],
        extremes: Extremes,
    ) -> Value {
        let (a, b, to) = (self.register(a), self.register(b), self.fresh(extremes));
        self.emit(instruction(Operands { to, a, b }));
        Value::of(to)
    }

    pub fn arguments(&mut self, values: &[Value]) -> Arguments {
        let registers = Vec::from_iter(values.iter().map(|value| self.register(value)));
        let start = self.program.arguments.len() as u32;
        self.program.arguments.extend(registers);
        Arguments { start, end: self.program.arguments.len() as u32 }
    }

    pub fn call(&mut self, routine: Routine, arguments: &[Value], extremes: Extremes) -> Value {
        let (arguments, to) = (self.arguments(arguments), self.fresh(extremes));
        let routines = &mut self.program.routines;
        let known = routines.iter().take(REUSED).position(|known| *known == routine);
        let number = known.unwrap_or(routines.len());
        routines.extend(known.is_none().then_some(routine));
        self.emit(Instruction::Call { to, routine: number as u32, arguments });
        Value::of(to)
    }

    /// A list for the routine that `filler` makes of it. Where an earlier routine is the same, its list serves again.
    pub fn shared_list(&mut self, filler: impl Fn(usize) -> Routine) -> usize {
        let is_filled = |&list: &usize| self.program.routines.contains(&filler(list));
        (0..REUSED.min(self.program.lists)).find(is_filled).unwrap_or_else(|| self.fresh_list())
    }

    pub fn fresh_list(&mut self) -> usize {
        self.program.lists += 1;
        self.program.lists - 1
    }

    /// The extremes, or `None` if one of them outgrows a word.
    pub fn extremes_if_words(&self, value: &Value) -> Option<Extremes> {
        let (least, most) = self.wide_extremes(value);
        least.try_into().ok().zip(most.try_into().ok())
    }

    pub fn extremes(&self, value: &Value) -> Extremes {
        let (least, most) = self.wide_extremes(value);
        (clamped(least), clamped(most))
    }

    fn wide_extremes(&self, value: &Value) -> (i128, i128) {
        value.terms.iter().fold((value.constant.into(), value.constant.into()), |(least, most), &(register, factor)| {
            let (low, high) = self.facts[register as usize].extremes;
            let [a, b] = [low, high].map(|end| i128::from(end) * i128::from(factor));
            // Once a sum has left the range of any use, it must not come back.
            let add =
                |sum: i128, term, useless| if sum == useless { sum } else { sum.checked_add(term).unwrap_or(useless) };
            (add(least, a.min(b), i128::MIN), add(most, a.max(b), i128::MAX))
        })
    }

    /// An upper bound, by putting the bounds of the newest register in its place.
    fn greatest(&self, value: &Value, depth: u32) -> i128 {
        let bounds = |&(register, factor): &(Register, i64)| {
            let facts = &self.facts[register as usize];
            if factor > 0 { &facts.at_most } else { &facts.at_least }
        };
        let plain = self.wide_extremes(value).1;
        let Some(term) = value.terms.iter().rev().find(|term| !bounds(term).is_empty() && depth > 0) else {
            return plain;
        };
        let others = Value { terms: value.terms.iter().copied().filter(|other| other != term).collect(), ..*value };
        let replaced = bounds(term).iter().filter_map(|bound| others.plus(bound, term.1));
        replaced.map(|value| self.greatest(&value, depth - 1)).fold(plain, i128::min)
    }

    /// The ways in which `a` may compare with `b`.
    pub fn orders(&self, a: &Value, b: &Value) -> Orders {
        let lead = |a: &Value, b| a.plus(b, -1).map_or(i128::MAX, |lead| self.greatest(&lead, DEEPEST_BOUND));
        let (ahead, behind) = (lead(a, b), lead(b, a));
        Orders::new(behind > 0, ahead >= 0 && behind >= 0, ahead > 0)
    }

    pub fn is_surely(&self, a: &Value, orders: Orders, b: &Value) -> bool {
        orders.includes(self.orders(a, b))
    }

    pub fn is_natural(&self, value: &Value) -> bool {
        self.is_surely(value, Orders::AT_LEAST, &0.into())
    }

    pub fn test(&mut self, a: &Value, orders: Orders, b: &Value) -> Test {
        Test { a: self.register(a), b: self.register(b), orders }
    }

    pub fn jump_if(&mut self, a: &Value, orders: Orders, b: &Value, label: Label) {
        match self.orders(a, b) {
            possible if orders.opposite().includes(possible) => {}
            possible if orders.includes(possible) => self.emit(Instruction::Jump(label)),
            _ => {
                let test = self.test(a, orders, b);
                self.emit(Instruction::JumpIf(test, label));
            }
        }
    }

    /// `yes`, unless `test` jumps to the label that it gets; and then `no`.
    pub fn choose(
        &mut self,
        test: impl FnOnce(&mut Self, Label),
        yes: impl FnOnce(&mut Self) -> Value,
        no: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (result, mut reached) = (self.fresh(super::value::ANY), Vec::new());
        let mut give = |this: &mut Self, value: Value| {
            reached.extend(this.is_reachable.then(|| this.extremes(&value)));
            this.assign(result, &value);
        };
        self.block(|this, end| {
            this.block(|this, otherwise| {
                test(this, otherwise);
                let value = yes(this);
                give(this, value);
                this.emit(Instruction::Jump(end));
            });
            let value = no(this);
            give(this, value);
        });
        self.facts(result).extremes = reached.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0));
        Value::of(result)
    }
}

pub(super) fn clamped(number: i128) -> i64 {
    number.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}
