//! The options of one move rule: a run where its last loop is straight, and otherwise one at a time.

use mexly_rules::{Cond, Expr, LoopSource, MoveRule, Node, PartRule};

use super::builder::{Builder, ERROR};
use super::cells::{CellNumbers, places_of};
use super::lines::{Affine, affine, demands, numbers, straight_pieces};
use super::loops::{Ends, Turns};
use super::value::{ANY, Value};
use crate::program::{Instruction, Label, Orders};

/// A loop with no more turns than this is quicker to go through than to describe.
const FEWEST_IN_A_RUN: i64 = 4;
/// Each turn of so short a loop gets code of its own, in which its number is a constant.
const MOST_UNROLLED: i64 = 24;

/// Writes the code of one rule.
#[derive(Clone, Copy)]
pub(super) struct RuleWriter<'r> {
    pub rule: &'r MoveRule,
    pub cells: &'r CellNumbers,
}

impl RuleWriter<'_> {
    pub fn write(self, builder: &mut Builder<'_>, depth: usize) {
        let rule = self.rule;
        let Some(each) = rule.loops.get(depth) else { return self.attempt(builder, &rule.guard.conjuncts(), &[]) };
        let turns = Turns { each, cutoffs: &rule.cutoffs[depth], may_repeat: true };
        builder.block(|builder, _| match &each.source {
            _ if depth + 1 < rule.loops.len() => builder.walk(turns, &mut |builder| self.write(builder, depth + 1)),
            LoopSource::Set(set) if let Some(ranges) = builder.ends(set) => {
                ranges.into_iter().for_each(|ends| self.last_range(builder, turns, ends));
            }
            _ => {
                self.hoist(builder, &rule.guard.conjuncts(), &each.slots);
                builder.walk(turns, &mut |builder| self.write(builder, depth + 1));
            }
        });
    }

    fn hoist(self, builder: &mut Builder<'_>, conditions: &[&Cond], slots: &[usize]) {
        let nodes = conditions.iter().copied().map(Node::Cond).chain(numbers(self.rule).map(Node::Expr));
        nodes.for_each(|node| builder.hoist(node, slots));
    }

    fn last_range(self, builder: &mut Builder<'_>, turns: Turns<'_>, ends: Ends) {
        let (slot, last) = (turns.each.slots[0], ends.1.as_ref());
        let once = |builder: &mut Builder<'_>, number: Value| {
            builder.count(slot, (number.clone(), Some(number)), &[], &mut |builder| {
                self.write(builder, self.rule.loops.len())
            })
        };
        let most = || if straight_pieces(self.rule, slot).is_some() { FEWEST_IN_A_RUN } else { MOST_UNROLLED };
        match ends.0.fixed().zip(last.and_then(Value::fixed)) {
            _ if last == Some(&ends.0) => return once(builder, ends.0),
            Some((first, last)) if last.saturating_sub(first) < most() => {
                return (first..=last).for_each(|number| once(builder, number.into()));
            }
            _ => {}
        }
        let all = [Node::Cond(&self.rule.guard)].into_iter().chain(numbers(self.rule).map(Node::Expr));
        let is_safe = self.may_run(builder, &ends) && !may_fail_within(builder, slot, &ends, all);
        match is_safe.then(|| straight_pieces(self.rule, slot)).flatten() {
            Some(pieces) => {
                pieces.iter().for_each(|rule| RuleWriter { rule, ..self }.piece(builder, turns, ends.clone()))
            }
            None => self.piece(builder, turns, ends),
        }
    }

    fn may_run(self, builder: &Builder<'_>, (first, last): &Ends) -> bool {
        let steps = last.as_ref().and_then(|last| last.plus(first, -1));
        let is_long = steps.is_none_or(|steps| builder.extremes(&steps).1 >= FEWEST_IN_A_RUN);
        is_long && !self.cells.folds() && self.rule.result.iter().all(|part| fixed_copies(part).is_some())
    }

    /// Leaves out the turns that make no move, as far as that can hide no error.
    fn piece(self, builder: &mut Builder<'_>, turns: Turns<'_>, mut ends: Ends) {
        let (rule, slot, is_endless) = (self.rule, turns.each.slots[0], ends.1.is_none());
        let evaluate = |builder: &mut Builder<'_>, line: &Affine| line.each_ref().map(|expr| builder.int(expr));
        builder.block(|builder, done| {
            let (mut left_over, mut is_risky, conditions) = (Vec::new(), false, rule.guard.conjuncts());
            let is_fixed = |condition: &Cond| !Node::Cond(condition).reads_any(&[slot]);
            let (leading, others) = conditions.split_at(conditions.iter().take_while(|it| is_fixed(it)).count());
            leading.iter().for_each(|condition| builder.require(condition, done));
            if is_endless {
                builder.require_cutoff(turns);
            }
            for &condition in others {
                match demands(condition, slot).filter(|_| !is_risky) {
                    _ if !is_risky && is_fixed(condition) => builder.require(condition, done),
                    Some(lines) => {
                        let lines = Vec::from_iter(lines.iter().map(|line| evaluate(builder, line)));
                        ends = lines.iter().fold(ends, |ends, line| builder.clip(line, ends, done));
                    }
                    None => {
                        is_risky = is_risky || may_fail_within(builder, slot, &ends, [Node::Cond(condition)]);
                        left_over.push(condition);
                    }
                }
            }
            let coordinates = rule.result.iter().flat_map(|part| &part.coordinates);
            let (mut straight, bent): (Vec<_>, Vec<_>) = coordinates.partition(|expr| affine(expr, slot).is_some());
            let others = bent.iter().copied().chain(rule.result.iter().map(copies_of)).map(Node::Expr);
            if is_risky || may_fail_within(builder, slot, &ends, others) {
                straight.clear();
            }
            let (last, tests) = builder.cut_off(turns, &straight, ends.1);
            let lines = straight.iter().filter_map(|expr| affine(expr, slot));
            let lines = Vec::from_iter(lines.map(|line| evaluate(builder, &line)));
            let ends = lines.iter().fold((ends.0, last), |ends, line| builder.clip(line, ends, done));
            if is_endless {
                builder.require_room_above(&ends.0);
            }
            let is_straight = left_over.is_empty() && lines.len() + 1 == numbers(rule).count();
            let score = affine(&rule.score, slot).filter(|_| is_straight && self.may_run(builder, &ends));
            if score.is_some_and(|score| {
                builder.tentatively(|builder, _, _| self.run(builder, &lines, &score, &ends, done))
            }) {
                return;
            }
            self.hoist(builder, &left_over, &[slot]);
            builder.count(slot, ends, &tests, &mut |builder| self.attempt(builder, &left_over, &straight));
        });
    }

    /// No coordinate is negative within `ends`. False if the options must be listed one at a time all the same.
    fn run(self, builder: &mut Builder<'_>, lines: &[[Value; 2]], score: &Affine, ends: &Ends, done: Label) -> bool {
        let (first, last, zero) = (&ends.0, &ends.1.clone().unwrap_or(i64::MAX.into()), &Value::from(0));
        builder.jump_if(first, Orders::GREATER, last, done);
        let steps = builder.subtract(last, first);
        // Otherwise the box bounds the number of options.
        if !lines.iter().any(|[_, slope]| builder.is_surely(slope, Orders::UNEQUAL, zero)) {
            builder.spend(&steps);
        }
        let at = |builder: &mut Builder<'_>, [base, slope]: &[Value; 2], turn| {
            let rise = builder.multiply(slope, turn);
            builder.add(base, &rise)
        };
        let mut words = vec![builder.add(&steps, &1.into())];
        for (part, lines) in self.rule.result.iter().zip(lines.chunks(self.cells.axes())) {
            let [starts, stops] =
                [first, last].map(|turn| Vec::from_iter(lines.iter().map(|line| at(builder, line, turn))));
            let places = places_of(part);
            for (axis, [_, slope]) in lines.iter().enumerate().filter(|_| places > 0) {
                for (end, lower) in [(&starts[axis], Orders::GREATER), (&stops[axis], Orders::AT_MOST)] {
                    if !builder.is_surely(slope, lower, zero) {
                        self.cells.keep_inside(builder, axis, end);
                    }
                }
            }
            let slopes = Vec::from_iter(lines.iter().map(|[_, slope]| slope.clone()));
            let (cell, stride) = (self.cells.number(builder, &starts), self.cells.stride(builder, &slopes));
            if !self.rule.repeats && places > 0 && !self.cells.surely_differ(builder, &[&starts, &stops]) {
                if self.cells.is_sorted() {
                    return false;
                }
                let last_cell = self.cells.number(builder, &stops);
                self.forbid_own(builder, [&cell, &last_cell], &stride);
            }
            words.extend((0..places).flat_map(|_| [cell.clone(), stride.clone()]));
        }
        if self.cells.has_scores {
            let line = score.each_ref().map(|expr| builder.int(expr));
            // Both ends must fit in a word.
            let [_, start] = [last, first].map(|turn| at(builder, &line, turn));
            words.extend([start, line[1].clone()]);
        }
        while words.len() <= 2 * self.cells.width {
            words.extend([self.cells.nothing(), 0.into()]);
        }
        let words = builder.arguments(&words);
        builder.emit(Instruction::PushRun(words));
        true
    }

    /// It is an error if a run between these cells has the position itself.
    fn forbid_own(self, builder: &mut Builder<'_>, [first, last]: [&Value; 2], stride: &Value) {
        builder.block(|builder, clear| {
            let (own, most) = (&self.cells.own, builder.max(first, last));
            builder.jump_if(&most, Orders::LESS, own, clear);
            let least = builder.min(first, last);
            builder.jump_if(&least, Orders::GREATER, own, clear);
            builder.jump_if(&least, Orders::EQUAL, own, ERROR);
            let (distance, step) = (builder.subtract(own, &least), builder.unary(mexly_rules::Function::Abs, stride));
            let remainder = builder.remainder(&distance, &step);
            builder.jump_if(&remainder, Orders::EQUAL, &0.into(), ERROR);
        });
    }

    /// One turn. The coordinates among `natural` are known not to be negative.
    fn attempt(self, builder: &mut Builder<'_>, conditions: &[&Cond], natural: &[&Expr]) {
        builder.block(|builder, refused| {
            let (last, others) =
                conditions.split_last().map_or((None, conditions), |(last, others)| (Some(*last), others));
            others.iter().for_each(|condition| builder.require(condition, refused));
            // A result that takes no branch is worked out whether or not the last comparison holds.
            let without_branch = |builder: &mut Builder<'_>, _, start: usize| {
                let (Some(Cond::Compare(relation, a, b)), 1) = (last, self.cells.width) else { return false };
                let words = self.words(builder, natural, refused);
                let is_plain = |instruction: &Instruction| matches!(instruction, Instruction::MultiplyAdd(..));
                if !builder.program.instructions[start..].iter().all(is_plain) {
                    return false;
                }
                let (word, a, b) = (builder.register(&words[0]), builder.int(a), builder.int(b));
                let test = builder.test(&a, (*relation).into(), &b);
                builder.emit(Instruction::PushIf(word, test));
                true
            };
            if !builder.tentatively(without_branch) {
                last.into_iter().for_each(|condition| builder.require(condition, refused));
                for word in self.words(builder, natural, refused) {
                    let word = builder.register(&word);
                    builder.emit(Instruction::Push(word));
                }
            }
        });
    }

    fn words(self, builder: &mut Builder<'_>, natural: &[&Expr], refused: Label) -> Vec<Value> {
        let (rule, cells, zero) = (self.rule, self.cells, &Value::from(0));
        let parts = Vec::from_iter(
            rule.result.iter().map(|part| (builder.int(copies_of(part)), builder.ints(&part.coordinates))),
        );
        for (expr, value) in
            rule.result.iter().zip(&parts).flat_map(|(part, (_, values))| part.coordinates.iter().zip(values))
        {
            if !natural.contains(&expr) {
                builder.jump_if(value, Orders::LESS, zero, refused);
            }
        }
        let mut words = Vec::new();
        for (part, (copies, coordinates)) in rule.result.iter().zip(parts) {
            builder.jump_if(&copies, Orders::LESS, zero, ERROR);
            let cell = |builder: &mut Builder<'_>| cells.option(builder, &coordinates, rule.repeats);
            if fixed_copies(part).is_some() {
                words.extend((0..places_of(part)).map(|_| cell(builder)));
                continue;
            }
            let has_copies = |builder: &mut Builder<'_>, none| builder.jump_if(&copies, Orders::EQUAL, zero, none);
            let cell = builder.choose(has_copies, cell, |_| cells.nothing());
            let parity = builder.compute(Instruction::And, [&copies, &1.into()], ANY);
            let is_even = |builder: &mut Builder<'_>, odd| builder.jump_if(&parity, Orders::UNEQUAL, zero, odd);
            words.extend([builder.choose(is_even, |_| cell.clone(), |_| cells.nothing()), cell]);
        }
        words.extend(cells.has_scores.then(|| builder.int(&rule.score)));
        words.resize(cells.width, cells.nothing());
        words
    }
}

fn copies_of(part: &PartRule) -> &Expr {
    part.copies.count().expect("numeric rules do not sum over loops")
}

fn fixed_copies(part: &PartRule) -> Option<u64> {
    part.copies.constant()?.try_into().ok()
}

/// Whether one of `nodes` may raise an error at some number of a range.
fn may_fail_within<'n>(
    builder: &mut Builder<'_>,
    slot: usize,
    ends: &Ends,
    nodes: impl IntoIterator<Item = Node<'n>>,
) -> bool {
    builder.may_fail(|builder, _| {
        let number = builder.counter(ends);
        // A run may be longer than any loop.
        builder.facts(number.terms[0].0).extremes.1 = ends.1.as_ref().map_or(i64::MAX, |last| builder.extremes(last).1);
        builder.bind(slot, number);
        for node in nodes {
            builder.block(|builder, end| match node {
                Node::Cond(condition) => builder.require(condition, end),
                Node::Expr(expr) => _ = builder.int(expr),
                _ => {}
            });
        }
    })
}
