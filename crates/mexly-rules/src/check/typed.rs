//! A checked term of any type, and what to say when it is not the type that is needed.

use mexly_context::{Error, Result, Span};
use mexly_numbers::Int;

use crate::{Cond, Expr, Function, Node, Operator, Real, RowExpr, Set};

#[derive(Clone)]
pub(super) enum Typed {
    Int(Expr),
    Cond(Cond),
    Real(Real),
    Set(Set),
    Row(RowExpr),
    Vector(Vec<Expr>),
}

impl Typed {
    pub fn mismatch(&self, wanted: &str, span: Span) -> Error {
        let found = match self {
            Self::Int(_) => "a number",
            Self::Cond(_) => "a condition",
            Self::Real(_) => "an irrational number",
            Self::Set(_) => "a set",
            Self::Row(_) => "a row",
            Self::Vector(_) => "a vector",
        };
        Error::input(format!("expected {wanted}, but this is {found}")).at(span)
    }

    pub fn int(self, span: Span) -> Result<Expr> {
        let help = match self {
            Self::Int(expr) => return Ok(expr),
            Self::Cond(_) => "to count a condition, write (1 if COND else 0)",
            Self::Real(_) => "round it down with floor(...)",
            Self::Set(_) => "run through a set with a loop: move (n - k) for k in SET",
            Self::Row(_) => "one heap of a row is h[i]; len, sum, min, max and nim_sum take the whole row",
            Self::Vector(_) => "name its coordinates in a loop: for (a, b) in SET",
        };
        Err(self.mismatch("a whole number", span).help(help))
    }

    pub fn cond(self, span: Span) -> Result<Cond> {
        match self {
            Self::Cond(condition) => Ok(condition),
            _ => Err(self.mismatch("a condition", span).help("compare it with something, as in n % 2 != 0")),
        }
    }

    pub fn set(self, span: Span) -> Result<Set> {
        match self {
            Self::Set(set) => Ok(set),
            _ => Err(self.mismatch("a set", span).help("write a range such as 1..n, or members in braces: {1, 2}")),
        }
    }

    pub fn row(self, span: Span) -> Result<RowExpr> {
        match self {
            Self::Row(row) => Ok(row),
            _ => Err(self.mismatch("a row", span).help("write one as [a, b], or as [k for k in SET]")),
        }
    }

    /// Keeps the `/` inside a whole number rounding down, whatever surrounds it. Folding removes it.
    pub fn sealed(self) -> Self {
        match self {
            Self::Int(expr) if has_quotient(&expr) => Self::Int(Expr::Floor(Box::new(Real::Integer(expr)))),
            other => other,
        }
    }

    /// The coordinates of a number or a vector.
    pub fn member(self, span: Span) -> Result<Vec<Expr>> {
        match self {
            Self::Vector(coordinates) if !coordinates.is_empty() => Ok(coordinates),
            _ => Ok(vec![self.int(span)?]),
        }
    }

    /// The term as an exact real number, in which `/` no longer rounds.
    pub fn real(self, span: Span) -> Result<Real> {
        match self {
            Self::Real(real) => Ok(real),
            _ => self.int(span).map(exact),
        }
    }

    /// As `real`, for an operand of arithmetic with an irrational, where `n/2` has two readings.
    pub fn real_operand(self, span: Span) -> Result<Real> {
        if matches!(&self, Self::Int(expr) if has_quotient(expr) && !Node::Expr(expr).is_closed()) {
            let error = Error::input("next to an irrational, this `/` could round down or be exact").at(span);
            return Err(error.help("write floor(n/2)*phi to round down, or n*phi/2 to be exact"));
        }
        self.real(span)
    }
}

fn has_quotient(expr: &Expr) -> bool {
    use Operator::{Add, Divide, Multiply, Power, Subtract};
    match expr {
        Expr::Binary(Divide, ..) => true,
        Expr::Binary(Add | Subtract | Multiply, a, b) => has_quotient(a) || has_quotient(b),
        Expr::Binary(Power, a, _) | Expr::Unary(Function::Negate, a) => has_quotient(a),
        _ => false,
    }
}

fn exact(expr: Expr) -> Real {
    match expr {
        _ if !has_quotient(&expr) => Real::Integer(expr),
        Expr::Binary(Operator::Power, base, exponent) => Real::Power(Box::new(exact(*base)), *exponent),
        Expr::Binary(operator, a, b) => combine(operator, exact(*a), exact(*b)),
        Expr::Unary(_, a) => negated(exact(*a)),
        _ => Real::Integer(expr),
    }
}

/// `operator` is one of `+ - * /`.
pub(super) fn combine(operator: Operator, a: Real, b: Real) -> Real {
    let a = Box::new(a);
    match operator {
        Operator::Add => Real::Add(a, Box::new(b)),
        Operator::Subtract => Real::Add(a, Box::new(negated(b))),
        Operator::Divide => Real::Multiply(a, Box::new(Real::Reciprocal(Box::new(b)))),
        _ => Real::Multiply(a, Box::new(b)),
    }
}

pub(super) fn negated(real: Real) -> Real {
    Real::Multiply(Box::new(Real::Constant(Int::NEG_ONE.into())), Box::new(real))
}
