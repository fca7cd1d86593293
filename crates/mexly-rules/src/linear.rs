//! Expressions as sums of multiples and conditions as inequalities, so that unlike spellings can be compared.

use mexly_numbers::Int;
use mexly_numbers::integer::is_negative;

use crate::{Cond, Expr, Function, Node, Operator, Relation};

/// A constant plus multiples of coordinates and of expressions that do not read the position.
#[derive(Debug, Clone, Default)]
pub struct LinearExpr {
    constant: Int,
    /// Distinct, and none has the factor 0.
    pub(crate) terms: Vec<(Expr, Int)>,
}

impl LinearExpr {
    /// `None` if the expression reads the position in any other way. So evaluating it fails at all
    /// positions or at none.
    pub fn of(expr: &Expr) -> Option<Self> {
        let scaled = |expr, factor: &Int| Some(Self::default().plus(&Self::of(expr)?, factor));
        match expr {
            Expr::Int(value) => Some(Self { constant: value.clone(), terms: Vec::new() }),
            Expr::Unary(Function::Negate, a) => scaled(a, &Int::NEG_ONE),
            Expr::Binary(Operator::Add, a, b) => Some(Self::of(a)?.plus(&Self::of(b)?, &Int::ONE)),
            Expr::Binary(Operator::Subtract, a, b) => Some(Self::of(a)?.minus(&Self::of(b)?)),
            Expr::Binary(Operator::Multiply, a, b) if let Some(factor) = a.constant() => scaled(b, factor),
            Expr::Binary(Operator::Multiply, a, b) if let Some(factor) = b.constant() => scaled(a, factor),
            _ => (matches!(expr, Expr::Coordinate(_)) || !Node::Expr(expr).reads_position())
                .then(|| Self::atom(expr.clone())),
        }
    }

    pub fn atom(expr: Expr) -> Self {
        Self { constant: Int::ZERO, terms: vec![(expr, Int::ONE)] }
    }

    /// Adds `factor` times `other`.
    pub(crate) fn plus(mut self, other: &Self, factor: &Int) -> Self {
        self.constant += &other.constant * factor;
        for (atom, times) in &other.terms {
            match self.terms.iter_mut().find(|(known, _)| known == atom) {
                Some((_, known)) => *known += times * factor,
                None => self.terms.push((atom.clone(), times * factor)),
            }
        }
        self.terms.retain(|(_, factor)| !factor.is_zero());
        self
    }

    pub fn minus(self, other: &Self) -> Self {
        self.plus(other, &Int::NEG_ONE)
    }

    pub fn is_zero(&self) -> bool {
        self.constant.is_zero() && self.terms.is_empty()
    }

    pub(crate) fn reads_position(&self) -> bool {
        self.terms.iter().any(|(atom, _)| matches!(atom, Expr::Coordinate(_)))
    }

    /// Whether it is no smaller at a larger position.
    pub(crate) fn rises(&self) -> bool {
        self.terms.iter().all(|(atom, factor)| !matches!(atom, Expr::Coordinate(_)) || !is_negative(factor))
    }

    /// Whether it is evidently never negative.
    pub(crate) fn is_natural(&self) -> bool {
        let is_natural = |(atom, factor): &(Expr, Int)| matches!(atom, Expr::Coordinate(_)) && !is_negative(factor);
        !is_negative(&self.constant) && self.terms.iter().all(is_natural)
    }
}

impl Cond {
    /// The conditions that must all hold for this one to hold.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::And(all) => all.iter().flat_map(Self::conjuncts).collect(),
            Self::Constant(true) => Vec::new(),
            _ => vec![self],
        }
    }

    /// Pairs `[big, small]` such that the condition says `big >= small` of each.
    pub fn inequalities(&self) -> Option<Vec<[Expr; 2]>> {
        let Self::Compare(relation, a, b) = self else { return None };
        let (a, b) = (a.clone(), b.clone());
        let above = |small| Expr::binary(Operator::Add, small, Int::ONE.into());
        Some(match relation {
            Relation::GreaterOrEqual => vec![[a, b]],
            Relation::LessOrEqual => vec![[b, a]],
            Relation::Greater => vec![[a, above(b)]],
            Relation::Less => vec![[b, above(a)]],
            Relation::Equal => vec![[a.clone(), b.clone()], [b, a]],
            Relation::NotEqual => return None,
        })
    }
}
