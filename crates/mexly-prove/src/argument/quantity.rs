//! The quantities that an argument follows through a move, and the values that they take.

use std::collections::BTreeSet;

use mexly_check::automatic::Spread;
use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, Function, MoveRule, Node, Operator};

use super::algebra::{Form, as_residue, at, binary, expr_with, number, operands};
use super::amounts::slots;

/// Sums and differences of the heaps are tried for at most so many.
const MOST_COMBINED_HEAPS: u32 = 6;

/// An expression, of which only the remainder may matter.
#[derive(Clone, PartialEq)]
pub struct Quantity {
    pub whole: Expr,
    pub modulus: Option<i64>,
}

impl Quantity {
    pub fn plain(whole: Expr) -> Self {
        Self { whole, modulus: None }
    }

    /// What a test of `form` is really about.
    fn of(form: &Form) -> Self {
        let form = form.varying_part();
        let modulus = form.terms.first().and_then(|term| as_residue(&term.0)).map(|residue| residue.1);
        let residues = form.terms.iter().map(|(term, factor)| Some((as_residue(term)?, factor)));
        match (&form.terms[..], residues.collect::<Option<Vec<_>>>()) {
            ([(Expr::Unary(Function::Abs, inner), _)], _) => Self::of(&Form::of(inner)),
            (_, Some(residues)) if residues.iter().all(|each| Some(each.0.1) == modulus) => {
                let sum =
                    residues.iter().fold(Form::default(), |sum, each| sum.plus(&Form::of(each.0.0), each.1.clone()));
                Self { whole: sum.varying_part().expr(), modulus: modulus.and_then(|modulus| modulus.try_into().ok()) }
            }
            _ => Self::plain(form.expr()),
        }
    }

    /// The quantity that a test bounds, or for a nim-sum its parts.
    pub fn in_test(test: &Cond) -> Vec<Self> {
        let form = match test {
            Cond::Compare(_, a, b) => Form::of(a).plus(&Form::of(b), -1),
            Cond::Member(exprs, _) => Form::of(&exprs[0]),
            Cond::Not(inner) => return Self::in_test(inner),
            _ => return Vec::new(),
        };
        let parts = Vec::from_iter(form.terms.iter().flat_map(|term| operands(&term.0, Operator::Xor)));
        if parts.len() > form.terms.len() {
            return parts.into_iter().map(|part| Self::of(&Form::of(part))).collect();
        }
        vec![Self::of(&form)]
    }

    pub fn expr(&self) -> Expr {
        self.modulus.into_iter().fold(self.whole.clone(), |whole, by| binary(Operator::Remainder, whole, number(by)))
    }
}

/// The value of `expr` after any move by the rule, if the rule's variables do not matter to it.
pub fn fixed_result(expr: &Expr, rule: &MoveRule) -> Option<Expr> {
    let result = expr_with(expr, &at(&rule.result[0].coordinates));
    (!Node::Expr(&result).reads_any(&slots(rule))).then_some(result)
}

/// Sums and differences of heaps that have such a value, though no fewer of them do.
pub fn invariants(rule: &MoveRule) -> Vec<Expr> {
    let heaps = (0..rule.result[0].coordinates.len()).map(Expr::Coordinate);
    let varying = Vec::from_iter(heaps.filter(|heap| fixed_result(heap, rule).is_none()));
    let count = (varying.len() as u32).min(MOST_COMBINED_HEAPS);
    let factor = |code: i32, at: u32| (code / 3_i32.pow(at) + 1) % 3 - 1;
    let add =
        |code| (0..count).fold(Form::default(), |sum, at| sum.plus(&Form::of(&varying[at as usize]), factor(code, at)));
    let mut forms = Vec::from_iter((1..3_i32.pow(count)).map(add).filter(|form| form.terms[0].1 == Int::ONE));
    forms.retain(|form| fixed_result(&form.expr(), rule).is_some());
    let fewest = forms.iter().map(|form| form.terms.len()).min();
    forms.iter().filter(|form| Some(form.terms.len()) == fewest).map(Form::expr).collect()
}

/// The values that a quantity has been seen to take.
#[derive(Default)]
pub struct Seen {
    pub all: BTreeSet<i64>,
    /// Those from the smaller positions.
    inner: BTreeSet<i64>,
}

impl Seen {
    pub fn add(&mut self, value: i64, is_inner: bool) {
        self.all.insert(value);
        self.inner.extend(is_inner.then_some(value));
    }

    /// Where larger positions give values farther from 0, all the values on that side are taken to occur.
    pub fn spread(&self, is_bounded: bool) -> Spread {
        let is_open = |all: Option<&i64>, inner: Option<&i64>| !is_bounded && !self.inner.is_empty() && all != inner;
        let is_low_open = is_open(self.all.first(), self.inner.first()) && self.all.first() < Some(&0);
        let is_high_open = is_open(self.all.last(), self.inner.last()) && self.all.last() > Some(&0);
        let values = Vec::from_iter(self.all.iter().copied());
        let are_joined = |a: &i64, b: &i64| a + 1 == *b || is_low_open && *b < 0 || is_high_open && *a > 0;
        let mut spread =
            Spread::from_iter(values.chunk_by(are_joined).map(|run| [run.first().copied(), run.last().copied()]));
        spread.iter_mut().take(is_low_open.into()).for_each(|range| range[0] = None);
        spread.iter_mut().rev().take(is_high_open.into()).for_each(|range| range[1] = None);
        spread
    }
}

/// The numbers that are not in a spread.
pub fn gaps(spread: &Spread) -> Spread {
    let starts = [Some(None)].into_iter().chain(spread.iter().map(|range| range[1].map(|last| Some(last + 1))));
    let ends = spread.iter().map(|range| range[0].map(|first| Some(first - 1))).chain([Some(None)]);
    starts.zip(ends).filter_map(|(start, end)| Some([start?, end?])).collect()
}

/// The members of a spread whose ranges all have a first, as a set lists them.
pub fn members(spread: &[[Option<i64>; 2]]) -> Option<String> {
    let range = |&[first, last]: &[Option<i64>; 2]| {
        Some(match (first?, last) {
            (first, None) => format!("{first}.."),
            (first, Some(last)) if first == last => first.to_string(),
            (first, Some(last)) => format!("{first}{}{last}", if first + 1 == last { ", " } else { ".." }),
        })
    };
    Some(spread.iter().map(range).collect::<Option<Vec<_>>>()?.join(", "))
}

/// The condition that a quantity lies in a spread. `None` if that is so of all numbers or of none.
pub fn within(quantity: &str, spread: &Spread) -> Option<String> {
    Some(match (&spread[..], &gaps(spread)[..]) {
        ([], _) | (_, []) => return None,
        ([[Some(first), Some(last)]], _) if first == last => format!("{quantity} == {first}"),
        (_, [[Some(first), Some(last)]]) if first == last => format!("{quantity} != {first}"),
        ([[Some(first), None]], _) => format!("{quantity} >= {first}"),
        ([[None, Some(last)]], _) => format!("{quantity} <= {last}"),
        ([[Some(first @ ..0), Some(last)]], _) => format!("{first} <= {quantity} <= {last}"),
        ([[None, _], ..], gaps) => format!("{quantity} not in {{{}}}", members(gaps)?),
        _ => format!("{quantity} in {{{}}}", members(spread)?),
    })
}
