//! Tables of outcomes, from the layers.

use mexly_context::{Result, Work};
use mexly_engine::{Attempt, Basis, CellStream, Cost, Offer, RowsQuery};
use mexly_prove::layers::for_each_p_position;
use mexly_solve::table::{Axis, Cells, Totals};

/// Cells sent to a sink at a time.
const BATCH: usize = 1 << 16;

/// `None` unless the region is a box of two or more heaps.
pub fn offer<'a>(method: &'static str, query: RowsQuery<'a>) -> Option<Offer<'a, CellStream<'a>>> {
    let last = |axis: &Axis| if let Axis::Range { last, .. } = *axis { Some(last) } else { None };
    let lasts = query.region.axes.iter().map(last).collect::<Option<Vec<u64>>>().filter(|lasts| lasts.len() >= 2)?;
    let mut sorted = lasts.clone();
    sorted.sort_unstable();
    // A step for each row of each layer.
    let work = sorted[..sorted.len() - 1].iter().fold(Work(100), |work, &last| work * last.saturating_add(1));
    Some(Offer::new(method, Cost::About(work), move |_, _| by_layers(query, &lasts).map(Attempt::Done)))
}

fn by_layers<'a>(RowsQuery { region, context, .. }: RowsQuery<'a>, lasts: &[u64]) -> Result<CellStream<'a>> {
    // Where the P-positions come in the region's stream.
    let mut losing = Vec::new();
    for_each_p_position(lasts, context, |heaps| losing.extend(region.index_of(heaps)))?;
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
    Ok(cells.with_totals(totals))
}
