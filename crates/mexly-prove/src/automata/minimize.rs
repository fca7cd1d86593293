//! Minimisation, by Moore's refinement.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use mexly_context::Result;

use super::dfa::{Dfa, DfaBuilder, Edge};

const UNSEEN: u32 = u32::MAX;

impl DfaBuilder<'_> {
    /// States are numbered breadth first, so equal relations give equal automata.
    pub fn minimize(self, draft: &Dfa) -> Result<Dfa> {
        let useful = useful_states(draft);
        let mut trimmed = Dfa::blank(draft.vars.clone());
        for state in draft.states() {
            let edges = draft.edges(state).iter().copied().filter(|edge| useful[edge.to as usize]);
            trimmed.push(draft.accepts_at(state), edges);
        }
        let leader = self.class_leaders(&trimmed)?;
        let mut minimal = Dfa::blank(draft.vars.clone());
        let (mut order, mut numbers) = (vec![0], vec![UNSEEN; leader.len()]);
        numbers[0] = 0;
        while let Some(&state) = order.get(minimal.state_count()) {
            let edges = trimmed.edges(state).iter().map(|edge| {
                let target = leader[edge.to as usize];
                if numbers[target as usize] == UNSEEN {
                    numbers[target as usize] = order.len() as u32;
                    order.push(target);
                }
                Edge { letter: edge.letter, to: numbers[target as usize] }
            });
            minimal.push(trimmed.accepts_at(state), edges);
        }
        Ok(minimal)
    }

    /// For each state, the first that accepts the same words.
    fn class_leaders(self, dfa: &Dfa) -> Result<Vec<u32>> {
        let mut leader = vec![0u32; dfa.state_count()];
        let mut leaders: HashTable<(u64, u32)> = HashTable::new();
        loop {
            self.count(20 * dfa.state_count() + 3 * dfa.edge_count());
            self.context.check()?;
            let behaviour = |state| {
                dfa.edges(state).iter().map(|edge| u64::from(edge.letter) << 32 | u64::from(leader[edge.to as usize]))
            };
            let find_leader = |state| {
                let mut hasher = FixedState::default().build_hasher();
                hasher.write_u8(dfa.accepts_at(state).into());
                behaviour(state).for_each(|step| hasher.write_u64(step));
                let hash = hasher.finish();
                let is_alike = |&(other_hash, other): &(u64, u32)| {
                    other_hash == hash
                        && dfa.accepts_at(other) == dfa.accepts_at(state)
                        && behaviour(other).eq(behaviour(state))
                };
                leaders.entry(hash, is_alike, |entry| entry.0).or_insert((hash, state)).get().1
            };
            let refined: Vec<u32> = dfa.states().map(find_leader).collect();
            if refined == leader {
                return Ok(leader);
            }
            leader = refined;
            leaders.clear();
        }
    }
}

/// The states from which some word is accepted.
fn useful_states(dfa: &Dfa) -> Vec<bool> {
    let mut ends = vec![0; dfa.state_count() + 1];
    dfa.states().flat_map(|state| dfa.edges(state)).for_each(|edge| ends[edge.to as usize + 1] += 1);
    (1..ends.len()).for_each(|state| ends[state] += ends[state - 1]);
    let (mut sources, mut filled) = (vec![0; dfa.edge_count()], ends.clone());
    for state in dfa.states() {
        for edge in dfa.edges(state) {
            sources[filled[edge.to as usize]] = state;
            filled[edge.to as usize] += 1;
        }
    }
    let mut useful = dfa.accepting.clone();
    let mut pending: Vec<u32> = dfa.states().filter(|&state| dfa.accepts_at(state)).collect();
    while let Some(state) = pending.pop() {
        let into = &sources[ends[state as usize]..ends[state as usize + 1]];
        pending.extend(into.iter().filter(|&&source| !std::mem::replace(&mut useful[source as usize], true)));
    }
    useful
}
