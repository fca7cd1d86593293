//! Puts a candidate to the test.

use mexly_context::Result;

use super::bounding::{size_of_fault, test_within_bounds};
use super::faults::LARGE_VALUES;
use super::systems::TranslatedGoal;
pub use super::test_result::{Lemmas, TestResult};
use super::{Candidate, GameLogic};
use crate::automata::DfaBuilder;
use crate::fit::Fitted;
use crate::limits::limit_reached;

/// A wrong automaton blows up far more often than a right one, so one that is in doubt gets only
/// this many bytes for each construction, and a few more for each edge of the moves' automata.
const BASE_ALLOWANCE: usize = 1 << 20;
const ALLOWANCE_PER_EDGE: usize = 128;
const GUESSED_ALLOWANCE: usize = 32 << 20;
/// The largest K tried in the lemma for moves like Euclid's.
const MOST_MULTIPLES: u8 = 5;

/// How much a guess is believed, and so how much its test may cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Not worth the moves' automata, if those are large.
    Doubtful,
    Promising,
    /// Gets all the memory, and its least counterexample is looked for.
    Full,
}

/// A candidate that meets the conditions of a proof.
pub struct Passed<'a> {
    pub setting: &'a TranslatedGoal<'a>,
    pub candidate: Candidate,
    pub lemmas: Lemmas,
    /// The one that it was made from.
    pub formula: Option<Fitted>,
}

pub fn test(model: &GameLogic<'_>, candidate: &Candidate, trust: Trust) -> Result<TestResult> {
    if !model.lemmas().is_empty() {
        return test_within_bounds(model, candidate);
    }
    let undecided = |obstacle: &str| TestResult::Undecided(Some(obstacle.into()));
    let context = model.engine.context.share(1, 2);
    let full = DfaBuilder::new(model.engine.system, &context);
    let decide = || {
        let for_moves = if trust == Trust::Doubtful { DfaBuilder { allowance: BASE_ALLOWANCE, ..full } } else { full };
        // Outside the classical systems, the moves are never compiled alone.
        let (moves, base) =
            if full.system.is_classical() { (&model.moves[..], BASE_ALLOWANCE) } else { (&[][..], GUESSED_ALLOWANCE) };
        let edges = moves.iter().map(|moves| Ok(for_moves.compile(&moves.relation)?.edge_count()));
        let allowance = (base + ALLOWANCE_PER_EDGE * edges.sum::<Result<usize>>()?).min(full.allowance);
        let engine = if trust == Trust::Full { full } else { DfaBuilder { allowance, ..full } };
        for fault in model.translator.orbits.borrow().iter().flat_map(|orbit| &orbit.faults) {
            if full.is_satisfiable(fault)? {
                return Ok(undecided("The automaton that was learned for a recurrence is wrong."));
            }
        }
        for multiples in if model.takes_multiples() { 2..=MOST_MULTIPLES } else { 0..=0 } {
            let faults = model.faults(candidate, multiples);
            // This one is a limit of the method, and the others mean nothing beside it.
            if let Some((_, large)) = faults.iter().find(|fault| fault.0 == LARGE_VALUES)
                && engine.is_satisfiable(large)?
            {
                return Ok(undecided("The nim-sum of large values can be read only in base 2."));
            }
            let mut sizes = faults.iter().filter_map(|fault| size_of_fault(model, engine, &fault.1).transpose());
            match sizes.next().transpose()? {
                None => return Ok(TestResult::Passed(Lemmas { multiples, move_bounds: model.move_bounds.clone() })),
                Some(_) if model.takes_multiples() => {}
                Some(first) if trust < Trust::Full => return Ok(TestResult::WrongAt(first)),
                Some(first) => {
                    return Ok(TestResult::WrongAt(sizes.map(|size| size.unwrap_or(0)).fold(first, u64::min)));
                }
            }
        }
        let obstacle = "A move multiplies two variables, and the lemma that avoids the product does not apply.";
        Ok(undecided(obstacle))
    };
    decide().or_else(|error| limit_reached(error, &context).map(|limit| undecided(&limit)))
}
