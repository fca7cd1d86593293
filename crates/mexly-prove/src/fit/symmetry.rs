//! Uses the orders of the axes that keep a set: a clause need only describe one member of each class.

use super::column::Columns;
use super::data::Data;
use super::grammar::Sampled;
use super::term::Test;
use super::test::all_hold;

/// A term is taken to be symmetric if it is so at this many points.
const PROBES: usize = 64;

/// Whether the point is the last of its class in dictionary order.
pub fn stands_for_class(data: &Data, at: usize, symmetries: &[Vec<usize>]) -> bool {
    let read = |order| Iterator::map(<[usize]>::iter(order), |&axis| data.axes[axis][at]);
    symmetries[1..].iter().all(|order| read(order).le(read(&symmetries[0])))
}

/// The terms that no symmetry changes.
pub fn symmetric_terms(terms: &[Sampled], sample: &Data, symmetries: &[Vec<usize>]) -> Vec<Sampled> {
    let probes = Vec::from_iter((0..sample.count()).step_by(sample.count().div_ceil(PROBES)));
    let order = |turn: usize| &symmetries[1 + turn * 37 % (symmetries.len() - 1)];
    let moved = |axis: usize| probes.iter().enumerate().map(|(turn, &at)| sample.axes[order(turn)[axis]][at]).collect();
    let mut images = Columns::new((0..sample.axes.len()).map(moved).collect());
    let is_symmetric = |each: &&Sampled| images.once(&each.term).iter().eq(probes.iter().map(|&at| &each.column[at]));
    terms.iter().filter(is_symmetric).cloned().collect()
}

/// The fewest orders in which the tests must be read to cover whole classes, or none if they do so as they stand; and
/// which of the sample's first `members` they then cover.
pub fn needed_orders(
    tests: &[Test],
    sample: &Data,
    members: usize,
    symmetries: &[Vec<usize>],
) -> (Vec<Vec<usize>>, Vec<bool>) {
    let columns = sample.select(&Vec::from_iter(0..members)).columns();
    let holds = Vec::from_iter(symmetries.iter().map(|order| all_hold(tests, &mut columns.reordered(order))));
    let covered = (0..members).map(|at| holds.iter().any(|holds| holds[at])).collect();
    // Two orders are alike if they agree on every image of every member.
    let composed = |first: &[usize], second: &[usize]| Vec::from_iter(second.iter().map(|&axis| first[axis]));
    let image =
        |order: &[usize], other: &[usize]| symmetries.binary_search(&composed(other, order)).ok().map(|at| &holds[at]);
    let are_alike = |a: &[usize], b: &[usize]| symmetries.iter().all(|other| image(a, other) == image(b, other));
    let is_rotation = |order: &&Vec<usize>| (0..order.len()).all(|axis| order[axis] == (order[0] + axis) % order.len());
    let mut orders = Vec::<Vec<usize>>::new();
    for order in symmetries.iter().filter(is_rotation).chain(symmetries) {
        if orders.iter().all(|known| !are_alike(known, order)) {
            orders.push(order.clone());
        }
    }
    (if orders.len() == 1 { Vec::new() } else { orders }, covered)
}
