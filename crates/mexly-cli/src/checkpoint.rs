//! The flags that make a long run resumable.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use mexly::{Context, Result};
use mexly_run::checkpoint::CheckpointFile;

use crate::progress;

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct CheckpointArgs {
    /// Save the work in this file as it goes, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,

    /// Work this long between saves [default: 60, or more if saving is slow]
    #[arg(long, value_name = "SECONDS", requires = "checkpoint")]
    checkpoint_every: Option<u64>,
}

impl CheckpointArgs {
    pub fn attach(&self, context: Context) -> Result<Context> {
        let Some(path) = &self.checkpoint else { return Ok(context) };
        let file = CheckpointFile::open(path, self.checkpoint_every.map(Duration::from_secs), |warning| {
            progress::clear();
            writeln!(io::stderr(), "warning: {warning}").ok();
        })?;
        Ok(context.with_checkpoint(Arc::new(file)))
    }
}
