//! Play without weights: the theorems, and a search.

use mexly_context::{Context, Result};
use mexly_rules::Ruleset;
use mexly_solve::Fate;
use mexly_solve::search::{Quota, Retrograde};

use super::board::{DiskMove, DiskState, Hanoi};
use super::plan::Plan;
use super::states::States;
use super::verdict::{HanoiVerdict, LineOfPlay};

/// On three pegs, from any position: the player of the smallest disk wins.
pub fn three_pegs(hanoi: &Hanoi, state: &DiskState) -> HanoiVerdict {
    let mut winning = Vec::from_iter(hanoi.moves(state).map(|(step, _)| step).filter(|step| step.disk == 1));
    let line_from = |&step: &DiskMove| best_play(hanoi, &state.after(step)).preceded_by(step);
    winning.sort_by_cached_key(|step| line_from(step).length);
    let line = winning.first().map_or_else(|| best_play(hanoi, state), line_from);
    HanoiVerdict { fate: Fate::from_win(!winning.is_empty()), winning, line: Some(line), best_lead: None }
}

/// After a move of the smallest disk.
fn best_play(hanoi: &Hanoi, state: &DiskState) -> LineOfPlay {
    let Some((reply, next)) = hanoi.moves(state).next() else { return LineOfPlay::listed(Vec::new()) };
    LineOfPlay::planned(Plan::quickest(hanoi, &next), &next).preceded_by(reply)
}

/// On any number of pegs, and in misere play too, by working back from the finished towers.
pub fn search(hanoi: &Hanoi, start: &DiskState, context: &Context) -> Result<HanoiVerdict> {
    let mut states = if start.is_over() { States::new(hanoi) } else { States::for_all(hanoi, context)? };
    let (mut solved, mut options, mut ticker) = (Retrograde::default(), Vec::new(), context.ticker());
    let mut next = states.number(start.clone(), context)?;
    while next < states.len() {
        ticker.tick()?;
        options.clear();
        for (_, option) in hanoi.moves(&states.get(next).clone()) {
            options.push(states.number(option, context)? as u32);
        }
        solved.add_options(next as u32, &options, Quota::new(hanoi.conventions(), options.len()))?;
        next += 1;
    }
    solved.settle(context)?;

    // The moves from a state that leave the opponent this fate, each with its remoteness.
    let mut moves_to = |fate: Fate, from: u32| -> Result<Vec<(DiskMove, u32, Option<u32>)>> {
        let mut moves = Vec::new();
        for (step, option) in hanoi.moves(&states.get(from as usize).clone()) {
            let option = states.number(option, context)? as u32;
            moves.extend((solved.fate(option) == fate).then(|| (step, option, solved.remoteness(option))));
        }
        Ok(moves)
    };
    let (mut winning, mut steps, mut state) = (moves_to(Fate::Lose, 0)?, Vec::new(), 0);
    winning.sort_by_key(|&(.., remoteness)| remoteness);
    for left in (0..solved.remoteness(0).unwrap_or(0)).rev() {
        let moves = moves_to(Fate::from_win(solved.fate(state) == Fate::Lose), state)?;
        let best = moves.into_iter().find(|&(.., remoteness)| remoteness == Some(left));
        let (step, option, _) = best.expect("some option gave the state its remoteness");
        steps.push(step);
        state = option;
    }
    let line = solved.remoteness(0).map(|_| LineOfPlay::listed(steps));
    let fate = if line.is_some() { solved.fate(0) } else { Fate::Draw };
    Ok(HanoiVerdict { fate, winning: winning.into_iter().map(|(step, ..)| step).collect(), line, best_lead: None })
}
