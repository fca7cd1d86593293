//! The hook through which a long run keeps its work, without doing any I/O itself.

use std::io::{self, Read, Write};

use crate::{Error, Result};

/// The subject under which a checkpoint gives the rules of its game: those that have claimed it, or else its own.
pub const RULES: &str = "";

/// A place that keeps the work on one game between runs, as any number of *parts*.
///
/// A part is the state of one computation. Its `subject`, such as "values", says what is being computed. Whose game
/// that is, `mexly_solve::resume::claim` must settle before any computation reads a part.
pub trait Checkpoint: Send + Sync {
    /// What messages call it, such as a file name.
    fn name(&self) -> String;

    /// The subjects of the parts that it holds.
    fn subjects(&self) -> Vec<String>;

    /// Ties it to `rules` for as long as it is open, unless it is tied already, and says whether it did. Nothing is
    /// written until the next save. With `shared`, the rules spell its game otherwise: only those parts are common to
    /// both spellings, and all others are kept apart.
    fn claim(&self, rules: Vec<u8>, shared: Option<Vec<String>>) -> bool;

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
