//! The theorems of normal play.

use mexly_solve::Fate;

use super::board::{Hanoi, State, Step};
use super::plan::Plan;
use super::verdict::{Line, Verdict};

/// On three pegs, from any position: the player of the smallest disk wins.
pub fn three_pegs(hanoi: &Hanoi, state: &State) -> Verdict {
    let mut winning: Vec<(Step, State)> = hanoi.moves(state).filter(|(step, _)| step.disk == 1).collect();
    winning.sort_by_cached_key(|(_, next)| best_play(hanoi, next).length);
    let winning: Vec<Step> = winning.into_iter().map(|(step, _)| step).collect();
    let line = match winning.first() {
        Some(&step) => best_play(hanoi, &state.after(step)).preceded_by(step),
        None => best_play(hanoi, state),
    };
    Verdict { fate: Fate::from_win(!winning.is_empty()), winning, line: Some(line), best_lead: None }
}

/// After a move of the smallest disk.
fn best_play(hanoi: &Hanoi, state: &State) -> Line {
    match hanoi.moves(state).next() {
        Some((reply, next)) => Line::planned(Plan::quickest(hanoi, &next), &next).preceded_by(reply),
        None => Line::listed(Vec::new()),
    }
}

/// On more pegs, from the start: a draw with three or more disks. The smaller games are left to the search.
pub fn more_pegs(hanoi: &Hanoi, state: &State) -> Option<Verdict> {
    let draw = Verdict { fate: Fate::Draw, winning: Vec::new(), line: None, best_lead: None };
    (hanoi.disks >= 3 && *state == hanoi.start()).then_some(draw)
}
