//! Loops over sets and rows. One that has cutoffs may run past the exact evaluator's last turn, but never stops short.

use mexly_context::Work;
use mexly_numbers::Int;
use mexly_rules::{Comprehension, Cond, Cutoff, Evaluator, Expr, Loop, LoopSource, Node, Relation, RowExpr, Set};

use super::builder::{Builder, ERROR};
use super::lines::{affine, zero};
use super::value::{ANY, Extremes, Value};
use crate::program::{Instruction, Label, MOST_TURNS, Operands, Orders};
use crate::routines::{ExactTask, Routine};

/// Up to this many ranges, or vectors, each get code of their own.
pub(super) const FEW_RANGES: usize = 12;
/// For finding the first member of an endless set.
const FIRST_MEMBER: Work = Work::millis(1);

#[derive(Clone, Copy)]
pub(super) struct Turns<'r> {
    pub each: &'r Loop,
    pub cutoffs: &'r [Cutoff],
    /// Whether a member may come more than once.
    pub may_repeat: bool,
}

/// The first number of a range, and its last if it has one.
pub(super) type Ends = (Value, Option<Value>);

/// Writes the code of one turn. It may be called for several.
pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Builder<'a>);

impl<'a> Builder<'a> {
    /// Runs `body` for each turn, with the loop's variables bound.
    pub fn walk(&mut self, turns: Turns<'_>, body: Body<'_, 'a>) {
        let mut turn = |this: &mut Self, member: &[Value]| {
            this.block(|this, _| {
                turns.each.slots.iter().zip(member).for_each(|(&slot, value)| this.bind(slot, value.clone()));
                body(this)
            })
        };
        let set = match &turns.each.source {
            _ if !self.goes_on() => return,
            LoopSource::Set(set) => set,
            LoopSource::Row(row) => return self.for_each_heap(row, &mut |this, heap| turn(this, &[heap])),
        };
        let is_closed = Node::Set(set).is_closed();
        let is_single = matches!(set, Set::Ranges(ranges) if ranges.len() == 1);
        let may_inline = turns.may_repeat || is_closed && !matches!(set, Set::Vectors(_)) || is_single;
        match set {
            _ if may_inline && let Some(ranges) = self.ends(set) => {
                for (first, last) in ranges {
                    self.block(|this, _| {
                        if last.is_none() {
                            this.require_cutoff(turns);
                            this.require_room_above(&first);
                        }
                        let (last, tests) = this.cut_off(turns, &[], last);
                        this.count(turns.each.slots[0], (first, last), &tests, body);
                    });
                }
            }
            Set::Vectors(vectors) if may_inline && vectors.len() <= FEW_RANGES => {
                let members = Vec::from_iter(vectors.iter().map(|vector| self.ints(vector)));
                members.iter().for_each(|member| turn(self, member));
            }
            Set::Digits(of) => self.digits(of, turns.may_repeat, &mut |this, digit| turn(this, &[digit])),
            Set::Divisors(of) => {
                let (of, list) = (self.natural(of), self.fresh_list());
                self.call(Routine::Divisors { list }, std::slice::from_ref(&of), ANY);
                let most = self.extremes(&of).1;
                self.listed(list, &[(1, most)], None, &mut |this, member, _| turn(this, member));
            }
            Set::Computed(computed) if turns.may_repeat && !set.is_endless() && !has_rows(set) => {
                let Comprehension { member, loops, filter, .. } = &**computed;
                self.nest(loops, filter, true, &mut |this| {
                    let member = this.ints(member);
                    turn(this, &member)
                });
            }
            _ if set.holds_rows() => self.emit(Instruction::Jump(ERROR)),
            _ => self.block(|this, _| this.members(turns, set, is_closed, body)),
        }
    }

    /// Runs `body` for each turn of finite loops that passes `filter`.
    fn nest(&mut self, loops: &[Loop], filter: &Cond, may_repeat: bool, body: Body<'_, 'a>) {
        match loops.split_first() {
            Some((each, inner)) => {
                self.walk(Turns { each, cutoffs: &[], may_repeat }, &mut |this| {
                    this.nest(inner, filter, may_repeat, body)
                });
            }
            None => self.block(|this, refused| {
                this.require(filter, refused);
                body(this)
            }),
        }
    }

