//! Writes a row of fixed length out as single coordinates.

mod arithmetic;
mod game;
mod obstacles;
mod one_heap;
mod written_row;

use std::cell::Cell;

use mexly_context::Context;
use mexly_numbers::Int;

use crate::check::fold::fold_top;
use crate::cutoff::{cutoffs, may_fail};
use crate::limits::DEEPEST_NESTING;
use crate::{
    Cond, Coordinate, Expr, Fold, Loop, LoopSource, MoveRule, Node, NodeMut, Operator, Range, RowExpr, Rules, Ruleset,
    Set,
};

/// Rules that grow past this many nodes keep their row.
const MOST_NODES: usize = 1 << 19;
/// Nor may they grow much deeper than rules can be written.
const MOST_DEPTH: usize = 2 * DEEPEST_NESTING;
/// A loop with more turns is not written out.
const MOST_WRITTEN_TURNS: usize = 256;

/// Each step gives `None` if the row cannot be written out after all.
struct RowWriter {
    heaps: Vec<Expr>,
    nodes: Cell<usize>,
    slots: usize,
    context: Context,
    /// Also turns folds into arithmetic, which automata need and kernels do not.
    is_thorough: bool,
}

impl Rules {
    /// The same game for a row of `count` heaps, which follow the single coordinates. If the row is sorted, that is so
    /// only where the heaps are in increasing order. `None` if a move may change their number, or sums over loops.
    pub fn with_heaps(&self, count: usize, context: &Context) -> Option<Self> {
        if self.moves.iter().any(MoveRule::sums_over_loops) {
            return None;
        }
        let (mut rules, singles) = (self.clone(), self.coordinates.len());
        let (row, heaps) = (rules.row.take()?, (singles..singles + count).map(Expr::Coordinate).collect());
        let name = |number| format!("{}[{number}]", row.name);
        let coordinate = |number| Coordinate { name: name(number), default: None, default_span: None, span: row.span };
        rules.coordinates.extend((1..=count).map(coordinate));
        let mut writer = RowWriter { is_thorough: false, ..RowWriter::thorough(heaps, rules.slots, context) };
        let requirements = rules.requirements.iter_mut().map(|each| &mut each.condition);
        let tests = requirements.chain(rules.endings.iter_mut().map(|each| &mut each.condition)).map(NodeMut::Cond);
        let score = rules.final_score.iter_mut().map(|(score, _)| NodeMut::Expr(score));
        tests.chain(score).try_for_each(|node| writer.simplify(node))?;
        let mut moves = Vec::new();
        std::mem::take(&mut rules.moves).into_iter().try_for_each(|rule| writer.write_loops(rule, &mut moves))?;
        rules.moves = moves.into_iter().map(|rule| writer.write_result(rule)).collect::<Option<_>>()?;
        rules.slots = writer.slots;
        (rules.conventions() == self.conventions()).then_some(rules)
    }
}

impl RowWriter {
    fn thorough(heaps: Vec<Expr>, slots: usize, context: &Context) -> Self {
        Self { heaps, nodes: Cell::new(0), slots, context: context.clone().unmetered(), is_thorough: true }
    }

    /// A rule for each turn of the loops that pick heaps.
    fn write_loops(&mut self, mut rule: MoveRule, moves: &mut Vec<MoveRule>) -> Option<()> {
        NodeMut::parts_of(&mut rule).into_iter().try_for_each(|node| self.simplify(node))?;
        let begins_safely = |this: &Self, parts| this.are_safe(Node::parts_of(&rule).into_iter().take(parts));
        if rule.guard.conjuncts().contains(&&Cond::Constant(false)) && begins_safely(self, rule.loops.len() + 1) {
            return Some(());
        }
        for (depth, each) in rule.loops.iter().enumerate() {
            let (mut rest, slot) = (rule.clone(), each.slots[0]);
            if let Some((loops, heaps)) = self.loop_for_each_heap(each) {
                rest.loops.splice(depth..=depth, loops);
                NodeMut::parts_of(&mut rest).into_iter().for_each(|node| put_row(node, slot, &heaps));
                return self.write_loops(rest, moves);
            }
            let is_index = |node| match node {
                Node::Expr(Expr::Element(_, index)) => Node::Expr(index).reads_any(&[slot]),
                Node::Row(RowExpr::Adjusted { index, .. }) => Node::Expr(index).reads_any(&[slot]),
                _ => false,
            };
            let nodes = || Node::parts_of(&rule).into_iter().flat_map(Node::descendants);
            let picks_heaps = matches!(each.source, LoopSource::Row(_)) || nodes().any(is_index);
            let counts_heaps = |turns: &[Expr]| {
                self.is_thorough && turns.len() <= self.heaps.len() + 1 && nodes().any(|node| sets_length(node, slot))
            };
            if let Some(turns) = self.turns(each).filter(|turns| picks_heaps || counts_heaps(turns)) {
                // Without a turn the rule is dropped, and any error in its outer loops with it.
                (!turns.is_empty() || begins_safely(self, depth)).then_some(())?;
                rest.loops.remove(depth);
                return turns.iter().try_for_each(|turn| {
                    let mut rule = rest.clone();
                    NodeMut::parts_of(&mut rule).into_iter().try_for_each(|node| self.put(node, slot, turn))?;
                    self.write_loops(rule, moves)
                });
            }
        }
        moves.push(rule);
        Some(())
    }

