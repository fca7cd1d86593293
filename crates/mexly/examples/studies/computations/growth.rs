//! How the Grundy values of Fibonacci nim grow.

use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::Rules;
use mexly_solve::table::{Axis, Grid, Quantity, Region};

pub struct Growth {
    /// For each value, the least heap that has it.
    pub first_heaps: Vec<usize>,
    pub claims: Vec<Claim>,
}

pub struct Claim {
    pub statement: &'static str,
    /// The least n >= 1 for which it fails.
    pub counterexample: Option<usize>,
}

/// Examines g(n), the value of a heap that may be taken whole, for n up to `last`.
pub fn fibonacci_growth(last: u32, context: &Context) -> Result<Growth> {
    let rules = "game whole_heap_allowed(n, limit = n); move (n - k, 2*k) for k in 1..limit";
    let game = Rules::parse(rules)?;
    let region = Region { axes: vec![Axis::Range { first: 0, last: last.into() }, Axis::Fresh] };
    let grid = Grid::compute(&game, &region, Quantity::Values, context)?;
    let g: Vec<usize> = grid.cells().map(|cell| cell.number().expect("play always ends") as usize).collect();

    let claim = |statement, holds: &dyn Fn(usize) -> bool| Claim {
        statement,
        counterexample: (1..g.len()).find(|&n| !holds(n)),
    };
    let claims = vec![
        claim("g(n - 1) <= g(n) <= g(n - 1) + 1", &|n| (g[n - 1]..=g[n - 1] + 1).contains(&g[n])),
        claim("g(n) <= ceil(2*sqrt(n)) + 1", &|n| g[n] <= (4 * n - 1).isqrt() + 2),
        claim("g(n) >= floor(log(n)/log(1.5))", &|n| Int::from(3).pow(g[n] + 1) > Int::from(n) << (g[n] + 1)),
        claim("g(ceil(3*n/2)) >= g(n) + 1", &|n| g.get((3 * n).div_ceil(2)).is_none_or(|&later| later > g[n])),
    ];
    let first_heaps = (0..).map_while(|value| g.iter().position(|&found| found == value)).collect();
    Ok(Growth { first_heaps, claims })
}
