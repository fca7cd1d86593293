//! Decides which offers are taken up, in which order and with how much work.

use std::time::Duration;

use mexly_context::{Cause, Context, Error, Result, Work};

use crate::tunables::{PARTS_OF_RIVAL, QUICK_TURN};

/// What a method expects to take.
#[derive(Debug, Clone, Copy)]
pub enum Cost {
    /// It is tried at once, before later strategies are asked. It gets `usual`, which patience lifts, and at most
    /// `share` (parts, whole) of the work and the time that are left. Its errors end the question.
    InTurn { usual: Work, share: (u32, u32) },
    /// It will finish, in about this much. The cheapest such offer is taken first.
    About(Work),
    /// It cannot tell: it may finish at once, or never. It is no use with less than `least`. It gets `first`, and then
    /// four times as much in each turn, up to `most`. The smallest turn is taken first.
    Open { least: Work, first: Work, most: Work },
}

/// What came of trying a method.
pub enum Attempt<T> {
    Done(T),
    /// The rest of the answer is `worth` so much more work.
    Partial {
        reply: T,
        worth: Work,
        reason: Option<String>,
    },
    /// With the reason, as a sentence.
    GaveUp(String),
    /// It turned out to have nothing to try.
    Declined,
}

type Run<'a, T> = dyn FnMut(&Context, Option<&T>) -> Result<Attempt<T>> + 'a;

/// One thing that a strategy could try.
pub struct Offer<'a, T> {
    method: &'static str,
    cost: Cost,
    run: Box<Run<'a, T>>,
}

/// Empty if the strategy does not apply. A limit means that it would apply, but cannot reach this far.
pub type Offers<'a, T> = Result<Vec<Offer<'a, T>>>;

/// One line of the schedule's record.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tried {
    pub method: &'static str,
    pub work: Work,
    /// Why it gave no whole answer, if that needs saying.
    pub reason: Option<String>,
}

/// An answer that may come in parts.
pub(crate) trait Reply: Sized {
    /// All that this partial answer and a later one say.
    fn merge(self, later: Self) -> Self {
        later
    }
}

impl Cost {
    /// For a method that no other can beat where it applies, such as a formula.
    pub const FOREMOST: Self = Self::InTurn { usual: Work::UNLIMITED, share: (1, 1) };
}

impl<T> From<Option<T>> for Attempt<T> {
    fn from(reply: Option<T>) -> Self {
        reply.map_or(Self::Declined, Self::Done)
    }
}

impl<'a, T: 'a> Offer<'a, T> {
    /// `run` gets a context that holds its budget, and the partial answer so far. It may be called again with more.
    pub fn new(
        method: &'static str,
        cost: Cost,
        run: impl FnMut(&Context, Option<&T>) -> Result<Attempt<T>> + 'a,
    ) -> Self {
        Self { method, cost, run: Box::new(run) }
    }

    /// Puts on record why a method does not apply.
    pub fn refusal(method: &'static str, reason: String) -> Self {
        Self::new(method, Cost::FOREMOST, move |_, _| Ok(Attempt::GaveUp(reason.clone())))
    }

    /// The same method, followed by a step that is sure to take about `work`.
    pub(crate) fn then<U: 'a>(mut self, work: Work, step: impl Fn(T) -> Result<U> + 'a) -> Offer<'a, U> {
        let cost = match self.cost {
            Cost::About(own) => Cost::About(own + work),
            other => other,
        };
        Offer::new(self.method, cost, move |budget, _| {
            Ok(match (self.run)(budget, None)? {
                Attempt::Done(reply) => Attempt::Done(step(reply)?),
                Attempt::GaveUp(reason) => Attempt::GaveUp(reason),
                Attempt::Partial { .. } | Attempt::Declined => Attempt::Declined,
            })
        })
    }
}

/// The state of one question.
pub(crate) struct Schedule<'c, T> {
    pub reply: Option<T>,
    pub tried: Vec<Tried>,
    /// The limit that stopped the surest method.
    failure: Option<Error>,
    /// What more work on the question is worth. Nothing is, once it is settled.
    worth: Option<Work>,
    is_whole: bool,
    context: &'c Context,
}

/// An offer whose cost is not known, between its turns.
struct OpenOffer<'a, T> {
    offer: Offer<'a, T>,
    /// The work of its last whole turn.
    had: Work,
    /// It has had its share of the time, and goes on only once no sure method is left.
    is_out_of_time: bool,
}

