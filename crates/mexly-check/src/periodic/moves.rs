//! Lists what one move rule allows at every large heap of a class.

use std::cmp::Ordering;

use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, Loop, LoopSource, MoveRule, Operator, Play, Range, Relation, Set, ThreeWaySplit};

use super::heap_moves::{ENDLESS, LARGEST_TAKE, Split, Take};
use super::large_heaps::{Affine, Eventually, LONG_LOOP, LargeHeaps, Obstruction, UNREAD};

/// The most turns of loops that are made one by one, for one rule.
const MOST_TURNS: u64 = 2_000_000;

/// A test that a variable is in none of this many ranges cuts its span into pieces.
const MOST_GAPS: usize = 64;

const MANY_PARTS: Obstruction = Obstruction::Beyond("leaves more than two heaps, and not three of all sizes");
const ANY_PARTS: Obstruction = Obstruction::Beyond("leaves any number of heaps");
pub(super) const UNBOUNDED: Obstruction = Obstruction::Beyond("can take ever more tokens as the heap grows");
const GROWS: Obstruction = Obstruction::Beyond("does not always make the heap smaller");
const RESTRICTED: Obstruction = Obstruction::Beyond("splits the heap, but not into every pair of sizes");

/// The values of the unknown loop variable: `first..=last`, and only members of `within`.
#[derive(Clone)]
struct VariableRange<'a> {
    first: Affine,
    last: Option<Affine>,
    within: Option<&'a Set>,
}

