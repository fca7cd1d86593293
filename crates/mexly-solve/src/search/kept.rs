//! The plain solver, with its findings kept in a checkpoint.

use mexly_context::saved::Saved;
use mexly_context::{Context, Result};
use mexly_rules::Ruleset;

use super::Solver;

/// A long search stops to save after about this many options.
const FIRST_SLICE: u64 = 1 << 22;

/// Without a checkpoint it is just the solver.
pub struct KeptSolver<'a> {
    solver: Solver<'a>,
    subject: &'static str,
    /// The effort that had been spent at the last save.
    effort_saved: u64,
    context: &'a Context,
}

impl<'a> KeptSolver<'a> {
    /// Does `work` with what the checkpoint holds, and saves however that ends. The checkpoint must
    /// have been tied to the rules by [`crate::resume::claim`].
    pub fn run<T>(
        ruleset: &'a dyn Ruleset,
        context: &'a Context,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        // For these games, a part named "search" counts reordered options as one, so it must not be taken up.
        let counts_orders =
            ruleset.rules().is_some_and(|rules| rules.block > 0 && rules.row.as_ref().is_some_and(|row| row.sorted));
        let subject = if counts_orders { "search in every order" } else { "search" };
        let mut kept = Self { solver: Solver::new(ruleset), subject, effort_saved: 0, context };
        if let Some(mut saved) = Saved::open(subject, context)? {
            kept.solver.read_findings(&mut saved, context)?;
        }
        let result = work(&mut kept);
        kept.save();
        result
    }

    /// Asks `question` until it is answered, with a chance to save between the attempts.
    pub fn ask<T>(&mut self, question: impl Fn(&mut Solver<'a>) -> Result<T>) -> Result<T> {
        let Some(checkpoint) = self.context.checkpoint() else { return question(&mut self.solver) };
        let mut slice = FIRST_SLICE;
        loop {
            self.solver.limit_effort(slice);
            let answer = question(&mut self.solver);
            if checkpoint.is_due() {
                self.save();
            }
            if answer.is_ok() || !self.solver.is_effort_used_up() {
                return answer;
            }
            // The search keeps its values but not its line of play, which may be longer than a slice.
            slice += slice / 4;
        }
    }

    fn save(&mut self) {
        let effort = self.solver.effort_spent();
        if let Some(checkpoint) = self.context.checkpoint().filter(|_| effort > self.effort_saved) {
            checkpoint.save(self.subject, &|out| self.solver.write_findings(out));
            self.effort_saved = effort;
        }
    }
}
