//! Shows that a monoid tells who wins every sum of some heaps.
//!
//! By induction on play, it is enough that a sum without moves has a winning image, that no move leads from a losing
//! image to another, and that every other sum with a winning image has a move to a losing one.

use std::collections::BTreeSet;

use mexly_context::Context;

use super::monoid::{Element, Monoid, pay};
use crate::{Verdict, ensure};

pub(super) struct Outcomes<'a> {
    monoid: &'a Monoid,
    /// For each x, a bit for each z: whether x*z loses.
    loses_with: Vec<Vec<u64>>,
    /// For each y, a bit for each z: whether some heap with moves has the image y, and no winning move beside z.
    is_stuck_beside: Vec<Vec<u64>>,
}

fn has(bits: &[u64], member: usize) -> bool {
    bits[member / 64] >> (member % 64) & 1 == 1
}

impl<'a> Outcomes<'a> {
    pub fn new(monoid: &'a Monoid, losing: &[Element], context: &Context) -> Verdict<Self> {
        let order = monoid.order();
        let is_list = losing.is_sorted_by(|a, b| a < b) && losing.iter().all(|&x| usize::from(x) < order);
        ensure!(is_list, "the P-portion is not a list of elements in increasing order");
        ensure!(!losing.contains(&0), "the empty sum wins, but its image is in the P-portion");
        let loses = Vec::from_iter((0..order as Element).map(|x| losing.binary_search(&x).is_ok()));
        let empty = vec![vec![0; order.div_ceil(64)]; order];
        let mut loses_with = empty.clone();
        for (x, bits) in loses_with.iter_mut().enumerate() {
            pay(order, context)?;
            (0..order).for_each(|z| bits[z / 64] |= u64::from(loses[monoid.times(x, z)]) << (z % 64));
        }
        ensure!(BTreeSet::from_iter(&loses_with).len() == order, "two elements cannot be told apart in any sum");
        Ok(Self { monoid, loses_with, is_stuck_beside: empty })
    }

    /// Takes in one heap, by its image and those of its options.
    pub fn add_heap(&mut self, heap: u64, image: usize, options: &[usize]) -> Verdict<()> {
        if options.is_empty() {
            ensure!(image == 0, "heap {heap} has no move, but its image is not the identity");
            return Ok(());
        }
        for (index, stuck) in self.is_stuck_beside[image].iter_mut().enumerate() {
            let wins = options.iter().fold(0, |wins, &option| wins | self.loses_with[option][index]);
            ensure!(wins & self.loses_with[image][index] == 0, "a move of heap {heap} joins two losing sums");
            *stuck |= !wins;
        }
        Ok(())
    }

    /// Looks for a sum of heaps with moves that has a winning image, yet no winning move.
    ///
    /// Go through such a sum heap by heap. Let x be the image of the heaps that are passed, and z that of the rest. At
    /// first x = 1 and z wins. Each step passes a heap that is stuck beside all the others, and in the end z = 1. So it
    /// is enough that no steps lead there. The heaps may be passed in any order, so they are taken by their images.
    pub fn verify_winning_moves(&self, context: &Context) -> Verdict<()> {
        let (monoid, order) = (self.monoid, self.monoid.order());
        let winning = (0..order).filter(|&z| !has(&self.loses_with[0], z));
        let mut reached = Vec::from_iter(winning.map(|z| (0, z as Element)));
        let (mut is_reached, mut ticker) = (vec![false; order * order], context.ticker_of(STEP));
        for (image, stuck) in self.is_stuck_beside.iter().enumerate().filter(|(_, bits)| bits.iter().any(|&w| w != 0)) {
            let mut rests = vec![Vec::new(); order];
            (0..order).for_each(|rest| rests[monoid.times(image, rest)].push(rest));
            let mut next = 0;
            while let Some(&(x, z)) = reached.get(next) {
                let (x, passed) = (usize::from(x), monoid.times(image, x.into()));
                for &rest in &rests[usize::from(z)] {
                    if has(stuck, monoid.times(x, rest)) && !is_reached[passed * order + rest] {
                        ensure!(rest != 0, "some sum has a winning image, but no move to a losing one");
                        is_reached[passed * order + rest] = true;
                        reached.push((passed as Element, rest as Element));
                    }
                }
                ticker.tick()?;
                next += 1;
            }
        }
        Ok(())
    }
}

const STEP: mexly_context::Work = mexly_context::Work(10);
