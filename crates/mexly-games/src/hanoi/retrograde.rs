//! Normal and misere play on any number of pegs, by working back from the finished towers.

use mexly_context::{Context, Result};
use mexly_rules::Ruleset;
use mexly_solve::Fate;
use mexly_solve::search::{Quota, Retrograde};

use super::board::{Hanoi, State, Step};
use super::states::States;
use super::verdict::{Line, Verdict};

pub fn search(hanoi: &Hanoi, start: &State, context: &Context) -> Result<Verdict> {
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
    let mut moves_to = |fate: Fate, from: u32| -> Result<Vec<(Step, u32, Option<u32>)>> {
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
    let line = solved.remoteness(0).map(|_| Line::listed(steps));
    let fate = if line.is_some() { solved.fate(0) } else { Fate::Draw };
    Ok(Verdict { fate, winning: winning.into_iter().map(|(step, ..)| step).collect(), line, best_lead: None })
}
