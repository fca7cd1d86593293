//! Global Fibonacci nim on three heaps: which third heap makes a fresh game lost.

use mexly_context::{Context, Result};
use mexly_games::impartial::Thresholds;

/// `table[a][b]` is the c <= `most_third` for which the heaps a, b, c are lost when any amount may be
/// taken, for a and b up to `most`. There is at most one such c, since the larger could move to the
/// smaller.
pub fn complementary_values(most: u16, most_third: u16, context: &Context) -> Result<Vec<Vec<Option<u16>>>> {
    let thresholds = Thresholds::compute(&[most, most, most_third], context)?;
    let third = |a, b| (0..=most_third).find(|&c| thresholds.least_winning(&[a, b, c]).is_none());
    Ok((0..=most).map(|a| (0..=most).map(|b| third(a, b)).collect()).collect())
}
