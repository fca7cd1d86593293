//! Solves a rule for its variables. A winning move meets some test of the good positions, or some limit of the rule,
//! with nothing to spare, so each such equation suggests one.

use hashbrown::HashSet;
use mexly_context::{Context, Result, Work};
use mexly_numbers::Int;
use mexly_numbers::ops::Abs;
use mexly_rules::{Cond, Evaluator, Expr, Function, LoopSource, MoveRule, Node, Operator, Relation, Set};

use super::algebra::{Form, binary, expr_with, minus, number, operands};

/// The most solutions for one rule and one case of the condition.
const MOST_SOLUTIONS: usize = 1500;
/// So many first members of a loop's set are tried: in a rule's only loop, and in one of several.
const FIRST_MEMBERS: [usize; 2] = [16, 3];
/// A quotient is solved for each remainder below this, and for the last.
const LISTED_REMAINDERS: i32 = 4;
const WORK_PER_SUBSTITUTION: Work = Work(2000);

pub fn slots(rule: &MoveRule) -> Vec<usize> {
    rule.loops.iter().flat_map(|each| each.slots.iter().copied()).collect()
}

/// What the loops and the guard ask of the rule's variables.
pub fn limits(rule: &MoveRule) -> Vec<Cond> {
    let mut tests = Vec::new();
    for each in &rule.loops {
        let variables = Vec::from_iter(each.slots.iter().copied().map(Expr::Variable));
        match (each.only_range(), &each.source) {
            (Some(range), _) => {
                let bound = |relation, end: &Expr| Cond::Compare(relation, variables[0].clone(), end.clone());
                tests.push(bound(Relation::GreaterOrEqual, &range.first));
                tests.extend(range.last.iter().map(|last| bound(Relation::LessOrEqual, last)));
            }
            (None, LoopSource::Set(set)) => tests.push(Cond::Member(variables, set.clone())),
            (None, LoopSource::Row(_)) => tests.push(Cond::Constant(false)),
        }
    }
    tests.extend(rule.guard.conjuncts().into_iter().cloned());
    tests
}

/// Values for the rule's variables, in terms of the position, at which as many of `tests` are tight.
pub fn solutions(rule: &MoveRule, tests: &[Cond], context: &Context) -> Result<Vec<Vec<Expr>>> {
    let mut zeros = Vec::new();
    for each in &rule.loops {
        if let LoopSource::Set(set) = &each.source
            && Node::Set(set).is_closed()
        {
            let mut left = FIRST_MEMBERS[usize::from(rule.loops.len() > 1)];
            Evaluator::closed(context).for_each_member(set, |member| {
                let is_value = |(&slot, value): (_, &Int)| minus(&Expr::Variable(slot), &number(value.clone()));
                zeros.extend(each.slots.iter().zip(member).map(is_value));
                left -= 1;
                Ok(left > 0)
            })?;
        }
    }
    let slots = slots(rule);
    let mut solver =
        Solver { edges: tests.iter().flat_map(edges).collect(), context, found: Vec::new(), seen: HashSet::new() };
    zeros.extend(solver.edges.clone());
    solver.eliminate(&zeros, &slots, slots.iter().copied().map(Expr::Variable).collect())?;
    Ok(solver.found)
}

/// Expressions that are 0 where the test only just holds.
fn edges(test: &Cond) -> Vec<Expr> {
    match test {
        Cond::Compare(relation, a, b) => {
            let gaps: &[i8] = match relation {
                Relation::Less => &[-1],
                Relation::Greater => &[1],
                Relation::NotEqual => &[-1, 1],
                _ => &[0],
            };
            gaps.iter().map(|&gap| minus(&minus(a, b), &number(gap))).collect()
        }
        Cond::Member(exprs, Set::Ranges(ranges)) => {
            let ends = ranges.iter().flat_map(|range| [&range.first].into_iter().chain(&range.last));
            ends.map(|end| minus(&exprs[0], end)).collect()
        }
        Cond::And(tests) | Cond::Or(tests) => tests.iter().flat_map(edges).collect(),
        _ => Vec::new(),
    }
}

struct Solver<'a> {
    /// Of all the tests, before any variable has been solved for.
    edges: Vec<Expr>,
    context: &'a Context,
    found: Vec<Vec<Expr>>,
    seen: HashSet<Vec<Expr>>,
}

