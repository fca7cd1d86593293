//! The flags that make a long run resumable.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use mexly::{Context, Result};
use mexly_run::checkpoint::CheckpointFile;
use mexly_run::output::Files;

use crate::flags::count;
use crate::output::note;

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

impl CheckpointArgs {
    pub fn attach(&self, context: Context, files: &mut Files) -> Result<Context> {
        let Some(path) = &self.checkpoint else { return Ok(context) };
        let destination = files.output("checkpoint", path)?;
        let file = CheckpointFile::open(&destination, self.checkpoint_every.map(Duration::from_secs), |warning| {
            note(format_args!("warning: {warning}"));
        })?;
        Ok(context.with_checkpoint(Arc::new(file)))
    }
}
