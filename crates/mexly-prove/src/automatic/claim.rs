//! A user's own conjecture, compared with a proved automaton or refuted at its first fault.

use mexly_check::automatic::ValueCoding;
use mexly_check::{Claim, Conjecture, ProvedQuantity};
use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_rules::{Cond, Position, Requirement, Rules};

use super::UnsupportedSyntax::Always;
use super::faults::Candidate;
use super::model::{GameLogic, define, within};
use super::translate::{Bindings, Translation};
use crate::automata::{Dfa, Linear, Logic, Var};

/// A claim that keeps a coordinate this small is tried on that part of the game alone.
const LARGEST_BOUND: u32 = 64;
/// The largest value that a claim may ask about, if values are written as ones.
const MOST_ONES: u64 = 1024;

/// A claim in one model's variables.
pub struct Claimed {
    pub losing: Option<Logic>,
    /// The Grundy value that `losing` is about, if that is not 0.
    grundy: Option<u64>,
    /// Relates the position to the code of its claimed value.
    value: Option<Logic>,
    /// A candidate must write its values in this way, to be compared with the claim.
    pub coding: ValueCoding,
    pub scope: Logic,
}

/// Why the claim fails at `position`, and a claim of what is true there, for the checker to confirm.
pub fn refutation(
    claim: &Conjecture,
    model: &GameLogic<'_>,
    candidate: &Candidate,
    position: &Position,
) -> Result<(String, Claim)> {
    let GameLogic { rules, engine, .. } = *model;
    let dfa = engine.automaton_of(&candidate.automaton)?;
    let value = if candidate.about == ProvedQuantity::Values { candidate.value_at(engine, position)? } else { None };
    let loses = value.as_ref().map_or_else(|| engine.accepts(dfa, position), Int::is_zero);
    let reason =
        claim.fault_at(rules, position, loses, value.clone().map(|value| ("Grundy value", value)), engine.context)?;
    let place = rules.coordinates.iter().zip(position).map(|(coordinate, n)| format!("{} == {n}", coordinate.name));
    let is_member = claim.grundy.map_or(loses, |wanted| value == Some(wanted.into()));
    let truth = Claim {
        losing: Some(if is_member { "0 == 0" } else { "0 == 1" }.into()),
        value: value.filter(|_| !candidate.is_capped()).map(|value| value.to_string()),
        restriction: Some(Vec::from_iter(place).join(" and ")),
        grundy: claim.grundy,
    };
    Ok((reason.ok_or_else(|| Error::too_large("a counterexample could not be confirmed"))?, truth))
}

impl Claimed {
    pub fn new(claim: &Conjecture, model: &GameLogic<'_>) -> Translation<Self> {
        let (translator, here) = (model.translator.restarted(), &model.here);
        let bindings = Bindings::at(here);
        let condition = |condition: &Option<Cond>, name| {
            let logic = condition.as_ref().map(|condition| translator.condition(condition, &bindings)).transpose()?;
            Translation::Ok(logic.map(|logic| model.named(name, logic)))
        };
        let scope = condition(&claim.restriction, "wherever")?.unwrap_or(Logic::Truth(true)) & model.domain.clone();
        let valued = [here.as_slice(), &[model.value]].concat();
        translator.assuming(&scope, || {
            let (coding, value) = claim.value.as_ref().map(|expr| model.coded_value(expr)).transpose()?.unzip();
            if matches!(coding, Some(ValueCoding::Ones(_))) && claim.grundy > Some(MOST_ONES) {
                return Err(Always("a count of so many digits"));
            }
            Ok(Self {
                coding: coding.or(claim.grundy.map(|value| model.coding_for_class(value))).unwrap_or_default(),
                grundy: claim.grundy,
                losing: condition(&claim.losing, "claimed")?,
                value: value.map(|logic| define("claimedvalue", &valued, logic).of(&valued)),
                scope: scope.clone(),
            })
        })
    }

    /// The claim itself as a candidate for the whole game, if it says enough.
    pub fn candidate(
        &self,
        claim: &Conjecture,
        about: ProvedQuantity,
        model: &GameLogic<'_>,
    ) -> Result<Option<Candidate>> {
        match (about, &self.losing, &claim.value) {
            (ProvedQuantity::Outcomes, Some(losing), _) => {
                let dfa = model.engine.compile_over(&(losing.clone() & model.domain.clone()), &model.here)?;
                Ok(Some(Candidate::new(about, dfa)))
            }
            (ProvedQuantity::Values, _, Some(value)) => {
                model.translator.assuming(&self.scope, || model.value_candidate(value))
            }
            _ => Ok(None),
        }
    }

