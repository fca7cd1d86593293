//! Sets and loops, as existential quantifiers.

use mexly_numbers::Int;
use mexly_rules::{Expr, Loop, LoopSource, Node, Range, Recurrence, Relation, Set};

use super::UnsupportedSyntax::{Always, InThisSystem};
use super::{Bindings, Orbit, Then, Translation, Translator};
use crate::automata::{Digits, Linear, Logic, Meaning, Predicate, Var};
use crate::learn::Sample;

/// A range of at most this many members is unrolled, so that its variable counts as a constant.
const LONGEST_UNROLLED: i32 = 16;
const MOST_ORBIT_MEMBERS: usize = 2000;

type InTurn<'t> = dyn FnMut(&Bindings) -> Translation<Logic> + 't;

impl Translator<'_> {
    pub fn in_some_turn(&self, loops: &[Loop], bindings: &Bindings, then: &mut InTurn<'_>) -> Translation<Logic> {
        let Some((outer @ Loop { slots, source }, inner)) = loops.split_first() else { return then(bindings) };
        let LoopSource::Set(set) = source else { return Err(Always("a loop over a row")) };
        let mut turn = |member: &[Linear]| self.in_some_turn(inner, &bindings.with(slots, member), then);
        match outer.only_range().zip(slots.first().and_then(|slot| bindings.exponents.get(slot))) {
            Some((range, base)) => self.in_range(range, Some(base), bindings, &mut turn),
            None => self.of_some_member(set, bindings, &mut turn),
        }
    }

    pub(super) fn of_some_member(&self, set: &Set, bindings: &Bindings, then: &mut Then<'_>) -> Translation<Logic> {
        self.closed(|| match set {
            Set::Ranges(ranges) => Self::either(ranges.iter(), |range| self.in_range(range, None, bindings, then)),
            Set::Vectors(all) => Self::either(all.iter(), |each| self.of_values(&Vec::from_iter(each), bindings, then)),
            Set::Fibonacci => {
                let place = self.need_zeckendorf().map(|()| self.var())?;
                self.given(Digits::Place(1).of(&[place]), || then(&[Linear::var(place)]))
            }
            Set::Beatty(slope) => {
                let terms = self.floor_of(&vec![(slope.clone(), Linear::var(self.var()).plus(1))])?;
                Self::either(terms, |(when, term)| self.given(when, || then(&[term])))
            }
            Set::Computed(computed) => {
                let bindings = &bindings.before_loops(&computed.loops, &[Node::Set(set)]);
                self.in_some_turn(&computed.loops, bindings, &mut |turn| {
                    let member = Vec::from_iter(&computed.member);
                    self.given(self.condition(&computed.filter, turn)?, || self.of_values(&member, turn, then))
                })
            }
            Set::Recurrence(recurrence) => {
                let member: Vec<Var> = recurrence.slots.iter().map(|_| self.var()).collect();
                self.given(self.in_orbit(recurrence, &member, bindings)?, || then(&Linear::vars(&member)))
            }
            Set::Squares => Err(Always("the squares")),
            Set::Primes => Err(Always("the primes")),
            Set::Divisors(_) => Err(Always("the divisors of a number")),
            Set::Digits(_) if self.engine.system.base() != Some(10) => {
                Err(InThisSystem("the decimal digits of a number".into()))
            }
            Set::Digits(number) => self.of_values(&[number], bindings, &mut |number| {
                let is_negative = self.compare(&number[0], Relation::Less, &Linear::int(0))?;
                self.rule_out(is_negative, "the digits of a number that can be negative")?;
                Self::either(0..10, |digit| {
                    self.given(self.has_digit(&number[0], digit)?, || then(&[Linear::int(digit)]))
                })
            }),
            Set::Between(..) | Set::Partitions { .. } => Err(Always("a set of rows")),
        })
    }

    /// In base 10. The state is 0 among the leading zeros, then 1, and 2 once the digit has come.
    fn has_digit(&self, number: &Linear, digit: u32) -> Translation<Logic> {
        let dfa = self.engine.crawl(vec![0], 0u8, |state, row| {
            let next = |letter| if state == 0 && letter == 0 { 0 } else { state.max(1 + u8::from(letter == digit)) };
            (0..10).for_each(|letter| row.add(letter, next(letter)));
            Ok(state == 2 || state == 0 && digit == 0)
        })?;
        let has_it = Predicate::new(format!("digit{digit}"), Meaning::Automaton(dfa));
        self.closed(|| {
            let var = self.var();
            Ok(has_it.of(&[var]) & self.compare(number, Relation::Equal, &Linear::var(var))?)
        })
    }

    /// If there is a `base`, the member will be its exponent.
    fn in_range(
        &self,
        range: &Range,
        base: Option<&Int>,
        bindings: &Bindings,
        then: &mut Then<'_>,
    ) -> Translation<Logic> {
        let ends = Vec::from_iter([&range.first].into_iter().chain(&range.last));
        self.of_values(&ends, bindings, &mut |ends| match ends {
            [first, last] => match (last - first).as_int().and_then(|gap| i32::try_from(gap).ok()) {
                Some(gap) if gap < LONGEST_UNROLLED => Self::either(0..=gap, |step| then(&[first.plus(step)])),
                _ if let (Some(base), None) = (base, self.width_of_ones_in(last)) => {
                    self.of_some_exponent(first, Some(last), base, then)
                }
                _ => {
                    // Up to a valuation or a length, the steps are counted as that is, and so can be exponents.
                    let var = self.var();
                    let (is_count, steps) = match self.width_of_ones_in(last) {
                        Some(width) => (self.is_ones(var, width), self.length_of_ones(var, width)),
                        None => (Logic::Truth(true), Linear::var(var)),
                    };
                    let member = first + &steps;
                    let is_member = self.given(is_count, || self.compare(&member, Relation::LessOrEqual, last))?;
                    self.given(is_member, || then(&[member]))
                }
            },
            _ if let Some(base) = base => self.of_some_exponent(&ends[0], None, base, then),
            _ => self.of_some_natural(&mut |count| then(&[&ends[0] + &count[0]])),
        })
    }

    /// A member of a range, as a count of ones in `base`.
    fn of_some_exponent(
        &self,
        first: &Linear,
        last: Option<&Linear>,
        base: &Int,
        then: &mut Then<'_>,
    ) -> Translation<Logic> {
        let (ones, width) = (self.var(), self.width(base)?);
        self.rule_out(self.compare(first, Relation::Less, &Linear::int(0))?, "an exponent that can be negative")?;
        let member = self.length_of_ones(ones, width);
        let is_from = self.given(self.is_ones(ones, width), || self.compare(first, Relation::LessOrEqual, &member))?;
        let holds = self.given(is_from, || then(std::slice::from_ref(&member)))?;
        let Some(last) = last else { return Ok(holds) };
        // A count cannot be compared with a heap, but it is at most the number that its ones spell.
        let is_sure = self.compare(&Linear::var(ones), Relation::LessOrEqual, last)?;
        let is_doubtful = holds.clone() & !is_sure.clone();
        if !self.can_happen(is_doubtful.clone())? {
            return Ok(holds);
        }
        Ok(holds & (is_sure | self.assuming(&is_doubtful, || self.compare(&member, Relation::LessOrEqual, last))?))
    }

    /// The natural number may serve as a term or as an exponent, but not as both.
    pub fn of_some_natural(&self, then: &mut Then<'_>) -> Translation<Logic> {
        self.closed(|| {
            let [counter, place] = [self.var(), self.var()];
            self.counters.borrow_mut().push((counter, None));
            let body = then(&[Linear::var(counter)]);
            let Some((_, Some(stride))) = self.counters.borrow_mut().pop() else { return body };
            match body? {
                body if body.free_vars().contains(&counter) => Err(Always("one variable as both exponent and term")),
                body => Ok(Digits::Place(stride).of(&[place]) & body),
            }
        })
    }

    fn constants(&self, exprs: &[Expr], bindings: &Bindings) -> Translation<Vec<Int>> {
        let constants = match &self.list(&Vec::from_iter(exprs), bindings)?[..] {
            [(Logic::Truth(true), forms)] => forms.iter().map(|form| form.as_int().cloned()).collect(),
            _ => None,
        };
        constants.ok_or(Always("a recurrence that depends on a variable"))
    }

    /// Learns the automaton of a recurrence from its first members, and notes what must be proved of it.
    fn in_orbit(&self, recurrence: &Recurrence, member: &[Var], bindings: &Bindings) -> Translation<Logic> {
        let forms = |numbers: &[Int]| Vec::from_iter(numbers.iter().cloned().map(Linear::int));
        let mut members = vec![self.constants(&recurrence.first, bindings)?];
        let is_short = |last: &&Vec<Int>| last[0] < u64::MAX.into();
        while let Some(last) = members.last().filter(is_short).filter(|_| members.len() < MOST_ORBIT_MEMBERS) {
            let next = self.constants(&recurrence.step, &bindings.with(&recurrence.slots, &forms(last)))?;
            if last.iter().zip(&next).any(|(last, next)| next <= last || *last < Int::ZERO) {
                return Err(Always("a recurrence whose members are negative or fail to increase"));
            }
            members.push(next);
        }
        let guess = Sample::of_sequence(self.engine, &members).learn()?.filter(|guess| guess.is_confirmed);
        let dfa = guess.ok_or_else(|| InThisSystem("a recurrence".into()))?.dfa;
        let is_known = |orbit: &&Orbit| matches!(&orbit.members.meaning, Meaning::Automaton(known) if *known == dfa);
        if let Some(orbit) = self.orbits.borrow().iter().find(is_known) {
            return Ok(orbit.members.of(member));
        }
        let set = Predicate::new(format!("set{}", self.orbits.borrow().len() + 1), Meaning::Automaton(dfa));
        let next: Vec<Var> = member.iter().map(|_| self.var()).collect();
        let before = bindings.with(&recurrence.slots, &Linear::vars(member));
        let steps = recurrence.step.iter().zip(&next).map(|(expr, &var)| self.equals(expr, &before, var));
        let step = set.of(member) & Logic::all(steps.collect::<Translation<Vec<_>>>()?);
        let grows = Logic::all(member.iter().zip(&next).map(|(&a, &b)| Logic::less(&Linear::var(a), &Linear::var(b))));
        let reached = step.clone().for_some(member) | Logic::all_equal(&Linear::vars(&next), &forms(&members[0]));
        let faults = vec![set.of(&next).differs_from(reached), set.of(member) & !(step & grows).for_some(&next)];
        self.orbits.borrow_mut().push(Orbit { members: set.clone(), faults });
        Ok(set.of(member))
    }
}
