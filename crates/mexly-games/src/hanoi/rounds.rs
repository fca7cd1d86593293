//! Searches of scoring play. A round is a move of the smallest disk together with its forced reply.

use mexly_context::{Context, Error, Result, message};
use mexly_numbers::Int;
use smallvec::SmallVec;

use super::board::{DiskMove, DiskState, Hanoi, HanoiPosition};
use super::plan::Plan;
use super::states::States;
use super::verdict::Bound;

/// How much the search for a shortest win does unless asked to be patient: about a second's work.
const USUAL_EFFORT: u64 = 10_000_000;

#[derive(Clone)]
struct Round {
    step: DiskMove,
    /// With the state that follows. `None` if `step` ends the game.
    reply: Option<(DiskMove, usize)>,
    gain: Int,
}

/// The rounds from each state, worked out when they are first needed.
struct Rounds<'a> {
    hanoi: &'a Hanoi,
    states: States,
    known: Vec<Option<SmallVec<[Round; 2]>>>,
    context: &'a Context,
}

impl<'a> Rounds<'a> {
    fn new(hanoi: &'a Hanoi, mut states: States, start: &DiskState, context: &'a Context) -> Result<Self> {
        states.number(start.clone(), context)?;
        Ok(Self { hanoi, states, known: vec![None], context })
    }

    fn of(&mut self, number: usize) -> Result<SmallVec<[Round; 2]>> {
        if let Some(rounds) = &self.known[number] {
            return Ok(rounds.clone());
        }
        let (hanoi, state) = (self.hanoi, self.states.get(number).clone());
        let mut rounds = SmallVec::new();
        for (step, middle) in hanoi.moves(&state).filter(|(step, _)| step.disk == 1) {
            let mut round = Round { step, reply: None, gain: hanoi.score(step) };
            if let Some((reply, next)) = hanoi.moves(&middle).next() {
                round.gain -= hanoi.score(reply);
                round.reply = Some((reply, self.states.number(next, self.context)?));
            }
            rounds.push(round);
        }
        self.known.resize(self.states.len(), None);
        self.known[number] = Some(rounds.clone());
        Ok(rounds)
    }
}

/// The most that the player of the smallest disk can add to their lead by the end of the game.
pub fn best_gain(hanoi: &Hanoi, start: &DiskState, context: &Context) -> Result<Bound> {
    let mut rounds = Rounds::new(hanoi, States::for_all(hanoi, context)?, start, context)?;
    // Bellman and Ford's method: for each state, the best gain so far and the state that it goes through.
    let mut best: Vec<Option<(Int, Option<usize>)>> = Vec::new();
    while best.len() < rounds.states.len() {
        rounds.of(best.len())?;
        best.push(None);
    }
    let mut ticker = context.ticker();
    loop {
        let mut improved = false;
        for number in (0..best.len()).rev() {
            ticker.tick()?;
            for Round { reply, gain, .. } in rounds.of(number)? {
                let next = reply.map(|(_, next)| next);
                let total = match next {
                    Some(next) => best[next].as_ref().map(|(later, _)| gain + later),
                    None => Some(gain),
                };
                if total.as_ref() > best[number].as_ref().map(|(known, _)| known) {
                    best[number] = total.map(|total| (total, next));
                    improved = true;
                }
            }
        }
        if has_cycle(best.len(), |number| best[number].as_ref()?.1) {
            return Ok(Bound::Unbounded);
        }
        if !improved {
            return Ok(Bound::At(best.swap_remove(0).expect("the smallest disk can always reach an ending").0));
        }
    }
}

fn has_cycle(count: usize, next: impl Fn(usize) -> Option<usize>) -> bool {
    let mut reached_from = vec![usize::MAX; count];
    (0..count).any(|origin| {
        let mut walk = std::iter::successors(Some(origin), |&number| next(number));
        let met = walk.find(|&number| {
            let is_new = reached_from[number] == usize::MAX;
            reached_from[number] = reached_from[number].min(origin);
            !is_new
        });
        met.is_some_and(|number| reached_from[number] == origin)
    })
}

/// The shortest line that ends with the player of the smallest disk ahead. There must be one.
///
/// With `by_plan`, the theorem on how soon a game can end keeps the search near the quickest endings.
pub fn shortest_win(hanoi: &Hanoi, turn: &HanoiPosition, by_plan: bool, context: &Context) -> Result<Vec<DiskMove>> {
    let quickest = |state: &DiskState| Plan::quickest(hanoi, state).length().try_into().unwrap_or(u64::MAX);
    let least_moves = |state: &DiskState| if by_plan { quickest(state) } else { 0 };
    let help = message!("give {MoreTime} to search for longer");
    let too_long = Error::too_large("the shortest winning line is too long to find quickly").help(help);
    let mut rounds = Rounds::new(hanoi, States::new(hanoi), &turn.state, context)?;
    let mut remaining = vec![least_moves(&turn.state)];
    let most_effort = if context.is_patient() { u64::MAX / 4 } else { USUAL_EFFORT };
    // A new state costs about as much as this many visits to known ones.
    let state_effort = 20 + hanoi.disks as u64;
    if remaining[0].saturating_mul(state_effort) > most_effort {
        return Err(too_long);
    }
    let mut ticker = context.ticker();
    let mut slack = 4;
    loop {
        let longest = remaining[0] + slack;
        // The best lead with which each state has been reached. Coming later with no more is useless.
        let mut best = vec![Some(turn.lead.clone())];
        // Each round that was tried, with the index of the one before it.
        let mut trail: Vec<(Option<usize>, [DiskMove; 2])> = Vec::new();
        let mut frontier = vec![(0, turn.lead.clone(), None)];
        let mut moves = 0;
        while !frontier.is_empty() {
            moves += 2;
            let mut reached = Vec::new();
            for (number, lead, before) in frontier {
                ticker.tick()?;
                for Round { step, reply, gain } in rounds.of(number)? {
                    let lead = &lead + gain;
                    let Some((reply, next)) = reply else {
                        if lead > Int::ZERO {
                            return Ok(retrace(&trail, before, step));
                        }
                        continue;
                    };
                    remaining.extend((remaining.len()..=next).map(|new| least_moves(rounds.states.get(new))));
                    best.resize(remaining.len(), None);
                    if remaining[next].saturating_add(moves) <= longest && best[next].as_ref() < Some(&lead) {
                        best[next] = Some(lead.clone());
                        reached.push((next, lead, Some(trail.len())));
                        trail.push((before, [step, reply]));
                    }
                }
            }
            reached.retain(|(number, lead, _)| best[*number].as_ref() == Some(lead));
            frontier = reached;
            context.check_memory((size_of_val(&trail[..]) + 400 * remaining.len()) as u128)?;
            if ticker.steps() + state_effort * remaining.len() as u64 > most_effort {
                return Err(too_long);
            }
        }
        slack *= 2;
    }
}

fn retrace(trail: &[(Option<usize>, [DiskMove; 2])], latest: Option<usize>, last: DiskMove) -> Vec<DiskMove> {
    let indices: Vec<usize> = std::iter::successors(latest, |&index| trail[index].0).collect();
    indices.into_iter().rev().flat_map(|index| trail[index].1).chain([last]).collect()
}
