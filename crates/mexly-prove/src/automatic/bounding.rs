//! Chooses the bounds on moves that automata cannot read, so that they prove a candidate.

use mexly_check::ProvedQuantity;
use mexly_check::automatic::{LARGEST_MODULUS, Lemma, MOST_FACTORS, MoveBounds, PrimeFactor, Products};
use mexly_context::{Result, Work};
use mexly_numbers::Int;
use mexly_numbers::integer::{gcd, is_prime};
use mexly_rules::{Expr, Node, Operator};

use super::UnsupportedSyntax::Limit;
use super::faults::LARGE_VALUES;
use super::test_result::{Lemmas, TestResult};
use super::{Candidate, GameLogic};
use crate::automata::{DfaBuilder, Logic};
use crate::limits::within_reach;

/// What the rules are first read with. Every later choice is at least as close.
pub const LOOSEST: MoveBounds = MoveBounds { listed: 4, ratio: 2, modulus: 1, prime: None, factors: Vec::new() };

/// For one choice, and for all. A game without a pattern should not wait for these.
const EFFORTS: [Work; 2] = [Work::millis(600), Work::millis(1500)];
/// The bytes that one construction may take.
const ALLOWANCE: usize = 16 << 20;
/// A candidate's period is looked for among so many heaps from there on.
const PERIOD_SEEN_IN: (u32, u32) = (3 * LARGEST_MODULUS, 1000);

const RECURRENCE: &str = "recurrence";

/// How far one choice of bounds gets.
#[derive(PartialEq)]
enum Reach {
    /// The candidate is wrong, with heaps of this size, whatever the moves between the bounds are.
    Refutation(u64),
    Nowhere,
    /// It lacks only some winning moves.
    Halfway,
    Proof,
}

pub fn test_within_bounds(model: &GameLogic<'_>, candidate: &Candidate) -> Result<TestResult> {
    let is_patient = model.engine.context.is_patient();
    let [for_one, for_all] = EFFORTS.map(|effort| if is_patient { effort * 20 } else { effort });
    let context = model.engine.context.share(1, 2).with_work_limit(for_all);
    let reach = |bounds: &MoveBounds| {
        let context = context.clone().with_work_limit(for_one);
        let engine = DfaBuilder::new(model.engine.system, &context);
        let engine = DfaBuilder { allowance: engine.allowance.min(ALLOWANCE), ..engine };
        Result::<_>::Ok(within_reach(reach(model, engine, bounds, candidate))?.unwrap_or(Reach::Nowhere))
    };
    for bounds in choices(model, candidate)? {
        let found = match reach(&bounds)? {
            Reach::Proof => Some(bounds),
            Reach::Refutation(size) => return Ok(TestResult::WrongAt(size)),
            Reach::Halfway if model.lemmas().contains(&Lemma::Divisor) => with_factors(model, bounds, reach)?,
            Reach::Halfway | Reach::Nowhere => None,
        };
        if found.is_some() {
            return Ok(TestResult::Passed(Lemmas { multiples: 0, move_bounds: found }));
        }
    }
    Ok(TestResult::Undecided(None))
}

fn reach(model: &GameLogic<'_>, engine: DfaBuilder<'_>, bounds: &MoveBounds, candidate: &Candidate) -> Result<Reach> {
    let mut model = match GameLogic::bounded(model.rules, engine, &model.bounds, Some(bounds)) {
        Err((Limit(error), _)) => return Err(error),
        Err(_) => return Ok(Reach::Nowhere),
        Ok(model) => model,
    };
    let first_fault = |model: &GameLogic<'_>| {
        let orbits = Vec::from_iter(model.translator.orbits.borrow().iter().flat_map(|orbit| orbit.faults.clone()));
        let mut faults = orbits.into_iter().map(|fault| (RECURRENCE, fault)).chain(model.faults(candidate, 0));
        let found = |(name, fault)| size_of_fault(model, engine, &fault).map(|size| Some(name).zip(size)).transpose();
        faults.find_map(found).transpose()
    };
    let Some((fault, _)) = first_fault(&model)? else { return Ok(Reach::Proof) };
    // With the bounds swapped, each fault is one of the true game.
    for moves in model.moves.iter_mut().filter(|moves| !moves.lemmas.is_empty()) {
        moves.sure.truncate(1);
        std::mem::swap(&mut moves.relation, &mut moves.sure[0].relation);
    }
    Ok(match first_fault(&model)? {
        Some((RECURRENCE | LARGE_VALUES, _)) => Reach::Nowhere,
        Some((_, size)) => Reach::Refutation(size),
        None if matches!(fault, "stuck" | "unanswered") => Reach::Halfway,
        None => Reach::Nowhere,
    })
}

