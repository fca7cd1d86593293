//! The built-in functions.

use mexly_context::{Error, Result, closest};
use mexly_numbers::{Int, Quadratic};

use super::Checker;
use super::names::wrong_count;
use super::scope::Scope;
use super::typed::{Typed, sealed};
use crate::syntax::{Name, Term, TermKind};
use crate::{
    Cond, Evaluator, Expr, Fold, Function, Loop, LoopSource, Node, NodeMut, Operator, Real, Relation, RowExpr, Set,
};

#[derive(Clone, Copy)]
enum Builtin {
    Unary(Function),
    Binary(Operator),
    /// Of two or more numbers, or of one row.
    Extreme(Operator, Fold),
    Fold(Fold),
    Floor,
    Sqrt,
    Beatty,
    SetOf(fn(Box<Expr>) -> Set),
    Count,
    Any,
    All,
    Take,
    Give,
    Distinct,
    Below,
    Between,
}

const BUILTINS: [(&str, Builtin); 26] = [
    ("abs", Builtin::Unary(Function::Abs)),
    ("isqrt", Builtin::Unary(Function::Isqrt)),
    ("fib", Builtin::Unary(Function::Fib)),
    ("bit_length", Builtin::Unary(Function::BitLength)),
    ("gcd", Builtin::Binary(Operator::Gcd)),
    ("bitand", Builtin::Binary(Operator::BitAnd)),
    ("bitor", Builtin::Binary(Operator::BitOr)),
    ("valuation", Builtin::Binary(Operator::Valuation)),
    ("min", Builtin::Extreme(Operator::Min, Fold::Min)),
    ("max", Builtin::Extreme(Operator::Max, Fold::Max)),
    ("len", Builtin::Fold(Fold::Len)),
    ("sum", Builtin::Fold(Fold::Sum)),
    ("nim_sum", Builtin::Fold(Fold::NimSum)),
    ("floor", Builtin::Floor),
    ("sqrt", Builtin::Sqrt),
    ("beatty", Builtin::Beatty),
    ("divisors", Builtin::SetOf(Set::Divisors)),
    ("digits", Builtin::SetOf(Set::Digits)),
    ("count", Builtin::Count),
    ("any", Builtin::Any),
    ("all", Builtin::All),
    ("take", Builtin::Take),
    ("give", Builtin::Give),
    ("distinct", Builtin::Distinct),
    ("below", Builtin::Below),
    ("between", Builtin::Between),
];

