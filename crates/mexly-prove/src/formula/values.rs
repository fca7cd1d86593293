//! Describes Grundy values: by an arithmetic period, an expression, or class by class.

use std::collections::BTreeMap;

use mexly_check::automatic::{ArithmeticPeriod, Case, PositionSet, ValueFormula};
use mexly_context::Result;
use mexly_solve::repeat::{Repeat, find_repeat};

use super::Fitter;
use super::terms::{Feature, Point, offset, terms};
use crate::automata::{Linear, Logic};
use crate::automatic::Candidate;

const MOST_CLASSES: usize = 8;
/// An expression may add one of this many constants to its term.
const MOST_OFFSETS: usize = 4;
const LARGEST_MODULUS: i64 = 32;

impl Fitter<'_> {
    /// Small positions, each followed by its value. The extra digit lets values outgrow their heaps.
    fn graph(&self, candidate: &Candidate, length: usize) -> Result<Vec<Point>> {
        let side = Linear::int(self.engine.system.places().nth(length).expect("places go on"));
        let is_small = Logic::all(self.model.here.iter().map(|&var| Logic::less(&Linear::var(var), &side)));
        let graph = self.engine.compile(&(self.model.graph(candidate) & is_small))?;
        let mut points = self.points(&graph, length + 4, 1 << 15)?;
        points.sort_unstable();
        Ok(points)
    }

    pub(super) fn period(&self, candidate: &Candidate) -> Result<Option<ArithmeticPeriod>> {
        if self.model.here.len() > 1 || !self.model.rules.requirements.is_empty() {
            return Ok(None);
        }
        let graph = self.graph(candidate, self.length + 2)?;
        let values = Vec::from_iter(graph.iter().zip(0..).map_while(|(point, n)| (point[0] == n).then_some(point[1])));
        let (rises, third) = (Vec::from_iter(values.windows(2).map(|pair| pair[1] - pair[0])), values.len() / 3);
        let described = |Repeat { preperiod, period }| {
            let first = values.get(..preperiod + period).filter(|_| preperiod.max(period) < third)?;
            let saltus = u32::try_from(values[preperiod + period] - values[preperiod]).ok()?.into();
            Some(ArithmeticPeriod { preperiod: preperiod as u64, period: period as u64, saltus, first: first.into() })
        };
        let found = find_repeat(&rises, |rise| rise as u64, third, 0, || Ok(()))?;
        let Some(period) = found.and_then(described) else { return Ok(None) };
        Ok(self.is_right(Ok(self.model.breaks(candidate, &period)))?.then_some(period))
    }

    /// Classes add little to a period.
    pub(super) fn values(&self, candidate: &Candidate, has_period: bool) -> Result<Option<ValueFormula>> {
        let (graph, size) = (self.graph(candidate, self.length)?, self.model.here.len());
        let terms = terms(self.model.rules, self.engine.system);
        for term in &terms {
            let fits =
                |modulus: &i64| graph.iter().all(|at| (term.value)(&at[..size]).rem_euclid(*modulus) == at[size]);
            let reduced = || (2..=LARGEST_MODULUS).find(fits).map(|modulus| format!("{} % {modulus}", term.operand()));
            if let Some(text) = fits(&i64::MAX).then(|| term.whole()).or_else(reduced)
                && self.is_right(self.model.other_values(candidate, &text))?
            {
                return Ok(Some(ValueFormula::Expression(text)));
            }
        }
        let count = graph.iter().map(|point| point[size] + 1).max().map_or(0, |count| count as usize);
        if count <= MOST_CLASSES && self.is_right(Ok(self.model.values_from(candidate, count)))? {
            let class = |value| self.formula(&self.model.has_constant_value(candidate, value));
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
        let shifted = |by: i64| offset(&if by == 0 || !term.is_xor() { term.whole() } else { term.operand() }, by);
        let Some((&commonest, _)) = counts.iter().max_by_key(|(_, count)| **count) else { return Ok(None) };
        let mut text = shifted(commonest);
        for &by in counts.keys().filter(|&&by| by != commonest) {
            let Ok(is_shifted) = model.is_value(&model.expression(model.rules, shifted(by))?) else { return Ok(None) };
            let set = (model.graph(candidate) & is_shifted).for_some(&[model.value]);
            let fitted = self.cases(&self.engine.compile_over(&set, &model.here)?, &set)?;
            let Some(PositionSet::Cases(cases)) = fitted else { return Ok(None) };
            let conditions =
                cases.into_iter().map(|Case { condition, digits, .. }| condition.filter(|_| digits.is_none()));
            let Some(conditions) = conditions.collect::<Option<Vec<_>>>() else { return Ok(None) };
            text = format!("({} if {} else {text})", shifted(by), conditions.join(" or "));
        }
        Ok(self.is_right(model.other_values(candidate, &text))?.then_some(text))
    }
}
