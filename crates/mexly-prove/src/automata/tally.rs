//! Counts and sums the tuples that an automaton accepts in a box, digit by digit.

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
    /// `total` and `largest` with each digit one place lower.
    lower: [Int; 2],
}

impl DfaBuilder<'_> {
    /// `limits` gives variables their least and greatest values, which must bound the others too.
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
        let (summed, (t, s)) = (summed.and_then(track_of), self.system.recurrence());
        // A key is a state, and a bit for each fence that the digits so far have left behind.
        let mut layer = HashMap::from([((0u32, 0u64), Tally { count: Int::ONE, ..Tally::default() })]);
        let mut ticker = self.context.ticker();
        for depth in 0..length {
            let mut next: HashMap<(u32, u64), Tally> = HashMap::new();
            for ((state, cleared), Tally { count, total, largest, lower }) in layer {
                for edge in dfa.edges(state) {
                    ticker.tick()?;
                    let clear = |cleared: u64, (bit, (track, fence, outside)): (usize, &(usize, Vec<u8>, Ordering))| {
                        let side = self.digit(edge.letter, *track).cmp(&fence[depth]);
                        (cleared >> bit & 1 == 1 || side != *outside)
                            .then_some(cleared | u64::from(side.is_ne()) << bit)
                    };
                    let Some(cleared) = fences.iter().enumerate().try_fold(cleared, clear) else { continue };
                    let (high, low) = self.system.worth(summed.map_or(0, |track| self.digit(edge.letter, track)));
                    let into = next.entry((edge.to, cleared)).or_default();
                    into.count += &count;
                    into.total += &total * t + &lower[0] * s + &count * high;
                    into.lower[0] += &total + &count * low;
                    let longer = &largest * t + &lower[1] * s + high;
                    if longer > into.largest {
                        (into.largest, into.lower[1]) = (longer, &largest + low);
                    }
                }
                self.check_bytes(next.len() * 2 * size_of::<Tally>())?;
            }
            layer = next;
        }
        let accepted = layer.into_iter().filter(|((state, _), _)| dfa.accepts_at(*state));
        Ok(accepted.fold(Tally::default(), |all, (_, part)| Tally {
            count: all.count + part.count,
            total: all.total + part.total,
            largest: all.largest.max(part.largest),
            ..all
        }))
    }
}
