//! Fills the table a batch at a time. A batch is a stretch of one row.

use std::ops::Range;

use mexly_context::{Context, Player, Result};
use mexly_rules::{Ending, Play, Rules, Ruleset};

use crate::table::batch::{LANES, Matrix, Options, Status, Statuses, Walker};
use crate::table::bits;
use crate::table::board::Board;
use crate::table::codes::{ABSENT, FIRST_CODE, UNKNOWN};
use crate::table::output::Output;
use crate::table::recurrence::{Recurrence, keep};
use crate::table::vectors::Vectors;

/// The codes of the cells, with what else their recurrence keeps.
pub(super) struct Table<R> {
    pub codes: Vec<u32>,
    pub recurrence: R,
}

/// What one thread needs to fill batches.
pub(super) struct Filler<'a> {
    rules: &'a Rules,
    board: &'a Board,
    players: &'static [Player],
    walker: Walker<'a>,
    statuses: Statuses<'a>,
    vectors: Vectors,
}

impl<'a> Filler<'a> {
    pub fn new(rules: &'a Rules, board: &'a Board, context: &'a Context) -> Self {
        let walker = Walker::new(rules, board, rules.play == Play::Scoring, context);
        let (players, statuses) = (rules.conventions().players(), Statuses::new(rules, context));
        Self { rules, board, players, walker, statuses, vectors: Vectors::new(context) }
    }

    /// Whether [`Filler::list`] is of use for these rules.
    pub fn lists_ahead(&self) -> bool {
        self.players.len() == 1 && self.walker.is_all_matrix()
    }

    /// Lists the options of a batch before its turn, since they need no values. False if some are missing.
    pub fn list(&mut self, cells: Range<usize>, matrix: &mut Matrix) -> bool {
        self.walker.prepare(&self.board.point(cells.start), cells.len(), self.players);
        self.walker.swap_matrix(Player::Left, matrix)
    }

    pub fn fill(
        &mut self,
        cells: Range<usize>,
        listed: Option<&Matrix>,
        table: &mut Table<impl Recurrence>,
    ) -> Result<()> {
        let (rules, players, walker, Table { codes, recurrence }) = (self.rules, self.players, &mut self.walker, table);
        let (start, first) = (cells.start, self.board.point(cells.start));
        if listed.is_none() {
            walker.prepare(&first, cells.len(), players);
        }
        let statuses = self.statuses.along(&first, cells.len())?;
        let quick = match (players, listed.or_else(|| walker.matrix(players[0]))) {
            ([_], Some(matrix)) => self.vectors.run(
                #[inline(always)]
                |_| fill_from(matrix, statuses, start, recurrence, codes),
            ),
            _ => 0,
        };
        if listed.is_some() && quick < cells.len() {
            walker.prepare(&first, cells.len(), players);
        }
        for (lane, &status) in statuses.iter().enumerate().skip(quick) {
            let mut settle = |exactly: bool| {
                let mut code = FIRST_CODE;
                for &player in players {
                    let lots = match status {
                        Status::Failed => return Ok(UNKNOWN),
                        Status::Absent => return Ok(ABSENT),
                        Status::Ended(ending) if ending != Ending::Exhausted => {
                            code +=
                                recurrence.ended(start + lane, ending.is_win_for(player, rules.play)) << player as u32;
                            continue;
                        }
                        Status::Ended(_) => Some(Options::NONE),
                        Status::Open if exactly => walker.exact_options(lane, player)?,
                        Status::Open => walker.options(lane, player)?,
                    };
                    match lots.and_then(|lots| recurrence.read(start + lane, player, lots, codes)) {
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
            codes[start + lane] = code;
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
            Status::Ended(Ending::Exhausted) => recurrence.read(start + lane, Player::Left, Options::NONE, table),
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
pub(super) fn send(
    table: &mut Table<impl Recurrence>,
    cells: Range<usize>,
    output: &mut Output<'_, '_>,
) -> Result<bool> {
    let (Range { mut start, end }, recurrence, codes) = (cells.clone(), &mut table.recurrence, &table.codes[cells]);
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
