//! Normal and misere play on any number of pegs, by working back from the finished towers.

use std::collections::VecDeque;

use mexly_context::{Context, Result};
use mexly_solve::Fate;

use super::board::{Hanoi, State, Step};
use super::states::States;
use super::verdict::{Line, Verdict};

/// How the player to move fares, and after how many moves: the winner hurries and the loser delays.
type Prospect = (Fate, u32);

pub fn search(hanoi: &Hanoi, start: &State, context: &Context) -> Result<Verdict> {
    let mut states = if start.is_over() { States::new(hanoi) } else { States::for_all(hanoi, context)? };
    states.number(start.clone(), context)?;
    let graph = Graph::explore(hanoi, &mut states, context)?;
    let prospects = graph.settle(if hanoi.misere { Fate::Win } else { Fate::Lose }, context)?;
    let options = |number: usize| {
        hanoi.moves(states.get(number)).zip(graph.options(number)).map(|((step, _), &next)| (step, next as usize))
    };

    let mut winning: Vec<(Step, usize)> = options(0).filter(|&(_, next)| prospects[next].0 == Fate::Lose).collect();
    winning.sort_by_key(|&(_, next)| prospects[next].1);
    let best = |number: usize| {
        let (fate, length) = prospects[number];
        let wanted = (Fate::from_win(fate == Fate::Lose), length.checked_sub(1)?);
        options(number).find(|&(_, next)| prospects[next] == wanted)
    };
    let steps = std::iter::successors(best(0), |&(_, next)| best(next)).map(|(step, _)| step);
    let fate = prospects[0].0;
    let line = (fate != Fate::Draw).then(|| Line::listed(steps.collect()));
    Ok(Verdict { fate, winning: winning.into_iter().map(|(step, _)| step).collect(), line, best_lead: None })
}

struct Graph {
    /// Where each state's options start in `targets`, and then their end.
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Graph {
    fn explore(hanoi: &Hanoi, states: &mut States, context: &Context) -> Result<Self> {
        let mut graph = Self { starts: vec![0], targets: Vec::new() };
        let mut ticker = context.ticker();
        while graph.len() < states.len() {
            ticker.tick()?;
            let state = states.get(graph.len()).clone();
            for (_, next) in hanoi.moves(&state) {
                graph.targets.push(states.number(next, context)? as u32);
            }
            graph.starts.push(graph.targets.len());
        }
        Ok(graph)
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn options(&self, number: usize) -> &[u32] {
        &self.targets[self.starts[number]..self.starts[number + 1]]
    }

    fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.targets.iter().for_each(|&target| starts[target as usize] += 1);
        (1..starts.len()).for_each(|number| starts[number] += starts[number - 1]);
        let mut targets = vec![0; self.targets.len()];
        for number in 0..self.len() {
            for &target in self.options(number) {
                starts[target as usize] -= 1;
                targets[starts[target as usize]] = number as u32;
            }
        }
        Self { starts, targets }
    }

    /// States are settled in order of length, so a win is found at its quickest and a loss at its slowest.
    fn settle(&self, at_the_end: Fate, context: &Context) -> Result<Vec<Prospect>> {
        let parents = self.reversed();
        let mut unsettled: Vec<u32> = (0..self.len()).map(|number| self.options(number).len() as u32).collect();
        let mut prospects = vec![(Fate::Draw, 0); self.len()];
        let mut queue: VecDeque<usize> = (0..self.len()).filter(|&number| unsettled[number] == 0).collect();
        queue.iter().for_each(|&number| prospects[number].0 = at_the_end);
        let mut ticker = context.ticker();
        while let Some(number) = queue.pop_front() {
            ticker.tick()?;
            let (fate, length) = prospects[number];
            for parent in parents.options(number).iter().map(|&parent| parent as usize) {
                unsettled[parent] -= 1;
                if prospects[parent].0 == Fate::Draw && (fate == Fate::Lose || unsettled[parent] == 0) {
                    prospects[parent] = (Fate::from_win(fate == Fate::Lose), length + 1);
                    queue.push_back(parent);
                }
            }
        }
        Ok(prospects)
    }
}
