//! Chooses the scales for one case of the parameters.

use std::collections::BTreeSet;

use mexly_check::automatic::family::Scale;
use mexly_context::Context;
use mexly_numbers::Int;
use mexly_rules::{Cond, Evaluator, Expr, Function, Node, Operator, Rules};

use crate::argument::Speller;
use crate::statement::Glossary;

/// A parameter that is more than so many times a scale in some member is taken to have no such bound.
const BOUNDED_RATIO: i64 = 4;

/// Whether it depends on some parameter, and on nothing else.
pub fn is_parametric(node: Node<'_>) -> bool {
    let varies = |node| matches!(node, Node::Expr(Expr::Variable(_)));
    !node.reads_position() && !node.is_closed() && !node.descendants().any(varies)
}

/// For a condition on the parameters. It fails where it has no meaning.
pub fn holds(condition: &Cond, values: &[Int], context: &Context) -> bool {
    Evaluator::closed(context).with_unknowns(values).holds(condition).unwrap_or(false)
}

pub fn value(expr: &Expr, values: &[Int], context: &Context) -> Option<Int> {
    Evaluator::closed(context).with_unknowns(values).int(expr).ok()
}

/// In a product or a division that no automaton reads: the formula in the parameters, and the other operand.
fn scaling(expr: &Expr) -> Option<(&Expr, &Expr)> {
    match expr {
        Expr::Binary(Operator::Divide | Operator::Remainder, a, b) if is_parametric(Node::Expr(b)) => Some((b, a)),
        Expr::Binary(Operator::Multiply, a, b) if a.constant().or(b.constant()).is_none() => {
            [(&**a, &**b), (b, a)].into_iter().find(|pair| is_parametric(Node::Expr(pair.0)))
        }
        _ => None,
    }
}

pub struct ScaleSearch<'a> {
    pub rules: &'a Rules,
    pub glossary: &'a Glossary,
    pub members: &'a [Vec<Int>],
    /// Whether they are of this case. None that are small need be.
    pub are_own: bool,
    /// The conditions that define the case, each with its truth.
    pub assumed: &'a [(Cond, bool)],
    pub context: &'a Context,
}

/// A scale, its value in each member, and the numbers that are divided by it or by a multiple.
struct Divisor<'e> {
    spellings: Vec<&'e Expr>,
    values: Vec<Option<Int>>,
    dividends: BTreeSet<usize>,
}

