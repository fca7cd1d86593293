//! The prompt, with history and completion.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use mexly::{Error, Result};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Editor, Helper};

use super::session::EvalSession;
use crate::interrupt;
use crate::output::{self, Output};
use crate::status::Status;

/// The names that Tab can complete.
struct Names(Vec<String>);

impl Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..cursor].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
        Ok((start, self.0.iter().filter(|name| name.starts_with(&line[start..cursor])).cloned().collect()))
    }
}

impl Hinter for Names {
    type Hint = String;
}

impl Highlighter for Names {}

impl Validator for Names {}

impl Helper for Names {}

pub(super) fn run(session: &mut EvalSession, out: &mut Output) -> Result<Status> {
    let failure = |error: ReadlineError| Error::io("read from the terminal", io::Error::other(error));
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).max_history_size(1000);
    let mut editor: Editor<Names, FileHistory> =
        Editor::with_config(config.map_err(failure)?.build()).map_err(failure)?;
    interrupt::keep_prompt();
    let history = history_file();
    // The prompt works without a history file: there is none at first, and the home folder may be read-only.
    history.iter().for_each(|path| drop(editor.load_history(path)));
    out.line("Type a value such as {2|0} + *, or help. Tab completes names, and Ctrl-D quits.")?;
    loop {
        out.flush().map_err(output::failure)?;
        editor.set_helper(Some(Names(session.calculator.names())));
        let text = match editor.readline("mexly> ") {
            Ok(text) if !["quit", "exit"].contains(&text.trim()) => text,
            Ok(_) | Err(ReadlineError::Eof) => return Ok(Status::Answered),
            Err(ReadlineError::Interrupted) => continue,
            Err(error) => return Err(failure(error)),
        };
        history.iter().for_each(|path| drop(editor.append_history(path)));
        // Several lines arrive together when they are pasted.
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if session.answer(line, None, out)? == Status::Interrupted {
                break;
            }
        }
        interrupt::flag().store(false, Ordering::Relaxed);
    }
}

fn history_file() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("mexly");
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}
