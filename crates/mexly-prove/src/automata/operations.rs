//! And, or and not, by products; and quantifiers, by the subset construction.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use mexly_context::Result;

use super::dfa::{Dfa, DfaBuilder, Edge, Var};
use super::pruning::Pruner;

/// Stands for the state that rejects everything.
const DEAD: u32 = u32::MAX;
/// From this many edges on, a projection is worth some preparation.
const LARGE: usize = 200_000;

/// An edge, with its letter split into the digits that both operands read and those that it contributes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SplitEdge {
    shared: u32,
    edge: Edge,
}

pub fn merged(a: &[Var], b: &[Var]) -> Vec<Var> {
    let mut vars = [a, b].concat();
    vars.sort_unstable();
    vars.dedup();
    vars
}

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
    pub fn and(self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        let vars = merged(&a.vars, &b.vars);
        let shared: Vec<Var> = a.vars.iter().copied().filter(|var| b.vars.contains(var)).collect();
        let only_b: Vec<Var> = vars.iter().map(|&var| if a.vars.contains(&var) { Var::MAX } else { var }).collect();
        let (left, right) = (self.halves(a, &shared, &vars)?, self.halves(b, &shared, &only_b)?);
        self.crawl(vars, (0, 0), |(p, q): (u32, u32), row| {
            let mut others = &right[q as usize][..];
            self.count(left[p as usize].len() + others.len());
            for half in &left[p as usize] {
                while others.first().is_some_and(|other| other.shared < half.shared) {
                    others = &others[1..];
                }
                for other in others.iter().take_while(|other| other.shared == half.shared) {
                    row.add(half.edge.letter + other.edge.letter, (half.edge.to, other.edge.to));
                }
            }
            Ok(a.accepts_at(p) && b.accepts_at(q))
        })
    }

    fn halves(self, dfa: &Dfa, shared: &[Var], into: &[Var]) -> Result<Vec<Vec<SplitEdge>>> {
        let (keys, letters) = (self.relettering(&dfa.vars, shared)?, self.relettering(&dfa.vars, into)?);
        self.count(30 * dfa.state_count() + 15 * dfa.edge_count());
        let halve = |&Edge { letter, to }| SplitEdge {
            shared: keys[letter as usize],
            edge: Edge { letter: letters[letter as usize], to },
        };
        let row = |state| {
            let mut row: Vec<SplitEdge> = dfa.edges(state).iter().map(halve).collect();
            row.sort_unstable();
            row
        };
        Ok(dfa.states().map(row).collect())
    }

    /// The same relation, which also reads those of `vars` that it lacks.
    pub fn widen(self, dfa: &Dfa, vars: &[Var]) -> Result<Dfa> {
        let mut missing = vars.iter().filter(|var| !dfa.vars.contains(var));
        missing.try_fold(dfa.clone(), |wider, &var| self.and(&wider, &self.numerals(var)?))
    }

    pub fn or(self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        let (a, b) = (self.widen(a, &b.vars)?, self.widen(b, &a.vars)?);
        self.crawl(a.vars.clone(), (0, 0), |(p, q): (u32, u32), row| {
            let (mut left, mut right) =
                (if p == DEAD { &[] } else { a.edges(p) }, if q == DEAD { &[] } else { b.edges(q) });
            while let Some(letter) = left.first().into_iter().chain(right.first()).map(|edge| edge.letter).min() {
                let take = |edges: &mut &[Edge]| match edges.split_first() {
                    Some((edge, rest)) if edge.letter == letter => {
                        *edges = rest;
                        edge.to
                    }
                    _ => DEAD,
                };
                row.add(letter, (take(&mut left), take(&mut right)));
            }
            Ok(p != DEAD && a.accepts_at(p) || q != DEAD && b.accepts_at(q))
        })
    }

    pub fn and_not(self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        let a = self.widen(a, &b.vars)?;
        let seen_by_b = self.relettering(&a.vars, &b.vars)?;
        self.crawl(a.vars.clone(), (0, Some(0)), |(p, q): (u32, Option<u32>), row| {
            for edge in a.edges(p) {
                row.add(edge.letter, (edge.to, q.and_then(|q| b.next(q, seen_by_b[edge.letter as usize]))));
            }
            Ok(a.accepts_at(p) && !q.is_some_and(|q| b.accepts_at(q)))
        })
    }

    /// Whether `b` is `a` with the variables `vars` in place of its own.
    pub fn is_renaming(self, a: &Dfa, vars: &[Var], b: &Dfa) -> Result<bool> {
        let (letters, mut image) = (self.relettering(vars, &b.vars)?, vec![DEAD; a.state_count()]);
        image[0] = 0;
        let mut pending = vec![0];
        while let Some(state) = pending.pop() {
            let other = image[state as usize];
            self.count(10 * a.edges(state).len());
            if a.accepts_at(state) != b.accepts_at(other) || a.edges(state).len() != b.edges(other).len() {
                return Ok(false);
            }
            for edge in a.edges(state) {
                let Some(target) = b.next(other, letters[edge.letter as usize]) else { return Ok(false) };
                match std::mem::replace(&mut image[edge.to as usize], target) {
                    DEAD => pending.push(edge.to),
                    known if known != target => return Ok(false),
                    _ => {}
                }
            }
        }
        Ok(true)
    }

    /// Holds where at least `count` choices of the `hidden` variables satisfy `dfa`. Distinct choices
    /// take distinct paths, so counting needs no copies of those variables.
    pub fn project(self, dfa: &Dfa, hidden: &[Var], count: usize) -> Result<Dfa> {
        let kept: Vec<Var> = dfa.vars.iter().copied().filter(|var| !hidden.contains(var)).collect();
        let letters = self.relettering(&dfa.vars, &kept)?;
        self.count(15 * dfa.edge_count());
        let mut blurred = Dfa::blank(Vec::new());
        for state in dfa.states() {
            let blur = |edge: &Edge| Edge { letter: letters[edge.letter as usize], to: edge.to };
            let mut edges: Vec<Edge> = dfa.edges(state).iter().map(blur).collect();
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
        let numerals = (count == 1 && dfa.edge_count() >= LARGE).then(|| self.widen(&Dfa::truth(true), &kept));
        let mut pruner = numerals.map(|numerals| Pruner::new(self, &blurred, numerals?)).transpose()?;
        self.crawl(kept, (0, lists.intern(&start)), |(numerals_state, span), row| {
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
                let mut next = 0;
                if let Some(pruner) = &mut pruner {
                    next = pruner.numerals.next(numerals_state, letter).expect("only numerals are accepted");
                    pruner.thin(next, bucket);
                }
                row.add(letter, (next, lists.intern(bucket)));
                bucket.clear();
            }
            self.check_bytes(size_of_val(lists.states.as_slice()) + pruner.as_ref().map_or(0, |pruner| pruner.bytes))?;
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
