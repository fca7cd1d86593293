//! Checks sets, loops and what is computed from them.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use mexly_context::{Context, Error, Result, Span};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;

use super::lower::some_turn;
use super::scope::Scope;
use super::typed::Typed;
use super::{Checker, number};
use crate::eval::SetStep;
use crate::syntax::{Clauses, Generator, Name, Term, TermKind};
use crate::{
    Comprehension, Cond, Evaluator, Expr, Loop, LoopSource, Node, NodeMut, Operator, Range, Recurrence, Relation,
    RowExpr, Set,
};

/// How many of an endless set's members are listed when the rules are read, with a proof that no smaller one
/// follows. A set that fails is then refused at its place in the text, and shorter walks need no proof of their own.
const MEMBERS_TRIED: u64 = 200;

/// How many coordinates its members have. `None` for a set of rows.
pub(super) fn width(set: &Set) -> Option<usize> {
    match set {
        Set::Vectors(vectors) => vectors.first().map(Vec::len),
        Set::Computed(computed) => Some(computed.member.len()),
        Set::Recurrence(recurrence) => Some(recurrence.slots.len()),
        _ if set.holds_rows() => None,
        _ => Some(1),
    }
}

/// The empty set goes with any width.
pub(super) fn is_empty(set: &Set) -> bool {
    matches!(set, Set::Ranges(ranges) if ranges.is_empty())
}

fn check_width(set: &Set, given: usize, span: Span) -> Result<()> {
    let describe = |width| if width == 1 { "numbers".to_owned() } else { format!("vectors of {width} numbers") };
    if width(set) == Some(given) || is_empty(set) {
        return Ok(());
    }
    let members = width(set).map_or("rows".to_owned(), describe);
    Err(Error::input(format!("this set holds {members}, not {}", describe(given))).at(span))
}

pub(super) fn refuse_endless(loops: &[Loop], written: &Clauses) -> Result<()> {
    let Some(endless) = loops.iter().position(Loop::is_endless) else { return Ok(()) };
    let error = Error::input("this loop would never end").at(written.loops[endless].1.span);
    Err(error.help("give the set an end, as in 1..n"))
}

/// `1-3` among the members of a set is a range in prose, and -2 in arithmetic.
fn refuse_dashed_range(term: &Term, context: &Context) -> Result<()> {
    let TermKind::Binary(Operator::Subtract, first, last) = &term.form else { return Ok(()) };
    let is_number = |term: &Term| matches!(term.form, TermKind::Number(_));
    let is_literal = |term: &Term| match &term.form {
        TermKind::Binary(Operator::Power, base, exponent) => is_number(base) && is_number(exponent),
        _ => is_number(term),
    };
    if !is_literal(first) || !is_literal(last) {
        return Ok(());
    }
    let (first, last) = (number(first, context)?, number(last, context)?);
    let help = || format!("did you mean `{first}..{last}`? For the negative number, write `{}`", &first - &last);
    let refusal = || Error::input("this could be a range or a difference").at(term.span).help(help());
    if first < last { Err(refusal()) } else { Ok(()) }
}

impl<'t> Checker<'t> {
    pub(super) fn range(&mut self, first: &'t Term, last: Option<&'t Term>, scope: &Scope<'t>) -> Result<Set> {
        let range = Range { first: self.int(first, scope)?, last: last.map(|last| self.int(last, scope)).transpose()? };
        Ok(Set::Ranges([range].into()))
    }

    pub(super) fn listed_set(&mut self, terms: &'t [Term], scope: &Scope<'t>) -> Result<Set> {
        let (mut ranges, mut vectors): (Vec<Range>, Vec<Vec<Expr>>) = Default::default();
        for term in terms {
            refuse_dashed_range(term, self.context)?;
            let nodes_before = self.nodes;
            match self.lower(term, scope)? {
                Typed::Set(Set::Ranges(more)) => {
                    self.charge(0, more.len(), term.span)?;
                    ranges.extend_from_slice(&more);
                }
                Typed::Set(_) => {
                    let error = Error::input("only numbers, ranges and vectors can be listed in braces").at(term.span);
                    return Err(error.help("leave out the braces; for a union, write one move for each set"));
                }
                Typed::Vector(vector) if !vector.is_empty() => vectors.push(vector),
                other => {
                    let member = other.int(term.span)?;
                    self.charge(0, self.nodes - nodes_before, term.span)?;
                    ranges.push(Range { first: member.clone(), last: Some(member) });
                }
            }
            if vectors.last().is_some_and(|last| !ranges.is_empty() || last.len() != vectors[0].len()) {
                let message = "the members of a set must all have the same number of coordinates";
                return Err(Error::input(message).at(term.span));
            }
        }
        ranges.sort_by_key(Range::is_constant);
        Ok(if vectors.is_empty() { Set::Ranges(ranges.into()) } else { Set::Vectors(vectors.into()) })
    }

