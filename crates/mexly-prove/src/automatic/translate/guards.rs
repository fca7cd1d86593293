//! Where an expression is evaluated: the tests that lead to it. Its formula need be right only there, and an
//! operation that can fail is translated only if it does not fail there.

use mexly_context::Cause;

use super::UnsupportedSyntax::{Always, InThisSystem};
use super::{Translation, Translator};
use crate::automata::Logic;

impl Translator<'_> {
    /// Whatever is translated from now on is evaluated only where `guard` holds.
    pub fn assume(&self, guard: Logic) {
        self.guards.borrow_mut().push(guard);
    }

    /// Runs `work`, and then forgets what that has assumed.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.guards.borrow().len();
        let result = work();
        self.guards.borrow_mut().truncate(depth);
        result
    }

    pub fn assuming<T>(&self, guard: &Logic, work: impl FnOnce() -> T) -> T {
        self.guarded(|| {
            self.assume(guard.clone());
            work()
        })
    }

    /// Translates `then` only if `condition` can hold, as the rules evaluate it only then.
    pub fn given(&self, condition: Logic, then: impl FnOnce() -> Translation<Logic>) -> Translation<Logic> {
        if condition.is_false() {
            return Ok(condition);
        }
        let then = self.assuming(&condition, then)?;
        Ok(condition & then)
    }

    /// Whether `event` holds somewhere that the guards do. The nearest guard mostly settles that, and cheaply.
    pub(super) fn can_happen(&self, event: Logic) -> Translation<bool> {
        let guards =
            Vec::from_iter(self.guards.borrow().iter().filter(|guard| !matches!(guard, Logic::Truth(true))).cloned());
        for some in [&guards[guards.len().saturating_sub(1)..], &guards] {
            let together = Logic::all([event.clone()].into_iter().chain(some.iter().cloned())).hiding(&|_| true);
            match self.engine.is_satisfiable(&together) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                // A system with fewer digits may have room.
                Err(error) if matches!(error.cause(), Some(Cause::Size(_))) => {
                    return Err(InThisSystem("so many or so large multiples".into()));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(true)
    }

    /// `what` names the operation, which raises an error where `failure` holds.
    pub(super) fn rule_out(&self, failure: Logic, what: &'static str) -> Translation<()> {
        if !self.is_known_safe.get() && self.can_happen(failure)? { Err(Always(what)) } else { Ok(()) }
    }
}
