//! Fills the table a batch at a time. A batch is a stretch of one row.

use std::ops::Range;

use mexly_context::{Context, Player, Result};
use mexly_rules::{Ending, Play, Rules, Ruleset};

use crate::table::batch::{CellStatus, LANES, Matrix, OptionLister, OptionLists, Statuses};
use crate::table::bits;
use crate::table::bounding_box::BoundingBox;
use crate::table::codes::{ABSENT, FIRST_CODE, UNKNOWN};
use crate::table::output::KernelOutput;
use crate::table::recurrence::{Recurrence, keep};
use crate::table::vectors::Vectors;

/// The codes of the cells, with what else their recurrence keeps.
pub(super) struct DenseTable<R> {
    pub codes: Vec<u32>,
    pub recurrence: R,
}

/// What one thread needs to fill batches.
pub(super) struct Filler<'a> {
    pub rules: &'a Rules,
    pub context: &'a Context,
    bbox: &'a BoundingBox,
    players: &'static [Player],
    lister: OptionLister<'a>,
    statuses: Statuses<'a>,
    vectors: Vectors,
}

impl<'a> Filler<'a> {
    pub fn new(rules: &'a Rules, bbox: &'a BoundingBox, context: &'a Context) -> Self {
        let lister = OptionLister::new(rules, bbox, rules.play == Play::Scoring, context);
        let (players, statuses) = (rules.conventions().players(), Statuses::new(rules, context));
        Self { rules, context, bbox, players, lister, statuses, vectors: Vectors::new(context) }
    }

    /// Whether [`Filler::list`] is of use for these rules.
    pub fn lists_ahead(&self) -> bool {
        self.players.len() == 1 && self.lister.is_all_matrix
    }

    /// Lists the options of a batch before its turn, since they need no values. False if some are missing.
    pub fn list(&mut self, cells: Range<usize>, matrix: &mut Matrix) -> bool {
        self.lister.prepare(&self.bbox.point(cells.start), cells.len(), self.players);
        self.lister.swap_matrix(Player::Left, matrix)
    }
}

/// Fills the cells of an impartial game from `start` on, while they are known. Returns how many.
#[inline(always)]
fn fill_from(
    matrix: &Matrix,
    statuses: &[CellStatus],
    start: usize,
    recurrence: &mut impl Recurrence,
    table: &mut [u32],
) -> usize {
    for (lane, status) in statuses.iter().enumerate() {
        let part = match status {
            CellStatus::Open => recurrence.read(start + lane, Player::Left, matrix.lane(lane), table),
            CellStatus::Ended(Ending::Exhausted) => {
                recurrence.read(start + lane, Player::Left, OptionLists::NONE, table)
            }
            CellStatus::Absent => {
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

impl<R: Recurrence> DenseTable<R> {
    pub fn fill(&mut self, cells: Range<usize>, listed: Option<&Matrix>, filler: &mut Filler) -> Result<()> {
        let (rules, players, lister) = (filler.rules, filler.players, &mut filler.lister);
        let Self { codes, recurrence } = self;
        let (start, first) = (cells.start, filler.bbox.point(cells.start));
        if listed.is_none() {
            lister.prepare(&first, cells.len(), players);
        }
        let statuses = filler.statuses.along(&first, cells.len())?;
        let quick = match (players, listed.or_else(|| lister.matrix(players[0]))) {
            ([_], Some(matrix)) => filler.vectors.run(
                #[inline(always)]
                |_| fill_from(matrix, statuses, start, recurrence, codes),
            ),
            _ => 0,
        };
        if listed.is_some() && quick < cells.len() {
            lister.prepare(&first, cells.len(), players);
        }
        for (lane, &status) in statuses.iter().enumerate().skip(quick) {
            let mut settle = |exactly: bool| {
                let mut code = FIRST_CODE;
                for &player in players {
                    let options = match status {
                        CellStatus::Failed => return Ok(UNKNOWN),
                        CellStatus::Absent => return Ok(ABSENT),
                        CellStatus::Ended(ending) if ending != Ending::Exhausted => {
                            code +=
                                recurrence.ended(start + lane, ending.is_win_for(player, rules.play)) << player as u32;
                            continue;
                        }
                        CellStatus::Ended(_) => Some(OptionLists::NONE),
                        CellStatus::Open if exactly => lister.exact_options(lane, player)?,
                        CellStatus::Open => lister.options(lane, player)?,
                    };
                    match options.and_then(|options| recurrence.read(start + lane, player, options, codes)) {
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

    /// Records and sends a batch. False if a wanted cell is unknown.
    pub fn send(&mut self, cells: Range<usize>, output: &mut KernelOutput) -> Result<bool> {
        let (Range { mut start, end }, recurrence, codes) = (cells.clone(), &mut self.recurrence, &self.codes[cells]);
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
}
