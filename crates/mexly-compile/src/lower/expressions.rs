//! Numbers and conditions. What has no code of its own goes to the exact evaluator, one expression at a time.

use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, Fold, Function, Loop, LoopSource, Node, Operator, RowExpr, Set};

use super::builder::{Builder, ERROR};
use super::loops::{FEW_RANGES, Turns, may_fail_to_list};
use super::value::{ANY, Extremes, Value};
use crate::program::{Instruction, Label, MOST_TURNS, Operands, Orders, Register};
use crate::routines::{ExactTask, Routine};

impl Builder<'_> {
    pub fn int(&mut self, expr: &Expr) -> Value {
        if !self.goes_on() {
            return 0.into();
        }
        match expr {
            Expr::Int(number) if let Ok(number) = i64::try_from(number) => number.into(),
            Expr::Coordinate(axis) => Value::of(*axis as Register),
            Expr::Variable(slot) => {
                let bound = self.variables().iter().rfind(|it| it.0 == *slot).map(|(_, value)| value.clone());
                bound.unwrap_or_else(|| {
                    self.emit(Instruction::Jump(ERROR));
                    0.into()
                })
            }
            Expr::Unary(Function::Negate, _) | Expr::Binary(Operator::Add | Operator::Subtract, ..) => {
                self.evaluate(expr)
            }
            _ => self.once(expr, |this| this.evaluate(expr)),
        }
    }

    pub fn ints(&mut self, exprs: &[Expr]) -> Vec<Value> {
        exprs.iter().map(|expr| self.int(expr)).collect()
    }

    fn evaluate(&mut self, expr: &Expr) -> Value {
        let has_rows_as_members = |node| matches!(node, Node::Set(set) if set.holds_rows());
        match expr {
            Expr::Unary(function, a) => {
                let a = self.int(a);
                self.unary(*function, &a)
            }
            Expr::Binary(operator, a, b) => {
                let (a, b) = (self.int(a), self.int(b));
                self.binary(*operator, &a, &b)
            }
            Expr::If(test, a, b) => {
                self.choose(|this, no| this.require(test, no), |this| this.int(a), |this| this.int(b))
            }
            Expr::Floor(real) if let Some(floor) = self.floor(real) => floor,
            Expr::Element(row, index) if let RowExpr::Listed(heaps) = &**row => self.element(heaps, index),
            Expr::Fold(fold, row) if !Node::Row(row).descendants().any(has_rows_as_members) => self.fold(*fold, row),
            _ => self.exactly(Node::Expr(expr), ExactTask::Number(expr.clone()), &0.into(), ANY),
        }
    }

    /// Calls the exact evaluator, with the variables that `node` reads.
    pub fn exactly(&mut self, node: Node<'_>, task: ExactTask, bound: &Value, extremes: Extremes) -> Value {
        let read = self.variables().iter().filter(|(slot, _)| node.reads_any(&[*slot]));
        let (slots, variables): (Vec<_>, Vec<_>) = read.cloned().unzip();
        let coordinates = (0..self.program.axes as Register).map(Value::of);
        let arguments = Vec::from_iter([bound.clone()].into_iter().chain(coordinates).chain(variables));
        self.can_fail |= self.goes_on();
        self.call(Routine::Exact { task, slots }, &arguments, extremes)
    }

    fn element(&mut self, heaps: &[Expr], index: &Expr) -> Value {
        let (index, heaps) = (self.int(index), self.ints(heaps));
        let extremes = heaps.iter().map(|heap| self.extremes(heap)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.jump_if(&index, Orders::LESS, &1.into(), ERROR);
        self.jump_if(&index, Orders::GREATER, &(heaps.len() as i64).into(), ERROR);
        let element = self.mutable(&0.into(), extremes.unwrap_or(ANY));
        for (number, heap) in (1..).zip(&heaps) {
            self.block(|this, other| {
                this.jump_if(&index, Orders::UNEQUAL, &Value::from(number), other);
                this.assign(element, heap);
            });
        }
        Value::of(element)
    }

    fn fold(&mut self, fold: Fold, row: &RowExpr) -> Value {
        let (operator, instruction, start): (_, fn(Operands) -> Instruction, _) = match fold {
            Fold::Len | Fold::Sum => (Operator::Add, Instruction::CheckedAdd, 0),
            Fold::NimSum => (Operator::Xor, Instruction::Xor, 0),
            Fold::Min => (Operator::Min, Instruction::Min, i64::MAX),
            Fold::Max => (Operator::Max, Instruction::Max, i64::MIN),
        };
        let term = |heap: Value| if fold == Fold::Len { 1.into() } else { heap };
        if let RowExpr::Listed(heaps) = row
            && let Some(total) = self.ints(heaps).into_iter().map(term).reduce(|a, b| self.binary(operator, &a, &b))
        {
            return total;
        }
        let total = self.mutable(&start.into(), if fold == Fold::Len { (0, MOST_TURNS as i64 * 1024) } else { ANY });
        let has_heaps = matches!(fold, Fold::Min | Fold::Max).then(|| self.mutable(&0.into(), (0, 1)));
        self.for_each_heap(row, &mut |this, heap| {
            let b = this.register(&term(heap));
            this.emit(instruction(Operands { to: total, a: total, b }));
            has_heaps.into_iter().for_each(|flag| this.assign(flag, &1.into()));
        });
        has_heaps.into_iter().for_each(|flag| self.jump_if(&Value::of(flag), Orders::EQUAL, &0.into(), ERROR));
        Value::of(total)
    }

    /// Goes on if `condition` holds, and jumps if not.
    pub fn require(&mut self, condition: &Cond, otherwise: Label) {
        self.jump_when(condition, false, otherwise);
    }

    pub fn jump_when(&mut self, condition: &Cond, wanted: bool, label: Label) {
        if !self.goes_on() {
            return;
        }
        let compare = |this: &mut Self, a: &Value, orders: Orders, b: &Value| {
            this.jump_if(a, if wanted { orders } else { orders.opposite() }, b, label);
        };
        match condition {
            Cond::Constant(holds) => compare(self, &i64::from(*holds).into(), Orders::EQUAL, &1.into()),
            Cond::Compare(relation, a, b) => {
                let (a, b) = (self.int(a), self.int(b));
                compare(self, &a, (*relation).into(), &b);
            }
            Cond::Not(inner) => self.jump_when(inner, !wanted, label),
            Cond::And(terms) | Cond::Or(terms) => {
                let decisive = matches!(condition, Cond::Or(_));
                if decisive == wanted {
                    return terms.iter().for_each(|term| self.jump_when(term, decisive, label));
                }
                let Some((last, others)) = terms.split_last() else { return self.emit(Instruction::Jump(label)) };
                self.block(|this, decided| {
                    others.iter().for_each(|term| this.jump_when(term, decisive, decided));
                    this.jump_when(last, wanted, label);
                });
            }
            Cond::Sign(relation, real) if let Some(sign) = self.sign(real) => {
                compare(self, &sign, (*relation).into(), &0.into());
            }
            Cond::Member(member, set) if let Some(is_member) = self.membership(member, set) => {
                compare(self, &is_member, Orders::UNEQUAL, &0.into());
            }
            Cond::Sign(..) | Cond::Member(..) => {
                let (yes, no) = (Box::new(Int::ONE.into()), Box::new(Int::ZERO.into()));
                let task = ExactTask::Number(Expr::If(Box::new(condition.clone()), yes, no));
                let holds = self.exactly(Node::Cond(condition), task, &0.into(), (0, 1));
                compare(self, &holds, Orders::UNEQUAL, &0.into());
            }
        }
    }

    /// 1 for a member, and otherwise 0. `None`, with nothing written, where only the exact evaluator can tell.
    fn membership(&mut self, member: &[Expr], set: &Set) -> Option<Value> {
        let has_few_ranges = matches!(set, Set::Ranges(ranges) if ranges.len() <= FEW_RANGES);
        let is_marked = member.len() == 1 && Node::Set(set).is_closed() && !has_few_ranges;
        if set.is_endless() && !is_marked && !has_few_ranges || set.holds_rows() {
            return None;
        }
        let (member, zero) = (self.ints(member), &0.into());
        let (number, found) = (member.first()?, self.mutable(zero, (0, 1)));
        let find = |this: &mut Self, test: &dyn Fn(&mut Self, Label)| {
            this.block(|this, missed| {
                test(this, missed);
                this.assign(found, &1.into());
            })
        };
        match set {
            _ if is_marked => self.look_up(number, set, found),
            _ if let Some(ranges) = self.ends(set) => ranges.iter().for_each(|(first, last)| {
                find(self, &|this, missed| {
                    this.jump_if(number, Orders::LESS, first, missed);
                    last.iter().for_each(|last| this.jump_if(number, Orders::GREATER, last, missed));
                })
            }),
            Set::Divisors(of) => {
                let of = self.natural(of);
                find(self, &|this, missed| {
                    [number, &of].into_iter().for_each(|each| this.jump_if(each, Orders::AT_MOST, zero, missed));
                    let remainder = this.remainder(&of, number);
                    this.jump_if(&remainder, Orders::UNEQUAL, zero, missed);
                });
            }
            _ => {
                // No loop of the rules has these slots.
                let slots = Vec::from_iter((0..member.len()).map(|axis| usize::MAX - axis));
                let each = Loop { slots, source: LoopSource::Set(set.clone()) };
                self.walk(Turns { each: &each, cutoffs: &[], may_repeat: true }, &mut |this| {
                    let candidate = Vec::from_iter(this.variables().iter().rev().take(member.len()).rev().cloned());
                    find(this, &|this, missed| {
                        member
                            .iter()
                            .zip(&candidate)
                            .for_each(|(a, (_, b))| this.jump_if(a, Orders::UNEQUAL, b, missed));
                    });
                });
            }
        }
        Some(Value::of(found))
    }

    /// Reads a number's bit in a set that is the same at all positions.
    fn look_up(&mut self, number: &Value, set: &Set, found: Register) {
        let routine = |list| Routine::Contains { set: set.clone(), list };
        let list = self.shared_list(routine);
        self.can_fail |= may_fail_to_list(set);
        self.block(|this, end| {
            this.block(|this, otherwise| {
                let index = this.compute(Instruction::ShiftRight, [number, &6.into()], ANY);
                let word = this.load(list, &index, ANY, otherwise);
                let shifted = this.compute(Instruction::ShiftRight, [&word, number], ANY);
                let (a, b) = (this.register(&shifted), this.constant(1));
                this.emit(Instruction::And(Operands { to: found, a, b }));
                this.emit(Instruction::Jump(end));
            });
            let is_member = this.call(routine(list), std::slice::from_ref(number), (0, 1));
            this.assign(found, &is_member);
        });
    }

    pub fn load(&mut self, list: usize, index: &Value, extremes: Extremes, otherwise: Label) -> Value {
        let (index, to) = (self.register(index), self.fresh(extremes));
        self.emit(Instruction::Load { to, list: list as u32, index, otherwise });
        Value::of(to)
    }

    /// An argument that must not be negative.
    pub fn natural(&mut self, expr: &Expr) -> Value {
        let number = self.int(expr);
        self.jump_if(&number, Orders::LESS, &0.into(), ERROR);
        self.max(&number, &0.into())
    }

    /// Works out, before a loop, the parts of `node` that do not read its variables and cannot fail.
    pub fn hoist(&mut self, node: Node<'_>, slots: &[usize]) {
        match node {
            Node::Expr(expr) if !node.reads_any(slots) && !self.may_fail(|this, _| _ = this.int(expr)) => {
                _ = self.int(expr)
            }
            Node::Expr(Expr::Unary(..) | Expr::Binary(..) | Expr::If(..))
            | Node::Cond(Cond::Compare(..) | Cond::Not(_) | Cond::And(_) | Cond::Or(_)) => {
                node.children().into_iter().for_each(|child| self.hoist(child, slots));
            }
            _ => {}
        }
    }
}
