//! Proofs by finite automata.
//!
//! The proof offers an automaton for the P-positions or the Grundy values. This module turns the
//! rules into automata of its own, and decides the conditions that only the true answer meets.

mod arithmetic;
mod game;
mod machine;
mod numbers;
mod outcomes;
mod proof;
mod reader;
mod sets;
mod statements;
mod values;
mod wording;

use mexly_context::Context;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Play, Relation, Rules, Ruleset};

use self::game::Game;
pub use self::game::RUNAWAY_LOOP;
use self::machine::{Machine, Shop, Track};
pub use self::proof::{Automaton, Case, Description, Formula, LastDigits, Period, Proof, State, Values};
use self::reader::{Linear, Reader};
use self::statements::Truth;
pub use self::statements::index_game;
pub use self::wording::{Notation, Wording, index_name, index_names};
use crate::{Claim, Failure, ProvedQuantity, Theorem, Verdict, ensure};

pub(crate) fn verify(proof: &Proof, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
    let conventions = rules.conventions();
    ensure!(!conventions.partizan && rules.play != Play::Scoring, "automatic proofs are for impartial games");
    ensure!(rules.row.is_none(), "automatic proofs are for a fixed number of heaps");
    let has_values = proof.about == ProvedQuantity::Values;
    ensure!(!has_values || conventions.has_grundy_values(), "the game has no Grundy values");
    ensure!(claim.is_some() || proof.bounds.is_empty(), "only a claim can be proved within bounds");
    ensure!(claim.is_none() || proof.description == Description::default(), "a claim needs no description");
    let system = Numeration::named(&proof.numeration).ok_or_else(|| Failure::rejected("the numeration is unknown"))?;
    let shop = Shop { system, context };

    let sets = proof.sets.iter().map(|set| Ok((set.tracks, load(set, shop)?))).collect::<Verdict<_>>()?;
    let reader = Reader::new(shop, sets);
    let here = reader.fresh_tracks(rules.coordinates.len())?;
    let value = reader.fresh()?;
    ensure!(proof.automaton.tracks == here.len() + usize::from(has_values), "the automaton has the wrong tracks");
    let automaton = load(&proof.automaton, shop)?;
    let bounded = reader.intersection(&proof.bounds, |&(coordinate, bound)| {
        let track = here.get(coordinate).ok_or_else(|| Failure::rejected("a bound is on no coordinate"))?;
        reader.compare(&Linear::of(*track), Relation::LessOrEqual, &Linear::number(bound))
    })?;

    let game = Game::new(&reader, rules, &here, &bounded)?;
    ensure!(game.takes_multiples() == (proof.multiples > 0), "the lemma on multiples does not fit the rules");
    let ranks = proof.rank.iter().map(|rank| statements::expression(rules, rank, context));
    game.check_termination(&ranks.collect::<Verdict<Vec<_>>>()?)?;
    let losing = if has_values {
        game.check_values(&automaton, value)?;
        statements::with_value(&reader, &automaton, value, 0)?
    } else {
        game.check_outcomes(&automaton, proof.multiples)?;
        automaton.clone()
    };

    let graph = has_values.then_some((&automaton, value));
    let truth = Truth { reader: &reader, rules, here: &here, domain: &game.domain, losing: &losing, graph };
    let (statement, is_vacuous) = if let Some(claim) = claim {
        (claim.sentence("the Grundy value"), truth.check_claim(claim)?.is_empty())
    } else {
        truth.check_description(&proof.description)?;
        let wording = Wording::plain(rules, system);
        (wording.statement(proof.about, &proof.automaton, &proof.description), game.domain.is_empty())
    };
    Ok(Theorem { about: proof.about, statement, is_vacuous })
}

/// Puts a stored automaton on the first tracks, provided that it has every property of a [`Machine`].
fn load(stored: &Automaton, shop: Shop<'_>) -> Verdict<Machine> {
    ensure!(stored.tracks <= shop.capacity() as usize, "an automaton has too many tracks");
    ensure!(!stored.states.is_empty(), "an automaton has no states");
    let tracks = Vec::from_iter(0..stored.tracks as Track);
    let letter = |digits: &str| {
        let digit =
            |(digit, &track): (char, _)| Some(shop.put(digit.to_digit(shop.system.digits().into())? as u8, track));
        digits.chars().zip(&tracks).map(digit).sum::<Option<u64>>().filter(|_| digits.len() == tracks.len())
    };
    let mut states = Vec::new();
    shop.check_size(stored.states.iter().map(|state| 32 + 16 * state.edges.len()).sum())?;
    for state in &stored.states {
        shop.context.check()?;
        let edges = state.edges.iter().map(|(digits, target)| Some((letter(digits)?, *target)));
        let mut edges = edges.collect::<Option<Vec<_>>>().ok_or_else(|| Failure::rejected("an edge has bad digits"))?;
        edges.sort_unstable();
        ensure!(edges.windows(2).all(|pair| pair[0].0 != pair[1].0), "a state has two edges for the same digits");
        ensure!(edges.iter().all(|edge| (edge.1 as usize) < stored.states.len()), "an edge leads to no state");
        states.push(machine::State { accepts: state.accepts, edges });
    }
    let given = Machine { mask: shop.mask(&tracks), states };
    ensure!(given.is_empty() || given.states[0].edges.first() == Some(&(0, 0)), "an automaton minds leading zeros");
    let valid = shop.widened(&Machine::constant(true), given.mask)?;
    ensure!(shop.is_within(&given, &valid)?, "an automaton accepts digits that are no numeral");
    let minimal = shop.and(&given, &valid)?;
    ensure!(minimal.states.len() == given.states.len(), "an automaton is not minimal");
    Ok(minimal)
}
