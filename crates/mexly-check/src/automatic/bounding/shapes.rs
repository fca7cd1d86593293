//! Tells which parts of a rule need bounds, and builds the pieces that take their places.

use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{
    Comprehension, Cond, Cutoff, Expr, Fold, Function, Loop, LoopSource, MoveRule, Node, Operator, Range, Relation,
    RowExpr, Set,
};

use super::Lemma;

pub fn needs_bounds(rule: &MoveRule, system: Numeration) -> bool {
    !Node::parts_of(rule).into_iter().all(|node| is_exact(node, system))
}

/// Whether the node is left as it is. A reader still refuses whatever it cannot read.
pub fn is_exact(node: Node<'_>, system: Numeration) -> bool {
    let parts = match node {
        Node::Set(Set::Primes | Set::Squares | Set::Divisors(_)) | Node::Expr(Expr::Fold(..)) => return false,
        Node::Expr(expr) if lemma_for(expr, system).is_some() => return false,
        Node::Cond(Cond::Compare(_, Expr::Fold(Fold::Sum, row), Expr::Int(zero))) if zero.is_zero() => {
            Node::Row(row).children()
        }
        _ => node.children(),
    };
    parts.into_iter().all(|part| is_exact(part, system))
}

/// The lemma for the outermost operation, with its a and b.
pub fn lemma_for(expr: &Expr, system: Numeration) -> Option<(Lemma, [Expr; 2])> {
    let (operator, a, b) = match expr {
        Expr::Unary(Function::Isqrt, a) => return Some((Lemma::Root, [(**a).clone(), number(0)])),
        Expr::Binary(operator, a, b) => (operator, &**a, &**b),
        _ => return None,
    };
    let is_place = |base: &Int| system.base().is_some() && system.places().skip(1).take(16).any(|place| place == *base);
    let lemma = match (operator, a.constant(), b.constant()) {
        (Operator::Gcd, ..) => Lemma::Gcd,
        (Operator::Multiply, None, None) if a == b => return Some((Lemma::Power(Some(2)), [a.clone(), number(2)])),
        (Operator::Multiply, None, None) => Lemma::Product,
        (Operator::Divide, _, None) => Lemma::Quotient,
        (Operator::Remainder, _, None) => Lemma::Remainder,
        (Operator::Power, base, exponent) if !base.is_some_and(is_place) => {
            Lemma::Power(exponent.and_then(|exponent| u8::try_from(exponent).ok()))
        }
        _ => return None,
    };
    Some((lemma, [a.clone(), b.clone()]))
}

/// The loops whose turns a `count`, an `any` or a `len` counts, and the test that they must pass.
pub fn counted(fold: Fold, row: &RowExpr) -> Option<(&[Loop], Cond)> {
    let RowExpr::Computed { element, loops, filter } = row else { return None };
    let test = match (fold, element) {
        (Fold::Len, Expr::Int(_) | Expr::Variable(_)) => Cond::Constant(true),
        (Fold::Sum, Expr::If(test, a, b)) if [&**a, &**b] == [&number(1), &number(0)] => (**test).clone(),
        (Fold::Sum, Expr::If(test, a, b)) if [&**a, &**b] == [&number(0), &number(1)] => not((**test).clone()),
        _ => return None,
    };
    Some((loops, Cond::And(vec![filter.clone(), test])))
}

/// Some loops; the values on offer in each turn, each with its test; and how a value beats another, if several compete.
type Choices<'e> = (&'e [Loop], Vec<(Cond, &'e Expr)>, Option<Relation>);

pub fn choices(expr: &Expr) -> Option<Choices<'_>> {
    match expr {
        Expr::If(test, a, b) => Some((&[], vec![((**test).clone(), a), (not((**test).clone()), b)], None)),
        Expr::Fold(fold @ (Fold::Min | Fold::Max), row)
            if let RowExpr::Computed { element, loops, filter } = &**row =>
        {
            let beats = if *fold == Fold::Min { Relation::Less } else { Relation::Greater };
            Some((loops, vec![(filter.clone(), element)], Some(beats)))
        }
        _ => None,
    }
}

