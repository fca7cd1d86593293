//! Keeps the subset construction small where a few of a subset's states already accept whatever follows.
//!
//! That is so once a position is well inside the region that has a move to some target. The other states would go on
//! following every target at the edge of reach, in all combinations.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use mexly_context::Result;

use super::dfa::{Dfa, DfaBuilder, Edge};

const MOST_TRIED_SETS: usize = 5000;

/// A state of the automaton of all numerals, and after it a set of states.
type Key = Vec<u32>;

pub struct Pruner<'a> {
    engine: DfaBuilder<'a>,
    /// Accepts all numerals on the tracks that stay.
    pub numerals: Dfa,
    /// The states that can read on whatever comes, with their edges to one another. The others have no edges.
    lasting: Dfa,
    verdicts: HashMap<Key, bool>,
    key: Key,
    pub bytes: usize,
}

impl<'a> Pruner<'a> {
    /// `blurred` may have several edges for a letter. Its states are numbered as they are reached.
    pub fn new(engine: DfaBuilder<'a>, blurred: &Dfa, numerals: Dfa) -> Result<Self> {
        let mut paired = vec![None; blurred.state_count()];
        paired[0] = Some(0);
        for state in blurred.states() {
            for &Edge { letter, to } in blurred.edges(state) {
                paired[to as usize] = paired[to as usize].or_else(|| numerals.next(paired[state as usize]?, letter));
            }
        }
        let (mut lasts, mut is_changed) = (Vec::from_iter(paired.iter().map(Option::is_some)), true);
        while std::mem::take(&mut is_changed) {
            engine.context.check()?;
            for state in blurred.states().rev() {
                let Some(own) = paired[state as usize].filter(|_| lasts[state as usize]) else { continue };
                engine.count(10 + 3 * blurred.edges(state).len());
                let letters = blurred.edges(state).chunk_by(|a, b| a.letter == b.letter);
                if letters.filter(|same| same.iter().any(|edge| lasts[edge.to as usize])).count()
                    < numerals.edges(own).len()
                {
                    (lasts[state as usize], is_changed) = (false, true);
                }
            }
        }
        let mut lasting = Dfa::blank(Vec::new());
        for state in blurred.states() {
            let edges = blurred.edges(state).iter().filter(|edge| lasts[state as usize] && lasts[edge.to as usize]);
            lasting.push(blurred.accepts_at(state), edges.copied());
        }
        Ok(Self { engine, numerals, lasting, verdicts: HashMap::new(), key: Vec::new(), bytes: 0 })
    }

    /// Leaves only the lasting states, if they accept every ending that is valid after `numerals_state`.
    pub fn thin(&mut self, numerals_state: u32, states: &mut Vec<u32>) {
        self.key.clear();
        self.key.push(numerals_state);
        self.key.extend(states.iter().filter(|&&state| !self.lasting.edges(state).is_empty()));
        if (2..=states.len()).contains(&self.key.len()) {
            self.engine.count(40 + 2 * states.len());
            if self.verdicts.get(&self.key).copied().unwrap_or_else(|| self.accepts_all()) {
                *states = self.key[1..].to_vec();
            }
        }
    }

    fn accepts_all(&mut self) -> bool {
        let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([self.key.clone()]));
        let mut verdict = true;
        while let Some(key) = queue.pop_front().filter(|_| verdict) {
            let known = self.verdicts.get(&key).copied();
            if known == Some(true) || seen.contains(&key) {
                continue;
            }
            let (own, states) = (key[0], &key[1..]);
            let accepts = !self.numerals.accepts_at(own) || states.iter().any(|&state| self.lasting.accepts_at(state));
            if known.is_some() || !accepts || seen.len() > MOST_TRIED_SETS {
                verdict = false;
                continue;
            }
            let mut edges = Vec::from_iter(states.iter().flat_map(|&state| self.lasting.edges(state)).copied());
            self.engine.count(100 * self.numerals.edges(own).len() + 15 * edges.len());
            edges.sort_unstable();
            edges.dedup();
            let before = queue.len();
            for same in edges.chunk_by(|a, b| a.letter == b.letter) {
                let next = self.numerals.next(own, same[0].letter);
                queue
                    .extend(next.map(|next| Key::from_iter([next].into_iter().chain(same.iter().map(|edge| edge.to)))));
            }
            verdict = queue.len() - before == self.numerals.edges(own).len();
            seen.insert(key);
        }
        for key in seen.into_iter().filter(|_| verdict).chain([self.key.clone()]) {
            self.bytes += 64 + size_of_val(key.as_slice());
            self.verdicts.insert(key, verdict);
        }
        verdict
    }
}
