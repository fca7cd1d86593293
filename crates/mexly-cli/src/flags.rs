//! The flags that many commands share.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use mexly::{Context, Game, Result, Settings};
use mexly_run::games::open_game;

use crate::{interrupt, memory, progress};

const MOST_THREADS: u64 = 1024;

#[derive(clap::Args)]
pub struct GameFlags {
    /// A catalog name (wythoff:a=2), an octal code (0.77), a rules file (my.game:k=3), or the rules themselves
    pub game: String,

    /// Reverse every ending, so that a player with no move wins
    #[arg(long)]
    pub misere: bool,

    /// Ignore what the catalog knows, and work from the rules
    #[arg(long)]
    pub no_theorems: bool,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_THREADS))]
    pub threads: Option<u64>,

    /// Stop after this long. Open-ended searches and proofs then use all of it
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,

    /// Stop before using more memory than this, as in 500MB or 8GB [default: 4GB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
}

impl GameFlags {
    pub fn settings(&self) -> Settings {
        Settings { misere: self.misere, no_theorems: self.no_theorems }
    }

    pub fn open(&self, context: &Context) -> Result<Game> {
        open_game(&self.game, self.settings(), context)
    }
}

impl Limits {
    /// A context whose clock starts now, and which obeys Ctrl-C and shows progress on a terminal.
    pub fn context(&self) -> Context {
        let mut context = Context::default().with_cancellation(interrupt::flag());
        if let Some(threads) = self.threads {
            context = context.with_threads(threads as usize);
        }
        if let Some(limit) = self.time_limit {
            context = context.with_time_limit(limit).with_patience(true);
        }
        if let Some(limit) = self.memory_limit {
            context = context.with_memory_limit(limit);
        }
        let gauge = memory::Resident::within(context.memory_limit());
        context = context.with_memory_gauge(Some(Arc::new(gauge)));
        if io::stderr().is_terminal() { context.with_progress(Arc::new(progress::Bar)) } else { context }
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds =
        text.trim().trim_end_matches('s').parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .filter(|limit| !limit.is_zero())
        .ok_or_else(|| "give a positive number of seconds, such as 30 or 0.5".to_owned())
}

fn size(text: &str) -> Result<u64, String> {
    parse_size::parse_size(text)
        .ok()
        .filter(|&bytes| bytes > 0)
        .ok_or_else(|| "give a size such as 500MB, 8G or 2GiB".to_owned())
}
