//! The counters in vectors, for moves that are whole lines: 64 cells are tested at once.

use std::ops::Range;

use mexly_context::saved::write_list;
use mexly_context::{Context, Result};

use super::lines::LineNumbers;
use super::moves::RayMoves;
use crate::table::codes::FIRST_CODE;
use crate::table::kernel::TASK;
use crate::table::output::KernelOutput;
use crate::table::vectors::Vectors;
use crate::table::{Cells, bits};

/// Sends the outcomes of a game in which a position loses when fewer than `bound` of its options do.
pub fn find(moves: &RayMoves, bound: i16, output: &mut KernelOutput, context: &Context) -> Result<()> {
    let (bbox, vectors) = (&moves.bbox, Vectors::new(context));
    let (mut on_line, mut losing) = (vec![0; LineNumbers::new(moves).count()], vec![0; bbox.width().div_ceil(64)]);
    let mut first_row = 0;
    if let Some((row, mut saved)) = moves.frontier(output)? {
        let counts: Vec<u16> = saved.whole_list()?;
        saved.require(counts.len() == on_line.len() && counts.iter().all(|&count| count <= bound as u16))?;
        (first_row, on_line) = (row, counts.into_iter().map(u16::cast_signed).collect());
    }
    let (mut lines, mut firsts) = (LineNumbers::from_row(moves, first_row), Vec::new());
    for row in first_row..bbox.rows() {
        if output.wanted().is_none() {
            break;
        }
        let (start, width) = (row * bbox.width(), bbox.width());
        context.advance(TASK, start as u64, Some(bbox.cells() as u64))?;
        firsts.clear();
        lines.next_row(&bbox.prefix(row), &mut firsts);
        losing.fill(0);
        let (mut bound, lost) = (bound, u64::from(FIRST_CODE + 1));
        let known = output.known(start..start + width, FIRST_CODE.into()..=lost, |code, run| {
            if code == lost {
                for first in &firsts {
                    on_line[first + run.start..first + run.end].iter_mut().for_each(|count| *count += 1);
                }
                bound -= run.len() as i16;
                bits::fill(&mut losing, run);
            }
        });
        vectors.run(
            #[inline(always)]
            |vectors| match firsts[..] {
                // The commonest case, unrolled.
                [first, second] => fill_row(vectors, &[first, second], &mut on_line, bound, known..width, &mut losing),
                _ => fill_row(vectors, &firsts, &mut on_line, bound, known..width, &mut losing),
            },
        );
        let cells = Cells::Losing { words: &losing, len: width };
        output.keep(start, cells, &[]);
        output.push(start, cells)?;
        output.pause(start + width, &|out| {
            moves.begin_frontier(out)?;
            write_list(out, &Vec::from_iter(on_line.iter().copied().map(i16::cast_unsigned)))
        })?;
    }
    Ok(())
}

/// Each P-position of the row lowers the bound for the cells after it.
#[inline(always)]
fn fill_row(
    vectors: Vectors,
    firsts: &[usize],
    on_line: &mut [i16],
    mut bound: i16,
    columns: Range<usize>,
    losing: &mut [u64],
) {
    let first_word = columns.start / 64;
    for (word, start) in losing[first_word..].iter_mut().zip((64 * first_word..columns.end).step_by(64)) {
        let mut counts = [0; 64];
        for first in firsts {
            counts.iter_mut().zip(&on_line[first + start..][..64]).for_each(|(count, on_line)| *count += on_line);
        }
        let mut candidates = vectors.below(&counts, bound);
        if candidates == 0 {
            continue;
        }
        let mut later =
            u64::MAX >> (start + 64).saturating_sub(columns.end) & u64::MAX << columns.start.saturating_sub(start);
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
