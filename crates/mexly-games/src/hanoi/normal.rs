//! The theorems of normal play.

use mexly_solve::Fate;

use super::board::{DiskMove, DiskState, Hanoi};
use super::plan::Plan;
use super::verdict::{HanoiVerdict, LineOfPlay};

/// On three pegs, from any position: the player of the smallest disk wins.
pub fn three_pegs(hanoi: &Hanoi, state: &DiskState) -> HanoiVerdict {
    let mut winning: Vec<(DiskMove, DiskState)> = hanoi.moves(state).filter(|(step, _)| step.disk == 1).collect();
    winning.sort_by_cached_key(|(_, next)| best_play(hanoi, next).length);
    let winning: Vec<DiskMove> = winning.into_iter().map(|(step, _)| step).collect();
    let line = match winning.first() {
        Some(&step) => best_play(hanoi, &state.after(step)).preceded_by(step),
        None => best_play(hanoi, state),
    };
    HanoiVerdict { fate: Fate::from_win(!winning.is_empty()), winning, line: Some(line), best_lead: None }
}

/// After a move of the smallest disk.
fn best_play(hanoi: &Hanoi, state: &DiskState) -> LineOfPlay {
    match hanoi.moves(state).next() {
        Some((reply, next)) => LineOfPlay::planned(Plan::quickest(hanoi, &next), &next).preceded_by(reply),
        None => LineOfPlay::listed(Vec::new()),
    }
}

/// On more pegs, from the start: a draw with three or more disks. The smaller games are left to the search.
pub fn more_pegs(hanoi: &Hanoi, state: &DiskState) -> Option<HanoiVerdict> {
    let draw = HanoiVerdict { fate: Fate::Draw, winning: Vec::new(), line: None, best_lead: None };
    (hanoi.disks >= 3 && *state == hanoi.start()).then_some(draw)
}
