//! The rule language: parse and check a game, and list a position's options, plainly.
//!
//! ```
//! use mexly_context::{Context, Player};
//! use mexly_rules::{Rules, Ruleset, sum_options};
//!
//! let (rules, context) = (Rules::parse("game g(n); move (n - k) for k in squares")?, Context::default());
//! let options = sum_options(&rules, &rules.parse_position("10", &context)?, Player::Left, &context)?;
//! let results: Vec<String> = options.iter().map(|option| rules.format_position(&option.to)).collect();
//! assert_eq!(results, ["1", "6", "9"]);
//! # Ok::<(), mexly_context::Error>(())
//! ```

mod check;
mod cutoff;
mod enclosure;
mod eval;
mod expr;
mod limits;
mod moves;
mod notation;
mod octal;
mod options;
mod rules;
mod ruleset;
mod subtraction;
pub mod syntax;
mod trend;
mod walk;

pub use check::{Formula, parse_number};
pub use cutoff::Cutoff;
pub use enclosure::PositionBox;
pub use eval::Evaluator;
pub use expr::*;
pub use limits::{MOST_BITS, MOST_OPTIONS, MOST_TEXT_BYTES};
pub use octal::{is_octal_code, octal_rules};
pub use options::{check_option_count, distinct, options, sum_options};
pub use rules::*;
pub use ruleset::*;
pub use subtraction::{SubtractionFamily, blank, blank_index};
pub use trend::Trend;
pub use walk::{Node, NodeMut};
