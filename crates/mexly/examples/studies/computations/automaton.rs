//! The cellular automaton of Cook, Larsson and Neary, which computes blocking Wythoff for every k.

use mexly_context::{Context, Result};
use mexly_rules::Argument;
use mexly_solve::table::{Cells, Plan, Quantity, Region};

/// The first cell with heaps up to `last` at which the automaton differs from the palace numbers that
/// the engine computes from the rules.
pub fn automaton_mismatch(k: u32, last: u16, context: &Context) -> Result<Option<[usize; 2]>> {
    let game = mexly_games::find("blocking-wythoff")?.ruleset(
        &[Argument { name: None, value: k.to_string() }],
        false,
        context,
    )?;
    let (region, width) = (Region::up_to(&[last.into(); 2]), usize::from(last) + 1);
    let mut expected = QueenAutomaton::new(k, width).flatten().map(|v| u64::try_from(v + i64::from(k)).ok()).zip(0..);
    let mut mismatch = None;
    let mut compare = |cells: Cells<'_>| {
        let mut pairs = cells.iter().zip(expected.by_ref());
        mismatch =
            mismatch.or_else(|| pairs.find(|(cell, (number, _))| cell.number() != *number).map(|(_, (_, at))| at));
        Ok(())
    };
    Plan::new(&*game, &region, Quantity::LosingOptions, context)?.stream(&mut compare, context)?;
    Ok(mismatch.map(|at: usize| [at / width, at % width]))
}

/// Yields the rows x = 0, 1, ... of v(x, y), the palace number less k. Palaces are the negative cells.
///
/// A cell depends on six neighbours, and k enters only through the cells off the board.
struct QueenAutomaton {
    /// The rows x - 2 and x - 1, each from y = -2.
    earlier: [Vec<i64>; 2],
}

impl QueenAutomaton {
    fn new(k: u32, width: usize) -> Self {
        let mut outside = vec![0; width + 2];
        outside[..2].fill(k.into());
        Self { earlier: [outside.clone(), outside] }
    }
}

impl Iterator for QueenAutomaton {
    type Item = Vec<i64>;

    fn next(&mut self) -> Option<Vec<i64>> {
        let [far, near] = &self.earlier;
        let palace = |v: i64| i64::from(v < 0);
        let mut row = vec![0; far.len()];
        for y in 2..row.len() {
            let (a, b, c, d, e, f) = (far[y - 2], far[y - 1], near[y - 2], near[y - 1], near[y], row[y - 1]);
            let correction = 3 * palace(a) - 2 * palace(b) - 2 * palace(c) - palace(d) + palace(e) + palace(f);
            row[y] = a - b - c + e + f + correction;
        }
        let on_board = row[2..].to_vec();
        self.earlier.swap(0, 1);
        self.earlier[1] = row;
        Some(on_board)
    }
}
