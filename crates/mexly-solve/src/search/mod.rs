//! Searches that know nothing but the moves, and the plain solver, against which every faster method is tested.

mod answers;
mod checkpointed;
mod depth_first;
mod images;
mod loopy;
pub(crate) mod memo_table;
mod position_ids;
mod position_map;
mod remoteness;
mod retrograde;
mod solver;
mod space;
mod theories;
mod theory;
mod usage;

pub(crate) use answers::moves_changed;
pub use answers::{by_fates, by_stops, by_values};
pub use checkpointed::{Checkpointed, Resumable};
pub use depth_first::DepthFirst;
pub use images::{Images, by_images};
pub use remoteness::{Remoteness, check_remoteness, remoteness};
pub use retrograde::{Quota, Retrograde};
pub use solver::{Solver, SolverMemory, solve};
pub use theories::mex;
pub use theory::{Ends, Theory, ValueStore};
