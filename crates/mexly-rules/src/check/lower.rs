//! Gives each written term its type.

use mexly_context::{Error, Result};
use mexly_numbers::Int;

use super::Checker;
use super::names::nodes_in;
use super::scope::Scope;
use super::typed::{Typed, combine, negated};
use crate::syntax::{Term, TermKind};
use crate::{Cond, Expr, Fold, Function, Loop, LoopSource, Operator, Range, Real, Relation, RowExpr, Set};

impl<'t> Checker<'t> {
    pub(super) fn lower(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        self.charge(1, 1, term.span)?;
        self.depth += 1;
        let lowered = self.lower_form(term, scope);
        self.depth -= 1;
        lowered
    }

    pub(super) fn int(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Expr> {
        self.lower(term, scope)?.int(term.span)
    }

    pub(super) fn cond(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Cond> {
        self.lower(term, scope)?.cond(term.span)
    }

    pub(super) fn row(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<RowExpr> {
        self.lower(term, scope)?.row(term.span)
    }

    fn ints(&mut self, terms: &'t [Term], scope: &Scope<'t>) -> Result<Vec<Expr>> {
        terms.iter().map(|term| self.int(term, scope)).collect()
    }

    fn conds(&mut self, terms: &'t [Term], scope: &Scope<'t>) -> Result<Vec<Cond>> {
        terms.iter().map(|term| self.cond(term, scope)).collect()
    }

    fn lower_form(&mut self, term: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        match &term.form {
            TermKind::Number(value) => {
                self.charge(0, nodes_in(value), term.span).map(|()| Typed::Int(value.clone().into()))
            }
            TermKind::Unknown(index) => Ok(Typed::Int(Expr::Unknown(*index))),
            TermKind::Name(name) => self.look_up(name, term.span, scope),
            TermKind::Negate(inner) => self.negation(inner, scope),
            TermKind::Not(inner) => self.cond(inner, scope).map(|inner| Typed::Cond(Cond::Not(Box::new(inner)))),
            TermKind::Binary(operator, a, b) => self.arithmetic(*operator, a, b, scope),
            TermKind::And(terms) => self.conds(terms, scope).map(Cond::And).map(Typed::Cond),
            TermKind::Or(terms) => self.conds(terms, scope).map(Cond::Or).map(Typed::Cond),
            TermKind::Chain(terms, relations) => self.chain(terms, relations, scope).map(Typed::Cond),
            TermKind::In(member, set) => self.membership(member, set, scope).map(Typed::Cond),
            TermKind::Range(first, last) => self.range(first, last.as_deref(), scope).map(Typed::Set),
            TermKind::If(terms) => self.choice(terms, scope),
            TermKind::Call(name, arguments) => self.call(name, arguments, scope),
            TermKind::Index(row, index) => self.element(row, index, scope).map(Typed::Int),
            TermKind::Tuple(terms) => self.ints(terms, scope).map(Typed::Vector),
            TermKind::SetOf(terms) => self.listed_set(terms, scope).map(Typed::Set),
            TermKind::RowOf(terms) => self.ints(terms, scope).map(RowExpr::Listed).map(Typed::Row),
            TermKind::ComputedSet(generator) => self.computed_set(generator, scope).map(Typed::Set),
            TermKind::ComputedRow(generator) => self.computed_row(generator, None, scope).map(Typed::Row),
            TermKind::Recurrence(names, terms) => self.recurrence(names, terms, scope).map(Typed::Set),
        }
    }

    fn negation(&mut self, inner: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        Ok(match self.lower(inner, scope)? {
            Typed::Real(real) => Typed::Real(negated(real)),
            other => Typed::Int(Expr::Unary(Function::Negate, Box::new(other.int(inner.span)?))),
        })
    }

    fn element(&mut self, row: &'t Term, index: &'t Term, scope: &Scope<'t>) -> Result<Expr> {
        Ok(Expr::Element(Box::new(self.row(row, scope)?), Box::new(self.int(index, scope)?)))
    }

    fn arithmetic(&mut self, operator: Operator, a: &'t Term, b: &'t Term, scope: &Scope<'t>) -> Result<Typed> {
        use Operator::{Add, Divide, Multiply, Power, Subtract};
        let (x, y) = (self.lower(a, scope)?, self.lower(b, scope)?);
        let is_real = matches!(x, Typed::Real(_)) || matches!(y, Typed::Real(_));
        Ok(match (operator, x, y) {
            (Power, Typed::Real(base), exponent) => Typed::Real(Real::Power(Box::new(base), exponent.int(b.span)?)),
            (Add | Subtract | Multiply | Divide, x, y) if is_real => {
                Typed::Real(combine(operator, x.real_operand(a.span)?, y.real_operand(b.span)?))
            }
            (Add | Subtract, Typed::Row(x), Typed::Row(y)) => {
                let longer = Expr::Binary(Operator::Max, Box::new(length(x)), Box::new(length(y)));
                let (loops, [x, y]) = self.heap_by_heap(longer, [a, b], scope)?;
                let element = Expr::Binary(operator, Box::new(x), Box::new(y));
                Typed::Row(RowExpr::Computed { element, loops, filter: Cond::Constant(true) })
            }
            (_, x, y) => Typed::Int(Expr::Binary(operator, Box::new(x.int(a.span)?), Box::new(y.int(b.span)?))),
        })
    }

    /// A loop over `count` heaps, and the heap of each row in its turn.
    fn heap_by_heap(&mut self, count: Expr, rows: [&'t Term; 2], scope: &Scope<'t>) -> Result<(Vec<Loop>, [Expr; 2])> {
        let slot = self.new_slot();
        let indices = Set::Ranges([Range { first: Int::ONE.into(), last: Some(count) }].into());
        let index = || Box::new(Expr::Variable(slot));
        let mut heap = |row| self.row(row, scope).map(|row| Expr::Element(Box::new(row), index()));
        Ok((vec![Loop { slots: vec![slot], source: LoopSource::Set(indices) }], [heap(rows[0])?, heap(rows[1])?]))
    }

    fn chain(&mut self, terms: &'t [Term], relations: &[Relation], scope: &Scope<'t>) -> Result<Cond> {
        let link = |(pair, &relation): (&'t [Term], _)| self.compare(relation, &pair[0], &pair[1], scope);
        terms.windows(2).zip(relations).map(link).collect::<Result<_>>().map(Cond::And)
    }

    fn compare(&mut self, relation: Relation, a: &'t Term, b: &'t Term, scope: &Scope<'t>) -> Result<Cond> {
        let equal = |x, y| Cond::Compare(Relation::Equal, x, y);
        let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
        let sameness = match (self.lower(a, scope)?, self.lower(b, scope)?) {
            (x @ Typed::Real(_), y) | (x, y @ Typed::Real(_)) => {
                return Ok(Cond::Sign(relation, combine(Operator::Subtract, x.real(a.span)?, y.real(b.span)?)));
            }
            (Typed::Vector(x), Typed::Vector(y)) if is_equality && x.len() == y.len() => {
                Cond::And(x.into_iter().zip(y).map(|(x, y)| equal(x, y)).collect())
            }
            (Typed::Row(x), Typed::Row(y)) if is_equality => {
                let count = length(self.row(a, scope)?);
                let (loops, [heap_a, heap_b]) = self.heap_by_heap(count, [a, b], scope)?;
                let differs = Cond::Compare(Relation::NotEqual, heap_a, heap_b);
                Cond::And(vec![equal(length(x), length(y)), Cond::Not(Box::new(some_turn(loops, differs)))])
            }
            (x, y) => return Ok(Cond::Compare(relation, x.int(a.span)?, y.int(b.span)?)),
        };
        Ok(if relation == Relation::Equal { sameness } else { Cond::Not(Box::new(sameness)) })
    }

    fn choice(&mut self, [test, a, b]: &'t [Term; 3], scope: &Scope<'t>) -> Result<Typed> {
        let condition = self.cond(test, scope)?;
        let refusal = || Error::input("`if ... else` chooses between whole numbers, or between conditions");
        Ok(match self.lower(a, scope)? {
            Typed::Cond(chosen) => {
                let otherwise = vec![Cond::Not(Box::new(self.cond(test, scope)?)), self.cond(b, scope)?];
                Typed::Cond(Cond::Or(vec![Cond::And(vec![condition, chosen]), Cond::And(otherwise)]))
            }
            Typed::Int(then) => {
                Typed::Int(Expr::If(Box::new(condition), Box::new(then), Box::new(self.int(b, scope)?)))
            }
            _ => return Err(refusal().at(a.span).help("write two moves, each with its own `if`")),
        })
    }
}

fn length(row: RowExpr) -> Expr {
    Expr::Fold(Fold::Len, Box::new(row))
}

/// Whether `filter` holds in some turn of the loops.
pub(super) fn some_turn(loops: Vec<Loop>, filter: Cond) -> Cond {
    let turns = RowExpr::Computed { element: Int::ZERO.into(), loops, filter };
    Cond::Compare(Relation::Greater, length(turns), Int::ZERO.into())
}
