//! Lists endless computed sets and recurrences. A walk may stop only where it is shown that no smaller member follows.

use std::ops::ControlFlow::{Break, Continue};

use mexly_context::{Error, Result};
use mexly_numbers::Int;

use super::Evaluator;
use super::sets::{Flow, SetMember, SetStep, SetVisitor};
use crate::enclosure::Encloser;
use crate::{Comprehension, Recurrence};

/// How many candidates a filter may refuse in a row before a `Floor` is looked for.
const BARREN_RUN: u64 = 64;
/// How many turns past the last member needed, beyond as many again as led to it, may go into showing that.
const MOST_TURNS_AHEAD: u64 = 4096;
/// The same in steps, beyond some times as many as led to it.
const MOST_STEPS_AHEAD: u64 = 1 << 20;

/// The state of a walk, which goes on unseen after its visitor has had enough.
#[derive(Default)]
struct Ascent {
    previous: Option<SetMember>,
    turns: u64,
    /// At how many more members it is already known that the walk may stop.
    safe_stops: u64,
    stop: Option<LastWanted>,
}

/// Where the visitor stopped.
struct LastWanted {
    member: SetMember,
    turn: u64,
    steps: u64,
}

impl Ascent {
    fn offer<'a>(&mut self, member: SetMember, eval: &mut Evaluator<'a>, visit: &mut SetVisitor<'_, 'a>) -> Result<()> {
        self.previous.as_deref().map_or(Ok(()), |previous| check_increase(previous, &member))?;
        if self.stop.is_none() {
            match visit(eval, SetStep::Member(&member))? {
                Break(()) => {
                    self.stop = Some(LastWanted { member: member.clone(), turn: self.turns, steps: eval.steps() })
                }
                Continue(()) => self.safe_stops = self.safe_stops.saturating_sub(1),
            }
        }
        self.previous = Some(member);
        Ok(())
    }

    /// Ends a turn. `stays_above` says whether it can be shown here that no later member is below the given one.
    fn end_turn(&mut self, steps_now: u64, stays_above: impl FnOnce(&[Int]) -> bool) -> Result<Flow> {
        self.turns += 1;
        let Some(LastWanted { member: last, turn, steps }) = &self.stop else { return Ok(Continue(())) };
        let ahead = self.turns - turn;
        if self.safe_stops > 0 || (ahead <= 8 || ahead.is_power_of_two()) && stays_above(last) {
            return Ok(Break(()));
        } else if ahead > MOST_TURNS_AHEAD + turn || steps_now > MOST_STEPS_AHEAD + 16 * steps {
            return Err(Error::input("mexly cannot show that the members of this endless set keep increasing").help(
                "give its source an end, as in {... for k in 1..100}; or write the members with sums, products and \
                 powers of terms that grow",
            ));
        }
        Ok(Continue(()))
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn endless(&mut self, computed: &Comprehension, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        let source = &computed.loops[0];
        let (mut ascent, mut refused) = (Ascent { safe_stops: computed.safe_stops, ..Ascent::default() }, 0);
        self.run_loop(source, &mut |this, step| {
            let (SetStep::Member(turn) | SetStep::Floor(turn)) = step;
            let floor = |this: &mut Self| -> Option<SetMember> {
                let mut encloser = Encloser::from_turn(this, &source.slots, turn);
                computed.member.iter().map(|expr| encloser.least(expr)).collect()
            };
            let is_turn = matches!(step, SetStep::Member(_));
            if is_turn && this.holds(&computed.filter)? {
                refused = 0;
                ascent.offer(this.ints(&computed.member)?, this, visit)?;
            } else if ascent.stop.is_none() {
                refused += 1;
                if (!is_turn || refused % BARREN_RUN == 0)
                    && let Some(floor) = floor(this)
                    && visit(this, SetStep::Floor(&floor))?.is_break()
                {
                    return Ok(Break(()));
                }
            }
            let is_above = |floor: SetMember, last: &[Int]| floor.iter().zip(last).all(|(a, b)| a >= b);
            ascent.end_turn(this.steps(), |last| floor(this).is_some_and(|floor| is_above(floor, last)))
        })
    }

    pub(super) fn recurrence(&mut self, recurrence: &Recurrence, visit: &mut SetVisitor<'_, 'a>) -> Result<Flow> {
        let mut ascent = Ascent { safe_stops: recurrence.safe_stops, ..Ascent::default() };
        let mut member: SetMember = self.ints(&recurrence.first)?;
        loop {
            ascent.offer(member.clone(), self, visit)?;
            let steps = self.steps();
            let stays_above = |_: &[Int]| Encloser::from_turn(self, &[], &[]).stays_above(recurrence, &member);
            if ascent.end_turn(steps, stays_above)?.is_break() {
                return Ok(Break(()));
            }
            self.step()?;
            self.set_all(&recurrence.slots, &member);
            member = self.ints(&recurrence.step)?;
        }
    }
}

fn check_increase(previous: &[Int], next: &[Int]) -> Result<()> {
    let Some((previous, next)) = previous.iter().zip(next).find(|(a, b)| b <= a) else { return Ok(()) };
    Err(Error::input(format!("the members of an endless set must increase, but {next} follows {previous}"))
        .help("start the set later, or give its source an end, as in {... for k in 0..n}"))
}
