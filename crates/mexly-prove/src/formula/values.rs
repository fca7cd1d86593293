//! Describes Grundy values: by an arithmetic period, an expression, or class by class.

use mexly_check::ProvedQuantity;
use mexly_check::automatic::{ArithmeticPeriod, PositionSet, ValueCoding, ValueFormula};
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_solve::repeat::{Repeat, find_repeat};

use super::{Fitter, Point};
use crate::automata::{Linear, Logic};
use crate::automatic::Candidate;
use crate::fit::{self, Data};

const MOST_CLASSES: usize = 8;
/// A period is looked for among at least this many values.
const LISTED_VALUES: u32 = 4096;

impl Fitter<'_> {
    /// Small heaps, each followed by its value. The extra digits let values outgrow their heaps.
    fn graph(&self, candidate: &Candidate) -> Result<Vec<Point>> {
        let length = self.engine.system.places().take_while(|place| *place < LISTED_VALUES.into()).count();
        let is_small = Logic::less(&Linear::var(self.model.here[0]), &Linear::int(LISTED_VALUES));
        let graph = self.engine.compile(&(self.model.graph(candidate) & is_small))?;
        let mut points = self.points(&graph, length + 4, LISTED_VALUES as usize)?;
        points.sort_unstable();
        Ok(points)
    }

    pub(super) fn period(&self, candidate: &Candidate) -> Result<Option<ArithmeticPeriod>> {
        if self.model.here.len() > 1
            || candidate.coding != ValueCoding::Numeral
            || !self.model.rules.requirements.is_empty()
        {
            return Ok(None);
        }
        let graph = self.graph(candidate)?;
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

    pub(super) fn expression(&self, candidate: &Candidate) -> Result<Option<String>> {
        let Self { model, engine, vocabulary, .. } = self;
        let fit = |data: &Data, depth, budget: &Context| {
            Ok(fit::values(vocabulary, data, depth, budget)?.map(|term| vocabulary.term(&term)))
        };
        let label = |position: &[Int]| candidate.value_at(*engine, position);
        self.corrected(|| self.table(ProvedQuantity::Values), fit, |text| model.other_values(candidate, text), label)
    }

    /// A formula for each value, if they are few. `zeros` is the first.
    pub(super) fn classes(&self, candidate: &Candidate, zeros: &PositionSet) -> Result<Option<ValueFormula>> {
        for count in 1..=MOST_CLASSES {
            if self.is_right(Ok(self.model.values_from(candidate, count)))? {
                let set = |value| self.model.has_constant_value(candidate, value);
                let class = |value| self.formula(&set(value), Some(value as i32), None);
                let classes = [Ok(Some(zeros.clone()))].into_iter().chain((1..count).map(class));
                return Ok(classes.collect::<Result<Option<_>>>()?.map(ValueFormula::Classes));
            }
        }
        Ok(None)
    }
}