/// The largest heap of a small position that has the fault, if any has.
pub fn size_of_fault(model: &GameLogic<'_>, engine: DfaBuilder<'_>, fault: &Logic) -> Result<Option<u64>> {
    let example = engine.example(&engine.compile(fault)?);
    let largest = example.map(|numbers| numbers.into_iter().take(model.here.len()).max().unwrap_or_default());
    Ok(largest.map(|largest| u64::try_from(largest).unwrap_or(u64::MAX)))
}

/// The same bounds, with as few prime factors as complete the proof.
fn with_factors(
    model: &GameLogic<'_>,
    bounds: MoveBounds,
    reach: impl Fn(&MoveBounds) -> Result<Reach>,
) -> Result<Option<MoveBounds>> {
    let mut sets = Vec::from_iter([1].into_iter().chain(bounds.prime).map(Products::PowersOf));
    for modulus in (3..=bounds.modulus).filter(|&each| bounds.modulus.is_multiple_of(each)) {
        let units = || (1..modulus).filter(|&each| gcd(&each.into(), &modulus.into()).is_one());
        for group in [vec![1], vec![1, modulus - 1]] {
            let remainders = Vec::from_iter(units().filter(|unit| !group.contains(unit)));
            sets.extend((!remainders.is_empty()).then_some(Products::Avoiding { modulus, remainders }));
        }
    }
    let of_each = |outside: &Products| {
        Vec::from_iter((0..model.here.len()).map(|coordinate| PrimeFactor { coordinate, outside: outside.clone() }))
    };
    let mut bounds = MoveBounds { factors: sets.iter().flat_map(of_each).take(MOST_FACTORS).collect(), ..bounds };
    if reach(&bounds)? != Reach::Proof {
        return Ok(None);
    }
    for index in (0..bounds.factors.len()).rev() {
        let mut fewer = bounds.clone();
        fewer.factors.remove(index);
        if !fewer.factors.is_empty() && reach(&fewer)? == Reach::Proof {
            bounds = fewer;
        }
    }
    Ok(Some(bounds))
}

/// Ever closer bounds, around the candidate's period and the moduli of the rules.
fn choices(model: &GameLogic<'_>, candidate: &Candidate) -> Result<Vec<MoveBounds>> {
    let period = period(model, candidate)?;
    let base = model.engine.system.base().map(u32::from);
    let modulus_of = |node| match node {
        Node::Expr(Expr::Binary(Operator::Remainder | Operator::Gcd, a, b)) => b.constant().or(a.constant()),
        _ => None,
    };
    let nodes = model.rules.moves.iter().flat_map(Node::parts_of).flat_map(Node::descendants);
    let own = nodes.filter_map(modulus_of).filter_map(|modulus| u32::try_from(modulus).ok());
    let least = period.or(base).unwrap_or(2);
    let with_own = own.fold(least, common_multiple);
    // What has no period may go by the powers of the base.
    let prime = base.filter(|&base| is_prime(base.into()));
    let needed = prime.filter(|_| period.is_none());
    let wider = common_multiple(common_multiple(with_own, 2), 3);
    let mut choices = Vec::from(
        [
            (least + 1, 2, least, needed),
            (2 * with_own + 8, 4, with_own, needed),
            (64, 6, wider, needed),
            (64, 6, common_multiple(with_own, 4), prime),
            (256, 12, common_multiple(common_multiple(wider, 4), 5), needed),
        ]
        .map(|(listed, ratio, modulus, prime)| MoveBounds {
            listed: listed.max(4),
            ratio,
            modulus,
            prime,
            ..LOOSEST
        }),
    );
    choices.dedup();
    Ok(choices)
}

/// The least, or `first` if that is too large for a modulus.
fn common_multiple(first: u32, second: u32) -> u32 {
    let mut multiples = (first..=LARGEST_MODULUS).step_by(first as usize);
    multiples.find(|multiple| multiple.is_multiple_of(second)).unwrap_or(first)
}

/// A period that the candidate seems to have far along each axis, while the other heaps are small.
fn period(model: &GameLogic<'_>, candidate: &Candidate) -> Result<Option<u32>> {
    let (engine, (length, start)) = (model.engine, PERIOD_SEEN_IN);
    let (dfa, mut lines) = (engine.automaton_of(&candidate.automaton)?, Vec::new());
    for (axis, others) in (0..model.here.len()).flat_map(|axis| (0..model.here.len().min(3)).map(move |it| (axis, it)))
    {
        let mut position = vec![Int::from(others); model.here.len()];
        let at = |heap: u32| {
            position[axis] = heap.into();
            match candidate.about {
                ProvedQuantity::Outcomes => Ok(engine.accepts(dfa, &position).then_some(Int::ZERO)),
                ProvedQuantity::Values => engine.value_at(dfa, &position),
            }
        };
        lines.push((start..start + length).map(at).collect::<Result<Vec<_>>>()?);
    }
    let repeats =
        |&period: &u32| lines.iter().all(|line| line.iter().zip(&line[period as usize..]).all(|(a, b)| a == b));
    Ok((1..=LARGEST_MODULUS).find(repeats))
}
