//! What a description says, as logic: where it would be wrong about an automaton.

use mexly_check::Formula;
use mexly_check::automatic::{ArithmeticPeriod, Case, Description, LastDigits, PositionSet, ValueFormula, index_game};
use mexly_context::Result;
use mexly_rules::{Expr, Relation, Rules};

use crate::automata::{Digits, Linear, Logic};
use crate::automatic::{Bindings, Candidate, GameLogic, Translation, Translator, define};

impl GameLogic<'_> {
    /// Formulas that nothing satisfies if the description is true of the candidate.
    pub fn misdescribed(&self, candidate: &Candidate, description: &Description<Formula>) -> Translation<Vec<Logic>> {
        let mut errors = Vec::from_iter(description.period.iter().map(|period| self.breaks(candidate, period)));
        let misplaced = |formula| self.differences(&self.is_losing(candidate), formula);
        errors.extend(description.losing.as_ref().map(misplaced).transpose()?);
        match &description.values {
            None => {}
            Some(ValueFormula::Expression(text)) => errors.push(self.other_values(candidate, &text.text)?),
            Some(ValueFormula::Classes(classes)) => {
                for (value, class) in classes.iter().enumerate() {
                    errors.push(self.differences(&self.has_constant_value(candidate, value), class)?);
                }
                errors.push(self.values_from(candidate, classes.len()));
            }
        }
        Ok(errors)
    }

    pub(super) fn differences(&self, set: &Logic, formula: &PositionSet<impl AsRef<str>>) -> Translation<Logic> {
        Ok(self.members(formula)?.differs_from(set.clone()))
    }

    pub(super) fn members(&self, formula: &PositionSet<impl AsRef<str>>) -> Translation<Logic> {
        let stated = match formula {
            PositionSet::Cases(cases) => self.translator.guarded(|| {
                // A case is tested only where the earlier ones fail.
                Translator::either(cases, |case| {
                    self.case(case).inspect(|holds| self.translator.assume(!holds.clone()))
                })
            })?,
            PositionSet::Families { families, mirrored } => self.families(families, *mirrored)?,
        };
        Ok(self.named(&format!("stated{}", self.translator.var()), stated & self.domain.clone()))
    }

    /// The members of mirrored families that have the larger heap first.
    pub(super) fn unsorted(&self, formula: &PositionSet) -> Translation<Logic> {
        let PositionSet::Families { families, mirrored: true } = formula else { return Ok(Logic::Truth(false)) };
        Ok(self.families(families, false)? & Logic::less(&Linear::var(self.here[1]), &Linear::var(self.here[0])))
    }

    pub(super) fn other_values(&self, candidate: &Candidate, text: &str) -> Translation<Logic> {
        Ok(self.graph(candidate) & !self.stated_value(&self.expression(self.rules, text)?, candidate.coding)?)
    }

    pub(super) fn breaks(&self, candidate: &Candidate, period: &ArithmeticPeriod) -> Logic {
        let (heap, later) = (Linear::var(self.here[0]), [self.translator.var(), self.translator.var()]);
        let predicted = [heap.plus(period.period), Linear::var(self.value).plus(period.saltus)];
        let holds = Logic::all_equal(&Linear::vars(&later), &predicted) & candidate.has_value(&later[..1], later[1]);
        self.graph(candidate) & Logic::at_most(&Linear::int(period.preperiod), &heap) & !holds.for_some(&later)
    }

    pub(super) fn expression(&self, names: &Rules, text: impl AsRef<str>) -> Result<Expr> {
        Ok(names.compile_expression(text.as_ref(), "formula", &[], self.engine.context)?.term)
    }

    fn families(&self, families: &[Vec<impl AsRef<str>>], mirrored: bool) -> Translation<Logic> {
        let translator = self.translator.restarted();
        let (indexed, here) = (index_game(self.rules, families, self.engine.context)?, Linear::vars(&self.here));
        let members = Translator::either(families, |family| {
            let exprs = family.iter().map(|text| self.expression(&indexed, text)).collect::<Result<Vec<_>>>()?;
            translator.closed(|| {
                let index = Bindings::at(&[translator.var()]);
                translator.of_values(&Vec::from_iter(&exprs), &index, &mut |member| Ok(Logic::all_equal(member, &here)))
            })
        })?;
        let members = define(&format!("families{}", translator.var()), &self.here, members);
        let mirror = mirrored.then(|| members.of(&[self.here[1], self.here[0]]));
        Ok(Logic::any(mirror.into_iter().chain([members.of(&self.here)])))
    }

    fn case(&self, case: &Case<impl AsRef<str>>) -> Translation<Logic> {
        let holds = self.case_as_written(case)?;
        if case.orders.is_empty() {
            return Ok(holds);
        }
        let holds = define(&format!("case{}", self.translator.var()), &self.here, holds);
        let reordered = |order: &Vec<usize>| holds.of(&Vec::from_iter(order.iter().map(|&axis| self.here[axis])));
        Ok(Logic::any(case.orders.iter().map(reordered)))
    }

    fn case_as_written(&self, Case { condition, digits, .. }: &Case<impl AsRef<str>>) -> Translation<Logic> {
        let (translator, bindings) = (self.translator.restarted(), Bindings::at(&self.here));
        let mut holds = Logic::Truth(true);
        if let Some(text) = condition {
            let condition = self.rules.compile_condition(text.as_ref(), "formula", &[], self.engine.context)?;
            holds = translator.condition(&condition.term, &bindings)?;
        }
        let Some(test) = digits else { return Ok(holds) };
        let numbers = match test {
            LastDigits::PlaceAbove { number, .. } | LastDigits::Zeros { number, .. } => std::slice::from_ref(number),
            LastDigits::Shifts { numbers } => numbers,
        };
        let (wholes, place) = (Vec::from_iter(numbers.iter().map(|_| translator.var())), translator.var());
        let compared = |text, relation, var| {
            translator.compared(&self.expression(self.rules, text)?, &bindings, relation, &Linear::var(var))
        };
        let passes = match test {
            LastDigits::PlaceAbove { bound, .. } => compared(bound, Relation::Less, place)?,
            LastDigits::Zeros { odd: true, .. } => !Digits::Place(2).of(&[place]),
            LastDigits::Zeros { odd: false, .. } => Digits::Place(2).of(&[place]),
            LastDigits::Shifts { .. } => Digits::Place(numbers.len() as u32).of(&[place]),
        };
        let are_numbers = numbers.iter().zip(&wholes).map(|(number, &whole)| compared(number, Relation::Equal, whole));
        let are_numbers = Logic::all(are_numbers.collect::<Translation<Vec<_>>>()?);
        let shifts = Logic::all(wholes.windows(2).map(|pair| Digits::Shift.of(pair)));
        let ends_so = Digits::LastPlace.of(&[wholes[0], place]) & passes;
        Ok(holds & (are_numbers & shifts & ends_so).for_some(&[&wholes[..], &[place]].concat()))
    }
}
