//! Reads sets and loops: "for some member" is all that automata need of them.

use std::collections::BTreeSet;

use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Comprehension, Loop, LoopSource, Node, Range, Recurrence, Relation, Set};

use super::machine::Track;
use super::reader::{Built, Counter, ExprReader, MemberTest, TrackScope, TrackSum, readable_if, unreadable};
use crate::{Failure, Verdict, ensure};

/// A shorter range of constants is read member by member, so that its variable may multiply or divide.
const LONGEST_LISTED_RANGE: i32 = 16;

type TurnTest<'b> = dyn FnMut(&TrackScope) -> Built + 'b;
type ComputedTest<'b> = dyn FnMut(&TrackScope, &[TrackSum]) -> Built + 'b;

impl ExprReader<'_> {
    /// Holds where `body` does in some turn of the loops.
    pub fn with_turns(&self, loops: &[Loop], scope: &TrackScope, body: &mut TurnTest<'_>) -> Built {
        let Some((outer, inner)) = loops.split_first() else { return body(scope) };
        let LoopSource::Set(set) = &outer.source else { return Err(unreadable("a row")) };
        let mut turn = |member: &[TrackSum]| self.with_turns(inner, &scope.with(&outer.slots, member), body);
        let (Some(range), [slot]) = (outer.only_range(), &outer.slots[..]) else {
            return self.with_members(set, scope, &mut turn);
        };
        let Some(value) = scope.solved.get(slot) else {
            return self.with_range(range, scope.exponents.get(slot), scope, &mut turn);
        };
        let from = self.relate(&range.first, scope, Relation::LessOrEqual, value)?;
        let up_to = |last| self.relate(last, scope, Relation::GreaterOrEqual, value);
        let is_member = self.provided(&from, || self.intersection(&range.last, up_to))?;
        self.provided(&is_member, || turn(std::slice::from_ref(value)))
    }

    /// Holds where `body` does for some member of the set.
    pub fn with_members(&self, set: &Set, scope: &TrackScope, body: &mut MemberTest<'_>) -> Built {
        self.locally(|| match set {
            Set::Ranges(ranges) => self.union(ranges.iter(), |range| self.with_range(range, None, scope, body)),
            Set::Vectors(vectors) => self.union(vectors.iter(), |vector| self.with_values(vector, scope, body)),
            Set::Fibonacci if self.builder.system == Numeration::ZECKENDORF => {
                let track = self.fresh()?;
                self.provided(&self.builder.place_value(track, 1)?, || body(&[TrackSum::of(track)]))
            }
            Set::Beatty(slope) => {
                let terms = self.beatty_term(slope, &TrackSum::of(self.fresh()?).offset(1))?;
                self.union(terms, |(when, term)| self.provided(&when, || body(&[term])))
            }
            Set::Computed(computed) => {
                let scope = &scope.before_loops(&computed.loops, &[Node::Set(set)]);
                ensure!(!set.is_endless() || self.increases(computed, scope)?, "an endless set fails to increase");
                self.with_computed(computed, scope, &mut |_, member| body(member))
            }
            Set::Recurrence(recurrence) => {
                let tracks = self.fresh_tracks(recurrence.slots.len())?;
                self.provided(&self.orbit(recurrence, &tracks, scope)?, || body(&TrackSum::all(&tracks)))
            }
            Set::Digits(number) if self.builder.system.base() == Some(10) => {
                self.with_values([&**number], scope, &mut |number| {
                    self.exclude_negative(&number[0])?;
                    let with =
                        |digit| self.provided(&self.has_digit(&number[0], digit)?, || body(&[TrackSum::number(digit)]));
                    self.union(0..10, with)
                })
            }
            _ => Err(unreadable("one of the sets")),
        })
    }

    /// Leading zeros do not count, but 0 has the digit 0.
    fn has_digit(&self, number: &TrackSum, digit: u8) -> Built {
        self.locally(|| {
            let track = self.fresh()?;
            let step = |&(has_begun, is_seen): &(bool, bool), next: &[u8]| {
                let has_begun = has_begun || next[0] > 0;
                Some((has_begun, is_seen || has_begun && next[0] == digit))
            };
            let accepts = |&(has_begun, is_seen): &(bool, bool)| if has_begun { is_seen } else { digit == 0 };
            let has_it = self.builder.reading(&[track], (false, false), step, accepts)?;
            Ok(self.builder.and(&has_it, &self.compare(number, Relation::Equal, &TrackSum::of(track))?)?)
        })
    }

    /// If there is a `base`, the member will be its exponent.
    fn with_range(&self, range: &Range, base: Option<&Int>, scope: &TrackScope, body: &mut MemberTest<'_>) -> Built {
        self.with_values([&range.first].into_iter().chain(&range.last), scope, &mut |ends| {
            let [first, last] = ends else {
                return match base {
                    Some(base) => self.with_exponent(&ends[0], None, base, body),
                    None => self.with_counter(&mut |count| body(&[ends[0].plus(&count[0])])),
                };
            };
            let span = last.minus(first).as_number().and_then(|span| i32::try_from(span).ok());
            if let Some(span) = span.filter(|&span| span < LONGEST_LISTED_RANGE) {
                return self.union(0..=span, |step| body(&[first.offset(step)]));
            }
            let count = last.counts().find(|(count, _)| count.is_exponent);
            if let (Some(base), None) = (base, count) {
                return self.with_exponent(first, Some(last), base, body);
            }
            // A member that runs up to a count of ones is such a count too, so that it may be an exponent.
            let (is_step, step) = match count {
                Some((count, _)) => {
                    let track = self.fresh()?;
                    (self.is_ones(track, count.width)?, TrackSum::ones(track, count.width))
                }
                None => self.fresh_number(&last.minus(first).levels())?,
            };
            let member = first.plus(&step);
            let is_member = self.provided(&is_step, || self.compare(&member, Relation::LessOrEqual, last))?;
            self.provided(&is_member, || body(&[member]))
        })
    }

    /// Reads a member of a range as a count of ones in `base`.
    fn with_exponent(&self, first: &TrackSum, last: Option<&TrackSum>, base: &Int, body: &mut MemberTest<'_>) -> Built {
        self.exclude_negative(first)?;
        let (track, width) = (self.fresh()?, self.width_of(base)?);
        let member = TrackSum::ones(track, width);
        let is_from =
            self.provided(&self.is_ones(track, width)?, || self.compare(first, Relation::LessOrEqual, &member))?;
        let holds = self.provided(&is_from, || body(std::slice::from_ref(&member)))?;
        let Some(last) = last else { return Ok(holds) };
        // A count cannot be compared with a heap, but it is at most the number that its ones spell. The body comes
        // first, since it mostly keeps even that number within the range.
        let is_sure = self.compare(&TrackSum::of(track), Relation::LessOrEqual, last)?;
        let is_doubtful = self.builder.minus(&holds, &is_sure)?;
        let is_beyond = self.provided(&is_doubtful, || self.compare(&member, Relation::Greater, last))?;
        Ok(self.builder.minus(&holds, &is_beyond)?)
    }

    /// Holds where `body` does for some natural number, which it may use as an exponent instead.
    pub fn with_counter(&self, body: &mut MemberTest<'_>) -> Built {
        // In a family it may have to be split as some coordinate is. Any way that can be read gives the same set.
        for levels in BTreeSet::from_iter(self.layout.splits.iter().filter(|levels| !levels.is_empty())) {
            let read = self.locally(|| {
                let (is_split, number) = self.fresh_number(levels)?;
                self.provided(&is_split, || body(&[number]))
            });
            if !matches!(read, Err(Failure::Rejected(_))) {
                return read;
            }
        }
        self.locally(|| {
            let (plain, place) = (self.fresh()?, self.fresh()?);
            self.counters.borrow_mut().push(Counter { plain, place, stride: None });
            let machine = body(&[TrackSum::of(plain)]);
            let stride = self.counters.borrow_mut().pop().and_then(|counter| counter.stride);
            let machine = machine?;
            let Some(stride) = stride else { return Ok(machine) };
            let is_no_term = machine.mask & self.builder.mask(&[plain]) == 0;
            readable_if(is_no_term, "a variable that is both an exponent and a term")?;
            Ok(self.builder.and(&machine, &self.builder.place_value(place, stride)?)?)
        })
    }

    /// As [`ExprReader::with_members`], but `body` also sees the loops' variables.
    fn with_computed(&self, set: &Comprehension, scope: &TrackScope, body: &mut ComputedTest<'_>) -> Built {
        self.with_turns(&set.loops, scope, &mut |turn| {
            let passes = self.condition(&set.filter, turn)?;
            self.provided(&passes, || self.with_values(&set.member, turn, &mut |member| body(turn, member)))
        })
    }

    /// Where some coordinate of `later` is no larger than in `earlier`.
    fn stalls(&self, earlier: &[TrackSum], later: &[TrackSum]) -> Built {
        self.union(earlier.iter().zip(later), |(earlier, later)| self.compare(later, Relation::LessOrEqual, earlier))
    }

    /// Whether the members of a set with an endless source increase, as the language requires.
    fn increases(&self, computed: &Comprehension, scope: &TrackScope) -> Verdict<bool> {
        let [source] = &computed.loops[..] else { return Ok(false) };
        let Some(slot) = source.slots.first() else { return Ok(false) };
        // Comparing neighbours also serves for exponents, which cannot be compared with each other.
        if source.only_range().is_some() {
            let stalling = self.with_turns(&computed.loops, scope, &mut |turn| {
                let next = turn.with(&[*slot], &[turn.variables[slot].offset(1)]);
                self.with_values(&computed.member, turn, &mut |earlier| {
                    self.with_values(&computed.member, &next, &mut |later| self.stalls(earlier, later))
                })
            });
            if stalling?.is_empty() {
                return Ok(true);
            }
        }
        let stalling = self.with_computed(computed, scope, &mut |first, earlier| {
            self.with_computed(computed, scope, &mut |second, later| {
                let in_order = self.compare(&first.variables[slot], Relation::Less, &second.variables[slot])?;
                self.provided(&in_order, || self.stalls(earlier, later))
            })
        });
        Ok(stalling?.is_empty())
    }

    /// The offered automaton that accepts exactly a recurrence's members, on `tracks`. It holds the
    /// first, the step leads from each member to a larger one, and every other member is so reached.
    fn orbit(&self, recurrence: &Recurrence, tracks: &[Track], scope: &TrackScope) -> Built {
        let builder = self.builder;
        let next = self.fresh_tracks(tracks.len())?;
        let (member, successor) = (TrackSum::all(tracks), TrackSum::all(&next));
        let first = self.with_values(&recurrence.first, scope, &mut |first| self.equal(first, &member))?;
        let before = scope.with(&recurrence.slots, &member);
        let step_of = |(expr, value)| self.relate(expr, &before, Relation::Equal, value);
        let steps = recurrence.step.iter().zip(&successor).map(step_of).collect::<Verdict<Vec<_>>>()?;
        let masks = steps.iter().fold(first.mask, |mask, step| mask | step.mask);
        readable_if(masks & !builder.mask(tracks) & !builder.mask(&next) == 0, "a recurrence that varies")?;
        let stalls = self.stalls(&member, &successor)?;
        for (_, offered) in self.offered_sets.iter().filter(|offered| offered.0 == tracks.len()) {
            let set = builder.moved(offered, &Vec::from_iter(0..tracks.len() as Track), tracks);
            if first.is_empty() || !builder.is_within(&first, &set)? {
                continue;
            }
            let pairs = steps.iter().try_fold(set.clone(), |pairs, step| builder.and(&pairs, step))?;
            let reached = builder.moved(&builder.exists(tracks, &pairs)?, &next, tracks);
            if builder.is_same(&builder.exists(&next, &pairs)?, &set)?
                && builder.and(&pairs, &stalls)?.is_empty()
                && builder.is_same(&builder.or(&first, &reached)?, &set)?
            {
                return Ok(set);
            }
        }
        Err(Failure::rejected("no automaton in the proof accepts exactly the members of a recurrence"))
    }
}
