//! The additive periods of the rows of Wythoff's Grundy values, proved by finding a repeated state.

use std::collections::{BTreeSet, VecDeque};

use mexly_context::{Context, Result};
use mexly_solve::repeat::{Repeat, find_repeat};

/// G(x, y + period) = G(x, y) + period for every y >= preperiod, and both numbers are least.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AdditivePeriod {
    pub preperiod: usize,
    pub period: usize,
}

/// All that the columns from y on depend on, with y subtracted from every value. When it repeats, so
/// does all that follows.
#[derive(Clone, PartialEq, Eq)]
struct Frontier {
    rows: Vec<Row>,
    /// The latest columns, the newest first, each less its own y.
    recent: VecDeque<Vec<i32>>,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Row {
    least_unused: i32,
    /// The values used so far, as distances above the least unused one.
    used: BTreeSet<i32>,
}

impl Frontier {
    /// Computes a column, and returns G(x, y) - y for each row x.
    fn advance(&mut self) -> &[i32] {
        let mut column: Vec<i32> = Vec::with_capacity(self.rows.len());
        for (x, row) in self.rows.iter_mut().enumerate() {
            let diagonal = self.recent.iter().zip(1..=x).map(|(earlier, back)| earlier[x - back] - back as i32);
            // Each option in the column, the diagonal or the row's set rules out one distance at most.
            let mut ruled_out = vec![false; 2 * x + row.used.len() + 1];
            let distances = diagonal.chain(column.iter().copied()).map(|value| value - row.least_unused);
            for distance in distances.chain(row.used.iter().copied()) {
                if let Some(slot) = usize::try_from(distance).ok().and_then(|distance| ruled_out.get_mut(distance)) {
                    *slot = true;
                }
            }
            let distance = ruled_out.iter().take_while(|&&out| out).count() as i32;
            column.push(row.least_unused + distance);
            row.used.insert(distance);
            let filled = row.used.iter().zip(0..).take_while(|&(&used, place)| used == place).count() as i32;
            if filled > 0 {
                row.used = row.used.range(filled..).map(|used| used - filled).collect();
            }
            row.least_unused += filled - 1;
        }
        self.recent.truncate(self.rows.len() - 1);
        self.recent.push_front(column);
        &self.recent[0]
    }
}

/// The periods of the rows 0 to `last_row`.
pub fn wythoff_row_periods(last_row: u16, context: &Context) -> Result<Vec<AdditivePeriod>> {
    let count = usize::from(last_row) + 1;
    let mut frontier = Frontier { rows: vec![Row::default(); count], recent: VecDeque::new() };
    let mut offsets = vec![Vec::new(); count];
    // Brent's method: compare with the state at the last power of two.
    let (mut saved, mut saved_at, mut columns) = (frontier.clone(), 0, 0usize);
    loop {
        context.advance("columns", columns as u64, None)?;
        context.check_memory(16 * count as u128 * columns as u128)?;
        offsets.iter_mut().zip(frontier.advance()).for_each(|(row, &offset)| row.push(offset));
        columns += 1;
        if frontier == saved {
            return offsets.iter().map(|row| least_period(row, saved_at, context)).collect();
        }
        if columns.is_power_of_two() {
            (saved, saved_at) = (frontier.clone(), columns);
        }
    }
}

/// For a sequence that goes on by repeating `row[start..]`.
fn least_period(row: &[i32], start: usize, context: &Context) -> Result<AdditivePeriod> {
    let (cycle, code) = (&row[start..], |offset| offset as u64);
    let found = find_repeat(&[row, cycle].concat(), code, cycle.len(), 0, || context.check())?;
    Ok(found.map(|Repeat { preperiod, period }| AdditivePeriod { preperiod, period }).expect("the cycle stands twice"))
}