impl<'c, T: Reply> Schedule<'c, T> {
    /// `offers` is drawn on only as far as is needed, since an estimate takes time too.
    pub fn run<'a>(mut offers: impl Iterator<Item = Offers<'a, T>>, context: &'c Context) -> Result<Self> {
        let (reply, tried, failure, is_whole) = Default::default();
        let mut schedule = Self { reply, tried, failure, worth: Some(Work::UNLIMITED), is_whole, context };
        let (mut sure, mut open) = (Vec::new(), Vec::new());
        while let Some(made) = schedule.worth.and_then(|_| offers.next()) {
            for mut offer in made.or_else(|limit| schedule.note(limit).map(|()| Vec::new()))? {
                match offer.cost {
                    Cost::InTurn { usual, share: (parts, whole) } => {
                        let usual = if context.is_patient() { Work::UNLIMITED } else { usual };
                        schedule.attempt(&mut offer, &context.share(parts, whole).with_work_limit(usual))?;
                    }
                    Cost::About(work) => sure.push((work, offer)),
                    Cost::Open { .. } => open.push(OpenOffer { offer, had: Work(0), is_out_of_time: false }),
                }
            }
        }
        sure.sort_by_key(|&(work, _)| work);
        for (work, mut offer) in sure {
            schedule.take_turns(&mut open, work)?;
            if schedule.worth >= Some(work) {
                schedule.attempt(&mut offer, context)?;
            }
        }
        schedule.take_turns(&mut open, Work::UNLIMITED)?;
        Ok(schedule)
    }

    /// Tries the open offers while they could beat `rival`.
    fn take_turns(&mut self, open: &mut [OpenOffer<'_, T>], rival: Work) -> Result<()> {
        while let Some(worth) = self.worth {
            let helping = |OpenOffer { offer, had, is_out_of_time }: &OpenOffer<'_, T>| {
                let Cost::Open { least, first, most } = offer.cost else { return None };
                let work = first.max(least).max(*had * 4).min(most).min(rival.min(worth) / PARTS_OF_RIVAL);
                let may_go = !is_out_of_time || rival == Work::UNLIMITED;
                (may_go && work >= least && work > *had * 2).then_some(work)
            };
            let due = open.iter_mut().filter_map(|entry| Some((helping(entry)?, entry)));
            // Every method that is cheap to begin has a turn before any has a second.
            let next = due.min_by_key(|(work, open)| (open.had > Work(0) || *work > QUICK_TURN, *work));
            let Some((work, OpenOffer { offer, had, is_out_of_time })) = next else { break };
            // A sure method needs its time, and most of all one that resumes in run after run.
            let whole = match rival {
                Work::UNLIMITED => 1,
                _ if self.context.checkpoint().is_some() => 8,
                _ => 2,
            };
            let budget = self.context.share(1, whole).with_work_limit(work);
            match self.attempt(offer, &budget)? {
                true if whole > 1 && budget.time_left() == Some(Duration::ZERO) => *is_out_of_time = true,
                true => *had = work,
                false => *had = Work::UNLIMITED,
            }
        }
        Ok(())
    }

    /// Returns whether more work might take the method further.
    fn attempt(&mut self, offer: &mut Offer<'_, T>, budget: &Context) -> Result<bool> {
        if self.worth.is_none() {
            return Ok(false);
        }
        let before = budget.work_spent();
        let (may_gain, reason) = match (offer.run)(budget, self.reply.as_ref()) {
            Ok(Attempt::Declined) => return Ok(false),
            Ok(Attempt::Done(reply)) => {
                self.keep(reply, None);
                (false, None)
            }
            Ok(Attempt::Partial { reply, worth, reason }) => {
                self.keep(reply, Some(worth));
                (false, reason)
            }
            Ok(Attempt::GaveUp(reason)) => (true, Some(reason)),
            Err(error) if matches!(offer.cost, Cost::InTurn { .. }) && self.reply.is_none() => return Err(error),
            Err(error) => {
                let (has_run_out, reason) = (is_end_of_share(&error), error.to_string());
                self.note(error)?;
                (has_run_out, reason.lines().next().map(str::to_owned))
            }
        };
        let work = if let Cost::About(work) = offer.cost { work } else { Work(budget.work_spent().0 - before.0) };
        self.tried.push(Tried { method: offer.method, work, reason });
        Ok(may_gain)
    }

    fn keep(&mut self, reply: T, worth: Option<Work>) {
        self.reply = Some(match self.reply.take() {
            Some(partial) => partial.merge(reply),
            None => reply,
        });
        self.worth = self.worth.min(worth.filter(|&worth| worth > Work(0)));
        self.is_whole = worth.is_none();
    }

    /// A limit leaves room for other methods, unless it is the user's time. Any other error ends the question.
    fn note(&mut self, error: Error) -> Result<()> {
        match error.cause() {
            None | Some(Cause::Cancelled) => return Err(error),
            Some(Cause::Time(_)) if self.context.check().is_err() => self.worth = None,
            // The end of a share says less than any limit that the user can change.
            _ if is_end_of_share(&error) && self.failure.as_ref().is_some_and(|old| !is_end_of_share(old)) => {
                return Ok(());
            }
            Some(_) => {}
        }
        self.failure = Some(error);
        Ok(())
    }

    /// The reply, or else why there is none. A partial one will do if `excuses` the limit that kept it so.
    pub fn into_reply(self, excuses: impl Fn(&Error) -> bool) -> Result<T> {
        let Self { reply, failure, is_whole, context, .. } = self;
        let reply = reply.filter(|_| is_whole || failure.as_ref().is_none_or(excuses));
        reply.ok_or_else(|| match (failure, context.check()) {
            (Some(failure), Err(stop)) if failure.cause() != stop.cause() => stop,
            (Some(failure), _) | (None, Err(failure)) => failure,
            (None, Ok(())) => Error::too_large("no method reaches this far"),
        })
    }
}

/// Whether a method stopped only because its work or its time was up.
pub(crate) fn is_end_of_share(error: &Error) -> bool {
    matches!(error.cause(), Some(Cause::Time(_) | Cause::Effort))
}
