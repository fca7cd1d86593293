//! `mexly play`: a game against the engine, in the terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::Ordering;

use mexly::play::{Match, PlayReply, Stage, Turn};
use mexly::{Context, Error, Player, Result};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use serde_json::json;

use crate::flags::{GameFlags, Limits};
use crate::output::{Output, Status, failure};
use crate::{interrupt, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,

    /// Where play starts, as in 8 3, or 3 5 + 4 7 for a sum
    #[arg(allow_negative_numbers = true)]
    position: Vec<String>,

    /// Who moves first
    #[arg(long, value_name = "WHO", default_value = "human", ignore_case = true)]
    first: Starter,

    /// Your side, in a partizan or scoring game
    #[arg(long, default_value = "left", ignore_case = true)]
    side: Side,

    /// Answer each line of input with one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Starter {
    #[value(alias = "me")]
    Human,
    #[value(aliases = ["computer", "mexly"])]
    Engine,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    Left,
    Right,
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let context = args.limits.context();
    let game = args.game.open(&context)?;
    let play = Match { game: &game, person: Player::BOTH[args.side as usize] };
    let start = game.parse_position(&args.position.join(" "), &context)?;
    let opening = play.start(start, args.first == Starter::Engine, &context)?;
    let mut session =
        PlaySession { play, turn: opening.turn.clone(), earlier: Vec::new(), stage: Stage::Move, json: args.json };
    let is_terminal = io::stdin().is_terminal() && !args.json;
    if is_terminal {
        interrupt::keep_prompt();
        out.line("Type `help` to see what you can say.")?;
    }
    session.show(opening, out, &context)?;
    let mut editor = DefaultEditor::new().map_err(unreadable)?;
    // At a terminal, a finished game can still be taken back.
    while session.stage != Stage::Over || is_terminal {
        let prompt = match session.stage {
            Stage::Over => "Game over (undo, or Enter to leave): ".to_owned(),
            stage => format!("{}: ", play.prompt(stage)),
        };
        progress::clear();
        out.flush().map_err(failure)?;
        let line = match editor.readline(if is_terminal { &prompt } else { "" }) {
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => break,
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                session.refuse(&Error::input("that line is not UTF-8 text"), out)?;
                continue;
            }
            line => line.map_err(unreadable)?.trim_start_matches('\u{feff}').trim().to_owned(),
        };
        editor.add_history_entry(&line).map_err(unreadable)?;
        if !is_terminal && !args.json {
            out.line(format!("{prompt}{line}"))?;
        }
        // Each line has the whole time limit, and Ctrl-C stops only the work on that line.
        interrupt::flag().store(false, Ordering::Relaxed);
        let context = args.limits.context();
        let answered = match line.to_lowercase().as_str() {
            "quit" | "exit" | "q" | "resign" => break,
            "" if session.stage == Stage::Over => break,
            "" if session.stage == Stage::Move && !args.json => continue,
            "" if session.stage == Stage::Block => session.say("none", out, &context),
            "undo" | "back" => session.undo(out, &context),
            _ => session.say(&line, out, &context),
        };
        match answered.map_err(|error| error.spelled(context.spelling())) {
            Err(error @ Error::Input(_)) => session.refuse(&error, out)?,
            Err(error @ Error::Limit(_)) if is_terminal => out.line(format!("Stopped: {error}"))?,
            answered => answered?,
        }
    }
    Ok(Status::Answered)
}

/// A game in progress, and the turns that `undo` goes back to.
struct PlaySession<'a> {
    play: Match<'a>,
    turn: Turn,
    stage: Stage,
    /// The turns at which the person has acted.
    earlier: Vec<Turn>,
    json: bool,
}

impl PlaySession<'_> {
    fn say(&mut self, line: &str, out: &mut Output, context: &Context) -> Result<()> {
        let reply = self.play.respond(&self.turn, line, context)?;
        if !reply.has_acted {
            return self.print(&reply.lines, &[], out);
        }
        let before = self.turn.clone();
        self.show(reply, out, context).map(|()| self.earlier.push(before))
    }

    fn refuse(&self, error: &Error, out: &mut Output) -> Result<()> {
        if self.json { out.line(json!({"error": error.to_string()})) } else { out.line(format!("Sorry, {error}")) }
    }

    fn undo(&mut self, out: &mut Output, context: &Context) -> Result<()> {
        let turn = self.earlier.pop().ok_or_else(|| Error::input("there is nothing to undo"))?;
        let lines = vec![self.play.sentence("Back to", &self.play.game.format_position(&turn.position))];
        let stage = self.play.stage(&turn, context)?;
        self.show(PlayReply { lines, turn, stage, has_acted: true }, out, context)
    }

    fn show(&mut self, reply: PlayReply, out: &mut Output, context: &Context) -> Result<()> {
        let PlayReply { lines, turn, stage, .. } = reply;
        let drawing = if stage == Stage::Over { Vec::new() } else { self.play.draw(&turn, context)? };
        (self.turn, self.stage) = (turn, stage);
        self.print(&lines, &drawing, out)
    }

    fn print(&self, lines: &[String], drawing: &[String], out: &mut Output) -> Result<()> {
        if self.json {
            let position = self.play.game.format_position(&self.turn.position);
            return out.line(json!({"lines": lines, "position": position, "stage": self.stage.name()}));
        }
        let spaced = (!drawing.is_empty()).then(|| format!("\n{}\n", drawing.join("\n")));
        lines.iter().chain(&spaced).try_for_each(|line| out.line(line))
    }
}

fn unreadable(error: ReadlineError) -> Error {
    Error::io("read your move", io::Error::other(error))
}