    fn write_result(&mut self, mut rule: MoveRule) -> Option<MoveRule> {
        for part in &mut rule.result {
            let row = part.row.take()?;
            part.coordinates.extend(self.heaps_of(row).filter(|heaps| heaps.len() == self.heaps.len())?);
        }
        NodeMut::parts_of(&mut rule).into_iter().try_for_each(|node| self.simplify(node))?;
        rule.cutoffs = cutoffs(&rule, &self.context);
        Some(rule)
    }

    /// Also those of a row that changes at a heap that the position picks. An index out of range still fails.
    fn heaps_of(&mut self, row: RowExpr) -> Option<Vec<Expr>> {
        match row {
            RowExpr::Listed(heaps) => Some(heaps),
            RowExpr::Adjusted { row, index, amount } => {
                let heaps = self.heaps_of(*row).filter(|heaps| !heaps.is_empty())?;
                self.grow(heaps.len() * (heaps.len() + size(&index) + size(&amount)))?;
                let change = |own: usize| {
                    let factors = (0..heaps.len()).map(|other| Int::from(other == own).into()).collect();
                    let factor = Expr::Element(Box::new(RowExpr::Listed(factors)), Box::new(index.clone()));
                    Expr::binary(Operator::Multiply, factor, amount.clone())
                };
                Some((0..heaps.len()).map(|own| Expr::binary(Operator::Add, heaps[own].clone(), change(own))).collect())
            }
            _ => None,
        }
    }

    /// For a loop over the rows between two others: a loop for each heap, and their variables.
    fn loop_for_each_heap(&mut self, each: &Loop) -> Option<(Vec<Loop>, Vec<Expr>)> {
        let LoopSource::Set(Set::Between(low, high)) = &each.source else { return None };
        let (low, high) = (self.safe_heaps(low)?, self.safe_heaps(high)?);
        let first_slot = self.slots;
        self.slots += low.len();
        let for_heap = |(slot, (first, last)): (usize, (&Expr, &Expr))| {
            let range = Range { first: first.clone(), last: Some(last.clone()) };
            (Loop { slots: vec![slot], source: LoopSource::Set(Set::Ranges([range].into())) }, Expr::Variable(slot))
        };
        (low.len() == high.len()).then(|| (first_slot..).zip(low.iter().zip(high)).map(for_heap).unzip())
    }

    /// What a loop's one variable is in each turn, if that is known.
    fn turns(&self, each: &Loop) -> Option<Vec<Expr>> {
        match &each.source {
            LoopSource::Row(row) => self.safe_heaps(row).map(<[_]>::to_vec),
            LoopSource::Set(Set::Ranges(ranges)) => {
                let word = |expr: &Expr| i64::try_from(expr.constant()?).ok();
                let numbers = ranges.iter().map(|range| Some(word(&range.first)?..=word(range.last.as_ref()?)?));
                let turns = Vec::from_iter(
                    numbers.collect::<Option<Vec<_>>>()?.into_iter().flatten().take(MOST_WRITTEN_TURNS + 1),
                );
                (turns.len() <= MOST_WRITTEN_TURNS)
                    .then(|| turns.into_iter().map(|turn| Int::from(turn).into()).collect())
            }
            LoopSource::Set(_) => None,
        }
    }

