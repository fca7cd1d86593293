//! What all of mexly shares: limits, progress, errors and the two players.

mod checkpoint;
mod context;
mod error;
mod latex;
pub mod memory;
mod message;
mod player;
pub mod saved;
mod words;
mod work;

pub use checkpoint::{Checkpoint, RULES};
pub use context::{Context, MemoryGauge, Progress, Ticker, VectorWidth};
pub use error::{BadInput, Cause, Error, Limit, Place, Result, Span};
pub use latex::latex_name;
pub use message::{Control, Message, Spelling};
pub use player::{ByPlayer, Player};
pub use words::{LINE_ENDS, byte_size, closest, numbers_in, wrap};
pub use work::Work;