impl Solver<'_> {
    fn eliminate(&mut self, zeros: &[Expr], unknown: &[usize], amounts: Vec<Expr>) -> Result<()> {
        if self.found.len() >= MOST_SOLUTIONS || !self.seen.insert(amounts.clone()) {
            return Ok(());
        }
        let Some((&slot, others)) = unknown.split_last() else {
            self.found.push(amounts);
            return Ok(());
        };
        for root in Vec::from_iter(zeros.iter().flat_map(|zero| self.roots(zero, slot))) {
            let known = [(Expr::Variable(slot), root)];
            let with_root = |exprs: &[Expr]| Vec::from_iter(exprs.iter().map(|expr| expr_with(expr, &known)));
            let zeros = if others.is_empty() { Vec::new() } else { with_root(zeros) };
            self.context.count(WORK_PER_SUBSTITUTION * (zeros.len() + amounts.len()) as u64);
            self.context.check()?;
            self.eliminate(&zeros, others, with_root(&amounts))?;
        }
        Ok(())
    }

    /// Values of the variable that may make the expression 0.
    fn roots(&self, zero: &Expr, slot: usize) -> Vec<Expr> {
        let (form, reads) = (Form::of(zero), |expr: &Expr| Node::Expr(expr).reads_any(&[slot]));
        let unknown = Vec::from_iter(form.terms.iter().filter(|term| reads(&term.0)));
        let without = |term: &Expr, factor: &Int| form.clone().plus(&Form::of(term), -factor);
        if let Some((term, factor)) = unknown.iter().find(|term| !branches(&term.0).is_empty()) {
            let with_branch = |branch: &Expr| without(term, factor).plus(&Form::of(branch), factor.clone()).expr();
            return branches(term).iter().flat_map(|branch| self.roots(&with_branch(branch), slot)).collect();
        }
        let [(term, factor)] = unknown[..] else { return Vec::new() };
        let values = quotients(&without(term, factor).times(-factor.signum()), &factor.abs());
        let undo = |value: Expr| match term {
            Expr::Variable(_) => vec![value],
            Expr::Binary(Operator::Xor, a, b) if reads(a) != reads(b) => {
                let (own, other) = if reads(a) { (a, b) } else { (b, a) };
                self.roots(&minus(own, &binary(Operator::Xor, (**other).clone(), value)), slot)
            }
            // A nim-sum may pass the modulus, so the remainder is only lowered to it, without wrapping around.
            Expr::Binary(Operator::Remainder, a, b) if matches!(value, Expr::Binary(Operator::Xor, ..)) => {
                let before = expr_with(a, &[(Expr::Variable(slot), number(0))]);
                let multiple = minus(&before, &binary(Operator::Remainder, before.clone(), (**b).clone()));
                self.roots(&minus(&minus(a, &multiple), &value), slot)
            }
            Expr::Binary(Operator::Remainder, a, b) if let Some(modulus) = b.constant() => {
                self.congruence(&Form::of(&minus(a, &value)), modulus, slot)
            }
            Expr::Binary(Operator::Divide, a, b) if let Some(divisor) = b.constant() => {
                let excess = minus(a, &Form::of(&value).times(divisor.clone()).expr());
                let remainders = (0..LISTED_REMAINDERS).map(Int::from).filter(|remainder| remainder < divisor);
                let remainders = remainders.chain([divisor - Int::ONE]);
                remainders.flat_map(|remainder| self.roots(&minus(&excess, &number(remainder)), slot)).collect()
            }
            _ => Vec::new(),
        };
        values.into_iter().flat_map(undo).collect()
    }

    /// The values that make the form a multiple of the modulus, and are the first to do so from 0 or from an edge.
    fn congruence(&self, form: &Form, modulus: &Int, slot: usize) -> Vec<Expr> {
        let variable = Expr::Variable(slot);
        let Some((_, factor)) = form.terms.iter().find(|term| term.0 == variable) else { return Vec::new() };
        let rest = form.clone().plus(&Form::of(&variable), -factor);
        let is_inverse = |each: &Int| ((each * factor + Int::ONE) % modulus).is_zero();
        let inverse = (1..=LISTED_REMAINDERS).flat_map(|size| [size, -size]).map(Int::from).find(is_inverse);
        let Some(root) = inverse.map(|inverse| rest.times(inverse).expr()) else { return Vec::new() };
        let from = |start: Expr| {
            let above = binary(Operator::Remainder, minus(&root, &start), number(modulus.clone()));
            Form::of(&start).plus(&Form::of(&above), 1).expr()
        };
        let is_residue = |node| matches!(node, Node::Expr(Expr::Binary(Operator::Remainder, ..)));
        let plain = self.edges.iter().filter(|edge| !Node::Expr(edge).descendants().any(is_residue));
        let starts = plain.flat_map(|edge| self.roots(edge, slot));
        let is_known =
            |start: &Expr| !Node::Expr(start).descendants().any(|it| matches!(it, Node::Expr(Expr::Variable(_))));
        let roots = [number(0)].into_iter().chain(starts.filter(is_known)).map(from);
        roots.filter(|root| !Node::Expr(root).reads_any(&[slot])).collect()
    }
}

/// The expressions of which an extreme or an absolute value is one.
fn branches(term: &Expr) -> Vec<Expr> {
    match term {
        Expr::Unary(Function::Abs, a) => vec![(**a).clone(), minus(&number(0), a)],
        Expr::Binary(end @ (Operator::Min | Operator::Max), ..) => operands(term, *end).into_iter().cloned().collect(),
        _ => Vec::new(),
    }
}

/// The form divided by a positive number: exactly, or else rounded down and up.
fn quotients(form: &Form, divisor: &Int) -> Vec<Expr> {
    if form.terms.iter().map(|term| &term.1).chain([&form.constant]).all(|each| (each % divisor).is_zero()) {
        let terms = form.terms.iter().map(|(term, factor)| (term.clone(), factor / divisor)).collect();
        return vec![Form { terms, constant: &form.constant / divisor }.expr()];
    }
    let divided = |more: Int| binary(Operator::Divide, minus(&form.expr(), &number(-more)), number(divisor.clone()));
    vec![divided(Int::ZERO), divided(divisor - Int::ONE)]
}
