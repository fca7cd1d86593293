//! Grundy values and outcomes by lines, a few tiles of rows at a time.

use std::sync::Arc;
use std::sync::mpsc::channel;

use mexly_compile::{NumericRules, Status};
use mexly_context::{Player, Result};
use mexly_rules::{Play, Ruleset};

use super::lines::LineNumbers;
use super::moves::RayMoves;
use super::pipeline::Pipeline;
use super::tile::{Tile, TileLayout};
use crate::table::codes::{ABSENT, Coding, FIRST_CODE};
use crate::table::kernel::{FittedKernel, TASK, check_room};
use crate::table::output::KernelOutput;
use crate::table::statuses::Statuses;
use crate::table::threads::Threads;
use crate::table::vectors::Vectors;
use crate::table::{Cells, Kernel, Quantity, bits};

pub struct RaySieve<'a> {
    rules: NumericRules<'a>,
    moves: Arc<RayMoves>,
    /// Outcomes take the value 0 alone.
    has_values: bool,
}

/// A tile, with what is needed to send it.
#[derive(Default)]
struct TileSlot {
    tile: Tile,
    /// Otherwise only totals are wanted, and no value is stored.
    is_sent: bool,
    /// For each row, the cells that were taken before any value was placed.
    preset: Vec<u64>,
    /// For each row, the positions that do not exist. Empty if the rules have no requirements.
    absent: Vec<u64>,
}

