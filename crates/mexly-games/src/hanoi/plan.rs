//! The quickest way to end a game on three pegs, from any position and at any size.
//!
//! One player moves the smallest disk every time, and the reply is forced: it is the one move between
//! the other two pegs. So a line of play is just the list of pegs that the smallest disk visits.

use mexly_numbers::ops::BitTest;
use mexly_numbers::{Int, Natural};

use super::board::{DiskMove, DiskState, Hanoi};
use super::weights::{Weights, third};

/// 2^`doublings` visits that go round the pegs in one direction.
#[derive(Debug, Clone, Copy)]
struct Leg {
    first: u8,
    second: u8,
    doublings: usize,
}

impl Leg {
    fn single(peg: u8) -> Self {
        Self { first: peg, second: peg % 3 + 1, doublings: 0 }
    }

    fn round(self) -> impl Iterator<Item = u8> {
        [self.first, self.second, third(self.first, self.second)].into_iter().cycle()
    }
}

#[derive(Debug, Clone)]
pub struct Plan(Vec<Leg>);

impl Plan {
    /// For a player who may move the smallest disk.
    pub fn quickest(hanoi: &Hanoi, state: &DiskState) -> Self {
        let finishes = |pegs: &[u8]| {
            let allowed = (1..=3).filter(|&peg| hanoi.goal.is_none_or(|goal| goal == peg));
            allowed.filter_map(|peg| gather(pegs, peg)).collect::<Vec<_>>()
        };
        let largest = hanoi.disks - 1;
        let candidates = if state.largest_must_move && largest > 0 {
            let by_way_of = |aside: u8| {
                let opening = gather(&state.pegs[..largest], aside)?;
                let mut pegs = vec![aside; largest];
                pegs.push(third(aside, 1));
                Some(finishes(&pegs).into_iter().map(move |finish| [&opening[..], &finish].concat()))
            };
            [2, 3].into_iter().filter_map(by_way_of).flatten().collect()
        } else {
            finishes(&state.pegs)
        };
        candidates.into_iter().map(Self).min_by_key(Self::length).expect("the smallest disk can always reach an ending")
    }

    /// The number of moves, counting both players'.
    pub fn length(&self) -> Int {
        // Bit by bit, since adding each power of two as a number would take quadratic time.
        let mut visits = Natural::ZERO;
        for leg in &self.0 {
            let mut bit = leg.doublings;
            while visits.bit(bit) {
                visits.clear_bit(bit);
                bit += 1;
            }
            visits.set_bit(bit);
        }
        Int::from(visits) * 2 - 1
    }

    /// What the line adds to the mover's lead. A full round of the pegs adds nothing, and 2^k mod 3 is 1 or 2.
    pub fn gain(&self, state: &DiskState, weights: &Weights) -> Int {
        let visits = self.0.iter().flat_map(|leg| leg.round().take(1 + leg.doublings % 2));
        let (gain, end) = visits.fold((Int::ZERO, state.pegs[0]), |(gain, from), to| {
            (gain + weights.between(from, to) - weights.opposite(to), to)
        });
        // The last visit has no reply.
        gain + weights.opposite(end)
    }

    pub fn steps(self, state: &DiskState) -> impl Iterator<Item = DiskMove> + use<> {
        let mut stacks = state.stacks(3);
        let mut at = state.pegs[0];
        stacks[usize::from(at) - 1].pop();
        // No leg of 2^127 visits is ever read to its end.
        let visits = self.0.into_iter().flat_map(|leg| leg.round().zip(0..1u128 << leg.doublings.min(127)));
        visits.flat_map(move |(to, _)| {
            let visit = DiskMove { disk: 1, from: std::mem::replace(&mut at, to), to };
            let others = [visit.from, third(visit.from, to)];
            let tops = others.map(|peg| stacks[usize::from(peg) - 1].last().map(|&disk| (disk, peg)));
            let reply =
                tops.into_iter().flatten().min().map(|(disk, from)| DiskMove { disk, from, to: third(from, to) });
            if let Some(DiskMove { disk, from, to }) = reply {
                stacks[usize::from(from) - 1].pop();
                stacks[usize::from(to) - 1].push(disk);
            }
            std::iter::once(visit).chain(reply)
        })
    }
}

/// The fewest visits that bring these disks together on `target`. The smallest disk must move first,
/// so `None` if it is alone and there already.
fn gather(pegs: &[u8], target: u8) -> Option<Vec<Leg>> {
    // As in the puzzle: a misplaced disk moves once, and the smaller ones then follow as a tower.
    let mut legs = vec![Leg::single(target)];
    let mut wanted = target;
    for (smaller, &peg) in pegs.iter().enumerate().skip(1).rev() {
        if peg != wanted {
            let aside = third(peg, wanted);
            let second = if smaller % 2 == 1 { wanted } else { peg };
            legs.push(Leg { first: aside, second, doublings: smaller - 1 });
            wanted = aside;
        }
    }
    // The smallest disk may not stay put, so the second smallest makes a detour.
    if wanted == pegs[0] {
        let second = *pegs.get(1)?;
        if second == wanted {
            let other = wanted % 3 + 1;
            legs.extend([third(wanted, other), wanted, other].map(Leg::single));
        } else {
            legs.pop();
            legs.extend([second, third(second, wanted)].map(Leg::single));
        }
    }
    legs.reverse();
    Some(legs)
}
