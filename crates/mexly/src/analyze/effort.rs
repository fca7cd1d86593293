//! How the time of an analysis is shared out.

use std::time::Duration;

use mexly_context::Context;

pub(super) struct Effort {
    /// For finding a proof.
    pub search: Context,
    /// Lasts longer, so that a proof found at the last moment can still be checked.
    pub check: Context,
}

impl Effort {
    pub fn of_analysis(context: &Context) -> Self {
        Self::new(context, Duration::from_secs(20))
    }

    /// For a proof that is only a means to another answer.
    pub fn of_shortcut(context: &Context) -> Self {
        Self::new(context, Duration::from_secs(3))
    }

    fn new(context: &Context, usual: Duration) -> Self {
        let (search, check) = (share(context, 2, 3), context.clone());
        if context.is_patient() {
            return Self { search, check };
        }
        Self { search: search.with_time_limit(usual), check: check.with_time_limit(usual * 3) }
    }

    /// A share of the time that is left, and without patience at most `usual`.
    pub fn briefly(&self, parts: u32, whole: u32, usual: Duration) -> Context {
        capped(share(&self.search, parts, whole), usual)
    }

    /// Once no proof was found, the time that was kept for checking one can go to a longer table.
    /// With a checkpoint, that table takes as long as it needs.
    pub fn afterwards(&self, usual: Duration) -> Context {
        let context = share(&self.check, 1, 2);
        if context.is_patient() && context.checkpoint().is_some() { context } else { capped(context, usual) }
    }
}

fn capped(context: Context, usual: Duration) -> Context {
    if context.is_patient() && context.time_left().is_some() { context } else { context.with_time_limit(usual) }
}

pub(super) fn share(context: &Context, parts: u32, whole: u32) -> Context {
    match context.time_left() {
        Some(left) => context.clone().with_time_limit(left / whole * parts),
        None => context.clone(),
    }
}
