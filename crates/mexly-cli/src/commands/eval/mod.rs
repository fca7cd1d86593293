//! `mexly eval`: one expression, a script, or a prompt.

mod prompt;

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::sync::Arc;

use mexly::eval::{self, Calculator};
use mexly::{Error, Result};
use mexly_run::games::open_game;
use serde_json::json;

use crate::flags::Limits;
use crate::output::{self, Output};
use crate::{Status, report};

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

    #[arg(long, hide = true)]
    misere: bool,

    #[command(flatten)]
    limits: Limits,
}

struct Session {
    calculator: Calculator,
    args: Args,
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    if args.misere {
        return Err(
            Error::input("eval has no misere values").help("`mexly solve GAME POSITION --misere` tells who wins")
        );
    }
    let options = eval::CalculatorSettings {
        scoring: args.scoring,
        no_theorems: args.no_theorems,
        open_game: Arc::new(open_game),
    };
    let words: Vec<&str> = args.expression.iter().chain(&args.rest).map(String::as_str).collect();
    let expression = (!words.is_empty()).then(|| words.join(" "));
    let mut session = Session { calculator: eval::calculator(options), args };
    match expression {
        Some(expression) => session.answer(&expression, None, out),
        None if io::stdin().is_terminal() => prompt::run(&mut session, out),
        None => session.run_script(out),
    }
}

impl Session {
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
                0 => break,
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
        Ok(status)
    }

    /// Prints the answer to a line, or why there is none. `number` is its place in a script.
    fn answer(&mut self, line: &str, number: Option<usize>, out: &mut Output) -> Result<Status> {
        let context = self.args.limits.context();
        let result = self.calculator.evaluate(line, &context).and_then(|reply| match self.args.latex {
            true => self.calculator.latex(&reply, &context),
            false => Ok(reply.text),
        });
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