impl<'a> RaySieve<'a> {
    pub fn fit(rules: NumericRules<'a>, moves: Arc<RayMoves>, want: Quantity) -> Option<FittedKernel<'a>> {
        let has_values = want == Quantity::Values && rules.conventions().has_grundy_values();
        let sieve =
            (rules.block == 0 && want != Quantity::LosingOptions).then_some(Self { rules, moves, has_values })?;
        let (bbox, memory, work) = (sieve.moves.bbox.clone(), sieve.memory(), sieve.work());
        let mode = sieve.moves.checkpoint_mode(if has_values { Coding::Values } else { Coding::Outcomes });
        let run = Box::new(move |output: &mut KernelOutput, threads| sieve.run(output, threads));
        Some(FittedKernel { kernel: Kernel::Rays, bbox, memory, work, mode, run })
    }

    /// Tall tiles keep a value's marks in the cache for long. A flat box is one tile, and keeps no marks.
    fn tile_rows(&self) -> usize {
        let bbox = &self.moves.bbox;
        let rows = if self.moves.is_flat() { bbox.rows() } else { bbox.rows() / 8 };
        rows.min(if self.has_values { 1 << 24 } else { 1 << 22 } / bbox.width()).clamp(1, 256)
    }

    fn tile_bytes(&self) -> u128 {
        self.tile_rows() as u128 * self.moves.bbox.width() as u128 * if self.has_values { 37 } else { 5 } / 8
    }

    /// Makes `slot` ready for the rows from `first_row` on. False if a position raises an error.
    fn prepare(
        &self,
        slot: &mut TileSlot,
        first_row: usize,
        (layout, lines, statuses): (&TileLayout<'_>, &mut LineNumbers<'_>, &mut Statuses<'_>),
        output: &mut KernelOutput,
    ) -> Result<bool> {
        let (rules, bbox, tile) = (&self.rules, &self.moves.bbox, &mut slot.tile);
        let (rows, words) = (self.tile_rows().min(bbox.rows() - first_row), layout.row_words);
        let reset = |set: &mut Vec<u64>, len: usize| {
            set.clear();
            set.resize(len, 0);
        };
        reset(&mut tile.taken, rows * layout.row_stride);
        let mut starts = (first_row..first_row + rows).map(|row| bbox.point(row * bbox.width()));
        let has_known = output.record.as_ref().is_some_and(|record| starts.any(|start| record.holds(&start)));
        tile.known.lens.clear();
        reset(&mut tile.known.valued, if has_known && self.has_values { rows * words } else { 0 });
        let has_forced = !rules.endings.is_empty() || has_known && !self.has_values;
        reset(&mut tile.forced, if has_forced { rows * words } else { 0 });
        reset(&mut slot.absent, if rules.requirements.is_empty() { 0 } else { rows * words });
        tile.values.resize(if self.has_values && slot.is_sent { rows * bbox.width() } else { 0 }, 0);
        tile.barred.resize(words, 0);
        tile.first_row = first_row;
        tile.prefixes = (first_row..first_row + rows).map(|row| bbox.prefix(row)).collect();
        tile.firsts.clear();
        tile.free.clear();
        for (index, taken) in tile.taken.chunks_exact_mut(layout.row_stride).enumerate() {
            lines.next_row(&tile.prefixes[index], &mut tile.firsts);
            let (taken, full) = taken.split_at_mut(words);
            let stuck = if rules.play == Play::Misere { self.moves.stuck_in_row(&tile.prefixes[index]) } else { 0 };
            bits::fill(taken, 0..stuck);
            let mut free = bbox.width() - stuck;
            let is_sound = statuses.closed_in_row(bbox, first_row + index, output, |column, status| {
                free -= usize::from(column >= stuck);
                bits::set(taken, column);
                match status {
                    Status::Ended(ending) if ending.is_win_for(Player::Left, rules.play) => {}
                    Status::Ended(_) => {
                        bits::set(&mut tile.forced[index * words..], column);
                        tile.values.get_mut(index * bbox.width() + column).into_iter().for_each(|value| *value = 0);
                    }
                    _ => bits::set(&mut slot.absent[index * words..], column),
                }
            })?;
            if !is_sound {
                return Ok(false);
            }
            if has_known {
                let (start, values) = ((first_row + index) * bbox.width(), index * bbox.width());
                let most = u64::from(FIRST_CODE) + if self.has_values { bbox.cells().min(1 << 31) as u64 } else { 1 };
                let known = output.known(start..start + bbox.width(), ABSENT.into()..=most, |code, run| {
                    match (code as u32).checked_sub(FIRST_CODE) {
                        Some(value) if self.has_values => tile.values[values..][run].fill(value),
                        Some(1) => bits::fill(&mut tile.forced[index * words..], run),
                        _ => {}
                    }
                });
                if let Some(valued) = tile.known.valued.get_mut(index * words..(index + 1) * words) {
                    bits::fill(valued, 0..known);
                    valued.iter_mut().zip(&*taken).for_each(|(valued, closed)| *valued &= !closed);
                }
                bits::fill(taken, 0..known);
                free = bbox.width() - taken.iter().map(|word| word.count_ones() as usize).sum::<usize>();
                tile.known.lens.push(known);
            }
            bits::fill(taken, bbox.width()..64 * words);
            bits::fill(full, words..64 * full.len());
            if free < bbox.width() {
                (0..words).filter(|&word| taken[word] == u64::MAX).for_each(|word| bits::set(full, word));
            }
            tile.free.push(free);
        }
        tile.known.sort(&tile.values, bbox.width());
        slot.preset.clone_from(&tile.taken);
        Ok(true)
    }

    fn send(&self, slot: &mut TileSlot, layout: &TileLayout<'_>, output: &mut KernelOutput) -> Result<()> {
        let (tile, width, words) = (&slot.tile, layout.width, layout.row_words);
        for index in 0..tile.prefixes.len() {
            let start = (tile.first_row + index) * width;
            if output.recording().is_none() && output.wanted().is_none_or(|wanted| wanted.start >= start + width) {
                continue;
            }
            let cells = if self.has_values {
                Cells::Grundy(&tile.values[index * width..][..width])
            } else {
                let losing = &mut slot.preset[index * layout.row_stride..][..words];
                let (taken, forced) =
                    (&tile.taken[index * layout.row_stride..], tile.forced.iter().skip(index * words));
                losing.iter_mut().zip(taken).for_each(|(before, after)| *before ^= after);
                losing.iter_mut().zip(forced).for_each(|(word, forced)| *word |= forced);
                Cells::Losing { words: losing, len: width }
            };
            let absent = slot.absent.get(index * words..(index + 1) * words).unwrap_or(&[]);
            output.keep(start, cells, absent);
            output.push_except(start, cells, absent)?;
        }
        Ok(())
    }

    fn memory(&self) -> u128 {
        let (bbox, moves) = (&self.moves.bbox, &self.moves);
        // Where a row is a line, its values differ.
        let keeps_a_row = self.has_values && moves.near.tail == 1 && self.tile_rows() < bbox.rows();
        let is_bare = self.rules.endings.is_empty() && self.rules.requirements.is_empty();
        let values = if keeps_a_row && is_bare { bbox.width() } else { 1 };
        let marks = TileLayout::new(moves, Vectors::PORTABLE).bytes_per_value();
        self.tile_bytes() + marks * values as u128
    }

    fn work(&self) -> u128 {
        let (bbox, moves) = (&self.moves.bbox, &self.moves);
        let (cells, rows) = (bbox.cells() as u128, bbox.rows() as u128);
        let group_work = TileLayout::new(moves, Vectors::PORTABLE).group_work();
        let per_placement = (15 + 5 * moves.rays.len() + 3 * moves.far.len() + group_work) as u128;
        let tests = cells * (self.rules.endings.len() + self.rules.requirements.len()) as u128;
        // The more amounts stay in a row, the fewer P-positions it has.
        let losing = rows * (moves.near.tail as u128 / (1 + moves.near.shifts.len() as u128).isqrt()).max(1);
        tests + rows * 100 + if self.has_values { cells * per_placement } else { cells / 32 + losing * per_placement }
    }

    fn run(&self, output: &mut KernelOutput, threads: usize) -> Result<()> {
        let (moves, bbox, tile_rows, context) = (&*self.moves, &self.moves.bbox, self.tile_rows(), output.context);
        if self.has_values && output.record.is_some() {
            // Known cells are sorted by value.
            check_room(self.memory() + 2 * self.tile_bytes(), context)?;
        }
        let spare = u128::from(context.memory_limit()).saturating_sub(self.memory());
        let room = usize::try_from(spare / self.tile_bytes().max(1) / 2 + 1).unwrap_or(usize::MAX);
        let tiles = if self.has_values { threads.min(bbox.rows().div_ceil(tile_rows)).min(room) } else { 1 };
        let layout = TileLayout::new(moves, Vectors::new(context));
        let pipeline = Pipeline::new(layout, self.has_values, tiles * self.tile_bytes() as usize, context);
        let threads = Threads::with_caller(tiles);
        let (mut first_row, mut waiting) = match moves.frontier(output)? {
            Some((row, mut saved)) => (row, pipeline.read(&mut saved, row)?),
            None => (0, Vec::new()),
        };
        let (mut lines, mut statuses) =
            (LineNumbers::from_row(moves, first_row), Statuses::new(&self.rules, &moves.bbox, context));
        // Storing each value where it belongs costs a third of the time, in cache misses.
        let is_sent = !(self.has_values && output.takes_totals(first_row * bbox.width()..bbox.cells()));
        let mut slots: Vec<TileSlot> = (0..tiles).map(|_| TileSlot { is_sent, ..TileSlot::default() }).collect();
        while output.wanted().is_some() && first_row < bbox.rows() {
            context.advance(TASK, (first_row * bbox.width()) as u64, Some(bbox.cells() as u64))?;
            slots.truncate((bbox.rows() - first_row).div_ceil(tile_rows));
            let (mut jobs, (feed, mut batches)) = (Vec::new(), channel());
            waiting.into_iter().for_each(move |batch| _ = feed.send(batch));
            for slot in &mut slots {
                if !self.prepare(slot, first_row, (&pipeline.layout, &mut lines, &mut statuses), output)? {
                    return Ok(());
                }
                first_row += slot.tile.prefixes.len();
                let (outgoing, next) = channel();
                jobs.push((&mut slot.tile, std::mem::replace(&mut batches, next), outgoing));
            }
            threads.in_order(jobs, |(tile, incoming, outgoing)| pipeline.fill(tile, incoming, outgoing))?;
            let done = first_row * bbox.width();
            if is_sent {
                slots.iter_mut().try_for_each(|slot| self.send(slot, &pipeline.layout, output))?;
            } else {
                output.push_totals(done, &pipeline.take_totals())?;
            }
            waiting = batches.into_iter().collect();
            output.pause(done, &|out| pipeline.write(&waiting, out))?;
        }
        Ok(())
    }
}
