//! What the search for a proof, and its uses, ask of a case's automata. No theorem rests on this.

use super::{Induction, Law};
use crate::automatic::game::GameAutomata;
use crate::automatic::machine::{AutomatonBuilder, Machine, MachineState, Track};
use crate::automatic::reader::Built;
use crate::automatic::statements::expression;
use crate::automatic::{Automaton, State};
use crate::{Claim, Verdict, ensure};

/// An automaton has the tracks of the unknowns first. A split number has its last remainder, and then its quotients.
impl Induction<'_> {
    /// The positions where a step of the induction fails. A member has one just if the law is wrong for it.
    pub fn faults(&self) -> Verdict<Automaton> {
        let faults = self.game.outcome_faults(&self.losing, 0)?;
        self.stored_positions(&self.game.reader.union(faults, |fault| Ok(fault.0))?)
    }

    /// The positions where the claim differs from the law.
    pub fn differences_from(&self, claim: &Claim) -> Verdict<Automaton> {
        self.stored_positions(&self.differences(claim)?)
    }

    fn stored_positions(&self, positions: &Machine) -> Verdict<Automaton> {
        store(positions, &[&self.parameters, &self.game.here[..self.own_tracks]].concat(), self.game.reader.builder)
    }

    /// Relates a position, with any coordinate that the law adds, to its options that are lost.
    fn winning(&self) -> Built {
        let (GameAutomata { reader, here, there, moves, .. }, builder) = (&self.game, self.game.reader.builder);
        let lost = builder.moved(&self.losing, here, there);
        reader.union(&moves[..self.rules.moves.len()], |each| Ok(builder.and(&each.relation, &lost)?))
    }

    pub fn winning_moves(&self) -> Verdict<Automaton> {
        let GameAutomata { reader, here, there, .. } = &self.game;
        store(&self.winning()?, &[&self.parameters, *here, &there[..self.own_tracks]].concat(), reader.builder)
    }

    /// Whether the move to `target` is legal and leads to a lost position, wherever there is such a move.
    pub fn is_winning_move(&self, target: &[String]) -> Verdict<bool> {
        let (GameAutomata { reader, here, there, .. }, builder) = (&self.game, self.game.reader.builder);
        ensure!(matches!(self.law, Law::Losing(_)), "only a law of P-positions has a winning move");
        let target = target.iter().map(|text| expression(self.rules, text, builder.context));
        let (target, winning) = (target.collect::<Verdict<Vec<_>>>()?, self.winning()?);
        let chosen = reader.provided(&winning, || {
            reader.with_values(&target, &reader.at(here), &mut |own| reader.equal(own, &reader.at(there).position))
        })?;
        Ok(builder.is_same(&builder.exists(there, &chosen)?, &builder.exists(there, &winning)?)?)
    }
}

/// The machine on these tracks, for some numbers on the others.
fn store(machine: &Machine, tracks: &[Track], builder: AutomatonBuilder<'_>) -> Verdict<Automaton> {
    let others = builder.tracks(machine.mask & !builder.mask(tracks));
    let machine = builder.widened(&builder.exists(&others, machine)?, builder.mask(tracks))?;
    let digits = |letter| String::from_iter(tracks.iter().map(|&track| format!("{:x}", builder.digit(letter, track))));
    let state = |state: &MachineState| State {
        accepts: state.accepts,
        edges: state.edges.iter().map(|&(letter, target)| (digits(letter), target)).collect(),
    };
    Ok(Automaton { tracks: tracks.len(), states: machine.states.iter().map(state).collect() })
}