impl<'t> Checker<'t> {
    pub(super) fn call(&mut self, name: &Name, arguments: &'t [Term], scope: &Scope<'t>) -> Result<Typed> {
        if let Some(result) = self.call_helper(&name.text, name.span, arguments, scope) {
            return result;
        }
        let Some(&(_, builtin)) = BUILTINS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.text)) else {
            return Err(self.unknown_function(name));
        };
        let wanted = match builtin {
            Builtin::Extreme(..) => arguments.len().max(1),
            Builtin::Binary(Operator::Gcd) => arguments.len().max(2),
            Builtin::Binary(_) | Builtin::Between => 2,
            Builtin::Take | Builtin::Give => 3,
            _ => 1,
        };
        if arguments.len() != wanted {
            return Err(wrong_count(&name.text, wanted, arguments.len()).at(name.span));
        }
        self.builtin(builtin, arguments, scope)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'t [Term], scope: &Scope<'t>) -> Result<Typed> {
        let first = &arguments[0];
        match builtin {
            Builtin::Unary(function) => self.int(first, scope).map(|a| Typed::Int(Expr::Unary(function, Box::new(a)))),
            Builtin::Extreme(_, fold) if arguments.len() == 1 => self.fold_of(fold, first, scope),
            Builtin::Fold(fold) => self.fold_of(fold, first, scope),
            Builtin::Binary(operator) | Builtin::Extreme(operator, _) => {
                self.pairwise(operator, arguments, scope).map(Typed::Int)
            }
            Builtin::Floor => self.floor(first, scope).map(Typed::Int),
            Builtin::Sqrt => self.sqrt(first, scope).map(Typed::Real),
            Builtin::Beatty => self.slope(first, scope).map(Set::Beatty).map(Typed::Set),
            Builtin::SetOf(set) => self.int(first, scope).map(|of| Typed::Set(set(Box::new(of)))),
            Builtin::Count | Builtin::Any | Builtin::All => self.quantifier(builtin, first, scope),
            Builtin::Take | Builtin::Give => self.adjusted(builtin, arguments, scope).map(Typed::Row),
            Builtin::Distinct => self.row(first, scope).map(|row| Typed::Row(RowExpr::Distinct(Box::new(row)))),
            Builtin::Below | Builtin::Between => self.rows_between(arguments, scope).map(Typed::Set),
        }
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

    fn pairwise(&mut self, operator: Operator, terms: &'t [Term], scope: &Scope<'t>) -> Result<Expr> {
        // The first term ends up below one operator for each of the others.
        let levels = terms.len().saturating_sub(2);
        self.depth += levels;
        let mut result = self.int(&terms[0], scope)?;
        for term in &terms[1..] {
            result = Expr::Binary(operator, Box::new(result), Box::new(self.int(term, scope)?));
        }
        self.depth -= levels;
        Ok(result)
    }

    fn floor(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Expr> {
        match self.lower(term, scope)? {
            Typed::Real(real) => Ok(Expr::Floor(Box::new(real))),
            other => other.int(term.span).map(sealed),
        }
    }

    fn sqrt(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Real> {
        match self.lower(term, scope)?.real(term.span)? {
            Real::Integer(radicand) => Ok(Real::Sqrt(radicand)),
            _ => Err(Error::input("`sqrt` takes a whole number, without `/`")
                .at(term.span)
                .help("write sqrt(6)/2 for the root of 3/2, or sqrt(floor(n/2)) to round down first")),
        }
    }

    fn slope(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Quadratic> {
        let refusal = || {
            let error = Error::input("`beatty` takes a constant irrational above 1").at(term.span);
            error.help("for example phi, sqrt(2) or (1 + sqrt(3))/2; a rational slope is {3*k/2 for k in 1..}")
        };
        let mut real = self.lower(term, scope)?.real(term.span)?;
        if !Node::Real(&real).is_closed() {
            return Err(refusal());
        }
        self.fold(NodeMut::Real(&mut real))?;
        let slope = Evaluator::closed(self.context).real(&real).map_err(|error| error.at(term.span))?;
        if slope.is_rational() || slope.floor() < Int::ONE { Err(refusal()) } else { Ok(slope) }
    }

    fn quantifier(&mut self, builtin: Builtin, term: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        let TermKind::ComputedRow(generator) = &term.form else {
            return Err(Error::input("expected a condition and a loop")
                .at(term.span)
                .help("as in all(x > 0 for x in h)"));
        };
        let counts_failures = matches!(builtin, Builtin::All);
        let ones = self.computed_row(generator, scope, |this, term, scope| {
            let [yes, no] = [!counts_failures, counts_failures].map(|bit| Box::new(Int::from(bit).into()));
            Ok(Expr::If(Box::new(this.cond(term, scope)?), yes, no))
        })?;
        let count = Expr::Fold(Fold::Sum, Box::new(ones));
        Ok(match builtin {
            Builtin::Count => Typed::Int(count),
            Builtin::All => Typed::Cond(Cond::Compare(Relation::Equal, count, Int::ZERO.into())),
            _ => Typed::Cond(Cond::Compare(Relation::Greater, count, Int::ZERO.into())),
        })
    }

    fn adjusted(&mut self, builtin: Builtin, arguments: &'t [Term], scope: &Scope<'t>) -> Result<RowExpr> {
        let (row, index) = (Box::new(self.row(&arguments[0], scope)?), self.int(&arguments[1], scope)?);
        let amount = self.int(&arguments[2], scope)?;
        let amount = if let Builtin::Take = builtin { Expr::Unary(Function::Negate, Box::new(amount)) } else { amount };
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
        let mut known: Vec<&str> =
            self.globals.keys().map(String::as_str).filter(|known| *known != name.text).collect();
        known.sort_unstable();
        let help = match closest(&name.text, BUILTINS.iter().map(|(known, _)| *known).chain(known)) {
            _ if name.text == "xor" => "write `a xor b`".to_owned(),
            _ if name.text == "ceil" => "write (a + b - 1)/b to round up".to_owned(),
            _ if name.text == "range" => "write a range as 1..3; both ends are included".to_owned(),
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "write `*` to multiply, or define the function with `def`".to_owned(),
        };
        Error::input(format!("unknown function `{}`", name.text)).at(name.span).help(help)
    }
}