/// `None` while every loop variable has a known value.
type Domain<'a> = Option<VariableRange<'a>>;
type LoopBody<'f, 'a, 't, 'c> = dyn FnMut(&mut MoveReader<'t, 'c>, Domain<'a>) -> Eventually<()> + 'f;

/// Goes through a rule's loops, and gathers what it takes and splits.
struct MoveReader<'t, 'c> {
    large: &'t mut LargeHeaps<'c>,
    takes: Vec<Take>,
    splits: Vec<Split>,
    turns: u64,
}

pub(super) fn moves_of(rule: &MoveRule, large: &mut LargeHeaps<'_>) -> Eventually<(Vec<Take>, Vec<Split>)> {
    if rule.sums_over_loops() {
        return Err(ANY_PARTS);
    }
    if let Some(splits) = rule.three_way_splits() {
        let split = |own: ThreeWaySplit| Split { taken: own.taken.into(), parts: 3, least_part: own.least_part.into() };
        return Ok((Vec::new(), splits.into_iter().map(split).collect()));
    }
    let mut walk = MoveReader { large, takes: Vec::new(), splits: Vec::new(), turns: 0 };
    let walked = walk.each(&rule.loops, None, &mut |walk, domain| {
        walk.narrow(&rule.guard, true, domain)?.into_iter().try_for_each(|domain| walk.record(rule, domain))
    });
    match walked {
        // That is the cause, whichever of its loops stopped the walk.
        Err(Obstruction::Beyond(_)) if rule.result.len() > 2 => Err(MANY_PARTS),
        Err(Obstruction::Beyond(_)) if takes_any_member(rule) => Err(UNBOUNDED),
        walked => walked.map(|()| (walk.takes, walk.splits)),
    }
}

/// Whether the rule is `move (n - k) for k in SET`, and the set is endless.
fn takes_any_member(rule: &MoveRule) -> bool {
    let ([only], [part], Cond::Constant(true)) = (&rule.loops[..], &rule.result[..], &rule.guard) else { return false };
    let taken = Expr::Binary(Operator::Subtract, Expr::Coordinate(0).into(), Expr::Variable(only.slots[0]).into());
    let is_filtered = matches!(&only.source, LoopSource::Set(Set::Computed(set)) if set.filter != Cond::Constant(true));
    only.is_endless() && !is_filtered && part.coordinates[0] == taken
}

impl<'t, 'c> MoveReader<'t, 'c> {
    fn each<'a>(
        &mut self,
        loops: &'a [Loop],
        domain: Domain<'a>,
        body: &mut LoopBody<'_, 'a, 't, 'c>,
    ) -> Eventually<()> {
        let Some((Loop { slots, source }, inner)) = loops.split_first() else { return body(self, domain) };
        let (&[slot], LoopSource::Set(set)) = (slots.as_slice(), source) else { return Err(UNREAD) };
        let mut turn = |walk: &mut Self, value: Affine, domain: Domain<'a>| {
            walk.count_turn()?;
            // Two loops over one named set share its slots, so the outer value is put back.
            let outer = std::mem::replace(&mut walk.large.variables[slot], value);
            let done = walk.each(inner, domain, body);
            walk.large.variables[slot] = outer;
            done
        };
        let unknown = || Affine { free: Int::ONE, ..Affine::default() };
        match set {
            Set::Ranges(ranges) => ranges.iter().try_for_each(|range| {
                let first = self.large.value(&range.first)?;
                let last = range.last.as_ref().map(|last| self.large.value(last)).transpose()?;
                let extent = last.as_ref().and_then(|last| last.minus(&first).as_constant().cloned());
                // A whole range at once if that works, and otherwise its members one by one.
                let mut obstacle = LONG_LOOP;
                if domain.is_none() && extent.as_ref().is_none_or(|extent| *extent > Int::ZERO) {
                    let before = (self.takes.len(), self.splits.len(), self.large.from.clone());
                    match turn(self, unknown(), Some(VariableRange { first: first.clone(), last, within: None })) {
                        Err(stop @ Obstruction::Beyond(_)) => obstacle = stop,
                        done => return done,
                    }
                    self.takes.truncate(before.0);
                    self.splits.truncate(before.1);
                    self.large.from = before.2;
                }
                let extent = extent.filter(|extent| *extent < Int::from(MOST_TURNS)).ok_or(obstacle)?;
                steps(extent).try_for_each(|step| turn(self, first.plus(&step), domain.clone()))
            }),
            Set::Squares | Set::Primes | Set::Fibonacci | Set::Beatty(_) if domain.is_none() => {
                turn(self, unknown(), Some(VariableRange { first: Affine::constant(1), last: None, within: Some(set) }))
            }
            Set::Computed(computed) if !set.is_endless() && computed.member.len() == 1 => {
                self.each(&computed.loops, domain, &mut |walk, domain| {
                    walk.narrow(&computed.filter, true, domain)?.into_iter().try_for_each(|domain| {
                        let member = walk.large.value(&computed.member[0])?;
                        turn(walk, member, domain)
                    })
                })
            }
            _ => Err(UNREAD),
        }
    }

    fn count_turn(&mut self) -> Eventually<()> {
        self.turns += 1;
        if self.turns.is_multiple_of(1024) {
            self.large.context.check()?;
            self.large.context.check_memory(2 * size_of_val(self.takes.as_slice()) as u128)?;
        }
        if self.turns > MOST_TURNS { Err(Obstruction::Beyond("has more than two million cases")) } else { Ok(()) }
    }

    /// The parts of `domain` on which `cond` has the value `truth`. They may overlap.
    fn narrow<'a>(&mut self, cond: &Cond, truth: bool, domain: Domain<'a>) -> Eventually<Vec<Domain<'a>>> {
        self.count_turn()?;
        let mut pieces = Vec::new();
        match (cond, &domain) {
            (Cond::Not(inner), Some(_)) => return self.narrow(inner, !truth, domain),
            (Cond::And(parts) | Cond::Or(parts), Some(_)) if matches!(cond, Cond::And(_)) == truth => {
                pieces.push(domain);
                for part in parts {
                    for piece in std::mem::take(&mut pieces) {
                        pieces.extend(self.narrow(part, truth, piece)?);
                    }
                }
            }
            (Cond::And(parts) | Cond::Or(parts), Some(_)) => {
                for part in parts {
                    pieces.extend(self.narrow(part, truth, domain.clone())?);
                }
            }
            (Cond::Compare(relation, left, right), Some(span)) => {
                let excess = self.large.value(left)?.minus(&self.large.value(right)?);
                let (one, lack) = (Affine::constant(1), excess.times(&Int::NEG_ONE));
                let wanted = |order| relation.accepts(order) == truth;
                let at_least_zero = match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(wanted) {
                    [false, true, true] => vec![vec![excess]],
                    [false, false, true] => vec![vec![excess.minus(&one)]],
                    [true, true, false] => vec![vec![lack]],
                    [true, false, false] => vec![vec![lack.minus(&one)]],
                    [false, true, false] => vec![vec![excess, lack]],
                    _ => vec![vec![excess.minus(&one)], vec![lack.minus(&one)]],
                };
                for lines in at_least_zero {
                    pieces.extend(self.keep_non_negative(&lines, span.clone())?.map(Some));
                }
            }
            (Cond::Member(member, Set::Ranges(ranges)), Some(span)) if truth && member.len() == 1 => {
                let member = self.large.value(&member[0])?;
                for range in ranges.iter() {
                    let mut lines = vec![member.minus(&self.large.value(&range.first)?)];
                    if let Some(last) = &range.last {
                        lines.push(self.large.value(last)?.minus(&member));
                    }
                    pieces.extend(self.keep_non_negative(&lines, span.clone())?.map(Some));
                }
            }
            (Cond::Member(member, Set::Ranges(ranges)), Some(_)) if member.len() == 1 && ranges.len() <= MOST_GAPS => {
                let beside = |relation, end: &Expr| Cond::Compare(relation, member[0].clone(), end.clone());
                let outside = |Range { first, last }: &Range| {
                    let above = last.iter().map(|last| beside(Relation::Greater, last));
                    Cond::Or([beside(Relation::Less, first)].into_iter().chain(above).collect())
                };
                return self.narrow(&Cond::And(ranges.iter().map(outside).collect()), true, domain);
            }
            _ => pieces.extend((self.large.holds(cond)? == truth).then_some(domain)),
        }
        self.large.context.check_memory(4 * size_of_val(pieces.as_slice()) as u128)?;
        Ok(pieces)
    }

    /// The part of `span` on which no line is negative, unless it is empty.
    fn keep_non_negative<'a>(
        &mut self,
        lines: &[Affine],
        mut span: VariableRange<'a>,
    ) -> Eventually<Option<VariableRange<'a>>> {
        for line in lines {
            let rest = line.at(&Affine::default());
            if line.free > Int::ZERO {
                span.first = self.large.max(span.first, rest.over(&line.free)?.times(&Int::NEG_ONE))?;
            } else if line.free < Int::ZERO {
                let bound = rest.over(&-&line.free)?;
                span.last = Some(self.large.min(span.last.unwrap_or_else(|| bound.clone()), bound)?);
            } else if self.large.compare(&rest, &Affine::default())?.is_lt() {
                return Ok(None);
            }
        }
        match &span.last {
            Some(last) if self.large.compare(&span.first, last)?.is_gt() => Ok(None),
            _ => Ok(Some(span)),
        }
    }

    fn record(&mut self, rule: &MoveRule, domain: Domain<'_>) -> Eventually<()> {
        let mut parts = Vec::new();
        for part in &rule.result {
            if self.large.value(part.copies.count().ok_or(ANY_PARTS)?)? != Affine::constant(1) {
                return Err(Obstruction::Beyond("leaves several copies of a heap"));
            }
            parts.push(self.large.value(&part.coordinates[0])?);
        }
        let score = self.large.value(&rule.score)?;
        let taken = parts.iter().fold(self.large.heap.clone(), |rest, part| rest.minus(part));
        match (parts.as_slice(), domain) {
            ([_], None) => self.record_take(&taken, &taken, &score),
            ([_], Some(span)) => self.record_takes(&taken, &score, span),
            ([_, _], Some(span)) => self.record_splits(&parts, &taken, span),
            ([_, _], None) => Err(RESTRICTED),
            _ => Err(MANY_PARTS),
        }
    }

    fn record_take(&mut self, one_end: &Affine, other_end: &Affine, score: &Affine) -> Eventually<()> {
        let (one_end, other_end) = (amount(one_end, 1)?, amount(other_end, 1)?);
        let score = score.as_constant().ok_or(Obstruction::Beyond("has a score that depends on the heap"))?;
        let score = i32::try_from(score).map_err(|_| Obstruction::Beyond("has a score beyond two billion"))?.into();
        self.takes.push(Take { first: one_end.min(other_end), last: one_end.max(other_end), score });
        Ok(())
    }

    fn record_takes(&mut self, taken: &Affine, score: &Affine, span: VariableRange<'_>) -> Eventually<()> {
        let Some(span) = self.keep_non_negative(&[], span)? else { return Ok(()) };
        if is_unit(&taken.free) && span.within.is_none() && self.large.rules.play != Play::Scoring {
            let (first, last) = (Some(taken.at(&span.first)), span.last.as_ref().map(|last| taken.at(last)));
            let (least, most) = if taken.free.is_one() { (first, last) } else { (last, first) };
            let heap = self.large.heap.clone();
            if let Some(least) = least
                && most.as_ref().is_none_or(|most| most.as_constant().is_none())
                && most.map_or(Ok(true), |most| self.large.compare(&most, &heap).map(Ordering::is_ge))?
            {
                self.takes.push(Take { first: amount(&least, 1)?, last: ENDLESS, score: 0 });
                return Ok(());
            }
        }
        let no_end = || if taken.free.is_zero() { LONG_LOOP } else { UNBOUNDED };
        let last = span.last.ok_or_else(no_end)?;
        if is_unit(&taken.free) && span.within.is_none() && self.large.rules.play != Play::Scoring {
            return self.record_take(&taken.at(&span.first), &taken.at(&last), score);
        }
        for step in steps(last.minus(&span.first).as_constant().ok_or_else(no_end)?.clone()) {
            self.count_turn()?;
            let value = span.first.plus(&step);
            if span.within.map_or(Ok(true), |set| self.large.is_member(&value, set))? {
                self.record_take(&taken.at(&value), &taken.at(&value), &score.at(&value))?;
            }
        }
        Ok(())
    }

    /// Accepts only the splits of n - k into all pairs whose smaller part is at least some constant.
    fn record_splits(&mut self, parts: &[Affine], taken: &Affine, span: VariableRange<'_>) -> Eventually<()> {
        if !taken.free.is_zero() {
            return Err(UNBOUNDED);
        }
        if !is_unit(&parts[0].free) || span.within.is_some() {
            return Err(RESTRICTED);
        }
        let Some(VariableRange { first, last: Some(last), .. }) = self.keep_non_negative(parts, span)? else {
            return Ok(());
        };
        let total = parts[0].plus(&parts[1]);
        let half = total.over(&Int::from(2))?;
        for part in parts {
            let (low, high) = if part.free.is_one() { (&first, &last) } else { (&last, &first) };
            let (low, high) = (part.at(low), part.at(high));
            if low.as_constant().is_some()
                && self.large.compare(&high, &half)?.is_ge()
                && self.large.compare(&total.minus(&high), &low)?.is_ge()
            {
                let least_part = amount(&low, 0)?;
                self.splits.push(Split { taken: amount(taken, u64::from(least_part == 0))?, parts: 2, least_part });
                return Ok(());
            }
        }
        Err(RESTRICTED)
    }
}

fn amount(line: &Affine, least: u64) -> Eventually<u64> {
    let amount = line.as_constant().ok_or(if line.slope < Int::ZERO { GROWS } else { UNBOUNDED })?;
    if *amount < Int::from(least) {
        return Err(GROWS);
    }
    let amount = u64::try_from(amount).ok().filter(|&amount| amount <= LARGEST_TAKE);
    amount.ok_or(Obstruction::Beyond("takes more than 10^18"))
}

fn is_unit(n: &Int) -> bool {
    n.is_one() || *n == Int::NEG_ONE
}

/// 0 to `extent`, both included.
fn steps(extent: Int) -> impl Iterator<Item = Affine> {
    (0u64..).map(Int::from).take_while(move |step| *step <= extent).map(Affine::constant)
}
