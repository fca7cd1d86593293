//! The P-positions of a layer or of a box, whether or not the layers can be proved.

use mexly_context::saved::with_resume_hint;
use mexly_context::{Context, Result};

use super::journal::Journal;
use super::layer::Layer;
use super::stack::{Layers, below};

/// The first `count` pairs (x, y) with m <= x <= y that complete `fixed` to a P-position, where m is
/// the largest fixed heap. This is the list that the published tables describe.
pub fn layer_pairs(fixed: &[u32], count: u32, context: &Context) -> Result<Vec<(u64, u64)>> {
    context.check_memory(u128::from(count) * 64)?;
    let largest = fixed.iter().max().map_or(0, |&heap| u64::from(heap));
    // Each pair uses two rows, and at most `largest` later rows are paired with earlier ones.
    let last_row = 2 * (largest + u64::from(count));
    let mut layers = Layers::up_to_row(last_row);
    layers.compute_below(fixed, context)?;
    let mut pairs = cells(layers.layer(fixed), last_row, context)?;
    pairs.retain(|&(x, _)| x >= largest);
    pairs.sort_unstable();
    pairs.truncate(count as usize);
    Ok(pairs)
}

/// Visits each P-position whose heaps are at most `lasts`, in no particular order. There are at least two heaps.
/// The layers resume from the checkpoint of `context`.
pub fn for_each_p_position(lasts: &[u64], context: &Context, mut visit: impl FnMut(&[u64])) -> Result<()> {
    let mut order: Vec<usize> = (0..lasts.len()).collect();
    order.sort_by_key(|&place| lasts[place]);
    let (small, &[first, second]) = order.split_last_chunk().expect("there are two heaps");
    let fixed: Vec<u32> = small.iter().map(|&place| lasts[place].try_into().unwrap_or(u32::MAX)).collect();
    // The cells of one layer, and the caller's record of every P-position.
    let count =
        fixed.iter().fold(u128::from(lasts[first]) + 1, |count, &last| count.saturating_mul(u128::from(last) + 1));
    context.check_memory(count.saturating_mul(48))?;
    let mut layers = Layers::up_to_row(lasts[first]);
    layers.journal = Journal::open(format!("outcomes of N-heap Wythoff on {} heaps", lasts.len()), context)?;
    // A proof follows each layer as far as any table does.
    layers.journal.learn(&format!("layers of N-heap Wythoff on {} heaps", lasts.len()), context)?;
    let computed = layers.compute_below(&fixed, context);
    layers.journal.save(context);
    computed.map_err(|error| with_resume_hint(error, context))?;
    let mut heaps = vec![0; lasts.len()];
    for lower in below(&fixed) {
        context.check()?;
        small.iter().zip(&lower).for_each(|(&place, &heap)| heaps[place] = heap.into());
        for (x, y) in cells(layers.layer(&lower), lasts[first], context)? {
            for pair in [(x, y)].into_iter().chain((x != y).then_some((y, x))) {
                (heaps[first], heaps[second]) = pair;
                if pair.0 <= lasts[first] && pair.1 <= lasts[second] {
                    visit(&heaps);
                }
            }
        }
    }
    Ok(())
}

/// The cells with x <= y and x <= `last_row`, by diagonal.
fn cells(layer: &mut Layer, last_row: u64, context: &Context) -> Result<Vec<(u64, u64)>> {
    let mut cells = Vec::new();
    for diagonal in 0.. {
        // Past what is stored, the rows increase with the diagonals.
        let is_stored = diagonal < layer.rows.len();
        match layer.row(diagonal, context)?.filter(|&row| row as u64 <= last_row) {
            Some(row) => cells.push((row as u64, (row + diagonal) as u64)),
            None if is_stored => {}
            None => break,
        }
    }
    Ok(cells)
}