/// Whether the members rise with the one variable, given that the arguments of products and powers are natural.
pub fn increases(set: &Comprehension) -> bool {
    fn rises(expr: &Expr, slot: usize) -> bool {
        let Expr::Binary(operator, a, b) = expr else { return *expr == Expr::Variable(slot) };
        match (operator, a.constant(), b.constant()) {
            (Operator::Add | Operator::Multiply, None, None) => rises(a, slot) && rises(b, slot),
            (Operator::Add | Operator::Subtract, None, Some(_)) => rises(a, slot),
            (Operator::Add, Some(_), None) => rises(b, slot),
            (Operator::Multiply | Operator::Power, None, Some(by)) => *by > Int::ZERO && rises(a, slot),
            (Operator::Multiply, Some(by), None) => *by > Int::ZERO && rises(b, slot),
            (Operator::Power, Some(base), None) => *base > Int::ONE && rises(b, slot),
            _ => false,
        }
    }
    matches!(&set.loops[..], [Loop { slots, .. }] if slots.len() == 1 && set.member.iter().all(|it| rises(it, slots[0])))
}

/// Where the endless loop at `depth` stops: a cutoff comes; or it has none, and all its turns from some number on give
/// a negative coordinate. That number takes the `spare` slot.
pub fn stops(rule: &MoveRule, depth: usize, spare: usize) -> Cond {
    let comes = |cutoff: &Cutoff| {
        let rates = |relation| cutoff.trend.rates.iter().map(|rate| to_zero(&rate.1, relation)).collect();
        Cond::And(vec![Cond::And(rates(Relation::LessOrEqual)), Cond::Or(rates(Relation::Less))])
    };
    if let Some(cutoffs) = rule.cutoffs.get(depth).filter(|cutoffs| !cutoffs.is_empty()) {
        return Cond::Or(cutoffs.iter().map(comes).collect());
    }
    let is_late = |&slot: &usize| Cond::Compare(Relation::Greater, Expr::Variable(slot), Expr::Variable(spare));
    let heaps = rule.result.iter().flat_map(|part| &part.coordinates);
    let goes_on =
        rule.loops[depth].slots.iter().map(is_late).chain(heaps.map(|it| to_zero(it, Relation::GreaterOrEqual)));
    some_turn(vec![from(spare, 0)], not(some_turn(rule.loops[depth..].to_vec(), Cond::And(goes_on.collect()))))
}

pub fn number(value: u8) -> Expr {
    Expr::Int(value.into())
}

pub fn to_zero(expr: &Expr, relation: Relation) -> Cond {
    Cond::Compare(relation, expr.clone(), number(0))
}

pub fn not(condition: Cond) -> Cond {
    if let Cond::Not(inner) = condition { *inner } else { Cond::Not(condition.into()) }
}

/// `for v in first..`
pub fn from(slot: usize, first: u8) -> Loop {
    let numbers = Set::Ranges([Range { first: number(first), last: None }].into());
    Loop { slots: vec![slot], source: LoopSource::Set(numbers) }
}

/// `for v in {v for v in 0.. if filter}`
pub fn naturals(slot: usize, filter: Cond) -> Loop {
    let set = Comprehension { member: vec![Expr::Variable(slot)], loops: vec![from(slot, 0)], filter, safe_stops: 0 };
    Loop { slots: vec![slot], source: LoopSource::Set(Set::Computed(set.into())) }
}

/// As `any` is compiled.
pub fn some_turn(loops: Vec<Loop>, filter: Cond) -> Cond {
    if loops.is_empty() {
        return filter;
    }
    let element = Expr::If(Cond::Constant(true).into(), number(1).into(), number(0).into());
    to_zero(&Expr::Fold(Fold::Sum, RowExpr::Computed { element, loops, filter }.into()), Relation::Greater)
}
