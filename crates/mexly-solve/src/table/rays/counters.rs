//! Outcomes under `block`, and palace numbers, from a count of the P-positions on every line.

use std::sync::Arc;

use mexly_compile::{NumericRules, Status};
use mexly_context::saved::write_list;
use mexly_context::{Context, Player, Result};
use mexly_rules::{Conventions, Play, Ruleset};

use super::history::History;
use super::lines::LineNumbers;
use super::moves::{RayMoves, RowAmounts};
use super::palaces;
use crate::table::bounding_box::fits;
use crate::table::codes::{ABSENT, Coding, FIRST_CODE};
use crate::table::kernel::{FittedKernel, TASK};
use crate::table::output::KernelOutput;
use crate::table::statuses::Statuses;
use crate::table::{Cells, Kernel, Quantity, bits};

pub struct Counters<'a> {
    rules: NumericRules<'a>,
    moves: Arc<RayMoves>,
    want: Quantity,
    memory: u128,
}

impl<'a> Counters<'a> {
    pub fn fit(rules: NumericRules<'a>, moves: Arc<RayMoves>, want: Quantity) -> Option<FittedKernel<'a>> {
        (rules.block > 0 || want == Quantity::LosingOptions).then_some(())?;
        let (bbox, mode) = (moves.bbox.clone(), moves.checkpoint_mode(Coding::of(want)));
        let memory = 4 * LineNumbers::new(&moves).count() as u128 + 9 * bbox.width() as u128;
        let counters = Self { rules, moves, want, memory };
        let work = counters.work();
        let run = Box::new(move |output: &mut KernelOutput, _| match counters.small_bound() {
            Some(bound) => palaces::find(&counters.moves, bound, output, output.context),
            None => counters.count(output, output.context),
        });
        Some(FittedKernel { kernel: Kernel::Counters, bbox, memory, work, mode, run })
    }

    fn work(&self) -> u128 {
        let (cells, rows) = (self.moves.bbox.cells() as u128, self.moves.bbox.rows() as u128);
        let losing = cells.min(rows * self.moves.near.tail as u128 + rows * u128::from(self.rules.block));
        let scanning = if self.small_bound().is_some() { cells / 10 } else { 2 * cells };
        rows * 100 + losing * (5 + self.moves.pieces() as u128) + scanning
    }

    /// The bound that [`palaces::find`] needs, if the game is plain enough for it.
    fn small_bound(&self) -> Option<i16> {
        let rules = &self.rules;
        let is_plain = rules.play == Play::Normal && rules.endings.is_empty() && rules.requirements.is_empty();
        // No line holds more P-positions than the bound, so this keeps their sum in range.
        i16::try_from(u128::from(rules.block + 1) * self.moves.directions.len() as u128).ok()?;
        let applies = is_plain && self.moves.are_lines() && self.want != Quantity::LosingOptions;
        i16::try_from(rules.block + 1).ok().filter(|_| applies)
    }

    /// A position has fewer than 2^32 options, since the amounts were listed.
    fn count(&self, output: &mut KernelOutput, context: &Context) -> Result<()> {
        let (moves, bbox, conventions) = (&*self.moves, &self.moves.bbox, self.rules.conventions());
        let (width, words) = (bbox.width(), bbox.width().div_ceil(64));
        let (mut on_line, mut history) = (vec![0u32; LineNumbers::new(moves).count()], History::new(moves.depth()));
        let mut first_row = 0;
        if let Some((row, mut saved)) = moves.frontier(output)? {
            let counts: Vec<u32> = saved.whole_list()?;
            saved.require(counts.len() == on_line.len())?;
            (first_row, on_line, history) = (row, counts, History::read(&mut saved, moves.depth(), width)?);
        }
        let (mut lines, mut statuses) =
            (LineNumbers::from_row(moves, first_row), Statuses::new(&self.rules, &moves.bbox, context));
        let whole: Vec<usize> = moves.rays.iter().filter(|ray| ray.is_whole).map(|ray| ray.direction).collect();
        let (mut counts, mut rises) = (vec![0; width], vec![0; width + 1]);
        let [mut losing, mut closed, mut absent] = [(); 3].map(|()| vec![0; words]);
        let (mut firsts, mut ticker) = (Vec::new(), context.ticker());
        for number in first_row..bbox.rows() {
            if output.wanted().is_none() {
                break;
            }
            context.advance(TASK, (number * width) as u64, Some(bbox.cells() as u64))?;
            context.check_memory(self.memory + history.bytes() as u128)?;
            [&mut losing, &mut closed, &mut absent].into_iter().for_each(|set| set.fill(0));
            let is_sound = statuses.closed_in_row(bbox, number, output, |column, status| {
                bits::set(&mut closed, column);
                match status {
                    Status::Ended(ending) if ending.is_win_for(Player::Left, conventions.play) => {}
                    Status::Ended(_) => bits::set(&mut losing, column),
                    _ => bits::set(&mut absent, column),
                }
            })?;
            if !is_sound {
                break;
            }
            let prefix = bbox.prefix(number);
            firsts.clear();
            lines.next_row(&prefix, &mut firsts);
            history.arrivals(moves, number, &prefix, |direction, column| on_line[firsts[direction] + column] += 1);
            let mut row = RowCounts { counts: &mut counts[..width], rises: &mut rises[..width + 1] };
            row.counts.fill(0);
            row.rises.fill(0);
            for &first in &firsts {
                row.counts.iter_mut().zip(&on_line[first..]).for_each(|(count, on_line)| *count += on_line);
            }
            let (start, counts, words) = (number * width, &mut row.counts[..], &mut losing[..]);
            let known = output.known(start..start + width, ABSENT.into()..=1 << 33, |code, run| {
                let code = code.saturating_sub(FIRST_CODE.into());
                counts[run.clone()].fill((code / 2) as u32);
                bits::fill(words, if code % 2 == 1 { run } else { 0..0 });
            });
            for group in moves.far.iter().filter(|group| known < width && fits(&group.prefix, &prefix)) {
                history.columns(number - group.rows_back).for_each(|column| row.add(group, column, known));
            }
            for column in bits::members(&losing[..known.div_ceil(64)]).filter(|&column| column < known) {
                ticker.tick()?;
                whole.iter().for_each(|&direction| on_line[firsts[direction] + column] += 1);
                row.add(&moves.near, column, known);
                history.note(column);
            }
            let (mut in_tails, closed, losing) = (0, &closed[..], &mut losing[..]);
            for column in known..width {
                in_tails += row.rises[column];
                let is_closed = bits::get(closed, column);
                let count = if is_closed { 0 } else { row.counts[column] + in_tails };
                row.counts[column] = count;
                let options = || moves.options_at(&bbox.point(start + column)) as u64;
                if if is_closed { bits::get(losing, column) } else { loses(conventions, count.into(), options) } {
                    ticker.tick()?;
                    bits::set(losing, column);
                    whole.iter().for_each(|&direction| on_line[firsts[direction] + column] += 1);
                    row.add(&moves.near, column, 0);
                    history.note(column);
                }
            }
            history.close(number);
            let cells = match self.want {
                Quantity::LosingOptions => Cells::LosingOptions(row.counts),
                _ => Cells::Losing { words: losing, len: width },
            };
            match (cells, output.recording()) {
                (Cells::LosingOptions(counts), Some(record)) => {
                    for (column, &count) in counts.iter().enumerate() {
                        let code = u64::from(FIRST_CODE) + 2 * u64::from(count) + u64::from(bits::get(losing, column));
                        record.add(start + column, if bits::get(&absent, column) { ABSENT.into() } else { code }, 1);
                    }
                }
                _ => output.keep(start, cells, &absent),
            }
            output.push_except(start, cells, &absent)?;
            output.pause(start + width, &|out| {
                moves.begin_frontier(out)?;
                write_list(out, &on_line)?;
                history.write(out)
            })?;
        }
        Ok(())
    }
}

struct RowCounts<'a> {
    /// The losing options of each cell, but for those that the tail of a group reaches.
    counts: &'a mut [u32],
    /// How many more of those each cell has than the one before.
    rises: &'a mut [u32],
}

impl RowCounts<'_> {
    /// Counts a P-position for the cells, past the first `known`, from which `group` leads to it.
    #[inline(always)]
    fn add(&mut self, group: &RowAmounts, column: usize, known: usize) {
        let width = self.counts.len();
        self.rises[width.min(known.max(column + group.tail))] += 1;
        let shifts = group.shifts_to(column, known).iter().take_while(|&shift| column + shift < width);
        shifts.for_each(|shift| self.counts[column + shift] += 1);
    }
}

/// Whether the mover loses, when `good` of `all` their options lose for the opponent.
#[inline]
fn loses(conventions: Conventions, good: u64, all: impl FnOnce() -> u64) -> bool {
    good <= conventions.block && (conventions.play != Play::Misere || good < all())
}
