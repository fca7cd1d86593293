//! The turns of a loop at one position. They stop where the plain evaluator's do. `None` is a fault.

use std::cell::Cell;

use mexly_numbers::Int;
use mexly_rules::{Cutoff, Evaluator, Loop, LoopSource, Node, Range, Set};

use super::machine::{LANES, Machine};
use super::term::{LaneTerm, Members};
use super::{room_to_list, too_many};

/// Loop turns at one position, after which the plain evaluator takes over and reports its limit.
pub const MOST_TURNS: usize = 1 << 26;

/// One loop of a move rule, compiled.
pub struct Turns {
    /// The machine's slots for the loop's variables.
    slots: Vec<usize>,
    source: LoopValues,
    is_endless: bool,
    stops: Vec<LaneCutoff>,
}

enum LoopValues {
    Range(LaneTerm, Option<LaneTerm>),
    Listed(Members),
    /// Every member of a short or vector-valued set that is the same at all positions, end to end.
    Fixed(Vec<i64>),
    /// A finite set that the plain evaluator lists anew each time.
    Varying(Set),
}

/// A [`Cutoff`] in machine terms.
struct LaneCutoff {
    ceiling: LaneTerm,
    rates: Vec<LaneTerm>,
    settles: Vec<LaneTerm>,
    is_linear: bool,
    /// The last answer. Neighbouring positions have nearly the same.
    hint: Cell<i64>,
}

impl Turns {
    /// `None` for the loops that are left to the plain evaluator. Up to `few` numbers count as fixed.
    pub fn new(each: &Loop, cutoffs: &[Cutoff], few: usize, machine: &Machine) -> Option<Self> {
        let rules = machine.rules;
        let LoopSource::Set(set) = &each.source else { return None };
        let (is_closed, is_endless, is_number) = (Node::Set(set).is_closed(), set.is_endless(), each.slots.len() == 1);
        if matches!(set, Set::Between(..)) || is_endless && !is_number {
            return None;
        }
        let most = if is_number { few } else { room_to_list(machine.context) };
        let fixed =
            (is_closed && !is_endless).then(|| list(&mut Evaluator::closed(machine.context), set, most)).flatten();
        let source = match (fixed, each.only_range()) {
            (Some(numbers), _) => LoopValues::Fixed(numbers),
            (_, Some(Range { first, last })) => {
                LoopValues::Range(LaneTerm::new(first, rules), last.as_ref().map(|last| LaneTerm::new(last, rules)))
            }
            _ if is_closed && is_number => LoopValues::Listed(Members::new(set)),
            _ if !is_endless => LoopValues::Varying(set.clone()),
            _ => return None,
        };
        let stop = |cutoff: &Cutoff| LaneCutoff {
            ceiling: LaneTerm::new(&cutoff.ceiling, rules),
            rates: cutoff.trend.rates.iter().map(|(_, rate)| LaneTerm::new(rate, rules)).collect(),
            settles: cutoff.trend.settles.iter().map(|argument| LaneTerm::new(argument, rules)).collect(),
            is_linear: matches!(cutoff.trend.rates[..], [(Some(_), _)]) && cutoff.trend.settles.is_empty(),
            hint: Cell::new(0),
        };
        let slots = each.slots.iter().map(|slot| rules.coordinates.len() + slot).collect();
        Some(Self { slots, source, is_endless, stops: cutoffs.iter().map(stop).collect() })
    }

    /// How many turns there are, if they are the same at all positions. Walking those leaves the
    /// machine's batch alone.
    pub fn fixed_count(&self) -> Option<usize> {
        if let LoopValues::Fixed(numbers) = &self.source { Some(numbers.len() / self.slots.len()) } else { None }
    }

    pub fn is_vector(&self) -> bool {
        self.slots.len() > 1
    }

    /// Sets the variables for each turn of `loops`, one inside the other, and runs `body`.
    pub fn nest(loops: &[Self], machine: &mut Machine, body: &mut dyn FnMut(&mut Machine) -> Option<()>) -> Option<()> {
        let Some((outer, inner)) = loops.split_first() else { return body(machine) };
        // An inner loop may be empty at every turn, so this one counts for itself.
        let mut ticker = machine.context.ticker();
        let mut turn = |machine: &mut Machine, member: &[i64]| {
            outer.slots.iter().zip(member).for_each(|(&slot, &number)| machine.slots[slot] = number);
            ticker.tick().ok().filter(|()| ticker.steps() <= MOST_TURNS as u64)?;
            Self::nest(inner, machine, body)
        };
        if let LoopValues::Range(first, last) = &outer.source {
            let (first, last) = outer.range(first, last.as_ref(), machine)?;
            return (first..=last).try_for_each(|number| turn(machine, &[number]));
        }
        outer.with_numbers(machine, |machine, numbers| {
            numbers.chunks(outer.slots.len()).try_for_each(|member| turn(machine, member))
        })
    }

