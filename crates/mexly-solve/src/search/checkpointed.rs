//! A search that keeps what it has found in a checkpoint.

use std::io::{self, Write};

use mexly_context::saved::Saved;
use mexly_context::{Cause, Context, Result, Work};

/// A long search stops to save after about this much.
const FIRST_SLICE: Work = Work::seconds(1);

/// A search whose findings can be one part of a checkpoint.
pub trait Resumable {
    /// The name of the part. A new layout needs a new one.
    fn subject(&self) -> &'static str;

    /// Changes whenever there may be more to save.
    fn progress(&self) -> u64;

    fn write(&self, out: &mut dyn Write) -> io::Result<()>;

    /// For a search that has found nothing yet.
    fn read(&mut self, saved: &mut Saved<'_>, context: &Context) -> Result<()>;
}

/// Without a checkpoint it is just the search.
pub struct Checkpointed<'a, S> {
    search: S,
    progress_saved: u64,
    context: &'a Context,
}

impl<'a, S: Resumable> Checkpointed<'a, S> {
    /// Does `work` with what the checkpoint holds, and saves however that ends. The checkpoint must
    /// have been tied to the rules by [`crate::resume::claim`].
    pub fn run<T>(mut search: S, context: &'a Context, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(mut saved) = Saved::open(search.subject(), context)? {
            search.read(&mut saved, context)?;
        }
        let mut kept = Self { progress_saved: search.progress(), search, context };
        let result = work(&mut kept);
        kept.save();
        result
    }

    /// Asks `question`, in the context that it is given, until it is answered, with a chance to save between attempts.
    pub fn ask<T>(&mut self, question: impl Fn(&mut S, &Context) -> Result<T>) -> Result<T> {
        let Some(checkpoint) = self.context.checkpoint() else { return question(&mut self.search, self.context) };
        let mut slice = FIRST_SLICE;
        loop {
            let is_last = self.context.work_left().unwrap_or(Work::UNLIMITED) <= slice;
            let answer = question(&mut self.search, &self.context.clone().with_work_limit(slice));
            if checkpoint.is_due() {
                self.save();
            }
            if is_last || !answer.as_ref().is_err_and(|error| error.cause() == Some(&Cause::Effort)) {
                return answer;
            }
            // The search keeps its values but not its line of play, which may be longer than a slice.
            slice = slice / 4 * 5;
        }
    }

    fn save(&mut self) {
        let progress = self.search.progress();
        if let Some(checkpoint) = self.context.checkpoint().filter(|_| progress != self.progress_saved) {
            checkpoint.save(self.search.subject(), &|out| self.search.write(out));
            self.progress_saved = progress;
        }
    }
}
