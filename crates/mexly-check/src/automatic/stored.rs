//! Reads the automata of a certificate.

use super::machine::{AutomatonBuilder, Machine, MachineState, Track};
use super::proof::Automaton;
use crate::{Failure, Verdict, ensure};

/// Puts a stored automaton on the first tracks, provided that it has every property of a [`Machine`].
pub fn load(stored: &Automaton, builder: AutomatonBuilder<'_>) -> Verdict<Machine> {
    ensure!(stored.tracks <= builder.capacity() as usize, "an automaton has too many tracks");
    ensure!(!stored.states.is_empty(), "an automaton has no states");
    let tracks = Vec::from_iter(0..stored.tracks as Track);
    let letter = |digits: &str| {
        let radix = builder.system.digits().into();
        let digit = |(digit, &track): (char, _)| Some(builder.put(digit.to_digit(radix)? as u8, track));
        digits.chars().zip(&tracks).map(digit).sum::<Option<u64>>().filter(|_| digits.len() == tracks.len())
    };
    let mut states = Vec::new();
    builder.check_size(stored.states.iter().map(|state| 32 + 16 * state.edges.len()).sum())?;
    for state in &stored.states {
        builder.context.check()?;
        let edges = state.edges.iter().map(|(digits, target)| Some((letter(digits)?, *target)));
        let mut edges = edges.collect::<Option<Vec<_>>>().ok_or_else(|| Failure::rejected("an edge has bad digits"))?;
        edges.sort_unstable();
        ensure!(edges.windows(2).all(|pair| pair[0].0 != pair[1].0), "a state has two edges for the same digits");
        ensure!(edges.iter().all(|edge| (edge.1 as usize) < stored.states.len()), "an edge leads to no state");
        states.push(MachineState { accepts: state.accepts, edges });
    }
    let given = Machine { mask: builder.mask(&tracks), states };
    ensure!(given.is_empty() || given.states[0].edges.first() == Some(&(0, 0)), "an automaton minds leading zeros");
    let valid = builder.widened(&Machine::constant(true), given.mask)?;
    ensure!(builder.is_within(&given, &valid)?, "an automaton accepts digits that are no numeral");
    let minimal = builder.and(&given, &valid)?;
    ensure!(minimal.states.len() == given.states.len(), "an automaton is not minimal");
    Ok(minimal)
}
