//! The window for an arithmetic period of a game that splits heaps. `docs/arithmetic-periods.md` proves it.
//!
//! The values are cut into *blocks*, whose size is a power of 2, so that xor acts on the block of a value and on its
//! place in the block apart. Whether a heap of block W reaches a value of block V then depends on W and V only through
//! a finite set of [`Way`]s, which can be followed as W and V gain binary digits.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use mexly_context::{Context, Result, Work};

use super::rising::BOUND;
use super::{HeapMoves, RisingSequence};
use crate::{Verdict, ensure};

/// A larger one needs a window that no table reaches.
const LARGEST_ODD_FACTOR: u64 = 15;
const WORK_PER_WAY: Work = Work(20);

pub struct Blocks {
    /// How many values a block has.
    pub size: u64,
    /// The odd factor of the saltus. After block 0, the blocks repeat with this period.
    pub odd: u64,
    /// Holds the excess of every move, and -2..=0.
    excesses: RangeInclusive<i64>,
}

/// Blocks X, Y and Z for the parts of an option, as far as they matter to a heap of block W.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way {
    /// Each block's [`Blocks::kind`]. A part that is missing counts as heap 0.
    pub kinds: [u64; 3],
    /// X + Y + Z - W.
    pub excess: i64,
}

impl Blocks {
    pub fn new(shape: &HeapMoves, sequence: &RisingSequence, context: &Context) -> Verdict<Self> {
        let &RisingSequence { preperiod, period, saltus, .. } = sequence;
        let odd = saltus >> saltus.trailing_zeros();
        ensure!(odd <= LARGEST_ODD_FACTOR, "the saltus has the odd factor {odd}, which is above {LARGEST_ODD_FACTOR}");
        // Every heap that is special in any way lies in block 0.
        let least_parts = shape.splits.iter().map(|split| split.least_part);
        let special = least_parts.fold(shape.settled.max(preperiod + period), u64::max);
        let size = (sequence.highest_below(special) + 1).next_power_of_two().max(saltus / odd);

        // How far a heap lies from where its block leads one to expect it. That repeats as the blocks do.
        let (unit, saltus) = (i128::from(period) * i128::from(size), i128::from(saltus));
        let heaps = unit * i128::from(odd) / saltus;
        ensure!(heaps < BOUND.into(), "its window has more than {BOUND} heaps");
        let (mut least, mut most, mut ticker) = (0, 0, context.ticker());
        for heap in 0..preperiod + heaps as u64 {
            ticker.tick()?;
            let offset = saltus * i128::from(heap) - unit * i128::from(sequence.get(heap) / size);
            (least, most) = (least.min(offset), most.max(offset));
        }
        let [below, above] =
            [3 * most - least + saltus * i128::from(shape.reach()), most - 3 * least].map(|it| it / unit);
        ensure!(below.max(above) <= 64, "the values stray too far from a line");
        Ok(Self { size, odd, excesses: -below.max(2) as i64..=above as i64 })
    }

    /// The least block that is a copy of this one.
    fn kind(&self, block: u64) -> u64 {
        block.checked_sub(1).map_or(0, |before| before % self.odd + 1)
    }

    /// What becomes of a way as W and V gain the last digits `w` and `v`, with the digits that X, Y and Z gain.
    pub fn extensions(&self, way: Way, w: u64, v: u64) -> impl Iterator<Item = (Way, [u64; 3])> {
        let extended = [[0, 0, v], [0, 1, 1 - v], [1, 0, 1 - v], [1, 1, v]].map(|digits| {
            let kinds = [0, 1, 2].map(|part| self.kind(2 * way.kinds[part] + digits[part]));
            (Way { kinds, excess: 2 * way.excess + digits.iter().sum::<u64>() as i64 - w as i64 }, digits)
        });
        extended.into_iter().filter(|(way, _)| self.excesses.contains(&way.excess))
    }

    /// The last block of the window: every later one behaves as some earlier ones do.
    pub(super) fn last_needed(&self, context: &Context) -> Result<u64> {
        let extend = |ways: &BTreeSet<Way>, w, v| -> BTreeSet<Way> {
            ways.iter().flat_map(|&way| self.extensions(way, w, v)).map(|(way, _)| way).collect()
        };
        // X, Y and Z may have more digits than W.
        let mut at_zero = BTreeSet::from([Way::default()]);
        while extend(&at_zero, 0, 0) != at_zero {
            at_zero = extend(&at_zero, 0, 0);
        }
        let mut waiting = BTreeSet::from([(0, 0, at_zero)]);
        let (mut kept, mut on_diagonal, mut last) = (Vec::<(_, BTreeSet<Way>)>::new(), BTreeSet::new(), 0);
        while let Some((heap, value, ways)) = waiting.pop_first() {
            context.count(WORK_PER_WAY * (kept.len() + 50 * ways.len()) as u64);
            context.check()?;
            let case = (self.kind(heap), heap == value);
            // More ways reach more values, so what must be reached is tested where they are fewest.
            let mut is_new = !kept.iter().any(|(earlier, fewer)| *earlier == case && fewer.is_subset(&ways));
            // A heap's own value must be reached in no way, so each way is tested.
            for &way in ways.iter().filter(|_| heap == value) {
                is_new |= on_diagonal.insert((case.0, way));
            }
            if is_new {
                for (w, v) in [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter(|(w, v)| value < heap || v <= w) {
                    waiting.insert((2 * heap + w, 2 * value + v, extend(&ways, w, v)));
                }
                kept.push((case, ways));
                last = heap;
            }
        }
        Ok(last)
    }
}
