//! The kernel for any moves that lead to earlier cells: one table, filled in order.
//!
//! Nothing proves that order in advance. A cell that is not yet computed reads as unknown, as do
//! cells off the board and those where the rules raise an error, and what reads an unknown cell
//! becomes unknown. So a cell that is known is right, and the kernel stops at a wanted one that is not.

use mexly_context::{Context, Player, Result};
use mexly_rules::{Ending, Play, Rules, Ruleset};

use super::batch::{LANES, Matrix, Options, Status, Statuses, Walker};
use super::board::Board;
use super::closure::Closure;
use super::keep::{Form, Keeping};
use super::kernel::{Method, TASK};
use super::output::Output;
use super::recurrence::{ABSENT, FIRST_CODE, Fates, Grundy, Recurrence, Stops, UNKNOWN, keep, recall};
use super::vectors::Vectors;
use super::{Kernel, Want, bits};

pub struct Dense<'a> {
    rules: &'a Rules,
    closure: Closure,
    want: Want,
}

impl<'a> Dense<'a> {
    /// Sums are solved only by their Grundy values, which do not tell which options are the same.
    pub fn fits(rules: &Rules, want: Want) -> bool {
        let conventions = rules.conventions();
        !conventions.splits || conventions.has_grundy_values() && want != Want::LosingOptions
    }

    pub fn new(rules: &'a Rules, closure: Closure, want: Want) -> Self {
        Self { rules, closure, want }
    }

    fn form(&self) -> Form {
        let conventions = self.rules.conventions();
        match self.want {
            _ if conventions.play == Play::Scoring => Form::Stops,
            _ if conventions.splits => Form::Values,
            want => Form::of(want),
        }
    }

    fn fill(&self, mut recurrence: impl Recurrence, output: &mut Output<'_, '_>, context: &Context) -> Result<()> {
        let (rules, board) = (self.rules, self.board());
        let players = rules.conventions().players();
        let mut walker = Walker::new(rules, board, rules.play == Play::Scoring, context);
        let mut statuses = Statuses::new(rules, context);
        let mut table = vec![UNKNOWN; board.nowhere() + 1];
        table[board.nowhere()] = ABSENT;
        // Positions with many options are taken few at a time, so that limits are checked often.
        let batch = ((1 << 22) / self.closure.options.max(1)).clamp(1, LANES);
        let (mut start, vectors) = (0, Vectors::new(context));
        while output.wanted().is_some() {
            context.advance(TASK, start as u64, Some(board.cells() as u64))?;
            let first = board.point(start);
            let rest = board.width() - first[first.len() - 1];
            let known = recall(&mut recurrence, start, &mut table[start..start + rest.min(LANES)], output);
            if known > 0 {
                if !send(&mut recurrence, start, &table[start..start + known], output)? {
                    break;
                }
                start += known;
                continue;
            }
            let len = batch.min(rest);
            walker.prepare(&first, len, players);
            let statuses = statuses.along(&first, len)?;
            let quick = match (players, walker.matrix(players[0])) {
                ([_], Some(matrix)) => vectors.run(
                    #[inline(always)]
                    |_| fill_from(matrix, statuses, start, &mut recurrence, &mut table),
                ),
                _ => 0,
            };
            for (lane, &status) in statuses.iter().enumerate().skip(quick) {
                let mut settle = |exactly: bool| {
                    let mut code = FIRST_CODE;
                    for &player in players {
                        let lots = match status {
                            Status::Failed => return Ok(UNKNOWN),
                            Status::Absent => return Ok(ABSENT),
                            Status::Ended(ending) if ending != Ending::Exhausted => {
                                code += recurrence.ended(start + lane, ending.is_win_for(player, rules.play))
                                    << player as u32;
                                continue;
                            }
                            Status::Ended(_) => Some(Options::NONE),
                            Status::Open if exactly => walker.exact_options(lane, player)?,
                            Status::Open => walker.options(lane, player)?,
                        };
                        match lots.and_then(|lots| recurrence.read(start + lane, player, lots, &table)) {
                            Some(part) => code += part << player as u32,
                            None => return Ok(UNKNOWN),
                        }
                    }
                    Result::<u32>::Ok(code)
                };
                let mut code = settle(false)?;
                // An unknown option does no harm if it turns out not to exist.
                if code == UNKNOWN && !rules.requirements.is_empty() {
                    code = settle(true)?;
                }
                table[start + lane] = code;
            }
            if !send(&mut recurrence, start, &table[start..start + len], output)? {
                break;
            }
            start += len;
        }
        Ok(())
    }
}

/// Fills the cells of an impartial game from `start` on, while they are known. Returns how many.
#[inline(always)]
fn fill_from(
    matrix: &Matrix,
    statuses: &[Status],
    start: usize,
    recurrence: &mut impl Recurrence,
    table: &mut [u32],
) -> usize {
    for (lane, status) in statuses.iter().enumerate() {
        let part = match status {
            Status::Open => recurrence.read(start + lane, Player::Left, matrix.lane(lane), table),
            Status::Absent => {
                table[start + lane] = ABSENT;
                continue;
            }
            _ => None,
        };
        let Some(part) = part else { return lane };
        table[start + lane] = FIRST_CODE + part;
    }
    statuses.len()
}

/// Records and sends a batch. False if a wanted cell is unknown.
fn send(
    recurrence: &mut impl Recurrence,
    mut start: usize,
    codes: &[u32],
    output: &mut Output<'_, '_>,
) -> Result<bool> {
    let end = start + codes.len();
    keep(recurrence, start, codes, output);
    output.pause(end, &|_| Ok(()))?;
    if output.wanted().is_none_or(|wanted| wanted.start >= end) {
        return Ok(true);
    }
    for known in codes.split(|&code| code == UNKNOWN) {
        let mut absent = [0; LANES / 64];
        if known.contains(&ABSENT) {
            (0..known.len()).filter(|&lane| known[lane] == ABSENT).for_each(|lane| bits::set(&mut absent, lane));
        }
        output.push_except(start, recurrence.cells(start, known), &absent)?;
        start += known.len();
        if start < end && output.wants(start) {
            return Ok(false);
        }
        start += 1;
    }
    Ok(true)
}

impl Method for Dense<'_> {
    fn kernel(&self) -> Kernel {
        if self.closure.strided * 2 > self.closure.options { Kernel::Strided } else { Kernel::Batched }
    }

    fn board(&self) -> &Board {
        &self.closure.board
    }

    fn memory(&self) -> u128 {
        let bits_per_cell = if self.rules.play == Play::Scoring { 160 } else { 33 };
        self.board().cells() as u128 * bits_per_cell / 8
    }

    fn work(&self) -> u128 {
        self.board().cells() as u128 * (30 + self.closure.options - self.closure.strided / 2) as u128
    }

    fn keeping(&self) -> Option<Keeping> {
        Some(Keeping::Cells(self.form()))
    }

    fn run(&self, output: &mut Output<'_, '_>, _threads: usize, context: &Context) -> Result<()> {
        let (rules, board) = (self.rules, self.board());
        match self.form() {
            Form::Stops => self.fill(Stops::new(rules, board, self.want, context), output, context),
            Form::Values => self.fill(Grundy::default(), output, context),
            _ => self.fill(Fates::new(rules.conventions(), board, self.want), output, context),
        }
    }
}
