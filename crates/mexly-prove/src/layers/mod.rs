//! N-heap Wythoff, layer by layer, and Wythoff's sequences. The proof is in `docs/games/n-heap-wythoff.md`.

mod golden;
mod journal;
mod layer;
mod listing;
mod moves;
mod packed;
mod rays;
mod rows;
mod scan;
mod sequence;
mod stack;
mod survey;
mod tail;
mod taken;

pub use layer::FailedCondition;
pub use listing::{for_each_p_position, layer_pairs};
pub use moves::{AcceptedLayers, Reading, read_position};
pub use sequence::WythoffSequence;
pub use survey::{LayerRange, Survey, Unproved};