    pub fn for_each_heap(&mut self, row: &RowExpr, visit: &mut dyn FnMut(&mut Self, Value)) {
        match row {
            RowExpr::Listed(heaps) => self.ints(heaps).into_iter().for_each(|heap| visit(self, heap)),
            RowExpr::Computed { element, loops, filter } => self.nest(loops, filter, false, &mut |this| {
                let heap = this.int(element);
                visit(this, heap)
            }),
            _ => {
                let list = self.fresh_list();
                self.exactly(Node::Row(row), ExactTask::Heaps { row: row.clone(), list }, &0.into(), ANY);
                self.listed(list, &[ANY], None, &mut |this, heap, _| visit(this, heap[0].clone()));
            }
        }
    }

    /// `None`, with nothing written, unless the set is a few ranges.
    pub fn ends(&mut self, set: &Set) -> Option<Vec<Ends>> {
        let Set::Ranges(ranges) = set else { return None };
        let ends = ranges.iter().map(|range| (self.int(&range.first), range.last.as_ref().map(|last| self.int(last))));
        (ranges.len() <= FEW_RANGES).then(|| ends.collect())
    }

    /// It is an error if nothing ends an endless loop.
    pub fn require_cutoff(&mut self, turns: Turns<'_>) {
        self.require(&Cond::Or(turns.cutoffs.iter().map(applies).collect()), ERROR);
    }

    /// The largest word stands for the end of an endless range, which must therefore run out of turns before it.
    pub fn require_room_above(&mut self, first: &Value) {
        self.jump_if(first, Orders::GREATER, &(i64::MAX - 2 * MOST_TURNS as i64).into(), ERROR);
    }

    /// Lowers a loop's last number by its linear cutoffs. Also returns the tests, for each turn, of the others. Those
    /// whose ceilings are among `met` are already seen to.
    pub fn cut_off(
        &mut self,
        Turns { each, cutoffs, .. }: Turns<'_>,
        met: &[&Expr],
        mut last: Option<Value>,
    ) -> (Option<Value>, Vec<Cond>) {
        let mut tests = Vec::new();
        for cutoff in cutoffs.iter().filter(|cutoff| !met.contains(&&cutoff.ceiling)) {
            let is_of_first = !Node::Expr(&cutoff.ceiling).reads_any(&each.slots[1..]);
            match affine(&cutoff.ceiling, each.slots[0]).filter(|_| is_of_first && cutoff.trend.settles.is_empty()) {
                Some([base, slope]) => {
                    let (base, slope) = (self.int(&base), self.int(&slope));
                    last = self.last_natural(&base, &slope, last);
                }
                None => tests.push(is_reached(cutoff)),
            }
        }
        (last, tests)
    }

    /// Narrows a range to the numbers `k` where `base + slope * k` is not negative.
    pub fn clip(&mut self, [base, slope]: &[Value; 2], (first, last): Ends, empty: Label) -> Ends {
        let zero = &0.into();
        if !self.is_natural(base) {
            self.block(|this, moving| {
                this.jump_if(slope, Orders::UNEQUAL, zero, moving);
                this.jump_if(base, Orders::LESS, zero, empty);
            });
        }
        let raised = |this: &mut Self| {
            let behind = this.quotient(base, slope);
            let least = this.subtract(zero, &behind);
            this.max(&first, &least)
        };
        let first = match () {
            () if self.is_surely(slope, Orders::AT_MOST, zero) || self.is_natural(base) && self.is_natural(&first) => {
                first
            }
            () if self.is_surely(slope, Orders::GREATER, zero) => raised(self),
            () => {
                self.choose(|this, other| this.jump_if(slope, Orders::AT_MOST, zero, other), raised, |_| first.clone())
            }
        };
        (first, self.last_natural(base, slope, last))
    }

    /// `last`, or the last number where a falling line is not negative if that comes sooner.
    fn last_natural(&mut self, base: &Value, slope: &Value, last: Option<Value>) -> Option<Value> {
        let (zero, old) = (&0.into(), last.clone().unwrap_or(i64::MAX.into()));
        let lowered = |this: &mut Self| {
            let fall = this.subtract(zero, slope);
            let most = this.quotient(base, &fall);
            this.min(&old, &most)
        };
        match () {
            () if self.is_natural(slope) => last,
            () if self.is_surely(slope, Orders::LESS, zero) => Some(lowered(self)),
            () => Some(self.choose(
                |this, other| this.jump_if(slope, Orders::AT_LEAST, zero, other),
                lowered,
                |_| old.clone(),
            )),
        }
    }

