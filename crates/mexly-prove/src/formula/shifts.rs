//! The sets in which each heap's numeral is the next smaller one's with a 0 appended, as in Wythoff's game.

use std::collections::BTreeSet;

use mexly_check::automatic::{Case, LastDigits, PositionSet};
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Rules;

/// The set of that kind that holds all the `members`, in the orders of the heaps that they show.
pub(crate) fn shifted_numerals(rules: &Rules, system: Numeration, members: &[Vec<i64>]) -> Option<PositionSet> {
    let names = Vec::from_iter(rules.coordinates.iter().map(|coordinate| coordinate.name.clone()));
    let (empty, others): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.iter().all(|&heap| heap == 0));
    let order_of = |member: &Vec<i64>| {
        let mut order = Vec::from_iter(0..names.len());
        order.sort_by_key(|&axis| member[axis]);
        let least = system.numeral(&member[order[0]].into());
        let zeros = least.iter().rev().position(|&digit| digit > 0)?;
        let is_shift =
            |(by, &axis): (usize, &usize)| system.value(&[&least[..], &vec![0; by]].concat()) == member[axis].into();
        (zeros % names.len() == 0 && order.iter().enumerate().all(is_shift)).then_some(order)
    };
    let orders = others.into_iter().map(order_of).collect::<Option<BTreeSet<_>>>().filter(|_| names.len() > 1)?;
    let (numbers, orders) = match orders.first()? {
        only if orders.len() == 1 => (only.iter().map(|&axis| names[axis].clone()).collect(), Vec::new()),
        _ => (names.clone(), Vec::from_iter(orders)),
    };
    let empty =
        empty.first().map(|_| Case { condition: Some(format!("{} == 0", names.join(" + "))), ..Case::default() });
    let shifted = Case { condition: None, digits: Some(LastDigits::Shifts { numbers }), orders };
    Some(PositionSet::Cases(empty.into_iter().chain([shifted]).collect()))
}
