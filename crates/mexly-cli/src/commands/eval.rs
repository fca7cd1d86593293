//! `mexly eval`: one expression, a script, or a prompt with history and completion.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use mexly::eval::{Calculator, CalculatorSettings, calculator};
use mexly::{Error, Result};
use mexly_run::files::open_game;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};
use serde_json::json;

use crate::flags::Limits;
use crate::interrupt;
use crate::output::{self, Output, Status, report};

#[derive(clap::Args)]
pub struct Args {
    /// As in '{2|0} + *', 'temperature(domineering(2x3))' or 'help'. Without it, lines are read from standard input
    #[arg(allow_hyphen_values = true)]
    expression: Option<String>,

    /// The rest of an expression that was not quoted
    #[arg(hide = true, allow_negative_numbers = true)]
    rest: Vec<String>,

    /// Read plain numbers as scores
    #[arg(long)]
    scoring: bool,

    /// Print values for LaTeX math mode
    #[arg(long)]
    latex: bool,

    /// Print one JSON object for each line
    #[arg(long)]
    json: bool,

    /// Ignore what the catalog knows, and work from the rules
    #[arg(long)]
    no_theorems: bool,

    /// Read every game as an impartial game of misere play
    #[arg(long, conflicts_with = "scoring")]
    misere: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let Args { scoring, misere, no_theorems, .. } = args;
    let calculator = calculator(CalculatorSettings { scoring, misere, no_theorems, open_game: Arc::new(open_game) });
    let words: Vec<&str> = args.expression.iter().chain(&args.rest).map(String::as_str).collect();
    let expression = (!words.is_empty()).then(|| words.join(" "));
    let mut session = EvalSession { calculator, args };
    match expression {
        Some(expression) => session.answer(&expression, None, out),
        None if io::stdin().is_terminal() => run_prompt(&mut session, out),
        None => session.run_script(out),
    }
}

struct EvalSession {
    calculator: Calculator,
    args: Args,
}

impl EvalSession {
    /// Answers every line with one line. The status is that of the first line that fails.
    fn run_script(&mut self, out: &mut Output) -> Result<Status> {
        let failure = |error| Error::io("read standard input", error);
        let (mut input, mut status) = (BufReader::new(io::stdin()), Status::Answered);
        let mut numbers = 1..;
        loop {
            // Another program may be waiting for each answer before it sends the next line.
            if input.buffer().is_empty() {
                out.flush().map_err(output::failure)?;
            }
            let mut line = Vec::new();
            let most = Calculator::MOST_LINE_BYTES + 1;
            match input.by_ref().take(most as u64).read_until(b'\n', &mut line).map_err(failure)? {
                0 => return Ok(status),
                length if length == most && !line.ends_with(b"\n") => drop(input.skip_until(b'\n').map_err(failure)?),
                _ => {}
            }
            // A carriage return ends a line too, with or without a line feed after it.
            let text = String::from_utf8_lossy(&line);
            for line in text.trim_end_matches(['\r', '\n']).split('\r') {
                match self.answer(line, numbers.next(), out)? {
                    Status::Interrupted => return Ok(Status::Interrupted),
                    result if status == Status::Answered => status = result,
                    _ => {}
                }
            }
        }
    }

    /// Prints the answer to a line, or why there is none. `number` is its place in a script.
    fn answer(&mut self, line: &str, number: Option<usize>, out: &mut Output) -> Result<Status> {
        let context = self.args.limits.context();
        let result = self.calculator.evaluate(line, &context).and_then(|reply| match self.args.latex {
            true => self.calculator.latex(&reply, &context),
            false => Ok(reply.text),
        });
        let result = result.map_err(|error| error.spelled(context.spelling()));
        let cause = result.as_ref().err().map(|error| error.to_string().lines().next().unwrap_or_default().to_owned());
        match (&result, &cause) {
            _ if self.args.json => out.line(json!({"input": line, "result": result.as_ref().ok(), "error": cause}))?,
            (Ok(text), _) => out.line(text)?,
            (_, Some(cause)) if number.is_some() => out.line(format_args!("error: {cause}"))?,
            _ => {}
        }
        let Err(mut error) = result else { return Ok(Status::Answered) };
        if let (Error::Input(bad), Some(number)) = (&mut error, number)
            && let Some(place) = bad.place.as_mut().filter(|place| place.origin == "input")
        {
            place.line = number;
        }
        out.flush().map_err(output::failure)?;
        crate::progress::clear();
        Ok(report(error))
    }
}

fn run_prompt(session: &mut EvalSession, out: &mut Output) -> Result<Status> {
    let failure = |error: ReadlineError| Error::io("read from the terminal", io::Error::other(error));
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).max_history_size(1000);
    let mut editor = Editor::<Names, FileHistory>::with_config(config.map_err(failure)?.build()).map_err(failure)?;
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

/// The names that Tab can complete.
struct Names(Vec<String>);

impl Completer for Names {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..cursor].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
        Ok((start, self.0.iter().filter(|name| name.starts_with(&line[start..cursor])).cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Names {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Names {}

impl rustyline::validate::Validator for Names {}

impl rustyline::Helper for Names {}
