//! Global Fibonacci nim on three heaps: which third heap makes a fresh game lost.

use mexly_context::{Context, Result};

/// Stands for the least winning amount of a position that has none.
const LOST: u32 = u32::MAX;

/// `table[a][b]` is the c <= `most_third` for which the heaps a, b, c are lost when any amount may be
/// taken, for a and b up to `most`. There is at most one such c, since the larger could move to the
/// smaller.
pub fn complementary_values(most: u16, most_third: u16, context: &Context) -> Result<Vec<Vec<Option<u16>>>> {
    let (side, depth) = (usize::from(most) + 1, usize::from(most_third) + 1);
    context.check_memory((side * side) as u128 * (depth as u128 + 1) * 4)?;
    // A position is won exactly when its limit reaches the least winning amount, so one number
    // settles it for every limit.
    let mut least_winning = Vec::with_capacity(side * side * depth);
    let mut table = vec![vec![None; side]; side];
    for (a, b) in (0..side).flat_map(|a| (0..side).map(move |b| (a, b))) {
        context.advance("pairs of heaps", (a * side + b) as u64, Some((side * side) as u64))?;
        for c in 0..depth {
            let here = least_winning.len();
            let wins = |taken: usize| {
                let mut heaps = [(a, side * depth), (b, depth), (c, 1)].into_iter();
                heaps.any(|(heap, stride)| taken <= heap && least_winning[here - taken * stride] > 2 * taken as u32)
            };
            let least = (1..=a.max(b).max(c)).find(|&taken| wins(taken));
            if least.is_none() {
                table[a][b] = Some(c as u16);
            }
            least_winning.push(least.map_or(LOST, |taken| taken as u32));
        }
    }
    Ok(table)
}
