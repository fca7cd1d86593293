//! Finds how the end of a sequence repeats. Every search for a period uses this; the checker has code of its own.

use mexly_context::Result;

/// How many items are read between two looks at the limits.
const STRIDE: usize = 1 << 22;
/// Of the rolling hash. To multiply by it takes one cycle.
const BASE: u64 = 9;

/// From index `preperiod` on, each item equals the one `period` later, if there is one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Repeat {
    pub preperiod: usize,
    pub period: usize,
}

/// The least period above `tried` at which the last `window` items also stand earlier, with its least preperiod.
///
/// A rolling hash of each item's `code` keeps the time linear however nearly the items repeat, and needs no memory.
#[inline]
pub fn find_repeat<T: Copy + Eq>(
    items: &[T],
    code: impl Fn(T) -> u64,
    window: usize,
    tried: usize,
    check: impl Fn() -> Result<()>,
) -> Result<Option<Repeat>> {
    let Some(mut end) = items.len().checked_sub(window + tried) else { return Ok(None) };
    let hash_at = |start: usize| {
        items[start..][..window].rchunks(STRIDE).zip(0..).try_fold(0u64, |hash, (chunk, index)| {
            let checked = if index > 0 { check() } else { Ok(()) };
            checked.map(|()| chunk.iter().rfold(hash, |hash, &item| hash.wrapping_mul(BASE).wrapping_add(code(item))))
        })
    };
    let wanted = hash_at(items.len() - window)?;
    let mut hash = if tried == 0 { wanted } else { hash_at(end)? };
    let weight = (0..usize::BITS - window.leading_zeros()).rfold(1u64, |power, bit| {
        power.wrapping_mul(power).wrapping_mul(if window >> bit & 1 == 1 { BASE } else { 1 })
    });
    while end > 0 {
        let start = end.saturating_sub(STRIDE);
        let mut pairs = items[start..end].iter().zip(&items[start + window..end + window]);
        let found = pairs.rposition(|(&enters, &leaves)| {
            hash = hash.wrapping_mul(BASE).wrapping_add(code(enters).wrapping_sub(weight.wrapping_mul(code(leaves))));
            hash == wanted
        });
        end = start + found.unwrap_or(0);
        if found.is_some() {
            let period = items.len() - window - end;
            let preperiod = repeats_from(items, period, &check)?;
            if preperiod <= end {
                return Ok(Some(Repeat { preperiod, period }));
            }
        }
        check()?;
    }
    Ok(None)
}

/// The least index from which the items have `period`.
#[inline]
fn repeats_from<T: Eq>(items: &[T], period: usize, check: impl Fn() -> Result<()>) -> Result<usize> {
    let mut start = items.len() - period;
    // Eight bytes are compared as one word.
    let before = |end: usize| items[..end].last_chunk::<8>();
    while before(start).zip(before(start + period)).is_some_and(|(these, those)| these == those) {
        start -= 8;
        if start % STRIDE >= STRIDE - 8 {
            check()?;
        }
    }
    Ok((0..start).rfind(|&index| items[index] != items[index + period]).map_or(0, |last| last + 1))
}