    fn are_safe<'n>(&self, mut nodes: impl Iterator<Item = Node<'n>>) -> bool {
        nodes.all(|node| !may_fail(node, &self.context))
    }

    /// The heaps of a listed row, if leaving some of them out can lose no error.
    fn safe_heaps<'r>(&self, row: &'r RowExpr) -> Option<&'r [Expr]> {
        let RowExpr::Listed(heaps) = row else { return None };
        self.are_safe(heaps.iter().map(Node::Expr)).then_some(heaps)
    }

    fn grow(&self, nodes: usize) -> Option<()> {
        self.nodes.set(self.nodes.get().saturating_add(nodes));
        (self.nodes.get() <= MOST_NODES).then_some(())
    }

    fn put(&self, node: NodeMut<'_>, slot: usize, number: &Expr) -> Option<()> {
        let size = size(number);
        node.substitute(&|expr| (*expr == Expr::Variable(slot) && self.grow(size).is_some()).then(|| number.clone()));
        self.grow(0)
    }

    fn simplify(&mut self, node: NodeMut<'_>) -> Option<()> {
        self.simplify_within(node, MOST_DEPTH)
    }

    fn simplify_within(&mut self, mut node: NodeMut<'_>, depth: usize) -> Option<()> {
        let inner = self.grow(1).and(depth.checked_sub(1))?;
        node.reborrow().children().into_iter().try_for_each(|child| self.simplify_within(child, inner))?;
        let place = |index: &Expr, len| usize::try_from(index.constant()?).ok()?.checked_sub(1).filter(|&at| at < len);
        match &mut node {
            NodeMut::Row(row) => match &**row {
                RowExpr::Heaps => **row = RowExpr::Listed(self.heaps.clone()),
                RowExpr::Adjusted { row: inner, index, amount }
                    if let RowExpr::Listed(heaps) = &**inner
                        && let Some(at) = place(index, heaps.len()) =>
                {
                    let mut heaps = heaps.clone();
                    heaps[at] = Expr::binary(Operator::Add, heaps[at].clone(), amount.clone());
                    **row = RowExpr::Listed(heaps);
                }
                RowExpr::Computed { .. } if let Some(heaps) = self.computed_heaps(row, depth) => {
                    **row = RowExpr::Listed(heaps)
                }
                _ => {}
            },
            NodeMut::Expr(expr) => match &**expr {
                Expr::Element(row, index)
                    if let Some(heaps) = self.safe_heaps(row)
                        && let Some(at) = place(index, heaps.len()) =>
                {
                    **expr = heaps[at].clone();
                }
                Expr::Fold(Fold::Len, row) if let Some(heaps) = self.safe_heaps(row) => {
                    **expr = Int::from(heaps.len()).into()
                }
                Expr::Fold(Fold::Sum, row) if let RowExpr::Listed(heaps) = &**row => {
                    **expr = balanced(Operator::Add, heaps);
                }
                Expr::Fold(fold, row)
                    if self.is_thorough
                        && let Some(folded) = self.folded(*fold, row, inner) =>
                {
                    **expr = folded;
                }
                _ => {}
            },
            NodeMut::Cond(condition) => {
                if let Cond::Compare(relation, count, Expr::Int(zero)) = &**condition
                    && self.is_thorough
                    && zero.is_zero()
                    && let Some(mut tests) = self.compared_with_zero(*relation, count)
                {
                    self.simplify_within(NodeMut::Cond(&mut tests), inner)?;
                    **condition = tests;
                }
            }
            _ => {}
        }
        fold_top(node, &self.context, &mut |_| Ok(())).ok()
    }

    /// Here `None` says only that the number of heaps is not known.
    fn computed_heaps(&mut self, row: &RowExpr, depth: usize) -> Option<Vec<Expr>> {
        let RowExpr::Computed { element, loops, filter } = row else { return None };
        let Some((each, inner)) = loops.split_first() else {
            let Cond::Constant(holds) = *filter else { return None };
            return Some(Vec::from_iter(holds.then(|| element.clone())));
        };
        let mut heaps = Vec::new();
        for turn in self.turns(each)? {
            let mut rest =
                RowExpr::Computed { element: element.clone(), loops: inner.to_vec(), filter: filter.clone() };
            self.put(NodeMut::Row(&mut rest), each.slots[0], &turn)?;
            self.simplify_within(NodeMut::Row(&mut rest), depth - 1)?;
            let RowExpr::Listed(more) = rest else { return None };
            heaps.extend(more);
        }
        Some(heaps)
    }
}

/// Balanced, so that a long row makes no deep expression.
fn balanced(operator: Operator, heaps: &[Expr]) -> Expr {
    match heaps {
        [] => Int::ZERO.into(),
        [only] => only.clone(),
        _ => {
            let (first, second) = heaps.split_at(heaps.len() / 2);
            Expr::binary(operator, balanced(operator, first), balanced(operator, second))
        }
    }
}

/// Whether the node is a row whose number of heaps depends on that loop variable.
fn sets_length(node: Node<'_>, slot: usize) -> bool {
    let Node::Row(RowExpr::Computed { loops, filter, .. }) = node else { return false };
    let reads = |each: &Loop| matches!(&each.source, LoopSource::Set(set) if Node::Set(set).reads_any(&[slot]));
    Node::Cond(filter).reads_any(&[slot]) || loops.iter().any(reads)
}

fn size(expr: &Expr) -> usize {
    Node::Expr(expr).descendants().count()
}

fn nodes_in(rule: &MoveRule) -> usize {
    Node::parts_of(rule).into_iter().flat_map(Node::descendants).count()
}

fn put_row(node: NodeMut<'_>, slot: usize, heaps: &[Expr]) {
    match node {
        NodeMut::Row(row) if *row == RowExpr::Variable(slot) => *row = RowExpr::Listed(heaps.to_vec()),
        node => node.children().into_iter().for_each(|child| put_row(child, slot, heaps)),
    }
}
