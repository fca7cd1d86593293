//! How an expression moves as a loop goes on.

use mexly_numbers::Int;
use mexly_numbers::integer::is_negative;

use crate::{Expr, Function, Node, Operator, Real, Trend};

impl Trend {
    /// `None` if the expression is not of that form.
    pub fn of(expr: &Expr, slots: &[usize]) -> Option<Self> {
        let moves = |expr: &Expr| Node::Expr(expr).reads_any(slots);
        if !moves(expr) {
            return Some(Self::default());
        }
        match expr {
            Expr::Variable(slot) => Some(Self { rates: vec![(Some(*slot), Int::ONE.into())], settles: Vec::new() }),
            Expr::Unary(Function::Negate, a) => Some(Self::of(a, slots)?.negated()),
            Expr::Unary(Function::Isqrt | Function::Fib | Function::BitLength, a) => Self::growing([&**a], slots),
            Expr::Binary(Operator::Add, a, b) => Some(Self::of(a, slots)?.plus(Self::of(b, slots)?)),
            Expr::Binary(Operator::Subtract, a, b) => Some(Self::of(a, slots)?.plus(Self::of(b, slots)?.negated())),
            Expr::Binary(Operator::Multiply, ..) => {
                let (moving, fixed): (Vec<_>, Vec<_>) = factors(expr).into_iter().partition(|factor| moves(factor));
                let trend = if let [only] = moving[..] { Self::of(only, slots) } else { Self::growing(moving, slots) };
                Some(fixed.into_iter().fold(trend?, Self::times))
            }
            // Only the sign of a rate matters once its term can no longer cancel.
            Expr::Binary(Operator::Divide, a, b) if !moves(b) => Some(Self::of(a, slots)?.rounded().times(b)),
            Expr::Binary(Operator::Power, base, exponent) if !moves(exponent) => {
                Some(Self::growing([&**base], slots)?.times(&at_least_zero((**exponent).clone())))
            }
            Expr::Binary(Operator::Power, base, exponent) if !moves(base) => {
                let excess = Expr::binary(Operator::Subtract, (**base).clone(), Int::ONE.into());
                let trend = Self::growing([&**exponent], slots)?.times(&at_least_zero(excess.clone()));
                // The powers of a base below 1 follow no trend, so they count as a term that rises and one that falls.
                let shortfall = at_least_zero(Expr::binary(Operator::Subtract, Int::ONE.into(), (**base).clone()));
                let erratic = Self { rates: vec![(None, shortfall)], settles: Vec::new() };
                let is_steady = excess.constant().is_some_and(|excess| !is_negative(excess));
                Some(if is_steady { trend } else { trend.plus(erratic.clone()).plus(erratic.negated()) })
            }
            Expr::Binary(Operator::Power, base, exponent) => {
                let mut trend = Self::growing([&**base, &**exponent], slots)?;
                // The powers of 0 fall.
                trend.settles.push(Expr::binary(Operator::Subtract, (**base).clone(), Int::ONE.into()));
                Some(trend)
            }
            Expr::Floor(real) => Some(Self::of_real(real, slots)?.rounded()),
            _ => None,
        }
    }

    fn of_real(real: &Real, slots: &[usize]) -> Option<Self> {
        match real {
            _ if !Node::Real(real).reads_any(slots) => Some(Self::default()),
            Real::Integer(expr) => Self::of(expr, slots),
            Real::Sqrt(expr) => Self::growing([expr], slots),
            Real::Add(a, b) => Some(Self::of_real(a, slots)?.rounded().plus(Self::of_real(b, slots)?.rounded())),
            Real::Multiply(a, b) => match (&**a, &**b) {
                (Real::Constant(factor), other) | (other, Real::Constant(factor)) => {
                    Some(Self::of_real(other, slots)?.rounded().times(&Int::from(factor.sign() as i8).into()))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// One term that grows with all of `arguments`, once they rise and are not negative.
    fn growing<'e>(arguments: impl IntoIterator<Item = &'e Expr>, slots: &[usize]) -> Option<Self> {
        let mut settles = Vec::new();
        for argument in arguments {
            let trend = Self::of(argument, slots)?;
            let rises = trend.rates.iter().all(|(_, rate)| rate.constant().is_some_and(|rate| *rate > Int::ZERO));
            if !rises {
                return None;
            }
            settles.extend(trend.settles);
            settles.push(argument.clone());
        }
        Some(Self { rates: vec![(None, Int::ONE.into())], settles })
    }

    pub fn negated(self) -> Self {
        self.times(&Int::NEG_ONE.into())
    }

    fn times(mut self, factor: &Expr) -> Self {
        for (_, rate) in &mut self.rates {
            *rate = Expr::binary(Operator::Multiply, rate.clone(), factor.clone());
        }
        self
    }

    fn rounded(mut self) -> Self {
        self.rates.iter_mut().for_each(|(slot, _)| *slot = None);
        self
    }

    fn plus(mut self, other: Self) -> Self {
        for (slot, rate) in other.rates {
            match self.rates.iter_mut().find(|(known, _)| known.is_some() && *known == slot) {
                Some((_, known)) => *known = Expr::binary(Operator::Add, known.clone(), rate),
                None => self.rates.push((slot, rate)),
            }
        }
        self.settles.extend(other.settles);
        self
    }
}

fn at_least_zero(expr: Expr) -> Expr {
    Expr::binary(Operator::Max, expr, Int::ZERO.into())
}

fn factors(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(Operator::Multiply, a, b) => [factors(a), factors(b)].concat(),
        _ => vec![expr],
    }
}
