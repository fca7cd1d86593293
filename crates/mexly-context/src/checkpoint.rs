//! The hook through which a long run keeps its work, without doing any I/O itself.

use std::io::{self, Read, Write};

use crate::{Error, Result, message};

/// A place that holds the state of one computation between runs.
///
/// A `subject` says exactly what is being computed, so that no state is ever taken for another's.
pub trait Checkpoint: Send + Sync {
    /// What messages call it, such as a file name.
    fn name(&self) -> String;

    /// The state saved last, if any. Fails if it is damaged or has another subject.
    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>>;

    /// Whether it is time to save again. Asked often.
    fn is_due(&self) -> bool;

    /// Replaces the state by what `state` writes, which may be called twice and may load the earlier one.
    /// A failure keeps the earlier state and does not
    /// stop the run: the implementation reports it.
    fn save(&self, subject: &str, state: &dyn Fn(&mut dyn Write) -> io::Result<()>);

    /// The refusal of a state that some other computation saved.
    fn of_other_work(&self) -> Error {
        Error::input(format!("the checkpoint {} belongs to other rules, or to another kind of table", self.name()))
            .help("it was left untouched; give the rules that made it, or name another file")
    }

    /// The refusal of `work` that cannot resume, so that nobody relies on a file that is never written.
    fn of_no_use(&self, work: &str) -> Error {
        Error::input(format!("{work} cannot be resumed, so nothing would be saved in {}", self.name()))
            .help(message!("leave out {Checkpoint}"))
    }

    /// The refusal of a state that cannot be read.
    fn damaged(&self, symptom: &str) -> Error {
        Error::input(format!("the checkpoint {} is damaged: {symptom}", self.name()))
            .help("it was left untouched; restore a copy of it, or name another file to start afresh")
    }
}
