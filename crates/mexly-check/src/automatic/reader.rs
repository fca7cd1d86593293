//! Reads conditions of the rule language as automata.
//!
//! An operation is read only if it cannot fail where it is evaluated, so a condition with an automaton raises
//! no error. The reader keeps the tests that lead to that place, and its automata need be right only there.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use mexly_numbers::Int;
use mexly_numbers::integer::{bit_length, is_negative};
use mexly_numbers::ops::Abs;
use mexly_rules::{Cond, Expr, Fold, Loop, Node, Relation, RowExpr};

use super::exponents::compared_exponents;
use super::machine::{AutomatonBuilder, Machine, Track};
use crate::{Failure, Verdict, ensure};

pub const LARGEST_COEFFICIENT: i64 = 1 << 16;
/// A larger constant is spelled out on a track, since a comparison has a state for each unit of it.
const LARGEST_PLAIN_CONSTANT: i64 = 200;
pub const MOST_CONSTANT_BITS: usize = 4096;
const DEEPEST_READING: u32 = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    /// The number on a track.
    Number(Track),
    Count(Count),
    /// The scale of this level, times the number on a track.
    Scaled(usize, Track),
}

impl Term {
    pub fn track(self) -> Track {
        let (Self::Number(track) | Self::Count(Count { track, .. }) | Self::Scaled(_, track)) = self;
        track
    }
}

/// The sum of a track's digits, in the base whose digits are `width` of the system's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count {
    pub track: Track,
    pub width: u32,
    /// Whether the track is known to hold only ones, so that it also gives the base to the power of the count.
    pub is_exponent: bool,
}

/// A constant plus multiples of what tracks hold.
#[derive(Debug, Clone, Default)]
pub struct TrackSum {
    pub terms: BTreeMap<Term, Int>,
    pub constant: Int,
}

/// What the names in an expression stand for.
#[derive(Debug, Clone, Default)]
pub struct TrackScope {
    pub position: Vec<TrackSum>,
    pub variables: BTreeMap<usize, TrackSum>,
    /// The variables to read as counts of ones, each with the base of its digits.
    pub exponents: BTreeMap<usize, Int>,
    /// In a move like Euclid's: the slot of k, the coordinate y, and what stands for k*y.
    pub multiple: Option<(usize, usize, TrackSum)>,
    /// For the slots of some loops, the one value that can give the result in question.
    pub solved: BTreeMap<usize, TrackSum>,
}

/// An endless range's counter j, which may be read either on its own track or as an exponent.
#[derive(Debug, Clone, Copy)]
pub struct Counter {
    pub plain: Track,
    /// Holds the place value U(stride * j), once a power has asked for it.
    pub place: Track,
    pub stride: Option<u32>,
}

/// How a family's numbers lie on the tracks, as `scales` explains. It is empty for a single game.
#[derive(Default)]
pub struct Layout {
    pub unknowns: Vec<TrackSum>,
    /// Those of the unknowns and the scales, which come first.
    pub parameter_tracks: Track,
    /// The index of each is its *level*. It mentions only lower levels.
    pub scales: Vec<TrackSum>,
    /// For each coordinate, the levels that split it, in increasing order.
    pub splits: Vec<Vec<usize>>,
}

/// Turns the rules' expressions into automata.
pub struct ExprReader<'a> {
    pub builder: AutomatonBuilder<'a>,
    /// The certificate's automata for sets given by recurrences, with their numbers of tracks.
    pub offered_sets: Vec<(usize, Machine)>,
    pub counters: RefCell<Vec<Counter>>,
    pub layout: Layout,
    /// What is being read is evaluated only where each of these automata gives its verdict.
    pub assumed: RefCell<Vec<(Machine, bool)>>,
    free_track: Cell<Track>,
    depth: Cell<u32>,
}

/// An automaton, or why there is none.
pub type Built = Verdict<Machine>;
pub type MemberTest<'b> = dyn FnMut(&[TrackSum]) -> Built + 'b;

pub fn unreadable(what: &str) -> Failure {
    Failure::rejected(format!("automata in this numeration system cannot express {what}"))
}

