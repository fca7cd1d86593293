//! Uses the orders of the axes that keep a set: a clause need only describe one member of each class.

use hashbrown::{HashMap, HashSet};
use mexly_context::{Context, Result, Work};

use super::column::Columns;
use super::data::{Data, key};
use super::grammar::Sampled;
use super::term::Test;
use super::test::all_hold;

/// A term is taken to be symmetric if it is so at this many points.
const PROBES: usize = 64;
/// For one test at one point, and for composing two orders.
const WORK_PER_TEST: u64 = 20;
const WORK_PER_ORDER: u64 = 60;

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
    (sample, members): (&Data, usize),
    symmetries: &[Vec<usize>],
    context: &Context,
) -> Result<(Vec<Vec<usize>>, Vec<bool>)> {
    let columns = sample.select(&Vec::from_iter(0..members)).columns();
    let (mut covered, mut keys) = (vec![false; members], HashMap::new());
    for order in symmetries {
        context.count(Work(WORK_PER_TEST * (members * tests.len()) as u64));
        context.check()?;
        let holds = all_hold(tests, &mut columns.reordered(order));
        covered.iter_mut().zip(&holds).for_each(|(covered, holds)| *covered |= holds);
        keys.insert(order.clone(), key(holds.into_iter().map(i64::from)));
    }
    if keys.values().all(|key| *key == keys[&symmetries[0]]) {
        return Ok((Vec::new(), covered));
    }
    let composed = |first: &[usize], second: &[usize]| Vec::from_iter(second.iter().map(|&axis| first[axis]));
    let is_idle =
        |order: &&Vec<usize>| symmetries.iter().all(|other| keys.get(&composed(other, order)) == keys.get(other));
    let idle = Vec::from_iter(symmetries.iter().filter(is_idle));
    context.count(Work(WORK_PER_ORDER * (idle.len() * symmetries.len()) as u64));
    let is_rotation = |order: &&Vec<usize>| (0..order.len()).all(|axis| order[axis] == (order[0] + axis) % order.len());
    let (mut orders, mut served) = (Vec::new(), HashSet::new());
    for order in symmetries.iter().filter(is_rotation).chain(symmetries) {
        if !served.contains(order) {
            served.extend(idle.iter().map(|idle| composed(order, idle)));
            orders.push(order.clone());
        }
    }
    Ok((orders, covered))
}
