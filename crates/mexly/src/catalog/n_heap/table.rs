//! Tables of outcomes, from the layers.

use mexly_check::layers::is_n_heap_wythoff;
use mexly_context::{Cause, Context, Result};
use mexly_prove::layers::for_each_p_position;
use mexly_rules::Ruleset;
use mexly_solve::resume::in_parts;
use mexly_solve::table::{Axis, Cells, Kernel, Plan, Quantity, Region, Sink, Totals};

/// Cells sent to a sink at a time.
const BATCH: usize = 1 << 16;

/// A [`Plan`] for any game, which also knows the layers. They cannot be one of the planner's own
/// kernels, because they live with the prover.
pub enum TablePlan<'a> {
    Planned(Plan<'a>),
    Layers {
        /// Where the P-positions come in the region's stream, in order.
        losing: Vec<u128>,
        cell_count: u128,
    },
}

impl<'a> TablePlan<'a> {
    pub fn new(ruleset: &'a dyn Ruleset, region: &Region, want: Quantity, context: &Context) -> Result<Self> {
        let last = |axis: &Axis| if let Axis::Range { last, .. } = *axis { Some(last) } else { None };
        let lasts = region.axes.iter().map(last).collect::<Option<Vec<u64>>>().unwrap_or_default();
        if want != Quantity::Outcomes || lasts.len() < 2 || !ruleset.rules().is_some_and(is_n_heap_wythoff) {
            return Plan::new(ruleset, region, want, context).map(Self::Planned);
        }
        let mut losing = Vec::new();
        match for_each_p_position(&lasts, &in_parts(ruleset, context)?, |heaps| losing.extend(region.index_of(heaps))) {
            // Many small heaps have too many layers, but few positions once they are sorted.
            Err(error) if matches!(error.cause(), Some(Cause::Size(_))) => {
                return Plan::new(ruleset, region, want, context).map(Self::Planned);
            }
            result => result?,
        }
        losing.sort_unstable();
        Ok(Self::Layers { losing, cell_count: region.cell_count() })
    }

    pub fn stream(&self, sink: &mut Sink<'_>, context: &Context) -> Result<Kernel> {
        let (mut losing, cell_count) = match self {
            Self::Planned(plan) => return plan.stream(sink, context),
            Self::Layers { losing, cell_count } => (losing.iter().peekable(), *cell_count),
        };
        for start in (0..cell_count).step_by(BATCH) {
            context.check()?;
            let len = (cell_count - start).min(BATCH as u128);
            let mut words = vec![0u64; (len as usize).div_ceil(64)];
            while let Some(index) = losing.next_if(|&index| index - start < len) {
                words[(index - start) as usize / 64] |= 1 << (index % 64);
            }
            sink(Cells::Losing { words: &words, len: len as usize })?;
        }
        Ok(Kernel::Layers)
    }

    pub fn totals(&self, context: &Context) -> Result<(Totals, Kernel)> {
        match self {
            Self::Planned(plan) => plan.totals(context),
            Self::Layers { losing, cell_count } => {
                let totals = Totals { positions: *cell_count, p_positions: losing.len() as u128, ..Totals::default() };
                Ok((totals, Kernel::Layers))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Settings};

    #[test]
    fn layers_fill_a_table_as_the_plain_solver_does() {
        let context = Context::default();
        let game = Game::new("n-heap-wythoff", Settings::default(), &context).unwrap();
        for ranges in [&[(0, 12), (0, 20)][..], &[(2, 11), (0, 9), (1, 4)], &[(1, 2), (0, 6), (3, 3), (0, 5)]] {
            let region = Region { axes: ranges.iter().map(|&(first, last)| Axis::Range { first, last }).collect() };
            let plain =
                Plan::with_kernel(Kernel::Plain, game.ruleset(), &region, Quantity::Outcomes, &context).unwrap();
            let layered = TablePlan::new(game.ruleset(), &region, Quantity::Outcomes, &context).unwrap();
            let [expected, found] = [TablePlan::Planned(plain.unwrap()), layered].map(|plan| {
                let mut losing = Vec::new();
                let mut keep = |cells: Cells<'_>| {
                    losing.extend(cells.iter().map(|cell| cell.is_losing()));
                    Ok(())
                };
                let kernel = plan.stream(&mut keep, &context).unwrap();
                (kernel, losing, plan.totals(&context).unwrap().0.p_positions)
            });
            assert_eq!(found, (Kernel::Layers, expected.1, expected.2));
        }
    }
}
