//! Quantifiers, by the subset construction.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use mexly_context::Result;

use super::dfa::{Dfa, DfaBuilder, Edge, Var};

/// Sorted lists of states, each stored once. A state is listed once for each path that reaches it.
#[derive(Default)]
struct StateLists {
    states: Vec<u32>,
    spans: HashTable<(u32, u32)>,
}

impl StateLists {
    fn get(&self, (start, end): (u32, u32)) -> &[u32] {
        &self.states[start as usize..end as usize]
    }

    fn intern(&mut self, list: &[u32]) -> (u32, u32) {
        let hash = |list: &[u32]| FixedState::default().hash_one(list);
        if let Some(&span) = self.spans.find(hash(list), |&span| self.get(span) == list) {
            return span;
        }
        let span = (self.states.len() as u32, (self.states.len() + list.len()) as u32);
        self.states.extend(list);
        self.spans.insert_unique(hash(list), span, |&(start, end)| hash(&self.states[start as usize..end as usize]));
        span
    }
}

impl DfaBuilder<'_> {
    /// Holds where at least `count` choices of the `hidden` variables satisfy `dfa`. Distinct choices
    /// take distinct paths, so counting needs no copies of those variables.
    pub fn project(self, dfa: &Dfa, hidden: &[Var], count: usize) -> Result<Dfa> {
        let kept: Vec<Var> = dfa.vars.iter().copied().filter(|var| !hidden.contains(var)).collect();
        let letters = self.relettering(&dfa.vars, &kept)?;
        self.count(15 * dfa.edge_count());
        let mut blurred = Dfa::blank(Vec::new());
        for state in dfa.states() {
            let mut edges: Vec<Edge> = dfa
                .edges(state)
                .iter()
                .map(|edge| Edge { letter: letters[edge.letter as usize], to: edge.to })
                .collect();
            cap_repeats(&mut edges, count);
            blurred.push(dfa.accepts_at(state), edges);
        }
        // Hidden numbers may be longer than the others, so begin after any number of leading zeros.
        let mut start = vec![0];
        loop {
            self.context.check()?;
            self.check_bytes(size_of_val(start.as_slice()))?;
            let on_zeros = |&state: &u32| blurred.edges(state).iter().take_while(|edge| edge.letter == 0);
            let mut longer: Vec<u32> = start.iter().flat_map(on_zeros).map(|edge| edge.to).collect();
            cap_repeats(&mut longer, count);
            if longer.len() <= start.len() {
                break;
            }
            start = longer;
        }
        let mut lists = StateLists::default();
        let mut targets = vec![Vec::new(); self.letter_count(kept.len())? as usize];
        let mut touched = Vec::new();
        self.crawl(kept, lists.intern(&start), |span, row| {
            for edge in lists.get(span).iter().flat_map(|&state| blurred.edges(state)) {
                let bucket: &mut Vec<u32> = &mut targets[edge.letter as usize];
                if bucket.is_empty() {
                    touched.push(edge.letter);
                }
                bucket.push(edge.to);
            }
            for letter in touched.drain(..) {
                let bucket = &mut targets[letter as usize];
                self.count(20 + 8 * bucket.len());
                cap_repeats(bucket, count);
                row.add(letter, lists.intern(bucket));
                bucket.clear();
            }
            self.check_bytes(size_of_val(lists.states.as_slice()))?;
            Ok(lists.get(span).iter().filter(|&&state| blurred.accepts_at(state)).nth(count - 1).is_some())
        })
    }
}

/// Sorts, and keeps at most `most` of each item.
fn cap_repeats<T: Copy + Ord>(items: &mut Vec<T>, most: usize) {
    items.sort_unstable();
    let mut kept = 0;
    for index in 0..items.len() {
        if kept < most || items[kept - most] != items[index] {
            items[kept] = items[index];
            kept += 1;
        }
    }
    items.truncate(kept);
}
