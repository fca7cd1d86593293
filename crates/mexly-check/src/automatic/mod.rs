//! Proofs by finite automata.
//!
//! The proof offers an automaton for the P-positions or the Grundy values. This module turns the
//! rules into automata of its own, and decides the conditions that only the true answer meets.

mod argument;
mod arithmetic;
mod blocking;
mod bounding;
mod conditions;
mod counts;
mod exponents;
pub mod family;
mod game;
mod graph;
mod machine;
mod narrowed;
mod numbers;
mod proof;
mod reach;
mod reader;
mod scales;
mod sets;
mod starters;
mod statements;
mod steps;
mod stored;
mod symmetry;

use mexly_context::Context;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Play, Relation, Rules, Ruleset};

pub use self::argument::{Argument, Change, Exit, Reply, Spread};
pub use self::bounding::{
    BoundedRule, LARGEST_MODULUS, Lemma, MOST_FACTORS, MoveBounds, PrimeFactor, Products, SmallerRule, needs_bounds,
};
pub use self::exponents::compared_exponents;
use self::game::GameAutomata;
pub use self::game::RUNAWAY_LOOP;
use self::graph::ValueGraph;
use self::machine::AutomatonBuilder;
pub use self::proof::*;
pub use self::proof::{Automaton, AutomatonProof, State};
use self::reader::{ExprReader, TrackSum};
use self::statements::ProvedAnswer;
pub use self::statements::index_game;
pub use self::steps::{CheckedArgument, Steps};
use self::stored::load;
use crate::{Claim, Failure, ProvedQuantity, Statement, Theorem, Verdict, ensure};

pub(crate) fn verify(
    proof: &AutomatonProof,
    rules: &Rules,
    claim: Option<&Claim>,
    context: &Context,
) -> Verdict<Theorem> {
    let conventions = rules.conventions();
    ensure!(rules.play != Play::Scoring, "automatic proofs are for games without scores");
    ensure!(!conventions.partizan || !conventions.splits, "who wins the parts of a partizan game decides nothing");
    ensure!(conventions.partizan || proof.description.starters.is_none(), "the game is impartial");
    ensure!(rules.row.is_none(), "automatic proofs are for a fixed number of heaps");
    let has_values = proof.about == ProvedQuantity::Values;
    ensure!(!has_values || conventions.has_grundy_values(), "the game has no Grundy values");
    ensure!(claim.is_some() || proof.bounds.is_empty(), "only a claim can be proved within bounds");
    ensure!(claim.is_none() || proof.description == Description::default(), "a claim needs no description");
    ensure!(has_values || proof.coding.is_numeral(), "a proof of outcomes has no values to code");
    // Where the formulas leave something unsaid, the statement holds the automaton, and reads it as numerals.
    let is_stated = claim.is_some() || proof.description.values.is_some();
    ensure!(is_stated || proof.coding.is_numeral(), "coded values need a claim or a formula");
    let system = Numeration::named(&proof.numeration).ok_or_else(|| Failure::rejected("the numeration is unknown"))?;
    let builder = AutomatonBuilder { system, context };

    let turns = conventions.partizan.then(|| family::with_turns(rules));
    let (own, rules) = (rules, turns.as_ref().unwrap_or(rules));
    let sets = proof.sets.iter().map(|set| Ok((set.tracks, load(set, builder)?))).collect::<Verdict<_>>()?;
    let reader = ExprReader::new(builder, sets);
    let here = reader.fresh_tracks(rules.coordinates.len())?;
    let value = reader.fresh()?;
    ensure!(proof.automaton.tracks == here.len() + usize::from(has_values), "the automaton has the wrong tracks");
    let automaton = load(&proof.automaton, builder)?;
    let bounded = reader.intersection(&proof.bounds, |&(coordinate, bound)| {
        let track = here.get(coordinate).ok_or_else(|| Failure::rejected("a bound is on no coordinate"))?;
        reader.compare(&TrackSum::of(*track), Relation::LessOrEqual, &TrackSum::number(bound))
    })?;

    let ranks = proof.rank.iter().map(|rank| statements::expression(own, rank, context));
    let ranks = ranks.collect::<Verdict<Vec<_>>>()?;
    let is_plain = !has_values && proof.bounds.is_empty() && proof.sets.is_empty() && proof.move_bounds.is_none();
    let game = if is_plain && narrowed::can_be_narrowed(rules, system) {
        GameAutomata::narrowed(&reader, rules, &here, &automaton, &ranks)?
    } else {
        let game = GameAutomata::with_bounds(&reader, rules, &here, &bounded, proof.move_bounds.as_ref())?;
        game.check_termination(&ranks)?;
        game
    };
    ensure!(game.takes_multiples() == (proof.multiples > 0), "the lemma on multiples does not fit the rules");
    let graph = has_values.then_some(ValueGraph { machine: &automaton, track: value, coding: proof.coding });
    let losing = if let Some(graph) = graph {
        game.check_values(graph)?;
        graph.with_value(&reader, 0)?
    } else {
        game.check_outcomes(&automaton, proof.multiples)?;
        automaton.clone()
    };

    let truth = ProvedAnswer { reader: &reader, rules, here: &here, domain: &game.domain, losing: &losing, graph };
    let is_vacuous = match claim {
        _ if conventions.partizan => starters::check(&truth, own, claim, &proof.description)?,
        Some(claim) => truth.check_claim(claim)?.is_empty(),
        None => truth.check_description(&proof.description).map(|()| game.domain.is_empty())?,
    };
    let statement = match claim {
        Some(claim) => Statement::Claim(claim.parsed()?),
        None => Statement::automatic(proof.about, system, &proof.automaton, &proof.description)?,
    };
    Ok(Theorem { about: proof.about, statement, is_vacuous })
}
