//! Keeps a table in a checkpoint.
//!
//! The cells of the core go into the record that all kernels share. That holds neither draws nor cells that were
//! settled out of order, so a table that has needed a search is saved whole as well.

use std::ops::Range;

use mexly_compile::Layout;
use mexly_context::Result;
use mexly_context::saved::{Saved, push_short, take_short, write_list, write_number};

use super::recurrence::{MOST_LEAD, code_of};
use super::send::gather;
use super::store::{ABSENT, Code, FAILED, LOSE, NUMBER, WIN};
use super::table::{CodeTable, Scope};
use crate::table::bounding_box::BoundingBox;
use crate::table::codes::{self, Coding, FIRST_CODE};
use crate::table::output::KernelOutput;

const CHUNK: usize = 4096;

fn subject(table: &CodeTable) -> String {
    format!("searched {} of {} numbers", table.coding.subject(), table.core.sizes().len())
}

/// The code in the record for the turn of `plane`, or for both turns where one cell holds them.
fn recorded(coding: Coding, turns: &[Code], plane: usize) -> u64 {
    let is_decided = |code: &Code| matches!(*code, WIN | LOSE);
    match turns[plane] {
        ABSENT => codes::ABSENT.into(),
        code @ NUMBER.. => code - NUMBER + u64::from(FIRST_CODE),
        _ if coding == Coding::Outcomes && turns.iter().all(is_decided) => {
            turns.iter().rev().fold(0, |losses, code| 2 * losses + code - WIN) + u64::from(FIRST_CODE)
        }
        _ => codes::UNKNOWN.into(),
    }
}

/// Adds some filled cells of the core to the record, if there is one.
pub fn record(table: &mut CodeTable, cells: Range<usize>, output: &mut KernelOutput) {
    let (coding, each, mut turns) = (table.coding, table.coding.cells_per_position(), Vec::new());
    let Some(record) = output.recording().filter(|record| record.len() < each * cells.end) else { return };
    gather(table, cells.clone(), &mut turns, |code| code);
    for (cell, turns) in cells.zip(turns.chunks(table.planes())) {
        (0..each).for_each(|plane| record.add(each * cell + plane, recorded(coding, turns, plane % turns.len()), 1));
    }
}

/// Takes what the record holds of the core. Returns the cell after the last of those.
pub fn recall(table: &mut CodeTable, output: &mut KernelOutput, scope: Scope) -> Result<usize> {
    let (core, coding, planes) = (table.core.clone(), table.coding, table.planes());
    let (each, mut found, mut end) = (coding.cells_per_position(), Vec::new(), 0);
    let most = match coding {
        Coding::Outcomes => u64::from(FIRST_CODE) + (1 << planes) - 1,
        Coding::Stops => code_of(MOST_LEAD) - NUMBER,
        _ => 1 << 30,
    };
    for start in (0..if output.record.is_some() { core.cells() } else { 0 }).step_by(CHUNK) {
        scope.context.check()?;
        for (point, len) in core.row_pieces(start..core.cells().min(start + CHUNK)) {
            let (first, target) = (core.index(&point), table.layout.index(&point));
            let stride = table.layout.strides()[point.len() - 1];
            found.clear();
            output.known(each * first..each * (first + len), 0..=most, |code, run| found.resize(run.end, code));
            for (offset, found) in found.chunks_exact(each).enumerate().filter(|(_, found)| !found.contains(&0)) {
                for plane in 0..planes {
                    let code = match found[plane % each].checked_sub(FIRST_CODE.into()) {
                        None => ABSENT,
                        Some(losses) if coding == Coding::Outcomes => WIN + (losses >> plane & 1),
                        Some(number) => table.recurrences.admit(NUMBER + number),
                    };
                    table.set((target + offset * stride) * planes + plane, code, scope.context)?;
                }
                end = first + offset + 1;
            }
        }
    }
    Ok(end)
}

/// Writes the sizes of the box and their nesting, and then for each settled position its distance from the last and
/// its codes.
pub fn save_whole(table: &CodeTable, scope: Scope) {
    let Some(checkpoint) = scope.context.checkpoint() else { return };
    let (planes, mut bytes, mut last_cell, mut before) = (table.planes(), Vec::new(), 0, None);
    table.store.for_each_known(table.layout.cells() * planes, |turn, code| {
        let first = if planes == 1 {
            Some(code)
        } else {
            before.filter(|&(at, _)| at + 1 == turn && turn % 2 == 1).map(|it| it.1)
        };
        before = Some((turn, code));
        // What has failed for a limit may not fail in another run.
        if let Some(first) = first.filter(|&first| first.min(code) > FAILED) {
            push_short(&mut bytes, (turn / planes - std::mem::replace(&mut last_cell, turn / planes)) as u64);
            [first, code][..planes].iter().for_each(|&code| push_short(&mut bytes, code));
        }
    });
    checkpoint.save(&subject(table), &|out| {
        table.layout.sizes().iter().chain(table.layout.nesting()).try_for_each(|&number| write_number(out, number))?;
        write_list(out, &bytes)
    });
}

/// Takes what [`save_whole`] wrote. Returns the cell of the core after the last that it held.
pub fn load_whole(table: &mut CodeTable, scope: Scope) -> Result<usize> {
    let Some(mut saved) = Saved::open(&subject(table), scope.context)? else { return Ok(0) };
    let axes = table.core.sizes().len();
    let numbers = (0..2 * axes).map(|_| saved.number()).collect::<Result<Vec<_>>>()?;
    let (sizes, nesting) = numbers.split_at(axes);
    saved.require(BoundingBox::of_sizes(sizes.into()).is_some() && (0..axes).all(|axis| nesting.contains(&axis)))?;
    let layout = Layout::new(sizes, nesting);
    let (bytes, planes, mut ticker) = (saved.whole_list::<u8>()?, table.planes(), scope.context.ticker());
    let (mut rest, mut cell, mut end) = (&bytes[..], 0usize, 0);
    table.sure_cells = table.sure_cells.max(bytes.len() / (planes + 1));
    let most = match table.coding {
        Coding::Outcomes => LOSE,
        Coding::Stops => code_of(MOST_LEAD),
        _ => 1 << 30,
    };
    let is_sound = |code: &Code| (ABSENT..=most).contains(code);
    while !rest.is_empty() {
        ticker.tick()?;
        scope.context.check_memory((table.store.bytes() + bytes.len()) as u128)?;
        cell = cell.saturating_add(take_short(&mut rest).map_or(usize::MAX, |gap| gap as usize));
        let turns = [0, 1].map(|plane| if plane < planes { take_short(&mut rest).unwrap_or(0) } else { ABSENT });
        saved.require(cell < layout.cells() && turns.iter().all(is_sound))?;
        let point = layout.point(cell);
        let target = table.reach(&point, scope)?;
        for (plane, &code) in turns[..planes].iter().enumerate() {
            let code = table.recurrences.admit(code);
            table.set(target * planes + plane, code, scope.context)?;
        }
        if table.core.holds(&point) {
            end = end.max(table.core.index(&point) + 1);
        }
    }
    Ok(end)
}
