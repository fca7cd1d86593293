//! Asks an automaton for the numbers that it accepts, or for their count and their sum.

use std::cmp::Ordering;

use hashbrown::HashMap;
use mexly_context::Result;
use mexly_numbers::Int;

use super::{Dfa, DfaBuilder, Var};

/// How many tuples there are, and the total and the largest of one variable.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub count: Int,
    pub total: Int,
    pub largest: Int,
}

impl DfaBuilder<'_> {
    /// The letters that spell `numbers` side by side.
    fn word(self, numbers: &[Int]) -> Vec<u32> {
        let mut word = Vec::new();
        for (number, track) in numbers.iter().zip(0..) {
            let numeral = self.system.numeral(number);
            word.resize(word.len().max(numeral.len()), 0);
            let unit = self.radix().pow(track);
            word.iter_mut().zip(numeral.iter().rev()).for_each(|(letter, &digit)| *letter += u32::from(digit) * unit);
        }
        word.reverse();
        word
    }

    fn number_on(self, track: usize, word: &[u32]) -> Int {
        self.system.value(&Vec::from_iter(word.iter().map(|&letter| self.digit(letter, track))))
    }

    /// Takes a number for each variable.
    pub fn accepts(self, dfa: &Dfa, numbers: &[Int]) -> bool {
        let end = self.word(numbers).into_iter().try_fold(0, |state, letter| dfa.next(state, letter));
        end.is_some_and(|state| dfa.accepts_at(state))
    }

    /// An accepted tuple with the fewest digits; for one variable, the least.
    pub fn example(self, dfa: &Dfa) -> Option<Vec<Int>> {
        let mut reached_by = vec![None; dfa.state_count()];
        let mut queue = std::collections::VecDeque::from([0]);
        while let Some(state) = queue.pop_front() {
            if dfa.accepts_at(state) {
                let earlier = |&(from, _): &(u32, u32)| reached_by[from as usize];
                let steps = std::iter::successors(reached_by[state as usize], earlier);
                let mut word: Vec<u32> = steps.map(|step| step.1).collect();
                word.reverse();
                return Some((0..dfa.vars.len()).map(|track| self.number_on(track, &word)).collect());
            }
            for edge in dfa.edges(state) {
                if edge.to != 0 && reached_by[edge.to as usize].is_none() {
                    reached_by[edge.to as usize] = Some((state, edge.letter));
                    queue.push_back(edge.to);
                }
            }
        }
        None
    }

    /// Up to `most` accepted choices of the other variables, once `fixed` have `values`. There must
    /// be finitely many, so they are at most one digit longer for each state.
    pub fn completions(self, dfa: &Dfa, fixed: &[Var], values: &[Int], most: usize) -> Result<Vec<Vec<Int>>> {
        self.matches(dfa, fixed, &[vec![0; dfa.state_count()], self.word(values)].concat(), most)
    }

    /// The value that `graph` gives a position, on its last variable.
    pub fn value_at(self, graph: &Dfa, position: &[Int]) -> Result<Option<Int>> {
        Ok(self.completions(graph, &graph.vars[..position.len()], position, 1)?.concat().pop())
    }

    /// Up to `most` accepted tuples of numbers that have at most `length` digits.
    pub fn members(self, dfa: &Dfa, length: usize, most: usize) -> Result<Vec<Vec<Int>>> {
        self.matches(dfa, &[], &vec![0; length], most)
    }

    /// The other variables' numbers in the accepted words that show `wanted` on the `fixed` variables.
    fn matches(self, dfa: &Dfa, fixed: &[Var], wanted: &[u32], most: usize) -> Result<Vec<Vec<Int>>> {
        let shown = &self.relettering(&dfa.vars, fixed)?;
        let edges = |depth: usize, state| {
            dfa.edges(state).iter().filter(move |edge| shown[edge.letter as usize] == wanted[depth])
        };
        let (mut layers, mut bytes, mut ticker) = (vec![vec![0]], 0, self.context.ticker());
        for depth in 0..wanted.len() {
            let mut next = Vec::from_iter(layers[depth].iter().flat_map(|&at| edges(depth, at)).map(|edge| edge.to));
            next.sort_unstable();
            next.dedup();
            next.shrink_to_fit();
            bytes += size_of_val(next.as_slice());
            self.check_bytes(bytes)?;
            ticker.tick()?;
            layers.push(next);
        }
        layers[wanted.len()].retain(|&state| dfa.accepts_at(state));
        for depth in (0..wanted.len()).rev() {
            let (earlier, later) = layers.split_at_mut(depth + 1);
            earlier[depth].retain(|&state| edges(depth, state).any(|edge| later[0].binary_search(&edge.to).is_ok()));
            ticker.tick()?;
        }
        let free: Vec<usize> = (0..dfa.vars.len()).filter(|&track| !fixed.contains(&dfa.vars[track])).collect();
        let (mut found, mut word) = (Vec::new(), Vec::new());
        let mut pending: Vec<(usize, Option<u32>, u32)> = layers[0].iter().map(|&state| (0, None, state)).collect();
        while let Some((depth, letter, state)) = pending.pop().filter(|_| found.len() < most) {
            ticker.tick()?;
            word.truncate(depth.saturating_sub(1));
            word.extend(letter);
            if depth == wanted.len() {
                found.push(free.iter().map(|&track| self.number_on(track, &word)).collect());
            } else {
                let onward = edges(depth, state).rev().filter(|edge| layers[depth + 1].binary_search(&edge.to).is_ok());
                pending.extend(onward.map(|edge| (depth + 1, Some(edge.letter), edge.to)));
            }
        }
        Ok(found)
    }

    /// Goes digit by digit. `limits` gives variables their least and greatest values, which must bound the others too.
    pub fn tally(self, dfa: &Dfa, limits: &[(Var, u64, u64)], summed: Option<Var>) -> Result<Tally> {
        let track_of = |var| dfa.vars.iter().position(|&other| other == var);
        let spare = if limits.len() == dfa.vars.len() { 0 } else { dfa.state_count() };
        let length = self.system.numeral(&u64::MAX.into()).len() + spare;
        let padded = |n: u64| {
            let numeral = self.system.numeral(&n.into());
            [vec![0; length - numeral.len()], numeral].concat()
        };
        let fences_of = |&(var, least, greatest): &(Var, u64, u64)| {
            let track = track_of(var).expect("the automaton reads every limited variable");
            [(track, padded(least), Ordering::Less), (track, padded(greatest), Ordering::Greater)]
        };
        let fences: Vec<_> = limits.iter().flat_map(fences_of).collect();
        let summed = summed.and_then(track_of);
        let places = Vec::from_iter(self.system.places().take(if summed.is_some() { length + 1 } else { 0 }));
        // A key is a state, and a bit for each fence that the digits so far have left behind.
        let mut layer = HashMap::from([((0u32, 0u64), Tally { count: Int::ONE, ..Tally::default() })]);
        let mut ticker = self.context.ticker();
        for depth in 0..length {
            let worth = |digit| {
                Some(self.system.worth_between(digit, places.get(length - depth - 1)?, &places[length - depth]))
            };
            let worths = Vec::from_iter((0..self.system.digits()).map_while(worth));
            let mut next: HashMap<(u32, u64), Tally> = HashMap::new();
            for ((state, cleared), Tally { count, total, largest }) in layer {
                for edge in dfa.edges(state) {
                    ticker.tick()?;
                    let clear = |cleared: u64, (bit, (track, fence, outside)): (usize, &(usize, Vec<u8>, Ordering))| {
                        let side = self.digit(edge.letter, *track).cmp(&fence[depth]);
                        (cleared >> bit & 1 == 1 || side != *outside)
                            .then_some(cleared | u64::from(side.is_ne()) << bit)
                    };
                    let Some(cleared) = fences.iter().enumerate().try_fold(cleared, clear) else { continue };
                    let into = next.entry((edge.to, cleared)).or_default();
                    into.count += &count;
                    if let Some(track) = summed {
                        let added = &worths[usize::from(self.digit(edge.letter, track))];
                        into.total += &total + &count * added;
                        into.largest = (&largest + added).max(std::mem::take(&mut into.largest));
                    }
                }
                self.check_bytes(next.len() * 2 * size_of::<Tally>())?;
            }
            layer = next;
        }
        let mut all = Tally::default();
        for (_, part) in layer.into_iter().filter(|((state, _), _)| dfa.accepts_at(*state)) {
            (all.count, all.total) = (all.count + part.count, all.total + part.total);
            all.largest = all.largest.max(part.largest);
        }
        Ok(all)
    }
}
