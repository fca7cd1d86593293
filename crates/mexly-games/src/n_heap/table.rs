//! Tables of outcomes, from the layers.

use mexly_context::{Result, Work};
use mexly_engine::{Attempt, Basis, CellStream, Cost, RowsQuery};
use mexly_prove::layers::for_each_p_position;
use mexly_solve::table::{Axis, Cells, Totals};

/// Cells sent to a sink at a time.
const BATCH: usize = 1 << 16;

fn lasts(query: RowsQuery<'_>) -> Option<Vec<u64>> {
    let last = |axis: &Axis| if let Axis::Range { last, .. } = *axis { Some(last) } else { None };
    query.region.axes.iter().map(last).collect::<Option<Vec<u64>>>().filter(|lasts| lasts.len() >= 2)
}

/// A step for each row of each layer.
pub fn cost(query: RowsQuery<'_>) -> Option<Cost> {
    let mut lasts = lasts(query)?;
    lasts.sort_unstable();
    lasts.pop();
    Some(Cost::About(lasts.iter().fold(Work(100), |work, &last| work * last.saturating_add(1))))
}

pub fn by_layers(query: RowsQuery<'_>) -> Result<Attempt<CellStream<'_>>> {
    let (RowsQuery { region, context, .. }, Some(lasts)) = (query, lasts(query)) else {
        return Ok(Attempt::Declined);
    };
    // Where the P-positions come in the region's stream.
    let mut losing = Vec::new();
    for_each_p_position(&lasts, context, |heaps| losing.extend(region.index_of(heaps)))?;
    losing.sort_unstable();
    let totals = Totals { positions: region.cell_count(), p_positions: losing.len() as u128, ..Totals::default() };
    let cells = CellStream::new(Basis::Search, "Wythoff layers".into(), move |sink, context| {
        let (mut losing, cell_count) = (losing.iter().peekable(), region.cell_count());
        for start in (0..cell_count).step_by(BATCH) {
            context.check()?;
            let len = (cell_count - start).min(BATCH as u128);
            let mut words = vec![0u64; (len as usize).div_ceil(64)];
            while let Some(index) = losing.next_if(|&index| index - start < len) {
                words[(index - start) as usize / 64] |= 1 << (index % 64);
            }
            sink(Cells::Losing { words: &words, len: len as usize })?;
        }
        Ok(())
    });
    Ok(Attempt::Done(cells.with_totals(totals)))
}
