//! Decides the turns from which play can repeat, by reasoning backward from those that are decided.

use foldhash::HashMap;
use mexly_compile::Status;
use mexly_context::{Error, Result};
use mexly_rules::Ruleset;

use super::store::{Code, DRAW, LOSE, NUMBER, UNDECIDED, UNKNOWN, WIN};
use super::table::{CodeTable, Scope};
use crate::Fate;
use crate::search::{Quota, Retrograde};
use crate::table::failure::out_of_reach;

/// The first turns of the backward search stand for the decided options.
const ENDS: [Fate; 3] = [Fate::Draw, Fate::Win, Fate::Lose];

/// For an option that exists.
fn end_of(code: Code) -> Option<u32> {
    match code {
        DRAW | WIN | LOSE => Some((code - DRAW) as u32),
        NUMBER.. => Some(1 + u32::from(code == NUMBER)),
        _ => None,
    }
}

/// Every option of `cells` must be among them, or have final codes.
pub fn decide(table: &mut CodeTable, cells: &[usize], scope: Scope) -> Result<()> {
    let (Scope { rules, context, .. }, planes) = (scope, table.planes());
    if cells.len() >= 1 << 30 {
        return Err(Error::too_large("a search backward from the ends holds at most 2^30 positions"));
    }
    let (mut backward, mut ids, mut images) = (Retrograde::default(), HashMap::default(), Vec::new());
    (0..).zip(ENDS).for_each(|(id, fate)| backward.add_end(id, fate));
    context.check_memory((table.bytes() + 80 * planes * cells.len()) as u128)?;
    for &cell in cells {
        context.check()?;
        table.listers.list_one(&table.layout.point(cell), 1, rules.source, context)?;
        match table.listers.options(0) {
            options if options.status() == Status::Image => images.push((cell, options.words[0] as usize)),
            _ => _ = ids.insert(cell, (ENDS.len() + planes * ids.len()) as u32),
        }
    }
    let id_of = |table: &mut CodeTable, ids: &HashMap<usize, u32>, turn: usize| match table.store.code(turn) {
        UNDECIDED => ids.get(&(turn / planes)).map(|first| first + (turn % planes) as u32),
        code => end_of(code),
    };
    let described = Vec::from_iter(cells.iter().filter_map(|cell| Some((*cell, *ids.get(cell)?))));
    for &(image, least) in &images {
        // An image is undecided exactly where its least image is.
        for turn in (0..planes).map(|plane| image * planes + plane) {
            let code = table.store.code(least * planes + turn % planes);
            table.store.put(turn, code);
        }
        ids.extend(ids.get(&least).map(|&id| (image, id)));
    }
    let (mut replies, mut options) = (Vec::new(), Vec::new());
    for (cell, first_id) in described {
        context.check()?;
        context.check_memory((table.bytes() + 2 * backward.bytes() + 40 * cells.len()) as u128)?;
        table.listers.list_one(&table.layout.point(cell), usize::MAX, rules.source, context)?;
        for plane in 0..planes {
            if table.store.code(cell * planes + plane) != UNDECIDED {
                continue;
            }
            replies.clear();
            table.listers.options(plane).all_in_place(0, |option| {
                replies.push(table.recurrences.reader.reply(option, plane));
                true
            });
            replies.sort();
            replies.dedup();
            if replies.iter().any(|&turn| table.store.code(turn) == UNKNOWN) {
                return Err(out_of_reach());
            }
            options.clear();
            options.extend(replies.iter().filter_map(|&turn| id_of(table, &ids, turn)));
            backward.add_options(first_id + plane as u32, &options, Quota::new(rules.conventions(), options.len()))?;
        }
    }
    backward.settle(context)?;
    for turn in cells.iter().flat_map(|cell| cell * planes..(cell + 1) * planes) {
        if let (UNDECIDED, Some(id)) = (table.store.code(turn), id_of(table, &ids, turn)) {
            let place = ENDS.iter().position(|&fate| fate == backward.fate(id));
            table.store.put(turn, DRAW + place.unwrap_or(0) as Code);
        }
    }
    Ok(())
}
