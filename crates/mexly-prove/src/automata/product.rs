//! And, or and not.

use mexly_context::Result;

use super::dfa::{Dfa, DfaBuilder, Edge, Var};

/// Stands for the state that rejects everything.
const DEAD: u32 = u32::MAX;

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
}
