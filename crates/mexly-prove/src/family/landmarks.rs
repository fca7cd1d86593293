//! The formulas in the parameters that the rules themselves suggest, as terms over the axes of a sample.

use std::collections::BTreeSet;

use mexly_rules::{Expr, Node, Operator, Rules};

use super::scales::is_parametric;
use crate::fit::{Map, Shape, Term, Vocabulary, axis};

/// With more axes, a quick search finds little.
const MOST_AMOUNTS: usize = 4;

#[derive(Clone)]
pub struct Landmarks {
    /// The amounts of the moves, such as `3*b`. One that only adds a constant to a parameter is that parameter.
    pub amounts: Vec<Term>,
    /// The parameters and the largest number that say where play ends.
    pub ends: Vec<Term>,
    /// Whether the heaps only grow towards those.
    pub climbs: bool,
}

impl Landmarks {
    pub fn of(rules: &Rules, vocabulary: &Vocabulary) -> Self {
        let (heaps, mut amounts) = (rules.coordinates.len(), Vec::new());
        let mut pending = Vec::from_iter(rules.moves.iter().flat_map(Node::parts_of));
        while let Some(node) = pending.pop() {
            match node {
                Node::Expr(expr)
                    if is_parametric(node)
                        && let Some(amount) = term(expr, heaps, vocabulary) =>
                {
                    amounts.push(match &amount.shape {
                        Shape::Sum(parts, _) if let [(1, only)] = &parts[..] => only.clone(),
                        _ => amount,
                    });
                }
                _ => pending.extend(node.children()),
            }
        }
        // A parameter that is in no move still matters.
        let is_used = |index| {
            rules
                .moves
                .iter()
                .flat_map(Node::parts_of)
                .flat_map(Node::descendants)
                .any(|node| matches!(node, Node::Expr(Expr::Unknown(own)) if *own == index))
        };
        let parameters = || 0..rules.unknowns.names.len();
        amounts.extend(parameters().filter(|&index| !is_used(index)).map(|index| axis(heaps + index)));
        amounts.sort_by_cached_key(|amount| (amount.cost, vocabulary.term(amount)));
        amounts.dedup_by_key(|amount| vocabulary.term(amount));
        if amounts.len() > MOST_AMOUNTS || amounts.len() < parameters().len() {
            amounts = parameters().map(|index| axis(heaps + index)).collect();
        }
        let mut results = rules.moves.iter().flat_map(|rule| &rule.result).flat_map(|part| &part.coordinates);
        let climbs = !results.any(|result| matches!(result, Expr::Binary(Operator::Subtract, ..)));
        Self { amounts, ends: ends(rules, vocabulary), climbs }
    }
}

/// For sums, multiples and quotients by a number.
fn term(expr: &Expr, heaps: usize, vocabulary: &Vocabulary) -> Option<Term> {
    let (of, small) =
        (|expr| term(expr, heaps, vocabulary), |expr: &Expr| i8::try_from(expr.constant()?).ok().map(i32::from));
    Some(match expr {
        Expr::Unknown(index) => axis(heaps + index),
        Expr::Binary(Operator::Add, a, b) => vocabulary.sum([(1, &of(a)?), (1, &of(b)?)], 0),
        Expr::Binary(Operator::Subtract, a, b) => vocabulary.sum([(1, &of(a)?), (-1, &of(b)?)], 0),
        Expr::Binary(Operator::Multiply, a, b) if let Some(factor) = small(a) => vocabulary.sum([(factor, &of(b)?)], 0),
        Expr::Binary(Operator::Multiply, a, b) => vocabulary.sum([(small(b)?, &of(a)?)], 0),
        Expr::Binary(Operator::Divide, a, b) => vocabulary.map(Map::Quotient(small(b).filter(|&by| by > 0)?), &of(a)?),
        _ => vocabulary.sum([], small(expr)?),
    })
}

fn ends(rules: &Rules, vocabulary: &Vocabulary) -> Vec<Term> {
    let (mut parameters, mut largest) = (BTreeSet::new(), None);
    let tests = rules.position_tests().chain(rules.moves.iter().map(|rule| Node::Cond(&rule.guard)));
    for node in tests.filter(|test| test.reads_position()).flat_map(Node::descendants) {
        match node {
            Node::Expr(Expr::Unknown(index)) => parameters.extend([rules.coordinates.len() + index]),
            Node::Expr(Expr::Int(number)) => largest = largest.max(i16::try_from(number).ok().filter(|&own| own > 0)),
            _ => {}
        }
    }
    parameters.into_iter().map(axis).chain(largest.map(|number| vocabulary.sum([], number.into()))).collect()
}
