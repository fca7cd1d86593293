//! Theorems for all values of some parameters.
//!
//! `members` solves small games of the family. `periods` fits their periods as `polynomial`s, and `laws` fits formulas
//! to their tables in the `frames` that those suggest; both split the parameters into `cases`. `plan` finds the change
//! of coordinates in which the checker can read a formula.

mod cases;
mod confirmation;
mod digits;
mod explanation;
mod frames;
mod landmarks;
mod large;
mod laws;
mod least;
mod members;
mod pattern;
mod periods;
mod plan;
mod polynomial;
mod range;
mod scales;

pub use self::large::Generalised;
pub use self::laws::fit_law;
pub use self::members::{Question, Sample};
pub use self::pattern::FamilyPattern;
pub use self::periods::observed_period;
pub use self::plan::{Fault, Planner, Trial};
pub use self::range::ParameterRange;
