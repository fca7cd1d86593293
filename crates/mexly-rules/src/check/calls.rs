//! The built-in functions.

use mexly_context::{Error, Result, closest};
use mexly_numbers::{Int, Quadratic};

use super::Checker;
use super::names::check_count;
use super::scope::Scope;
use super::typed::Typed;
use crate::syntax::{Name, Term, TermKind};
use crate::{
    Cond, Evaluator, Expr, Fold, Function, Loop, LoopSource, Node, NodeMut, Operator, Real, Relation, RowExpr, Set,
};

const BUILTINS: &str = "abs isqrt fib bit_length gcd bitand bitor valuation digit_sum min max len sum nim_sum floor \
    sqrt beatty divisors digits count any all take give distinct below between partitions distinct_partitions";

impl<'t> Checker<'t> {
    pub(super) fn call(&mut self, name: &Name, arguments: &'t [Term], scope: &Scope<'t>) -> Result<Typed> {
        if let Some(result) = self.call_def(&name.text, name.span, arguments, scope) {
            return result;
        }
        let builtin = BUILTINS.split(' ').find(|known| known.eq_ignore_ascii_case(&name.text));
        let builtin = builtin.ok_or_else(|| self.unknown_function(name))?;
        let wanted = match builtin {
            "min" | "max" => arguments.len().max(1),
            "gcd" => arguments.len().max(2),
            "bitand" | "bitor" | "valuation" | "digit_sum" | "between" => 2,
            "take" | "give" => 3,
            _ => 1,
        };
        check_count(&name.text, wanted, arguments.len(), name.span)?;
        let first = &arguments[0];
        match builtin {
            "abs" => self.unary(Function::Abs, first, scope),
            "isqrt" => self.unary(Function::Isqrt, first, scope),
            "fib" => self.unary(Function::Fib, first, scope),
            "bit_length" => self.unary(Function::BitLength, first, scope),
            "len" => self.fold_of(Fold::Len, first, scope),
            "sum" => self.fold_of(Fold::Sum, first, scope),
            "nim_sum" => self.fold_of(Fold::NimSum, first, scope),
            "min" if wanted == 1 => self.fold_of(Fold::Min, first, scope),
            "max" if wanted == 1 => self.fold_of(Fold::Max, first, scope),
            "min" => self.pairwise(Operator::Min, arguments, scope),
            "max" => self.pairwise(Operator::Max, arguments, scope),
            "gcd" => self.pairwise(Operator::Gcd, arguments, scope),
            "bitand" => self.pairwise(Operator::BitAnd, arguments, scope),
            "bitor" => self.pairwise(Operator::BitOr, arguments, scope),
            "valuation" => self.pairwise(Operator::Valuation, arguments, scope),
            "digit_sum" => self.pairwise(Operator::DigitSum, arguments, scope),
            "floor" => self.floor(first, scope).map(Typed::Int),
            "sqrt" => self.sqrt(first, scope).map(Typed::Real),
            "beatty" => self.slope(first, scope).map(Set::Beatty).map(Typed::Set),
            "divisors" => self.int(first, scope).map(|of| Typed::Set(Set::Divisors(Box::new(of)))),
            "digits" => self.int(first, scope).map(|of| Typed::Set(Set::Digits(Box::new(of)))),
            "count" | "any" | "all" => self.quantifier(builtin, first, scope),
            "take" | "give" => self.adjusted(builtin, arguments, scope).map(Typed::Row),
            "distinct" => self.row(first, scope).map(|row| Typed::Row(RowExpr::Distinct(Box::new(row)))),
            "below" | "between" => self.rows_between(arguments, scope).map(Typed::Set),
            "partitions" | "distinct_partitions" => {
                let total = Box::new(self.int(first, scope)?);
                Ok(Typed::Set(Set::Partitions { total, are_distinct: builtin != "partitions" }))
            }
            _ => Err(self.unknown_function(name)),
        }
    }

    fn unary(&mut self, function: Function, term: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        self.int(term, scope).map(|a| Typed::Int(Expr::Unary(function, Box::new(a))))
    }

    fn fold_of(&mut self, fold: Fold, term: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        let row = match self.lower(term, scope)? {
            Typed::Set(set) if !set.is_endless() && super::sets::width(&set) == Some(1) => {
                let slot = self.new_slot();
                let loops = vec![Loop { slots: vec![slot], source: LoopSource::Set(set) }];
                RowExpr::Computed { element: Expr::Variable(slot), loops, filter: Cond::Constant(true) }
            }
            other => other.row(term.span)?,
        };
        Ok(Typed::Int(Expr::Fold(fold, Box::new(row))))
    }

