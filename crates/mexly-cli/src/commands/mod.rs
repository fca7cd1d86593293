//! The commands. Each module has its arguments and a `run` function.

mod analyze;
mod check;
mod eval;
mod games;
mod hanoi;
mod invent;
mod play;
mod plot;
mod sequence;
mod solve;
mod sweep;
mod table;
mod test;
mod web;

use clap::CommandFactory;
use mexly::Result;

use crate::output::{Output, Status};

const EXAMPLES: &str = "Examples:
  mexly solve euclid 8 3
  mexly table wythoff --to 12
  mexly analyze 'game g(n); move (n - k) for k in {1, 4}'";

/// Combinatorial games on heaps: rules in, theorem out.
#[derive(clap::Parser)]
#[command(name = "mexly", version, after_help = EXAMPLES)]
pub enum Command {
    /// Who wins a position, its value, the winning moves, and why
    Solve(Box<solve::Args>),
    /// The values of all positions up to a size
    Table(Box<table::Args>),
    /// Find a game's pattern and prove it
    Analyze(Box<analyze::Args>),
    /// Verify a certificate
    Check(Box<check::Args>),
    /// Calculate with game values
    Eval(Box<eval::Args>),
    /// Draw a game as PNG or SVG
    Plot(Box<plot::Args>),
    /// Play against the engine
    Play(Box<play::Args>),
    /// Open the workbench in a browser
    Web(Box<web::Args>),
    /// Ask one question of a family of games
    Sweep(Box<sweep::Args>),
    /// Write invariant rules that have the wanted P-positions
    Invent(Box<invent::Args>),
    /// Terms and constants of a Wythoff's sequence
    Sequence(Box<sequence::Args>),
    /// Whole lines of play, and the puzzle, for the Tower of Hanoi
    Hanoi(Box<hanoi::Args>),
    /// List the catalog, or show one game
    Games(Box<games::Args>),
    /// Check the `expect` lines of rules files
    Test(Box<test::Args>),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        match self {
            Self::Solve(args) => solve::run(*args, out),
            Self::Table(args) => table::run(*args, out),
            Self::Analyze(args) => analyze::run(*args, out),
            Self::Check(args) => check::run(*args, out),
            Self::Eval(args) => eval::run(*args, out),
            Self::Plot(args) => plot::run(*args, out),
            Self::Play(args) => play::run(*args, out),
            Self::Web(args) => web::run(*args, out),
            Self::Sweep(args) => sweep::run(*args, out),
            Self::Invent(args) => invent::run(*args, out),
            Self::Sequence(args) => sequence::run(*args, out),
            Self::Hanoi(args) => hanoi::run(*args, out),
            Self::Games(args) => games::run(*args, out),
            Self::Test(args) => test::run(*args, out),
            Self::Completions { shell } => {
                // `generate` panics if it cannot write, so it gets a buffer.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "mexly", &mut script);
                out.line(String::from_utf8_lossy(&script).trim_end()).map(|()| Status::Answered)
            }
        }
    }
}
