//! The conditions (a) to (d) that prove a layer for all sizes, and the numbers that describe it.

use mexly_numbers::{Int, Quadratic};

use super::recompute::{Board, Cells, Proved};
use super::store::floor_phi;
use super::{LayerClaim, layer_name};
use crate::{Failure, Verdict, ensure};

pub fn apply(claim: &LayerClaim, board: Board<'_>) -> Verdict<Proved> {
    test(claim, board).map_err(|failure| match failure {
        Failure::Rejected(reason) => Failure::Rejected(format!("in layer {}, {reason}", layer_name(&claim.fixed))),
        error => error,
    })
}

fn test(claim: &LayerClaim, mut board: Board<'_>) -> Verdict<Proved> {
    ensure!(claim.window[0] < claim.window[1] && claim.window[1] >= 5, "the window is too short");
    let [first, last] = claim.window.map(|diagonal| diagonal as i64);
    let cells = board.recompute(last)?;

    ensure!(cells.run_start <= first, "condition (b) fails: the differences are not in order from {first}");
    let x = |diagonal: i64| floor_phi(diagonal) + cells.store.offset(diagonal);
    let y = |diagonal: i64| x(diagonal) + diagonal;
    ensure!(y(first) < x(last) && x(last) < y(first + 1), "the window does not start where its end requires");
    ensure!(cells.highest_before_run < y(first), "condition (b) fails: an earlier y is above y({first})");

    let alpha = x(last) - last - first;
    // The cells whose x(c) - c*phi is furthest above and furthest below the others, as (x, c).
    let (mut top, mut bottom) = ((x(last), last), (x(last), last));
    for diagonal in first..=last {
        let excess = cells.store.offset(diagonal) - alpha;
        ensure!(excess.abs() <= 1, "condition (c) fails at difference {diagonal}");
        let cell = (floor_phi(diagonal) + alpha + excess, diagonal);
        if is_above(cell, top) {
            top = cell;
        } else if is_above(bottom, cell) {
            bottom = cell;
        }
    }
    let distances = [golden(top.0 - alpha, -top.1), golden(alpha - 1 - bottom.0, bottom.1)];
    let error = distances.into_iter().fold(golden(0, 0), |most, next| if exceeds(&next, &most) { next } else { most });

    for lower in &board.lower {
        let ceiling = sum(&golden(alpha, lower.xor), &error);
        let is_clear = last > lower.xor && exceeds(&floor_from(&board.proved[lower.layer], last - lower.xor), &ceiling);
        ensure!(is_clear, "condition (d) fails: a lower layer is near enough to interfere");
    }

    let found = describe(&claim.fixed, &cells, [first, last], alpha)?;
    ensure!(found.alpha == claim.alpha, "alpha is {alpha}, not {}", claim.alpha);
    ensure!(found == *claim, "T, S, N1 or N2 is not what the rules give");
    Ok(Proved { store: cells.store, first, last, alpha, error, below: first })
}

/// A lower bound on x(c) - c*phi for all c >= `start`.
fn floor_from(layer: &Proved, start: i64) -> Quadratic {
    if start < layer.first {
        return golden(layer.lowest_in(start, i64::MAX) - 1, 0);
    }
    let doublings = std::iter::successors(Some(layer.last), |edge| Some(2 * edge)).take_while(|&edge| edge < start);
    let error = doublings.fold(layer.error.clone(), |error, _| error.times(&golden(-1, 1)).expect(ONE_FIELD));
    sum(&golden(layer.alpha - 1, 0), &error.scaled(&Int::NEG_ONE))
}

/// The layer's entry in the published table, which lists the cells from the row of the largest fixed heap on.
fn describe(fixed: &[u32], cells: &Cells, [first, last]: [i64; 2], alpha: i64) -> Verdict<LayerClaim> {
    let largest = fixed.iter().max().map_or(0, |&heap| i64::from(heap));
    let row = |diagonal: i64| cells.store.row(diagonal);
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
    let is_stray = |diagonal: &i64| cells.store.offset(*diagonal).abs_diff(alpha) > 1;
    let within_one = (in_order..first).rfind(is_stray).map_or(in_order, |stray| stray + 1);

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

/// Whether x - c*phi is greater at the first (x, c) than at the second.
fn is_above((x, c): (i64, i64), (other_x, other_c): (i64, i64)) -> bool {
    // That is, a > b*sqrt(5).
    let (a, b) = (i128::from(2 * (x - other_x) - (c - other_c)), i128::from(c - other_c));
    a * a.abs() > 5 * b * b.abs()
}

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