    fn pairwise(&mut self, operator: Operator, terms: &'t [Term], scope: &Scope<'t>) -> Result<Typed> {
        // The first term ends up below one operator for each of the others.
        let levels = terms.len().saturating_sub(2);
        self.depth += levels;
        let mut result = self.int(&terms[0], scope)?;
        for term in &terms[1..] {
            result = Expr::Binary(operator, Box::new(result), Box::new(self.int(term, scope)?));
        }
        self.depth -= levels;
        Ok(Typed::Int(result))
    }

    fn floor(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Expr> {
        match self.lower(term, scope)? {
            Typed::Real(real) => Ok(Expr::Floor(Box::new(real))),
            other => other.sealed().int(term.span),
        }
    }

    fn sqrt(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Real> {
        let Real::Integer(radicand) = self.lower(term, scope)?.real(term.span)? else {
            let help = "write sqrt(6)/2 for the root of 3/2, or sqrt(floor(n/2)) to round down first";
            return Err(Error::input("`sqrt` takes a whole number, without `/`").at(term.span).help(help));
        };
        Ok(Real::Sqrt(radicand))
    }

    fn slope(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Quadratic> {
        let help = "for example phi, sqrt(2) or (1 + sqrt(3))/2; a rational slope is {3*k/2 for k in 1..}";
        let refusal = || Error::input("`beatty` takes a constant irrational above 1").at(term.span).help(help);
        let mut real = self.lower(term, scope)?.real(term.span)?;
        if !Node::Real(&real).is_closed() {
            return Err(refusal());
        }
        self.fold(NodeMut::Real(&mut real))?;
        let slope = Evaluator::closed(self.context).real(&real).map_err(|error| error.at(term.span))?;
        if slope.is_rational() || slope.floor() < Int::ONE { Err(refusal()) } else { Ok(slope) }
    }

    fn quantifier(&mut self, builtin: &str, term: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        let TermKind::ComputedRow(generator) = &term.form else {
            let help = "as in all(x > 0 for x in h)";
            return Err(Error::input("expected a condition and a loop").at(term.span).help(help));
        };
        // `all` counts the failures.
        let count = Expr::Fold(Fold::Sum, Box::new(self.computed_row(generator, Some(builtin != "all"), scope)?));
        Ok(match builtin {
            "count" => Typed::Int(count),
            "all" => Typed::Cond(Cond::Compare(Relation::Equal, count, Int::ZERO.into())),
            _ => Typed::Cond(Cond::Compare(Relation::Greater, count, Int::ZERO.into())),
        })
    }

    fn adjusted(&mut self, builtin: &str, arguments: &'t [Term], scope: &Scope<'t>) -> Result<RowExpr> {
        let (row, index) = (Box::new(self.row(&arguments[0], scope)?), self.int(&arguments[1], scope)?);
        let amount = self.int(&arguments[2], scope)?;
        let amount = if builtin == "take" { Expr::Unary(Function::Negate, Box::new(amount)) } else { amount };
        Ok(RowExpr::Adjusted { row, index, amount })
    }

    fn rows_between(&mut self, arguments: &'t [Term], scope: &Scope<'t>) -> Result<Set> {
        let mut low = self.row(&arguments[0], scope)?;
        if arguments.len() == 1 {
            let loops = vec![Loop { slots: vec![self.new_slot()], source: LoopSource::Row(low) }];
            low = RowExpr::Computed { element: Int::ZERO.into(), loops, filter: Cond::Constant(true) };
        }
        Ok(Set::Between(Box::new(low), Box::new(self.row(&arguments[arguments.len() - 1], scope)?)))
    }

    fn unknown_function(&self, name: &Name) -> Error {
        let known = self.globals.keys().map(String::as_str).filter(|known| *known != name.text);
        let help = match (&*name.text, closest(&name.text, BUILTINS.split(' ').chain(known))) {
            ("xor", _) => "write `a xor b`",
            ("ceil", _) => "write (a + b - 1)/b to round up",
            ("range", _) => "write a range as 1..3; both ends are included",
            (_, Some(meant)) => &format!("did you mean `{meant}`?"),
            (_, None) => "write `*` to multiply, or define the function with `def`",
        };
        Error::input(format!("unknown function `{}`", name.text)).at(name.span).help(help)
    }
}