    /// Starts a batch for each stretch of turns, and runs `body`. The loop is over numbers.
    pub fn batches(&self, machine: &mut Machine, mut body: impl FnMut(&mut Machine) -> Option<()>) -> Option<()> {
        let slot = self.slots[0];
        if let LoopValues::Range(first, last) = &self.source {
            let (first, last) = self.range(first, last.as_ref(), machine)?;
            return (first..=last).step_by(LANES).try_for_each(|start| {
                machine.count(slot, start, last.abs_diff(start).min(LANES as u64 - 1) as usize + 1);
                body(machine)
            });
        }
        self.with_numbers(machine, |machine, numbers| {
            numbers.chunks(LANES).try_for_each(|numbers| {
                machine.list(slot, numbers);
                body(machine)
            })
        })
    }

    fn range(&self, first: &LaneTerm, last: Option<&LaneTerm>, machine: &mut Machine) -> Option<(i64, i64)> {
        let (first, last) = (machine.number(first)?, last.map_or(Some(i64::MAX), |last| machine.number(last))?);
        Some((first, last.min(self.last(machine)?)))
    }

    fn with_numbers(&self, machine: &mut Machine, body: impl FnOnce(&mut Machine, &[i64]) -> Option<()>) -> Option<()> {
        match &self.source {
            LoopValues::Fixed(numbers) => body(machine, numbers),
            LoopValues::Listed(members) => {
                let last = self.last(machine)?;
                let listing = members.up_to(last, machine.context)?;
                body(machine, &listing.numbers[..listing.numbers.partition_point(|&number| number <= last)])
            }
            LoopValues::Varying(set) => {
                machine.single();
                let room = room_to_list(machine.context);
                let numbers = machine.exactly(0, |evaluator| list(evaluator, set, room))?;
                body(machine, &numbers)
            }
            LoopValues::Range(..) => unreachable!("a range is never listed"),
        }
    }

    /// Past this number, every turn gives a negative coordinate.
    fn last(&self, machine: &mut Machine) -> Option<i64> {
        let mut last = None;
        for stop in &self.stops {
            let (mut steepest, mut rises) = (0, false);
            for rate in &stop.rates {
                let rate = machine.number(rate)?;
                (steepest, rises) = (rate.min(steepest), rises || rate > 0);
            }
            if steepest < 0 && !rises {
                last = Some(stop.last(self.slots[0], steepest, machine)?.min(last.unwrap_or(i64::MAX)));
            }
        }
        last.or((!self.is_endless).then_some(i64::MAX))
    }
}

impl LaneCutoff {
    fn last(&self, slot: usize, rate: i64, machine: &mut Machine) -> Option<i64> {
        if self.is_linear {
            machine.slots[slot] = 0;
            return Some(machine.number(&self.ceiling)?.div_euclid(rate.checked_neg()?));
        }
        let mut is_reached = |number| {
            machine.slots[slot] = number;
            for argument in &self.settles {
                if machine.number(argument)? < 0 {
                    return Some(false);
                }
            }
            Some(machine.number(&self.ceiling)? < 0)
        };
        // Gallop from the hint until the answer is bracketed, then bisect.
        let hint = self.hint.take();
        let downward = is_reached(hint)?;
        let (mut near, mut step) = (hint, if downward { -1i64 } else { 1 });
        while is_reached(near.checked_add(step)?)? == downward {
            (near, step) = (near + step, step.checked_mul(2)?);
        }
        let (mut before, mut past) = (near.min(near + step), near.max(near + step));
        while before + 1 < past {
            let middle = before.midpoint(past);
            *(if is_reached(middle)? { &mut past } else { &mut before }) = middle;
        }
        self.hint.set(before);
        Some(before)
    }
}

/// The members of a finite set end to end, if they are at most `most` and fit in machine words.
fn list(evaluator: &mut Evaluator<'_>, set: &Set, most: usize) -> Option<Vec<i64>> {
    let mut numbers = Vec::new();
    let keep = |member: &[Int]| {
        for number in member {
            numbers
                .push(i64::try_from(number).ok().filter(|_| numbers.len() < most * member.len()).ok_or_else(too_many)?);
        }
        Ok(true)
    };
    evaluator.for_each_member(set, keep).ok()?;
    Some(numbers)
}
