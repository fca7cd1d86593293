//! Conditions that a paper writes otherwise than the rule language does: congruences, bounds and quantifiers.

use mexly_numbers::Int;
use mexly_rules::syntax::{Clauses, Generator, Term, TermKind};
use mexly_rules::{Operator, Relation};

use super::{Math, NameScope, Tightness, Typesetter, pattern};

/// A longer list of remainders stays a set.
const MOST_REMAINDERS: usize = 8;
/// In bytes of its text. A modulus is set more than once, which must not add up as they nest.
const LONGEST_MODULUS: usize = 24;

fn as_remainder(term: &Term) -> Option<(&Term, &Term)> {
    let TermKind::Binary(Operator::Remainder, number, modulus) = &term.form else { return None };
    (modulus.span.end - modulus.span.start <= LONGEST_MODULUS).then_some((number, modulus))
}

fn as_number(term: &Term) -> Option<&Int> {
    if let TermKind::Number(number) = &term.form { Some(number) } else { None }
}

/// Only then is having that remainder the same as being congruent to it.
fn is_reduced(remainder: &Term, modulus: &Term) -> bool {
    as_number(remainder).is_some_and(|own| own.is_zero() || as_number(modulus).is_some_and(|modulus| own < modulus))
}

impl Typesetter<'_> {
    /// For `a % m == r` and `a % m == b % m`.
    pub(super) fn congruence(&self, terms: &[Term], relations: &[Relation], scope: &NameScope) -> Option<Math> {
        let ([left, right], [relation @ (Relation::Equal | Relation::NotEqual)]) = (terms, relations) else {
            return None;
        };
        let (_, modulus) = as_remainder(left)?;
        let spelled = |term| self.set(term, scope, false).0.bare();
        let right = match as_remainder(right) {
            Some((number, own)) if spelled(own) == spelled(modulus) => number,
            _ if is_reduced(right, modulus) => right,
            _ => return None,
        };
        self.congruent(left, *relation == Relation::Equal, std::slice::from_ref(right), scope)
    }

    fn congruent(&self, remainder: &Term, holds: bool, others: &[Term], scope: &NameScope) -> Option<Math> {
        let (number, modulus) = as_remainder(remainder)?;
        let modulus = Some(self.set(modulus, scope, false).0).filter(Math::is_narrow)?;
        let side = |term| self.operand(term, scope, false, Tightness::Sum);
        let sign = Math::operator(if holds { r"\equiv" } else { r"\not\equiv" });
        Some(side(number) + sign + Math::listed(others.iter().map(side)) + Math::modulo(&modulus))
    }

    pub(super) fn membership(&self, member: &Term, holds: bool, set: &Term, scope: &NameScope) -> Math {
        if let (TermKind::SetOf(listed), Some((_, modulus))) = (&set.form, as_remainder(member))
            && (1..=MOST_REMAINDERS).contains(&listed.len())
            && listed.iter().all(|remainder| is_reduced(remainder, modulus))
            && let Some(congruence) = self.congruent(member, holds, listed, scope)
        {
            return congruence;
        }
        let member = self.operand(member, scope, false, Tightness::Union);
        if holds {
            self.within(member, set, scope)
        } else {
            member + Math::operator(r"\notin") + self.set(set, scope, false).0
        }
    }

    /// For a whole number, a range is its bounds.
    fn within(&self, member: Math, set: &Term, scope: &NameScope) -> Math {
        let bound = |term| self.operand(term, scope, false, Tightness::Union);
        match &set.form {
            TermKind::Range(first, None) => member + Math::operator(r"\ge") + bound(first),
            TermKind::Range(first, Some(last)) => {
                Math::joined([bound(first), member, bound(last)], &Math::operator(r"\le"))
            }
            _ => member + Math::operator(r"\in") + self.set(set, scope, false).0,
        }
    }

    /// The loops and the filter, and the scope within them.
    pub(super) fn clauses(&self, Clauses { loops, filter }: &Clauses, scope: &NameScope) -> (Vec<Math>, NameScope) {
        let (mut scope, mut clauses) = (scope.clone(), Vec::new());
        for (names, source) in loops {
            clauses.push(self.within(pattern(names), source, &scope));
            scope = scope.with(names);
        }
        clauses.extend(filter.iter().map(|filter| self.operand(filter, &scope, false, Tightness::Relation)));
        (clauses, scope)
    }

    pub(super) fn quantified(&self, words: &str, generator: &Generator, scope: &NameScope) -> Math {
        let (mut clauses, scope) = self.clauses(&generator.clauses, scope);
        let filter = generator.clauses.filter.as_ref().and_then(|_| clauses.pop());
        let filter = filter.map(|filter| Math::words(" with ") + filter).unwrap_or_default();
        let test = self.operand(&generator.element, &scope, false, Tightness::Relation);
        (test + Math::words(words) + Math::listed(clauses) + filter).bracketed()
    }
}
