//! The flags that many commands share.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use mexly::rules::parse_number;
use mexly::{Context, Game, Int, Result, Settings, VectorWidth};
use mexly_run::checkpoint::CheckpointFile;
use mexly_run::files::open_game;
use mexly_run::output::Files;

use crate::output::note;
use crate::{interrupt, memory, progress, spelling};

const MOST_THREADS: u64 = 1024;
/// Flags are read before the time limit is known.
const LONGEST_READING: Duration = Duration::from_secs(2);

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
    #[arg(long, value_name = "N", value_parser = count(1..=MOST_THREADS))]
    pub threads: Option<u64>,

    /// Stop after this long. Open-ended searches and proofs then use all of it
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,

    /// Stop before using more memory than this, as in 500MB or 8GB [default: 4GB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,

    /// Use no wide vector instructions, and make no machine code for the moves
    #[arg(long)]
    pub portable: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct CheckpointArgs {
    /// Save the work in this file as it goes, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Work this long between saves [default: 60, or more if saving is slow]
    #[arg(long, value_name = "SECONDS", requires = "checkpoint", value_parser = count(0..=u64::MAX))]
    checkpoint_every: Option<u64>,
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
        let mut context = Context::default().with_cancellation(interrupt::flag()).with_spelling(spelling::flags);
        if let Some(threads) = self.threads {
            context = context.with_threads(threads as usize);
        }
        if let Some(limit) = self.time_limit {
            context = context.with_time_limit(limit).with_patience(true);
        }
        if self.portable {
            context = context.with_vector_width(VectorWidth::Portable);
        }
        if let Some(limit) = self.memory_limit {
            context = context.with_memory_limit(limit);
        }
        let gauge = memory::Resident::within(context.memory_limit());
        context = context.with_memory_gauge(Some(Arc::new(gauge)));
        if io::stderr().is_terminal() { context.with_progress(Arc::new(progress::Bar)) } else { context }
    }
}

impl CheckpointArgs {
    pub fn attach(&self, context: Context, files: &mut Files) -> Result<Context> {
        let Some(path) = &self.checkpoint else { return Ok(context) };
        let (destination, every) = (files.output("checkpoint", path)?, self.checkpoint_every.map(Duration::from_secs));
        let file = CheckpointFile::open(&destination, every, |warning| note(format_args!("warning: {warning}")))?;
        Ok(context.with_checkpoint(Arc::new(file)))
    }
}

/// Reads a whole number in every spelling that `--to` takes, such as 10^3, 1e3 or 1_000.
pub fn count<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: TryFrom<Int> + PartialOrd + Display + Clone,
{
    move |text| {
        let context = Context::default().with_time_limit(LONGEST_READING);
        let number = parse_number(text.trim(), "", &context).ok().and_then(|number| T::try_from(number).ok());
        let wanted = || format!("give a whole number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(wanted)
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let text = text.trim().trim_end_matches('s');
    let decimal = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let limit = decimal.or_else(|| count(0..=u64::MAX)(text).ok().map(Duration::from_secs));
    limit.filter(|limit| !limit.is_zero()).ok_or_else(|| "give a positive number of seconds, such as 30 or 0.5".into())
}

fn size(text: &str) -> Result<u64, String> {
    let bytes = parse_size::parse_size(text).ok().or_else(|| count(0..=u64::MAX)(text).ok());
    bytes.filter(|&bytes| bytes > 0).ok_or_else(|| "give a size such as 500MB, 8G or 2GiB".to_owned())
}