    /// A register for the numbers of a range, with all that is known of them.
    pub fn counter(&mut self, (first, last): &Ends) -> Value {
        let ((least, most), last_most) =
            (self.extremes(first), last.as_ref().map_or(i64::MAX, |it| self.extremes(it).1));
        let counter = self.mutable(first, (least, last_most.min(most.saturating_add(MOST_TURNS as i64))));
        self.facts(counter).at_least.push(first.clone());
        self.facts(counter).at_most.extend(last.clone());
        Value::of(counter)
    }

    /// Runs `body` for the numbers of a range, until one of `tests` holds.
    pub fn count(&mut self, slot: usize, ends: Ends, tests: &[Cond], body: Body<'_, 'a>) {
        self.block(|this, done| {
            let (first, last) = (&ends.0, &ends.1.clone().unwrap_or(i64::MAX.into()));
            if first == last {
                this.bind(slot, first.clone());
                return body(this);
            }
            this.jump_if(first, Orders::GREATER, last, done);
            if tests.is_empty() {
                this.spend(&last.wrapping_plus(first, -1));
            }
            let (last, number, top) = (this.register(last), this.counter(&ends), this.label());
            this.place(top);
            this.block(|this, _| {
                if !tests.is_empty() {
                    this.spend(&0.into());
                }
                this.bind(slot, number.clone());
                tests.iter().for_each(|test| this.jump_when(test, true, done));
                body(this);
            });
            this.emit(Instruction::Repeat { counter: number.terms[0].0, last, top });
        });
    }

    pub fn spend(&mut self, steps: &Value) {
        let steps = self.register(steps);
        self.emit(Instruction::Spend(steps));
    }

    fn digits(&mut self, of: &Expr, may_repeat: bool, visit: &mut dyn FnMut(&mut Self, Value)) {
        let (of, zero) = (self.natural(of), &0.into());
        let rest = self.mutable(&of, (0, self.extremes(&of).1));
        let seen = (!may_repeat).then(|| self.mutable(zero, (0, 1023)));
        self.spend(&7.into());
        let (top, ten) = (self.label(), self.constant(10));
        self.place(top);
        self.block(|this, repeated| {
            let digit = this.remainder(&Value::of(rest), &10.into());
            this.emit(Instruction::Quotient(Operands { to: rest, a: rest, b: ten }));
            if let Some(seen) = seen {
                let bit = this.compute(Instruction::ShiftRight, [&512.into(), &digit], (1, 512));
                let is_seen = this.bitwise(Instruction::And, &Value::of(seen), &bit);
                this.jump_if(&is_seen, Orders::UNEQUAL, zero, repeated);
                this.emit(Instruction::Or(Operands { to: seen, a: seen, b: bit.terms[0].0 }));
            }
            visit(this, digit);
        });
        self.jump_if(&Value::of(rest), Orders::GREATER, zero, top);
    }

    /// Walks a set that the exact evaluator lists: once if it is closed, and otherwise each time.
    fn members(&mut self, turns: Turns<'_>, set: &Set, is_closed: bool, body: Body<'_, 'a>) {
        let slots = &turns.each.slots;
        if set.is_endless() {
            self.require_cutoff(turns);
        }
        let (last, tests) = self.cut_off(turns, &[], None);
        let bound = last.unwrap_or_else(|| if set.is_endless() { self.past(slots, &tests) } else { i64::MAX.into() });
        let extend = |list| Routine::Extend { set: set.clone(), list };
        let list = if is_closed { self.shared_list(extend) } else { self.fresh_list() };
        if is_closed {
            self.can_fail |= may_fail_to_list(set);
            self.block(|this, ready| {
                this.block(|this, unlisted| {
                    let reach = this.load(list, &0.into(), ANY, unlisted);
                    this.jump_if(&bound, Orders::AT_MOST, &reach, ready);
                });
                this.call(extend(list), std::slice::from_ref(&bound), ANY);
            });
        } else {
            self.exactly(Node::Set(set), ExactTask::Members { set: set.clone(), list }, &bound, ANY);
        }
        let extremes = is_closed.then(|| self.extremes_of(set)).flatten().unwrap_or(vec![ANY; slots.len()]);
        self.listed(list, &extremes, Some(&bound), &mut |this, member, done| {
            slots.iter().zip(member).for_each(|(&slot, value)| this.bind(slot, value.clone()));
            tests.iter().for_each(|test| this.jump_when(test, true, done));
            body(this);
        });
    }