    /// The positions where the claim disagrees with the candidate.
    pub fn errors(&self, model: &GameLogic<'_>, candidate: &Candidate) -> Logic {
        let class = || match self.grundy {
            Some(value) => model.has_constant_value(candidate, value),
            None => model.is_losing(candidate),
        };
        let losing = self.losing.clone().map(|claimed| claimed.differs_from(class()));
        let value = self.value.clone().map(|claimed| model.graph(candidate) & !claimed);
        self.scope.clone() & Logic::any(losing.into_iter().chain(value)).for_some(&[model.value])
    }

    /// Small bounds that the claim puts on coordinates, if no move leaves them.
    pub fn bounds(&self, model: &GameLogic<'_>) -> Result<Vec<(usize, u32)>> {
        let mut bounds = Vec::new();
        for (axis, &var) in model.here.iter().enumerate() {
            let reach = model.translator.var();
            let passes =
                (self.scope.clone() & Logic::less(&Linear::var(reach), &Linear::var(var))).for_some(&model.here);
            let least_bound = least(model, &!passes, reach)?.and_then(|bound| u32::try_from(bound).ok());
            bounds.extend(least_bound.filter(|&bound| bound <= LARGEST_BOUND).map(|bound| (axis, bound)));
        }
        for (relation, part) in model.steps() {
            let leaves = relation.clone() & within(&bounds, &model.here) & !within(&bounds, part);
            if model.engine.is_satisfiable(&leaves)? {
                return Ok(Vec::new());
            }
        }
        Ok(bounds)
    }
}

/// The least value of `var` with which the formula can be satisfied.
fn least(model: &GameLogic<'_>, logic: &Logic, var: Var) -> Result<Option<Int>> {
    let values = model.engine.compile_over(&logic.clone().hiding(&|other| other != var), &[var])?;
    Ok(model.engine.example(&values).and_then(|mut numbers| numbers.pop()))
}

/// The position with the least sum over the `counted` axes, and of those the first in dictionary order.
pub fn least_position(model: &GameLogic<'_>, positions: Logic, counted: &[bool]) -> Result<Option<Position>> {
    let total = model.translator.var();
    let sum = Linear::sum_of(model.here.iter().zip(counted).filter(|pair| *pair.1).map(|pair| *pair.0));
    let mut positions = model.named("errors", positions) & Logic::equal(&Linear::var(total), &sum);
    let mut numbers = Vec::new();
    for var in [total].into_iter().chain(model.here.iter().copied()) {
        let Some(number) = least(model, &positions, var)? else { return Ok(None) };
        positions = positions & Logic::equal(&Linear::var(var), &Linear::int(number.clone()));
        numbers.push(number);
    }
    Ok(Some(numbers.into_iter().skip(1).collect()))
}

impl GameLogic<'_> {
    /// The rules cut off after the first fault of a candidate for the outcomes, and the candidate as mended there.
    /// That refutes a claim however far out it goes against the rules, and whatever the game does beyond.
    ///
    /// Suppose that no move raises the total of a position. Then the positions up to some total are a game of their
    /// own. Take the least total at which the claim breaks a condition, and reverse the claim at those places. If that
    /// passes for the smaller game, it is the truth there, and any lesser counterexample would lie there too.
    pub fn up_to_first_fault(&self, candidate: &Candidate) -> Result<Option<(Rules, Dfa)>> {
        let (engine, total) = (self.engine, |position: &[Var]| Linear::sum_of(position.iter().copied()));
        for (relation, part) in self.steps() {
            if engine.is_satisfiable(&(relation.clone() & Logic::less(&total(&self.here), &total(part))))? {
                return Ok(None);
            }
        }
        let faults = self.faults(candidate, 0).into_iter().map(|fault| fault.1);
        let faulty = self.named("faulty", Logic::any(faults).hiding(&|var| !self.here.contains(&var)));
        let every_axis = vec![true; self.here.len()];
        let Some(first) = least_position(self, faulty.clone(), &every_axis)? else { return Ok(None) };
        let most: Int = first.iter().sum();
        let is_early = Logic::at_most(&total(&self.here), &Linear::int(most.clone()));
        let mended = engine.compile_over(&(self.is_losing(candidate).differs_from(faulty) & is_early), &self.here)?;

        let sum = Vec::from_iter(self.rules.coordinates.iter().map(|coordinate| coordinate.name.as_str())).join(" + ");
        let condition = self.rules.compile_condition(&format!("{sum} <= {most}"), "bound", &[], engine.context)?.term;
        // The text stays that of the whole game, so no certificate may be made of these rules.
        let mut smaller = self.rules.clone();
        smaller.requirements.push(Requirement { condition, span: Default::default() });
        Ok(Some((smaller, mended)))
    }
}
