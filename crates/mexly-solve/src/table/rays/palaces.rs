//! The counters in vectors, for moves that are whole lines: 64 cells are tested at once.

use mexly_context::{Context, Result};

use super::lines::Lines;
use super::moves::Moves;
use crate::table::Cells;
use crate::table::kernel::TASK;
use crate::table::output::Output;
use crate::table::vectors::Vectors;

/// Sends the outcomes of a game in which a position loses when fewer than `bound` of its options do.
pub fn find(moves: &Moves, bound: i16, output: &mut Output<'_, '_>, context: &Context) -> Result<()> {
    let (board, vectors) = (&moves.board, Vectors::new(context));
    let mut lines = Lines::new(moves);
    let (mut on_line, mut losing) = (vec![0; lines.count()], vec![0; board.width().div_ceil(64)]);
    let mut firsts = Vec::new();
    for row in 0..board.rows() {
        if output.wanted().is_none() {
            break;
        }
        let (start, width) = (row * board.width(), board.width());
        context.advance(TASK, start as u64, Some(board.cells() as u64))?;
        firsts.clear();
        lines.next_row(&board.prefix(row), &mut firsts);
        vectors.run(
            #[inline(always)]
            |vectors| match firsts[..] {
                // The commonest case, unrolled.
                [first, second] => fill_row(vectors, &[first, second], &mut on_line, bound, width, &mut losing),
                _ => fill_row(vectors, &firsts, &mut on_line, bound, width, &mut losing),
            },
        );
        output.push(start, Cells::Losing { words: &losing, len: width })?;
    }
    Ok(())
}

/// Each P-position of the row lowers the bound for the cells after it.
#[inline(always)]
fn fill_row(vectors: Vectors, firsts: &[usize], on_line: &mut [i16], mut bound: i16, width: usize, losing: &mut [u64]) {
    losing.fill(0);
    for (word, start) in losing.iter_mut().zip((0..width).step_by(64)) {
        let mut counts = [0; 64];
        for first in firsts {
            counts.iter_mut().zip(&on_line[first + start..][..64]).for_each(|(count, on_line)| *count += on_line);
        }
        let mut candidates = vectors.below(&counts, bound);
        if candidates == 0 {
            continue;
        }
        let mut later = u64::MAX >> (start + 64).saturating_sub(width);
        while candidates & later != 0 {
            let first = candidates & later & (candidates & later).wrapping_neg();
            *word |= first;
            later &= first.wrapping_neg() << 1;
            bound -= 1;
            candidates = vectors.below(&counts, bound);
            firsts.iter().for_each(|line| on_line[line + start + first.trailing_zeros() as usize] += 1);
        }
        if bound == 0 {
            break;
        }
    }
}