    /// The loops and the filter. Their variables join `scope`.
    pub(super) fn clauses(&mut self, clauses: &'t Clauses, scope: &mut Scope<'t>) -> Result<(Vec<Loop>, Cond)> {
        // Running a loop takes a level of the stack, as a term does.
        let depth = self.depth;
        let mut loops = Vec::new();
        for (names, term) in &clauses.loops {
            let source = match self.lower(term, scope)? {
                Typed::Row(row) if names.len() == 1 => LoopSource::Row(row),
                other => LoopSource::Set(other.set(term.span)?),
            };
            let are_rows = matches!(&source, LoopSource::Set(set) if set.holds_rows()) && names.len() == 1;
            if let (LoopSource::Set(set), false) = (&source, are_rows) {
                check_width(set, names.len(), term.span)?;
            }
            loops.push(Loop { slots: self.bind(names, are_rows, scope)?, source });
            self.depth += 1;
        }
        let filter = clauses.filter.as_ref().map_or(Ok(Cond::Constant(true)), |filter| self.cond(filter, scope));
        self.depth = depth;
        Ok((loops, filter?))
    }

    /// As `clauses`, with the element that they compute.
    fn generator(&mut self, generator: &'t Generator, scope: &Scope<'t>) -> Result<(Vec<Loop>, Cond, Typed)> {
        let mut scope = scope.clone();
        let (loops, filter) = self.clauses(&generator.clauses, &mut scope)?;
        self.depth += loops.len();
        let element = self.lower(&generator.element, &scope);
        self.depth -= loops.len();
        Ok((loops, filter, element?))
    }

    pub(super) fn computed_set(&mut self, generator: &'t Generator, scope: &Scope<'t>) -> Result<Set> {
        let (loops, filter, element) = self.generator(generator, scope)?;
        let member = element.member(generator.element.span)?;
        if let (Some(endless), 2..) = (loops.iter().position(Loop::is_endless), loops.len()) {
            let error = Error::input("a set over an endless source can have only that one loop");
            let help = "give the source an end, or put the loops in the move itself";
            return Err(error.at(generator.clauses.loops[endless].1.span).help(help));
        }
        let set = Set::Computed(Arc::new(Comprehension { member, loops, filter, safe_stops: 0 }));
        self.increasing(set, generator.element.span)
    }

    /// With `counted`, the element is a condition, and gives 1 where it has that truth and 0 elsewhere.
    pub fn computed_row(&mut self, row: &'t Generator, counted: Option<bool>, scope: &Scope<'t>) -> Result<RowExpr> {
        let ((loops, filter, element), span) = (self.generator(row, scope)?, row.element.span);
        let bit = |is_set: bool| Box::new(Int::from(is_set).into());
        let element = match counted {
            Some(truth) => Expr::If(Box::new(element.cond(span)?), bit(truth), bit(!truth)),
            None => element.int(span)?,
        };
        refuse_endless(&loops, &row.clauses).map(|()| RowExpr::Computed { element, loops, filter })
    }

    pub(super) fn recurrence(&mut self, names: &'t [Name], terms: &'t [Term; 2], scope: &Scope<'t>) -> Result<Set> {
        let mut inside = scope.clone();
        let slots = self.bind(names, false, &mut inside)?;
        let mut member = |term: &'t Term, scope| match self.lower(term, scope)?.member(term.span)? {
            member if member.len() == names.len() => Ok(member),
            _ => Err(Error::input(format!("expected {} coordinates, one for each name", names.len())).at(term.span)),
        };
        let (first, step) = (member(&terms[0], scope)?, member(&terms[1], &inside)?);
        self.increasing(Set::Recurrence(Arc::new(Recurrence { slots, first, step, safe_stops: 0 })), terms[1].span)
    }

    fn increasing(&mut self, mut set: Set, span: Span) -> Result<Set> {
        if !set.is_endless() || !Node::Set(&set).is_closed() {
            return Ok(set);
        }
        self.fold(NodeMut::Set(&mut set))?;
        let (mut tried, mut ends_at_member) = (0, false);
        let walk = Evaluator::closed(self.context).walk(&set, &mut |_, step| {
            (tried, ends_at_member) = (tried + 1, matches!(step, SetStep::Member(_)));
            let is_small = matches!(step, SetStep::Member([first, ..]) if bit_length(first) < 256);
            Ok(if is_small && tried < MEMBERS_TRIED { Continue(()) } else { Break(()) })
        });
        match (walk, &mut set) {
            (Err(error), _) if !error.is_out_of_reach() => return Err(error.at(span)),
            (Ok(_), Set::Computed(computed)) if ends_at_member => Arc::make_mut(computed).safe_stops = tried,
            (Ok(_), Set::Recurrence(recurrence)) => Arc::make_mut(recurrence).safe_stops = tried,
            _ => {}
        }
        Ok(set)
    }

    pub(super) fn membership(&mut self, member: &'t Term, set: &'t Term, scope: &Scope<'t>) -> Result<Cond> {
        let value = self.lower(member, scope)?;
        match self.lower(set, scope)? {
            Typed::Row(row) => {
                let slot = self.new_slot();
                let is_it = Cond::Compare(Relation::Equal, Expr::Variable(slot), value.int(member.span)?);
                Ok(some_turn(vec![Loop { slots: vec![slot], source: LoopSource::Row(row) }], is_it))
            }
            other => {
                let (coordinates, members) = (value.member(member.span)?, other.set(set.span)?);
                check_width(&members, coordinates.len(), set.span)?;
                Ok(Cond::Member(coordinates, members))
            }
        }
    }
}