pub fn readable_if(condition: bool, what: &str) -> Verdict<()> {
    if condition { Ok(()) } else { Err(unreadable(what)) }
}

impl TrackSum {
    pub fn of(track: Track) -> Self {
        Self::term(Term::Number(track))
    }

    pub fn term(term: Term) -> Self {
        Self { terms: BTreeMap::from([(term, Int::ONE)]), constant: Int::ZERO }
    }

    pub fn all(tracks: &[Track]) -> Vec<Self> {
        tracks.iter().copied().map(Self::of).collect()
    }

    pub fn number(constant: impl Into<Int>) -> Self {
        Self { terms: BTreeMap::new(), constant: constant.into() }
    }

    pub fn as_number(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut terms = self.terms.clone();
        other.terms.iter().for_each(|(&term, coefficient)| *terms.entry(term).or_default() += coefficient);
        terms.retain(|_, coefficient| !coefficient.is_zero());
        Self { terms, constant: &self.constant + &other.constant }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(-1))
    }

    pub fn offset(&self, by: impl Into<Int>) -> Self {
        self.plus(&Self::number(by))
    }

    pub fn times(&self, factor: impl Into<Int>) -> Self {
        let factor = factor.into();
        let terms = self.terms.iter().filter(|_| !factor.is_zero()).map(|(&term, old)| (term, old * &factor));
        Self { terms: terms.collect(), constant: &self.constant * &factor }
    }

    /// -1 - self: the bits of two's complement, inverted.
    pub fn inverted(&self) -> Self {
        self.times(-1).offset(-1)
    }
}

impl TrackScope {
    pub fn at(position: &[Track]) -> Self {
        Self { position: TrackSum::all(position), ..Self::default() }
    }

    /// For loops whose variables `nodes` read.
    pub fn before_loops(&self, loops: &[Loop], nodes: &[Node<'_>]) -> Self {
        Self { exponents: compared_exponents(loops, nodes).into_iter().collect(), ..self.clone() }
    }

    pub fn with(&self, slots: &[usize], values: &[TrackSum]) -> Self {
        let mut scope = self.clone();
        scope.variables.extend(slots.iter().copied().zip(values.iter().cloned()));
        scope
    }
}

impl<'a> ExprReader<'a> {
    pub fn new(builder: AutomatonBuilder<'a>, offered_sets: Vec<(usize, Machine)>) -> Self {
        let (counters, layout, assumed) = Default::default();
        Self { builder, offered_sets, counters, layout, assumed, free_track: Cell::new(0), depth: Cell::new(0) }
    }

    pub fn tracks_in_use(&self) -> Track {
        self.free_track.get()
    }

    /// An unused track, which lasts until the innermost [`ExprReader::locally`] ends.
    pub fn fresh(&self) -> Verdict<Track> {
        let track = self.free_track.get();
        ensure!(track < self.builder.capacity(), "the rules need more than {track} numbers at once");
        self.free_track.set(track + 1);
        Ok(track)
    }

    pub fn fresh_tracks(&self, count: usize) -> Verdict<Vec<Track>> {
        (0..count).map(|_| self.fresh()).collect()
    }

    /// Holds where the automaton from `make` does for some numbers on the tracks that it took.
    pub fn locally(&self, make: impl FnOnce() -> Built) -> Built {
        let first = self.free_track.get();
        let made = self.deeper(make);
        self.free_track.set(first);
        self.hiding_from(first, &made?)
    }

    pub fn deeper<T>(&self, work: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
        ensure!(self.depth.get() < DEEPEST_READING, "the rules are nested too deeply");
        self.builder.context.check()?;
        self.depth.set(self.depth.get() + 1);
        let done = work();
        self.depth.set(self.depth.get() - 1);
        done
    }

    fn hiding_from(&self, first: Track, machine: &Machine) -> Built {
        Ok(self.builder.exists(&Vec::from_iter(first..self.builder.capacity()), machine)?)
    }