    /// A power of two from which on, as a member's first number, one of `tests` holds.
    fn past(&mut self, slots: &[usize], tests: &[Cond]) -> Value {
        let bound = self.mutable(&1.into(), (1, i64::MAX));
        self.block(|this, found| {
            let top = this.label();
            this.place(top);
            this.bind(slots[0], Value::of(bound));
            let tests = tests.iter().filter(|test| !Node::Cond(test).reads_any(&slots[1..]));
            tests.for_each(|test| this.jump_when(test, true, found));
            this.emit(Instruction::CheckedAdd(Operands { to: bound, a: bound, b: bound }));
            this.emit(Instruction::Jump(top));
        });
        Value::of(bound)
    }

    /// For each number of a closed set's members.
    fn extremes_of(&self, set: &Set) -> Option<Vec<Extremes>> {
        let word = |expr: &Expr| i64::try_from(expr.constant()?).ok();
        if let Set::Vectors(vectors) = set {
            let widen = |(least, most): Extremes, number: i64| (least.min(number), most.max(number));
            let of_axis =
                |axis| vectors.iter().try_fold((i64::MAX, i64::MIN), |all, it| Some(widen(all, word(it.get(axis)?)?)));
            return (0..vectors.first()?.len()).map(of_axis).collect();
        }
        // The members of an endless set increase in every number.
        (set.is_endless() || matches!(set, Set::Ranges(_))).then_some(())?;
        let (context, mut first) = (self.context.clone().unmetered().with_work_limit(FIRST_MEMBER), Vec::<Int>::new());
        let keep = |member: &[Int]| {
            member.clone_into(&mut first);
            Ok(false)
        };
        Evaluator::closed(&context).for_each_member(set, keep).ok().filter(|()| !first.is_empty())?;
        first.iter().map(|least| Some((least.try_into().ok()?, i64::MAX))).collect()
    }

    /// Visits the members in a list, until the first number of one passes `bound`, or `visit` jumps to its label.
    fn listed(
        &mut self,
        list: usize,
        extremes: &[Extremes],
        bound: Option<&Value>,
        visit: &mut dyn FnMut(&mut Self, &[Value], Label),
    ) {
        let (index, one, most) =
            (self.mutable(&0.into(), (0, u32::MAX.into())), self.constant(1), bound.map(|it| self.register(it)));
        self.block(|this, done| {
            let top = this.label();
            this.place(top);
            this.block(|this, _| {
                let mut next = |&extremes| {
                    this.emit(Instruction::MultiplyAdd(Operands { to: index, a: index, b: one }, one));
                    this.load(list, &Value::of(index), extremes, done)
                };
                let member = Vec::from_iter(extremes.iter().map(&mut next));
                if let Some((bound, most)) = bound.zip(most) {
                    this.jump_if(
                        &member[0],
                        Orders::GREATER,
                        &bound.fixed().map_or(Value::of(most), Value::from),
                        done,
                    );
                    let greatest = this.extremes(bound).1;
                    let facts = this.facts(member[0].terms[0].0);
                    facts.extremes.1 = facts.extremes.1.min(greatest);
                    facts.at_most.push(bound.clone());
                }
                visit(this, &member, done);
            });
            this.emit(Instruction::Jump(top));
        });
        self.spend(&Value::of(index));
    }
}

/// For a closed set. Any part that checking could not fold into a constant raises an error.
pub(super) fn may_fail_to_list(set: &Set) -> bool {
    let is_constant = |node| matches!(node, Node::Expr(Expr::Int(_)));
    !matches!(set, Set::Ranges(_) | Set::Vectors(_) | Set::Squares | Set::Primes | Set::Fibonacci | Set::Beatty(_))
        || !Node::Set(set).children().into_iter().all(is_constant)
}

fn has_rows(set: &Set) -> bool {
    Node::Set(set).descendants().any(|node| matches!(node, Node::Set(set) if set.holds_rows()))
}

/// As [`Cutoff::applies`].
fn applies(cutoff: &Cutoff) -> Cond {
    let rates =
        |relation| cutoff.trend.rates.iter().map(move |(_, rate)| Cond::Compare(relation, rate.clone(), zero()));
    Cond::And(rates(Relation::LessOrEqual).chain([Cond::Or(rates(Relation::Less).collect())]).collect())
}

/// As [`Cutoff::is_reached`], for one that applies.
fn is_reached(cutoff: &Cutoff) -> Cond {
    let settled = cutoff.trend.settles.iter().map(|expr| Cond::Compare(Relation::GreaterOrEqual, expr.clone(), zero()));
    let is_negative = Cond::Compare(Relation::Less, cutoff.ceiling.clone(), zero());
    Cond::And([applies(cutoff)].into_iter().chain(settled).chain([is_negative]).collect())
}
