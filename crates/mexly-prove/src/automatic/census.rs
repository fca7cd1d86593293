//! Counts and sums over a box of positions, from a proved automaton.

use std::collections::BTreeMap;

use mexly_check::ProvedQuantity;
use mexly_context::Result;
use mexly_numbers::Int;
use mexly_rules::Relation;
use mexly_solve::table::Axis;

use super::{Bindings, Candidate, GameLogic, Translation, UnsupportedSyntax};
use crate::automata::{Linear, Logic, Tally, Var};
use crate::{CountQuery, Counts};

/// Positions are counted by value only when all values are below this.
const MOST_CLASSES: usize = 256;

impl GameLogic<'_> {
    /// `None` if the box leaves the proof's bounds, or if the filter or the sum cannot be translated.
    pub fn count(&self, candidate: &Candidate, census: &CountQuery<'_>) -> Result<Option<Counts>> {
        let range = |(&var, axis): (&Var, &Axis)| match *axis {
            Axis::Range { first, last } => Some((var, first, last)),
            Axis::Fresh => None,
        };
        let limits: Vec<_> = self.here.iter().zip(&census.region.axes).filter_map(range).collect();
        let is_inside = |&(axis, bound): &(usize, u32)| {
            limits.iter().any(|limit| limit.0 == axis as Var && limit.2 <= bound.into())
        };
        let term = self.translator.var();
        let (mut counted, sums) = match self.census_formulas(census, term) {
            Err(UnsupportedSyntax::Limit(error)) => return Err(error),
            Ok(formulas) if self.bounds.iter().all(is_inside) => formulas,
            _ => return Ok(None),
        };
        let losing = self.is_losing(candidate, &self.here);
        if census.p_positions_only {
            counted = counted & losing.clone();
        }
        let counted = self.named("counted", counted);
        let tally = |logic: Logic, summed: Option<Var>| -> Result<Tally> {
            let dfa = self.engine.compile_over(&(counted.clone() & logic), &self.here)?;
            self.engine.tally(&dfa, &limits, summed)
        };
        let mut counts = Counts {
            positions: tally(Logic::Truth(true), None)?.count,
            p_positions: tally(losing, None)?.count,
            ..Counts::default()
        };
        if let Some([gains, losses]) = sums {
            counts.sum = Some(tally(gains, Some(term))?.total - tally(losses, Some(term))?.total);
        }
        if candidate.about == ProvedQuantity::Values {
            let graph = candidate.has_value(&self.here, self.value);
            let Tally { count, total, largest, .. } = tally(graph.clone(), Some(self.value))?;
            if !self
                .engine
                .is_satisfiable(&(graph & Logic::at_most(&Linear::int(MOST_CLASSES), &Linear::var(self.value))))?
            {
                let mut classes = BTreeMap::new();
                for value in (0..MOST_CLASSES).take_while(|&value| Int::from(value) <= largest) {
                    classes.insert(
                        value as u64,
                        tally(self.has_constant_value(candidate, &self.here, value), None)?.count,
                    );
                }
                classes.retain(|_, count| !count.is_zero());
                counts.by_value = Some(classes);
            }
            (counts.max_value, counts.sum_of_values) = ((!count.is_zero()).then_some(largest), Some(total));
        }
        Ok(Some(counts))
    }

    /// The positions to count; and where `term` is the summed expression, and where its negative.
    fn census_formulas(&self, census: &CountQuery<'_>, term: Var) -> Translation<(Logic, Option<[Logic; 2]>)> {
        let (translator, bindings) = (self.translator.restarted(), Bindings::at(&self.here));
        let known_orbits = translator.orbits.borrow().len();
        let mut counted = self.domain.clone();
        for ((coordinate, &var), axis) in self.rules.coordinates.iter().zip(&self.here).zip(&census.region.axes) {
            if *axis == Axis::Fresh {
                let default =
                    coordinate.default.as_ref().ok_or(UnsupportedSyntax::Always("a coordinate without a default"))?;
                counted = counted & translator.equals(default, &bindings, var)?;
            }
        }
        if let Some(filter) = census.filter {
            counted = counted & translator.condition(filter, &bindings)?;
        }
        let signed = |expr, form: Linear| translator.compared(expr, &bindings, Relation::Equal, &form);
        let sums = census
            .sum
            .map(|expr| Translation::Ok([signed(expr, Linear::var(term))?, signed(expr, -&Linear::var(term))?]));
        let sums = sums.transpose()?;
        for fault in translator.orbits.borrow()[known_orbits..].iter().flat_map(|orbit| &orbit.faults) {
            if self.engine.is_satisfiable(fault)? {
                return Err(UnsupportedSyntax::InThisSystem("a recurrence".into()));
            }
        }
        Ok((counted, sums))
    }
}