    pub fn union<I: IntoIterator>(&self, items: I, mut make: impl FnMut(I::Item) -> Built) -> Built {
        items.into_iter().try_fold(Machine::constant(false), |union, item| Ok(self.builder.or(&union, &make(item)?)?))
    }

    /// Stops early, as `and` does.
    pub fn intersection<I: IntoIterator>(&self, items: I, mut make: impl FnMut(I::Item) -> Built) -> Built {
        items.into_iter().try_fold(Machine::constant(true), |so_far, item| self.provided(&so_far, || make(item)))
    }

    /// `condition` and the automaton from `make`, which is not asked for if the condition never holds.
    /// Whatever `make` reads must be evaluated only where the condition does.
    pub fn provided(&self, condition: &Machine, make: impl FnOnce() -> Built) -> Built {
        if condition.is_empty() {
            return Ok(Machine::constant(false));
        }
        Ok(self.builder.and(condition, &self.assuming(condition, true, make)?)?)
    }

    /// Reads something that is evaluated only where `test` has this `verdict`.
    pub fn assuming<T>(&self, test: &Machine, verdict: bool, read: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
        self.assumed.borrow_mut().push((test.clone(), verdict));
        let done = read();
        self.assumed.borrow_mut().pop();
        done
    }

    /// Whether `event` holds somewhere that the expression being read is evaluated.
    pub fn may_happen(&self, event: &Machine) -> Verdict<bool> {
        let mut event = event.clone();
        for (test, verdict) in self.assumed.borrow().iter().rev() {
            if event.is_empty() {
                break;
            }
            event = if *verdict { self.builder.and(&event, test)? } else { self.builder.minus(&event, test)? };
        }
        Ok(!event.is_empty())
    }

    /// Rejects an operation that raises an error where `failure` holds, unless it is never evaluated there.
    pub fn exclude(&self, failure: &Machine, reason: &str) -> Verdict<()> {
        ensure!(!self.may_happen(failure)?, "{reason}");
        Ok(())
    }

    pub fn compare(&self, a: &TrackSum, relation: Relation, b: &TrackSum) -> Built {
        self.compare_within(&Machine::constant(true), a, relation, b)
    }

    /// The part of `within` where the comparison holds. It may take far fewer states than the comparison alone.
    pub fn compare_within(&self, within: &Machine, a: &TrackSum, relation: Relation, b: &TrackSum) -> Built {
        let difference = a.minus(b);
        let narrowed = |holds: Machine| Ok(self.builder.and(within, &holds)?);
        if let Some(&level) = difference.levels().last() {
            return narrowed(self.compare_scaled(&difference, level, relation)?);
        }
        let (mut terms, constant) = (Vec::new(), &difference.constant);
        for (term, coefficient) in &difference.terms {
            let Term::Number(track) = term else { return narrowed(self.compare_counts(&difference, relation)?) };
            terms.push((*track, coefficient));
        }
        if terms.is_empty() {
            return narrowed(Machine::constant(relation.accepts(constant.cmp(&Int::ZERO))));
        }
        let up_to = |n: &Int, most: i64| i64::try_from(n).ok().filter(|n| (-most..=most).contains(n));
        let terms =
            terms.into_iter().map(|(track, coefficient)| Some((track, up_to(coefficient, LARGEST_COEFFICIENT)?)));
        let mut terms = terms.collect::<Option<Vec<_>>>().ok_or_else(|| unreadable("so large a multiplier"))?;
        if let Some(constant) = up_to(constant, LARGEST_PLAIN_CONSTANT) {
            return Ok(self.builder.linear(within, &terms, constant, relation)?);
        }
        ensure!(bit_length(constant) <= MOST_CONSTANT_BITS, "a constant has over {MOST_CONSTANT_BITS} bits");
        self.locally(|| {
            let track = self.fresh()?;
            terms.push((track, if is_negative(constant) { -1 } else { 1 }));
            let spelled = self.builder.spelling(track, &self.builder.system.numeral(&constant.abs()))?;
            Ok(self.builder.linear(&self.builder.and(within, &spelled)?, &terms, 0, relation)?)
        })
    }

