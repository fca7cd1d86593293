//! Turns codes into the cells of a table.

use std::ops::Range;

use mexly_compile::Line;
use mexly_context::{ByPlayer, Result};

use super::recurrence::lead_of;
use super::store::{ABSENT, Code, Codes, DRAW, FAILED, LOSE, NUMBER, Store, WIN, with_codes};
use super::table::CodeTable;
use crate::Fate;
use crate::table::codes::Coding;
use crate::table::output::KernelOutput;
use crate::table::vectors::Vectors;
use crate::table::{Cell, Cells, Quantity};

const CHUNK: usize = 2048;

#[inline(always)]
fn fate(code: Code) -> Fate {
    if code == DRAW { Fate::Draw } else { Fate::from_win(code == WIN) }
}

/// The cell of a position whose turns have these codes. `None` unless they are final, and did not fail.
#[inline]
pub fn cell_of(coding: Coding, want: Quantity, [left, right]: [Code; 2]) -> Option<Cell> {
    let lead_fate = |code| if code == NUMBER { Fate::Draw } else { Fate::from_win(lead_of(code) > 0) };
    Some(match (left, coding) {
        (..=FAILED, _) => return None,
        (ABSENT, _) => Cell::Absent,
        (..NUMBER, _) => Cell::Fates(ByPlayer([left, right].map(fate))),
        (_, Coding::LosingOptions) => Cell::LosingOptions((left - NUMBER) / 2),
        (_, Coding::Stops) if want == Quantity::Values => {
            Cell::Stops(ByPlayer([lead_of(left).into(), (-lead_of(right)).into()]))
        }
        (_, Coding::Stops) => Cell::Fates(ByPlayer([left, right].map(lead_fate))),
        _ if want == Quantity::Values => Cell::Grundy(left - NUMBER),
        _ => Cell::from_losing(left == NUMBER),
    })
}

/// Buffers for sending cells.
#[derive(Default)]
pub struct Sender {
    narrow: Vec<u32>,
    wide: Vec<Code>,
    losing: Vec<u64>,
    absent: Vec<u64>,
    fates: Vec<ByPlayer<Fate>>,
    general: Vec<Cell>,
}

/// Replaces `codes` by those of the turns at some cells of the core.
#[inline(always)]
pub fn gather<T: Copy + Default>(
    table: &mut CodeTable,
    cells: Range<usize>,
    codes: &mut Vec<T>,
    cut: impl Fn(Code) -> T,
) {
    let planes = table.planes();
    codes.resize(cells.len() * planes, T::default());
    let mut rest = &mut codes[..];
    for (point, len) in table.core.row_pieces(cells) {
        let stride = (table.layout.strides()[point.len() - 1] * planes) as i64;
        let (line, row) = (
            Line { first: (table.layout.index(&point) * planes) as i64, stride },
            rest.split_off_mut(..len * planes).unwrap_or_default(),
        );
        with_codes!(&mut table.store, |codes| match planes {
            1 => codes.zip(line, row, |item, code| *item = cut(code)),
            _ => (0..2).for_each(|plane| {
                let line = Line { first: line.first + plane as i64, stride };
                codes.zip(line, row.as_chunks_mut::<2>().0, |pair, code| pair[plane] = cut(code));
            }),
        });
    }
}

#[inline(always)]
fn mark(codes: &[u32], code: Code, bits: &mut Vec<u64>) {
    let word = |codes: &[u32]| {
        codes.iter().enumerate().fold(0, |word, (bit, &own)| word | u64::from(own == code as u32) << bit)
    };
    let (whole, rest) = codes.as_chunks::<64>();
    bits.clear();
    bits.extend(whole.iter().map(|codes| word(codes)).chain((!rest.is_empty()).then(|| word(rest))));
}

impl Sender {
    /// Sends the wanted ones of some filled cells. False if one of those has failed.
    pub fn send(
        &mut self,
        table: &mut CodeTable,
        cells: Range<usize>,
        want: Quantity,
        output: &mut KernelOutput,
    ) -> Result<bool> {
        while let Some(wanted) = output.wanted().filter(|wanted| wanted.start < cells.end) {
            output.context.check()?;
            let chunk = wanted.start..cells.end.min(wanted.start + CHUNK);
            let is_packed = table.planes() == 1
                && table.coding != Coding::Stops
                && Vectors::new(output.context).run(
                    #[inline(always)]
                    |_| self.pack(table, chunk.clone()),
                );
            if is_packed {
                let packed = match table.coding {
                    Coding::Values => Cells::Grundy(&self.narrow),
                    Coding::LosingOptions => Cells::LosingOptions(&self.narrow),
                    _ => Cells::Losing { words: &self.losing, len: chunk.len() },
                };
                output.push_except(chunk.start, packed, &self.absent)?;
                continue;
            }
            gather(table, chunk.clone(), &mut self.wide, |code| code);
            if !self.send_mixed(table, chunk.start, want, output)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Sends the gathered cells, a stretch of fates or of other cells at a time. It stops at one that has failed, and
    /// returns false if that is wanted.
    fn send_mixed(
        &mut self,
        table: &CodeTable,
        mut start: usize,
        want: Quantity,
        output: &mut KernelOutput,
    ) -> Result<bool> {
        let (planes, mut rest) = (table.planes(), &self.wide[..]);
        let is_fate = |code: &Code| (DRAW..=LOSE).contains(code);
        while let Some(are_fates) = rest.first().map(is_fate) {
            let len = rest.iter().step_by(planes).take_while(|code| is_fate(code) == are_fates).count();
            let stretch = rest.split_off(..len * planes).unwrap_or_default();
            let pairs = stretch.chunks_exact(planes).map(|codes| [codes[0], codes[planes - 1]]);
            if are_fates {
                self.fates.clear();
                self.fates.extend(pairs.map(|pair| ByPlayer(pair.map(fate))));
                output.push(start, Cells::Fates(&self.fates))?;
            } else {
                self.general.clear();
                self.general.extend(pairs.map_while(|pair| cell_of(table.coding, want, pair)));
                output.push(start, Cells::General(&self.general))?;
                if self.general.len() < len {
                    return Ok(!output.wants(start + self.general.len()));
                }
            }
            start += len;
        }
        Ok(true)
    }

    /// False unless each cell is absent or has the form that is usual for the coding.
    #[inline(always)]
    fn pack(&mut self, table: &mut CodeTable, cells: Range<usize>) -> bool {
        // Only leads have codes above 2^32.
        gather(table, cells, &mut self.narrow, |code| code as u32);
        let usual = if table.coding == Coding::Outcomes { WIN } else { NUMBER } as u32;
        self.absent.clear();
        if self.narrow.iter().fold(usual, |least, &code| least.min(code)) < usual {
            if self.narrow.iter().fold(false, |any, &code| any | (code < usual) & (code != ABSENT as u32)) {
                return false;
            }
            mark(&self.narrow, ABSENT, &mut self.absent);
        }
        match table.coding {
            Coding::Outcomes => mark(&self.narrow, LOSE, &mut self.losing),
            coding => {
                let shift = u32::from(coding == Coding::LosingOptions);
                self.narrow.iter_mut().for_each(|code| *code = code.saturating_sub(usual) >> shift);
            }
        }
        true
    }
}
