//! What a description says, as logic: where it would be wrong about an automaton.

use mexly_check::Formula;
use mexly_check::automatic::{ArithmeticPeriod, Case, Description, LastDigits, PositionSet, ValueFormula, index_game};
use mexly_rules::{Expr, Relation, Rules};

use crate::automata::{Digits, Linear, Logic};
use crate::automatic::{Bindings, Candidate, GameLogic, Translation, define};

/// Formulas that nothing satisfies if the description is true of the candidate.
pub(crate) fn misdescribed(
    model: &GameLogic<'_>,
    candidate: &Candidate,
    description: &Description<Formula>,
) -> Translation<Vec<Logic>> {
    let mut errors = Vec::from_iter(description.period.iter().map(|period| breaks(model, candidate, period)));
    if let Some(formula) = &description.losing {
        errors.push(differences(model, &model.is_losing(candidate, &model.here), formula)?);
    }
    match &description.values {
        None => {}
        Some(ValueFormula::Expression(text)) => errors.push(other_values(model, candidate, text)?),
        Some(ValueFormula::Classes(classes)) => {
            for (value, class) in classes.iter().enumerate() {
                errors.push(differences(model, &model.has_constant_value(candidate, &model.here, value), class)?);
            }
            errors.push(values_from(model, candidate, classes.len()));
        }
    }
    Ok(errors)
}

pub fn differences(model: &GameLogic<'_>, set: &Logic, formula: &PositionSet<impl AsRef<str>>) -> Translation<Logic> {
    Ok(members(model, formula)?.differs_from(set.clone()))
}

pub fn members(model: &GameLogic<'_>, formula: &PositionSet<impl AsRef<str>>) -> Translation<Logic> {
    let stated = match formula {
        PositionSet::Cases(cases) => {
            Logic::any(cases.iter().map(|each| case(model, each)).collect::<Translation<Vec<_>>>()?)
        }
        PositionSet::Families { families: listed, mirrored } => families(model, listed, *mirrored)?,
    };
    let name = format!("stated{}", model.translator.var());
    Ok(model.named(&name, stated & model.domain.clone()))
}

pub fn other_values(model: &GameLogic<'_>, candidate: &Candidate, text: impl AsRef<str>) -> Translation<Logic> {
    let stated = model.translator.restarted().equals(
        &expression(model, model.rules, text)?,
        &Bindings::at(&model.here),
        model.value,
    )?;
    Ok(candidate.has_value(&model.here, model.value) & !stated)
}

pub fn values_from(model: &GameLogic<'_>, candidate: &Candidate, least: usize) -> Logic {
    candidate.has_value(&model.here, model.value) & Logic::at_most(&Linear::int(least), &Linear::var(model.value))
}

pub fn breaks(model: &GameLogic<'_>, candidate: &Candidate, period: &ArithmeticPeriod) -> Logic {
    let (heap, later) = (Linear::var(model.here[0]), [model.translator.var(), model.translator.var()]);
    let predicted = [&heap + &Linear::int(period.period), &Linear::var(model.value) + &Linear::int(period.saltus)];
    let holds_later = Logic::all_equal(&Linear::vars(&later), &predicted) & candidate.has_value(&later[..1], later[1]);
    candidate.has_value(&model.here, model.value)
        & Logic::at_most(&Linear::int(period.preperiod), &heap)
        & !holds_later.for_some(&later)
}

fn expression(model: &GameLogic<'_>, names: &Rules, text: impl AsRef<str>) -> Translation<Expr> {
    Ok(names.compile_expression(text.as_ref(), "formula", &[], model.engine.context)?.term)
}

fn families(model: &GameLogic<'_>, families: &[Vec<impl AsRef<str>>], mirrored: bool) -> Translation<Logic> {
    let (translator, indexed) =
        (model.translator.restarted(), index_game(model.rules, families, model.engine.context)?);
    let mut members = Logic::Truth(false);
    for family in families {
        let exprs = family.iter().map(|text| expression(model, &indexed, text)).collect::<Translation<Vec<_>>>()?;
        members = members
            | translator.closed(|| {
                let index = Bindings::at(&[translator.var()]);
                translator
                    .of_values(&exprs, &index, &mut |member| Ok(Logic::all_equal(member, &Linear::vars(&model.here))))
            })?;
    }
    let members = define(&format!("families{}", translator.var()), &model.here, members);
    let mirror = mirrored.then(|| members.of(&[model.here[1], model.here[0]]));
    Ok(Logic::any(mirror.into_iter().chain([members.of(&model.here)])))
}

fn case(model: &GameLogic<'_>, Case { condition, digits }: &Case<impl AsRef<str>>) -> Translation<Logic> {
    let (translator, bindings) = (model.translator.restarted(), Bindings::at(&model.here));
    let mut holds = Logic::Truth(true);
    if let Some(text) = condition {
        holds = translator.condition(
            &model.rules.compile_condition(text.as_ref(), "formula", &[], model.engine.context)?.term,
            &bindings,
        )?;
    }
    let Some(test @ (LastDigits::PlaceAbove { number, .. } | LastDigits::Zeros { number, .. })) = digits else {
        return Ok(holds);
    };
    let [whole, place] = [translator.var(), translator.var()];
    let passes = match test {
        LastDigits::PlaceAbove { bound, .. } => translator.compared(
            &expression(model, model.rules, bound)?,
            &bindings,
            Relation::Less,
            &Linear::var(place),
        )?,
        LastDigits::Zeros { odd: true, .. } => !Digits::Place(2).of(&[place]),
        LastDigits::Zeros { odd: false, .. } => Digits::Place(2).of(&[place]),
    };
    let is_number = translator.equals(&expression(model, model.rules, number)?, &bindings, whole)?;
    Ok(holds & (is_number & Digits::LastPlace.of(&[whole, place]) & passes).for_some(&[whole, place]))
}
