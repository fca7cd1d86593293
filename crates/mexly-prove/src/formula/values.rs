//! Describes Grundy values: by an arithmetic period, an expression, or class by class.

use std::collections::BTreeMap;

use mexly_check::automatic::{ArithmeticPeriod, Case, PositionSet, ValueFormula};
use mexly_context::Result;
use mexly_solve::repeat::{Repeat, find_repeat};

use super::terms::{Feature, Point, offset, terms};
use super::{Fitter, meaning};
use crate::automata::{Linear, Logic};
use crate::automatic::{Bindings, Candidate};

const MOST_CLASSES: usize = 8;
/// An expression may add one of this many constants to its term.
const MOST_OFFSETS: usize = 4;
const LARGEST_MODULUS: i64 = 32;

impl Fitter<'_> {
    /// Small positions, each followed by its value. The extra digit lets values outgrow their heaps.
    fn graph(&self, candidate: &Candidate, length: usize) -> Result<Vec<Point>> {
        let side = self.engine.system.places().nth(length).expect("places go on");
        let is_small =
            Logic::all(self.model.here.iter().map(|&var| Logic::less(&Linear::var(var), &Linear::int(side.clone()))));
        let graph = self.engine.compile(&(candidate.has_value(&self.model.here, self.model.value) & is_small))?;
        let mut points = self.points(&graph, length + 4, 1 << 15)?;
        points.sort_unstable();
        Ok(points)
    }

    pub(super) fn period(&self, candidate: &Candidate) -> Result<Option<ArithmeticPeriod>> {
        if self.model.here.len() > 1 || !self.model.rules.requirements.is_empty() {
            return Ok(None);
        }
        let graph = self.graph(candidate, self.length + 2)?;
        let values: Vec<i64> =
            graph.iter().zip(0..).map_while(|(point, n)| (point[0] == n).then_some(point[1])).collect();
        let (rises, third) = (Vec::from_iter(values.windows(2).map(|pair| pair[1] - pair[0])), values.len() / 3);
        let described = |Repeat { preperiod, period }| {
            let first = values.get(..preperiod + period).filter(|_| preperiod.max(period) < third)?;
            let saltus = u32::try_from(values[preperiod + period] - values[preperiod]).ok()?.into();
            Some(ArithmeticPeriod { preperiod: preperiod as u64, period: period as u64, saltus, first: first.into() })
        };
        let found = find_repeat(&rises, |rise| rise as u64, third, 0, || Ok(()))?;
        let Some(period) = found.and_then(described) else { return Ok(None) };
        Ok(self.is_right(Ok(meaning::breaks(self.model, candidate, &period)))?.then_some(period))
    }

    /// Classes add little to a period.
    pub(super) fn values(&self, candidate: &Candidate, has_period: bool) -> Result<Option<ValueFormula>> {
        let (graph, size) = (self.graph(candidate, self.length)?, self.model.here.len());
        let terms = terms(self.model.rules, self.engine.system);
        for term in &terms {
            let fits = |modulus: &i64| {
                graph.iter().all(|point| (term.value)(&point[..size]).rem_euclid(*modulus) == point[size])
            };
            let plain = fits(&i64::MAX).then(|| term.whole());
            let text = plain
                .or_else(|| (2..=LARGEST_MODULUS).find(fits).map(|modulus| format!("{} % {modulus}", term.operand())));
            if let Some(text) = text
                && self.is_right(meaning::other_values(self.model, candidate, &text))?
            {
                return Ok(Some(ValueFormula::Expression(text)));
            }
        }
        let count = graph.iter().map(|point| point[size] + 1).max().map_or(0, |count| count as usize);
        if count <= MOST_CLASSES && self.is_right(Ok(meaning::values_from(self.model, candidate, count)))? {
            let class = |value| self.formula(&self.model.has_constant_value(candidate, &self.model.here, value));
            let classes = if has_period { None } else { (0..count).map(class).collect::<Result<_>>()? };
            return Ok(classes.map(ValueFormula::Classes));
        }
        for term in &terms {
            if let Some(text) = self.piecewise(candidate, term, &graph)? {
                return Ok(Some(ValueFormula::Expression(text)));
            }
        }
        Ok(None)
    }

    /// The term plus a constant that depends on conditions.
    fn piecewise(&self, candidate: &Candidate, term: &Feature, graph: &[Point]) -> Result<Option<String>> {
        let (model, mut counts) = (self.model, BTreeMap::new());
        for (value, position) in graph.iter().filter_map(|point| point.split_last()) {
            *counts.entry(value - (term.value)(position)).or_insert(0) += 1;
            if counts.len() > MOST_OFFSETS {
                return Ok(None);
            }
        }
        let shifted =
            |by: i64| if by == 0 || !term.is_xor() { offset(&term.whole(), by) } else { offset(&term.operand(), by) };
        let Some((&commonest, _)) = counts.iter().max_by_key(|(_, count)| **count) else { return Ok(None) };
        let mut text = shifted(commonest);
        for &by in counts.keys().filter(|&&by| by != commonest) {
            let expr = model.rules.compile_expression(&shifted(by), "formula", &[], self.engine.context)?.term;
            let Ok(is_shifted) = model.translator.restarted().equals(&expr, &Bindings::at(&model.here), model.value)
            else {
                return Ok(None);
            };
            let set = (candidate.has_value(&model.here, model.value) & is_shifted).for_some(&[model.value]);
            let Some(PositionSet::Cases(cases)) = self.cases(&self.engine.compile_over(&set, &model.here)?, &set)?
            else {
                return Ok(None);
            };
            let conditions = cases.into_iter().map(|Case { condition, digits }| condition.filter(|_| digits.is_none()));
            let Some(conditions) = conditions.collect::<Option<Vec<_>>>() else { return Ok(None) };
            text = format!("({} if {} else {text})", shifted(by), conditions.join(" or "));
        }
        Ok(self.is_right(meaning::other_values(model, candidate, &text))?.then_some(text))
    }
}