impl ScaleSearch<'_> {
    /// The index of each unknown and coordinate that it mentions, as in [`Scale::splits`].
    fn numbers_in(&self, expr: &Expr) -> BTreeSet<usize> {
        let index = |node| match node {
            Node::Expr(Expr::Unknown(index)) => Some(*index),
            Node::Expr(Expr::Coordinate(axis)) => Some(self.rules.unknowns.names.len() + axis),
            _ => None,
        };
        Node::Expr(expr).descendants().filter_map(index).collect()
    }

    /// The nodes that some member may evaluate.
    fn live<'e>(&self, node: Node<'e>, found: &mut Vec<&'e Expr>) {
        let is_always = |test: &Cond, truth: bool| {
            let is_assumed = |(own, holds): &(Cond, bool)| match test {
                Cond::Not(opposite) if **opposite == *own => *holds != truth,
                _ => own == test && *holds == truth,
            };
            let is_seen = || self.members.iter().all(|own| holds(test, own, self.context) == truth);
            self.assumed.iter().any(is_assumed) || self.are_own && is_parametric(Node::Cond(test)) && is_seen()
        };
        let children = match node {
            Node::Expr(Expr::If(test, yes, _)) if is_always(test, true) => vec![Node::Cond(test), Node::Expr(yes)],
            Node::Expr(Expr::If(test, _, no)) if is_always(test, false) => vec![Node::Cond(test), Node::Expr(no)],
            Node::Cond(Cond::And(all) | Cond::Or(all)) => {
                let decides = |test: &Cond| is_always(test, matches!(node, Node::Cond(Cond::Or(_))));
                all[..all.iter().position(decides).map_or(all.len(), |at| at + 1)].iter().map(Node::Cond).collect()
            }
            _ => node.children(),
        };
        found.extend(if let Node::Expr(expr) = node { Some(expr) } else { None });
        children.into_iter().for_each(|child| self.live(child, found));
    }

    /// From the smallest. Multiples of one another count as one.
    fn divisors<'e>(&self, exprs: &[&'e Expr]) -> Vec<Divisor<'e>> {
        let mut all = Vec::from_iter(exprs.iter().filter_map(|expr| scaling(expr)).map(|(by, other)| Divisor {
            spellings: vec![by],
            values: self.members.iter().map(|own| value(by, own, self.context)).collect(),
            dividends: self.numbers_in(other),
        }));
        all.sort_by_cached_key(|divisor| divisor.values.iter().flatten().sum::<Int>());
        let mut distinct: Vec<Divisor<'_>> = Vec::new();
        for divisor in all {
            let divides = |smaller: &&mut Divisor<'_>| {
                let times = |factor: u8| smaller.values.iter().map(move |own| own.as_ref().map(|own| own * factor));
                (1..=8).any(|factor| times(factor).eq(divisor.values.iter().cloned()))
            };
            match distinct.iter_mut().find(divides) {
                Some(smaller) => {
                    smaller.spellings.extend(divisor.spellings);
                    smaller.dividends.extend(divisor.dividends);
                }
                None => distinct.push(divisor),
            }
        }
        distinct
    }

    /// The ways to split the numbers, the cheapest first. `grundy` is the law's value, if it has one.
    pub fn choices(&self, formulas: &[Node<'_>], grundy: Option<&Expr>) -> Vec<Vec<Scale>> {
        let rules = self.rules;
        let mut exprs = Vec::new();
        for node in
            formulas.iter().copied().chain(rules.position_tests()).chain(rules.moves.iter().flat_map(Node::parts_of))
        {
            self.live(node, &mut exprs);
        }
        let (divisors, unknowns) = (self.divisors(&exprs), rules.unknowns.names.len());
        let (heaps, speller) =
            (unknowns..unknowns + rules.coordinates.len(), Speller { glossary: self.glossary, variables: &[] });
        let mut choices = Vec::new();
        for (all_heaps, large_parameters) in [(false, false), (false, true), (true, false), (true, true)] {
            let mut scales = Vec::new();
            for (level, divisor) in divisors.iter().enumerate() {
                let is_free = |&number: &usize| {
                    divisors[..=level].iter().all(|own| !self.numbers_in(own.spellings[0]).contains(&number))
                };
                let is_large = |&number: &usize| {
                    let exceeds = |(own, scale): (&Vec<Int>, &Option<Int>)| {
                        Some(&own[number]) > scale.as_ref().map(|scale| scale * BOUNDED_RATIO).as_ref()
                    };
                    divisor.dividends.contains(&number) || self.members.iter().zip(&divisor.values).any(exceeds)
                };
                let parameters = (0..unknowns).filter(is_free).filter(|number| large_parameters && is_large(number));
                let splits =
                    parameters.chain(heaps.clone().filter(|heap| all_heaps || divisor.dividends.contains(heap)));
                scales.extend(
                    speller.expr(divisor.spellings[0]).map(|formula| Scale { formula, splits: splits.collect() }),
                );
            }
            let levels = grundy
                .filter(|_| scales.len() == divisors.len())
                .map(|value| self.levels(value, &divisors, &scales, &exprs));
            levels.into_iter().flatten().for_each(|level| scales[level].splits.push(heaps.end));
            if !choices.contains(&scales) {
                choices.push(scales);
            }
        }
        choices
    }

    /// The levels of which the checker's reading of an expression has multiples.
    fn levels(&self, expr: &Expr, divisors: &[Divisor<'_>], scales: &[Scale], live: &[&Expr]) -> BTreeSet<usize> {
        let of = |operands: &[&Expr]| {
            let operands = operands.iter().filter(|operand| live.iter().any(|own| std::ptr::eq(*own, **operand)));
            BTreeSet::from_iter(operands.flat_map(|operand| self.levels(operand, divisors, scales, live)))
        };
        let level = scaling(expr).and_then(|(by, _)| divisors.iter().position(|own| own.spellings.contains(&by)));
        match (expr, level) {
            (Expr::Unknown(_) | Expr::Coordinate(_), _) => {
                let is_split =
                    |&level: &usize| self.numbers_in(expr).iter().any(|own| scales[level].splits.contains(own));
                (0..scales.len()).filter(is_split).collect()
            }
            (Expr::Binary(Operator::Multiply, ..), Some(level)) => [level].into(),
            (Expr::Binary(Operator::Remainder, a, b), Some(level)) => of(&[a, b]).range(..level).copied().collect(),
            (Expr::Binary(Operator::Divide, ..), Some(_)) | (Expr::Binary(Operator::Remainder, ..), None) => [].into(),
            (Expr::Binary(_, a, b) | Expr::If(_, a, b), _) => of(&[a, b]),
            (Expr::Unary(Function::Negate | Function::Abs, a), _) => of(&[a]),
            _ => [].into(),
        }
    }
}
