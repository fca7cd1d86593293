//! The hook through which a long run keeps its work, without doing any I/O itself.

use std::io::{self, Read, Write};

use crate::{Error, Result};

/// The subject of the part that says which game a checkpoint belongs to. Saving it only notes it: it is written with
/// the next other part, so a question that saves nothing leaves the checkpoint as it was.
pub const RULES: &str = "";

/// A place that keeps the work on one game between runs, as any number of *parts*.
///
/// A part is the state of one computation. Its `subject`, such as "values", says what is being computed. Whose game
/// that is, `mexly_solve::resume` settles before any part is read.
pub trait Checkpoint: Send + Sync {
    /// What messages call it, such as a file name.
    fn name(&self) -> String;

    /// The subjects of the parts that it holds.
    fn subjects(&self) -> Vec<String>;

    /// The state that was saved last under `subject`, if any. Fails if it is damaged.
    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>>;

    /// Whether it is time to save again. Asked often.
    fn is_due(&self) -> bool;

    /// Replaces one part by what `state` writes, and keeps the others. A failure keeps the earlier state and does not
    /// stop the run: the implementation reports it.
    fn save(&self, subject: &str, state: &dyn Fn(&mut dyn Write) -> io::Result<()>);

    /// The refusal of another game's checkpoint.
    fn of_other_work(&self) -> Error {
        Error::input(format!("the checkpoint {} belongs to other rules, or to another kind of table", self.name()))
            .help("it was left untouched; give the rules that made it, or name another file")
    }

    /// The refusal of `work` that cannot resume, so that nobody relies on a file that is never written.
    fn of_no_use(&self, work: &str) -> Error {
        Error::input(format!("{work} cannot be resumed, so nothing would be saved in {}", self.name()))
            .help("leave out --checkpoint")
    }

    /// The refusal of a state that cannot be read.
    fn damaged(&self, symptom: &str) -> Error {
        Error::input(format!("the checkpoint {} is damaged: {symptom}", self.name()))
            .help("it was left untouched; restore a copy of it, or name another file to start afresh")
    }
}