    pub fn equal(&self, a: &[TrackSum], b: &[TrackSum]) -> Built {
        ensure!(a.len() == b.len(), "vectors of unlike lengths are compared");
        self.intersection(a.iter().zip(b), |(a, b)| self.compare(a, Relation::Equal, b))
    }

    /// Holds where `body` does for the values of `exprs`.
    pub fn with_values<'e>(
        &self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        scope: &TrackScope,
        body: &mut MemberTest<'_>,
    ) -> Built {
        let first = self.free_track.get();
        self.locally(|| {
            self.union(self.joint_cases(exprs, scope)?, |(when, values)| {
                self.hiding_from(first, &self.provided(&when, || body(&values))?)
            })
        })
    }

    /// Holds where `expr` stands in `relation` to `other`.
    pub fn relate(&self, expr: &Expr, scope: &TrackScope, relation: Relation, other: &TrackSum) -> Built {
        self.with_values([expr], scope, &mut |value| self.compare(&value[0], relation, other))
    }

    pub fn condition(&self, condition: &Cond, scope: &TrackScope) -> Built {
        self.deeper(|| match condition {
            Cond::Constant(truth) => Ok(Machine::constant(*truth)),
            Cond::Not(inner) => Ok(self.builder.not(&self.condition(inner, scope)?)?),
            Cond::And(all) => self.intersection(all, |each| self.condition(each, scope)),
            Cond::Or(any) => any.iter().try_fold(Machine::constant(false), |so_far, each| {
                Ok(self.builder.or(&so_far, &self.assuming(&so_far, false, || self.condition(each, scope))?)?)
            }),
            // How `any` and `all` are compiled: a sum of zeros and ones is compared with 0.
            Cond::Compare(relation, Expr::Fold(Fold::Sum, row), Expr::Int(zero)) if zero.is_zero() => {
                let RowExpr::Computed { element, loops, filter } = &**row else { return Err(unreadable("a row")) };
                let scope = &scope.before_loops(loops, &[Node::Row(row)]);
                let some_term = |relation| {
                    self.with_turns(loops, scope, &mut |turn| {
                        let has_sign = || self.relate(element, turn, relation, &TrackSum::default());
                        self.provided(&self.condition(filter, turn)?, has_sign)
                    })
                };
                let is_natural = |term: &Expr| term.constant().is_some_and(|term| !is_negative(term));
                let is_count = matches!(element, Expr::If(_, a, b) if is_natural(a) && is_natural(b));
                let negative = if is_count { Machine::constant(false) } else { some_term(Relation::Less)? };
                ensure!(negative.is_empty(), "a sum has negative terms");
                self.by_sign(*relation, &negative, &some_term(Relation::Greater)?)
            }
            Cond::Compare(relation, a, b) => {
                self.with_values([a, b], scope, &mut |values| self.compare(&values[0], *relation, &values[1]))
            }
            Cond::Sign(relation, real) => {
                let has_sign = |sign: i32| {
                    self.locally(|| {
                        self.union(self.floor_of(real, -sign, scope)?, |(when, floor)| {
                            self.provided(&when, || self.compare(&floor, Relation::Less, &TrackSum::default()))
                        })
                    })
                };
                self.by_sign(*relation, &has_sign(-1)?, &has_sign(1)?)
            }
            Cond::Member(exprs, set) => self.with_values(exprs, scope, &mut |values| {
                self.with_members(set, scope, &mut |member| self.equal(values, member))
            }),
        })
    }

    /// Where a number stands in `relation` to 0, given where it is negative and where positive.
    fn by_sign(&self, relation: Relation, negative: &Machine, positive: &Machine) -> Built {
        Ok(match relation {
            Relation::Less => negative.clone(),
            Relation::Greater => positive.clone(),
            Relation::LessOrEqual => self.builder.not(positive)?,
            Relation::GreaterOrEqual => self.builder.not(negative)?,
            Relation::NotEqual => self.builder.or(negative, positive)?,
            Relation::Equal => self.builder.not(&self.builder.or(negative, positive)?)?,
        })
    }
}
