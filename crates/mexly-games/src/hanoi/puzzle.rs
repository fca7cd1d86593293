//! The one-player puzzle: take the tower from peg 1 to peg 3, in the fewest moves or at the least cost.

use mexly_context::{Context, Result};
use mexly_numbers::integer::is_negative;
use mexly_numbers::{Int, Rational};

use super::board::{DiskMove, Hanoi};
use super::verdict::LineOfPlay;
use super::weights::{Weights, third};

pub struct Transfer {
    pub line: LineOfPlay,
    /// The total weight, if moves have weights.
    pub cost: Option<Rational>,
    /// False where Frame and Stewart's method is only conjectured to be the shortest.
    pub is_proved_best: bool,
}

impl Hanoi {
    /// `None` if a weight is negative: a disk can then go back and forth, and no transfer is cheapest.
    pub fn puzzle(&self, context: &Context) -> Result<Option<Transfer>> {
        let whole = Task { smallest: 1, count: self.disks as u32, from: 1, to: 3, pegs: (1 << (self.pegs + 1)) - 2 };
        let Some(weights) = &self.weights else {
            let line =
                LineOfPlay { length: frame_stewart_length(whole.count, self.pegs), steps: whole.steps(Vec::new()) };
            // With a peg for each disk, all but the largest move just twice.
            let is_proved_best = self.pegs <= 4 || self.disks < self.pegs.into();
            return Ok(Some(Transfer { line, cost: None, is_proved_best }));
        };
        if (1..=3).any(|peg| is_negative(weights.opposite(peg))) {
            return Ok(None);
        }
        let (detours, [_, (cost, length), _]) = cheapest(self.disks, weights, context)?;
        let line = LineOfPlay { length, steps: whole.steps(detours) };
        Ok(Some(Transfer { line, cost: Some(weights.value(&cost)), is_proved_best: true }))
    }
}

/// A cost, and then the number of moves, which breaks ties.
type Price = (Int, Int);

/// For each number of disks and each spare peg, whether the largest disk should go by way of the
/// spare peg. Then the price of the whole tower, for each spare peg.
fn cheapest(disks: usize, weights: &Weights, context: &Context) -> Result<(Vec<[bool; 3]>, [Price; 3])> {
    let mut prices: [Price; 3] = Default::default();
    let mut detours = Vec::with_capacity(disks);
    for count in 0..disks {
        context.advance("disks", count as u64, Some(disks as u64))?;
        let choices = [1u8, 2, 3].map(|spare| {
            let (a, b) = (spare % 3 + 1, (spare + 1) % 3 + 1);
            let [own, first, second] = [spare, a, b].map(|peg| &prices[usize::from(peg) - 1]);
            let direct = (&first.0 + &second.0 + weights.opposite(spare), &first.1 + &second.1 + 1);
            let detour = (&own.0 * 3 + weights.opposite(a) + weights.opposite(b), &own.1 * 3 + 2);
            if detour < direct { (true, detour) } else { (false, direct) }
        });
        detours.push(choices.each_ref().map(|(is_detour, _)| *is_detour));
        prices = choices.map(|(_, price)| price);
    }
    Ok((detours, prices))
}

/// In Frame and Stewart's method, how many of `count` disks move once, twice, four times, and so on.
fn levels(mut count: u32, pegs: u8) -> impl Iterator<Item = u32> {
    let mut room = 1u64;
    (1u64..).map_while(move |level| {
        let taken = room.min(count.into()) as u32;
        count -= taken;
        // A binomial coefficient, as long as disks are left.
        room = u64::from(taken) * (level + u64::from(pegs) - 3) / level;
        (taken > 0).then_some(taken)
    })
}

fn frame_stewart_length(count: u32, pegs: u8) -> Int {
    let by_levels = || levels(count, pegs).enumerate().map(|(level, disks)| Int::from(disks) << level).sum();
    if pegs == 3 { (Int::ONE << count as usize) - 1 } else { by_levels() }
}

/// Moves a run of disks, using only the pegs whose bits are set.
#[derive(Clone, Copy)]
struct Task {
    smallest: u32,
    count: u32,
    from: u8,
    to: u8,
    pegs: u128,
}

impl Task {
    /// `detours` is as [`cheapest`] gives it, or empty.
    fn steps(self, detours: Vec<[bool; 3]>) -> Box<dyn Iterator<Item = DiskMove>> {
        // The latest task is the next one.
        let mut tasks = vec![self];
        Box::new(std::iter::from_fn(move || {
            loop {
                let task @ Task { smallest, count, from, to, pegs } = tasks.pop()?;
                if count == 0 {
                    continue;
                }
                // With weights every task starts at disk 1, except that of a single disk whose way is chosen.
                let row = detours.get(count as usize - 1).filter(|_| smallest == 1 && pegs != 0);
                if row.is_some_and(|row| row[usize::from(third(from, to)) - 1]) {
                    let upper = Task { count: count - 1, ..task };
                    let largest = Task { smallest: count, count: 1, pegs: 0, ..task };
                    let (spare, back) = (third(from, to), Task { from: to, to: from, ..upper });
                    tasks.extend([upper, Task { from: spare, ..largest }, back, Task { to: spare, ..largest }, upper]);
                } else if count == 1 {
                    return Some(DiskMove { disk: smallest, from, to });
                } else {
                    let spare = (pegs & !(1 << from | 1 << to)).trailing_zeros() as u8;
                    let upper = Task { count: task.set_aside(), ..task };
                    let (smallest, count) = (smallest + upper.count, count - upper.count);
                    let lower = Task { smallest, count, pegs: pegs & !(1 << spare), ..task };
                    tasks.extend([Task { from: spare, ..upper }, lower, Task { to: spare, ..upper }]);
                }
            }
        }))
    }

    /// How many of the smallest disks wait on a spare peg. Each level takes as many as the one before it holds.
    fn set_aside(self) -> u32 {
        let pegs = self.pegs.count_ones() as u8;
        let add = |(aside, before): (u32, u32), disks: u32| (aside + disks.min(before), disks);
        if pegs == 3 { self.count - 1 } else { levels(self.count, pegs).fold((0, 0), add).0 }
    }
}
