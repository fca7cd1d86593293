//! The conditions (a) to (d) that prove a layer for all sizes, and the numbers that describe it.

use std::ops::Range;

use mexly_numbers::{Int, Quadratic};
use serde::{Deserialize, Serialize};

use super::cell::{Cell, Extremes};
use super::lower::{LowerLayers, ProvedLayer};
use super::recompute::{LayerCells, recompute};
use super::store::RowStore;
use crate::{Failure, Verdict, ensure};

/// What is claimed about the P-positions (fixed heaps, x, y) with m <= x <= y, listed by increasing
/// x and counted from 1, where m is the largest fixed heap.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LayerClaim {
    /// In increasing order.
    pub fixed: Vec<u32>,
    /// The first and last differences, k and n, of the window that passes the finite test.
    pub window: [u64; 2],
    pub alpha: i64,
    /// The numbers v - m, for each v >= m that is never an x or a y.
    #[serde(rename = "T")]
    pub missing_heaps: Vec<u64>,
    /// The differences y - x that never occur.
    #[serde(rename = "S")]
    pub missing_differences: Vec<u64>,
    /// The least index from which the differences rise by 1.
    #[serde(rename = "N1")]
    pub in_order_from: u64,
    /// The least index, from N1 on, from which x is within 1 of floor((y - x) * phi) + alpha.
    #[serde(rename = "N2")]
    pub within_one_from: u64,
}

/// The fixed heaps as messages name a layer, such as `7` or `1,2`.
pub fn layer_name(fixed: &[u32]) -> String {
    fixed.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

pub fn apply(claim: &LayerClaim, mut below: LowerLayers<'_>) -> Verdict<ProvedLayer> {
    ensure!(claim.window[0] < claim.window[1] && claim.window[1] >= 5, "the window is too short");
    let [first, last] = claim.window.map(|diagonal| diagonal as i64);
    let cells = recompute(&mut below, last)?;

    ensure!(cells.run_start <= first, "condition (b) fails: the differences are not in order from {first}");
    let [k, after_k, n] = [first, first + 1, last].map(|c| cells.store.cell(c).expect(NO_GAP));
    ensure!(k.y() < n.x && n.x < after_k.y(), "the window does not start where its end requires");
    ensure!(cells.highest_before_run < k.y(), "condition (b) fails: an earlier y is above y({first})");

    let alpha = n.x - last - first;
    if let Some(stray) = stray_in(&cells.store, first..last + 1, alpha) {
        return Err(Failure::Rejected(format!("condition (c) fails at difference {}", stray.c)));
    }
    let Extremes { top, bottom } = cells.store.extremes(first..last + 1).expect(NO_GAP);
    let distances = [golden(top.x - alpha, -top.c), golden(alpha - 1 - bottom.x, bottom.c)];
    let error = distances.into_iter().fold(golden(0, 0), |most, next| if exceeds(&next, &most) { next } else { most });

    for lower in &below.lower {
        let ceiling = sum(&golden(alpha, lower.xor), &error);
        let is_clear = last > lower.xor && exceeds(&floor_from(&below.proved[lower.layer], last - lower.xor), &ceiling);
        ensure!(is_clear, "condition (d) fails: a lower layer is near enough to interfere");
    }

    let found = describe(&claim.fixed, &cells, [first, last], alpha)?;
    ensure!(found.alpha == claim.alpha, "alpha is {alpha}, not {}", claim.alpha);
    ensure!(found == *claim, "T, S, N1 or N2 is not what the rules give");
    Ok(ProvedLayer { store: cells.store, first, last, alpha, error, at_hand: Default::default() })
}

/// Some cell on `diagonals` that is more than 1 from floor(c * phi) + alpha.
fn stray_in(store: &RowStore, diagonals: Range<i64>, alpha: i64) -> Option<Cell> {
    let Extremes { top, bottom } = store.extremes(diagonals)?;
    [top, bottom].into_iter().find(|cell| cell.offset().abs_diff(alpha) > 1)
}

/// A lower bound on x(c) - c*phi for all c >= `start`.
fn floor_from(layer: &ProvedLayer, start: i64) -> Quadratic {
    if start < layer.first {
        let before = layer.store.extremes(start..layer.first).map(|extremes| extremes.bottom.offset());
        return golden(before.into_iter().fold(layer.alpha - 1, i64::min) - 1, 0);
    }
    let doublings = std::iter::successors(Some(layer.last), |edge| Some(2 * edge)).take_while(|&edge| edge < start);
    let error = doublings.fold(layer.error.clone(), |error, _| error.times(&golden(-1, 1)).expect(ONE_FIELD));
    sum(&golden(layer.alpha - 1, 0), &error.scaled(&Int::NEG_ONE))
}

/// The layer's entry in the published table, which lists the cells from the row of the largest fixed heap on.
fn describe(fixed: &[u32], cells: &LayerCells, [first, last]: [i64; 2], alpha: i64) -> Verdict<LayerClaim> {
    let largest = fixed.iter().max().map_or(0, |&heap| i64::from(heap));
    let row = |diagonal: i64| cells.store.cell(diagonal).map(|cell| cell.x);
    ensure!(row(first) >= Some(largest), "the window starts below the fixed heaps");
    // Each earlier row has at most one cell, so the search can stop when all of them are explained.
    let (mut unlisted, mut rows_left) = (Vec::new(), largest);
    for diagonal in 0..first {
        if rows_left == 0 {
            break;
        }
        if let Some(x) = row(diagonal).filter(|&x| x < largest) {
            unlisted.push((x, x + diagonal));
            rows_left -= if diagonal > 0 && x + diagonal < largest { 2 } else { 1 };
        }
    }
    let in_order = (cells.run_start..).find(|&diagonal| row(diagonal) >= Some(largest)).unwrap_or(first);
    // Bisection for the diagonal after the last stray.
    let (mut earliest, mut within_one) = (in_order, first);
    while earliest < within_one {
        let middle = earliest.midpoint(within_one);
        match stray_in(&cells.store, middle..within_one, alpha) {
            Some(stray) => earliest = stray.c + 1,
            None => within_one = middle,
        }
    }

    let mut missing_heaps: Vec<u64> = unlisted.iter().filter_map(|(_, y)| (y - largest).try_into().ok()).collect();
    let mut missing_differences: Vec<u64> =
        unlisted.iter().map(|(x, y)| y - x).chain(cells.dead.iter().copied()).map(|c| c as u64).collect();
    missing_heaps.sort_unstable();
    missing_differences.sort_unstable();
    let listed = last + 1 - missing_differences.len() as i64;
    Ok(LayerClaim {
        fixed: fixed.to_vec(),
        window: [first as u64, last as u64],
        alpha,
        missing_heaps,
        missing_differences,
        in_order_from: (listed - (last - in_order)) as u64,
        within_one_from: (listed - (last - within_one)) as u64,
    })
}

const NO_GAP: &str = "diagonals taken in order leave no gap";
const ONE_FIELD: &str = "all these numbers are in Q(sqrt 5)";

/// `whole + phis * phi`.
fn golden(whole: i64, phis: i64) -> Quadratic {
    sum(&Int::from(whole).into(), &Quadratic::phi().scaled(&phis.into()))
}

fn sum(a: &Quadratic, b: &Quadratic) -> Quadratic {
    a.plus(b).expect(ONE_FIELD)
}

fn exceeds(a: &Quadratic, b: &Quadratic) -> bool {
    a.minus(b).expect(ONE_FIELD).sign().is_gt()
}
