//! The uses of a proved arithmetic period: positions of any size, with winning moves, and totals.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mexly_check::Failure;
use mexly_check::periodic::{Blocks, ENDLESS, RisingSequence, Split, Way};
use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::ops::BitTest;
use mexly_rules::{Move, Rules, Sum, options};
use mexly_solve::table::{Axis, Cell};
use mexly_solve::{Fate, Solution};

use super::rising::ProvedRise;
use super::uses::heaps;
use crate::{CountQuery, Counts, Pattern, Period};

/// Up to this heap, every split is looked at.
const LISTED_IN_FULL: u64 = 300;

impl Pattern for ProvedRise {
    fn explain(&self, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        Ok(self.explanation(&rules.coordinates[0].name, self.blocks(context)?.as_ref(), context))
    }

    fn period(&self) -> Option<Period> {
        let RisingSequence { preperiod, period, saltus, .. } = self.sequence;
        Some(Period { preperiod, period, saltus: saltus as i64 })
    }

    fn cell(&self, position: &[Int], _: &Context) -> Result<Option<Cell>> {
        Ok(u64::try_from(self.value(&position[0])).ok().map(Cell::Grundy))
    }

    fn count(&self, _: &Rules, census: &CountQuery<'_>, _: &Context) -> Result<Option<Counts>> {
        let (&[Axis::Range { first, last }], None, None) = (&census.region.axes[..], census.filter, census.sum) else {
            return Ok(None);
        };
        let RisingSequence { preperiod, period, saltus, .. } = self.sequence;
        let (mut counts, mut total) = (Counts::default(), Int::ZERO);
        for (heap, &value) in (0..=last).zip(&self.sequence.first) {
            // So many periods on, the heap lies in the range.
            let (low, high) = (first.saturating_sub(heap).div_ceil(period), (last - heap) / period);
            let high = if heap < preperiod || census.p_positions_only { 0 } else { high };
            if low > high || census.p_positions_only && value > 0 {
                continue;
            }
            let ([least, most], count) =
                ([low, high].map(|q| Int::from(q) * saltus + value), Int::from(high - low) + 1u8);
            counts.p_positions += u8::from(least.is_zero());
            total += (least + &most) * &count / 2u8;
            counts.positions += count;
            counts.max_value = counts.max_value.max(Some(most));
        }
        Ok(Some(Counts { sum_of_values: Some(total), ..counts }))
    }

    fn solve(&self, rules: &Rules, sum: &Sum, context: &Context) -> Result<Option<Solution>> {
        let (total, mut moves, mut seen) = (self.nim_sum(sum), Vec::new(), BTreeSet::new());
        let (mut more_moves, room) = (false, Solution::room_for_moves(sum));
        for (index, part) in
            sum.parts.iter().enumerate().filter(|(_, part)| !total.is_zero() && seen.insert(&part.position))
        {
            context.check()?;
            let heap = &part.position[0];
            let (found, more) = self.moves(rules, heap, &(&total ^ self.value(heap)), context)?;
            more_moves |= more || moves.len() + found.len() > room;
            moves.extend(found.iter().take(room - moves.len()).map(|to| Move::from(sum.replacing(index, to))));
        }
        let moves = mexly_rules::distinct(moves).into_iter().map(|option| option.to.into()).collect();
        let first = ByPlayer::both(Fate::from_win(!total.is_zero()));
        Ok(Some(Solution {
            first,
            moves: ByPlayer::both(moves),
            more_moves,
            grundy: Some(total),
            ..Solution::default()
        }))
    }
}

impl ProvedRise {
    fn blocks(&self, context: &Context) -> Result<Option<Blocks>> {
        let blocks = self.shape.is_bounded().then(|| Blocks::new(&self.shape, &self.sequence, context));
        blocks.transpose().map_err(|failure| match failure {
            Failure::Rejected(clause) => Error::too_large(clause),
            Failure::Error(error) => error,
        })
    }

    fn value(&self, heap: &Int) -> Int {
        let RisingSequence { preperiod, period, saltus, ref first } = self.sequence;
        let periods = (heap - preperiod).max(Int::ZERO) / period;
        let place = usize::try_from(heap - &periods * period).expect("it lies before the end of the first period");
        periods * saltus + first[place]
    }

    fn nim_sum(&self, sum: &Sum) -> Int {
        let odd = sum.parts.iter().filter(|part| part.copies % 2 == 1);
        odd.fold(Int::ZERO, |total, part| total ^ self.value(&part.position[0]))
    }

    /// The heaps whose values are in a short range, each with its value.
    fn heaps_with(&self, values: Range<Int>) -> Vec<(Int, Int)> {
        let (&RisingSequence { preperiod, period, saltus, ref first }, mut found) = (&self.sequence, Vec::new());
        for (heap, &value) in (0u64..).zip(first) {
            let mut periods = (&values.start - value + (saltus - 1)).max(Int::ZERO) / saltus;
            while &periods * saltus + value < values.end && (heap >= preperiod || periods.is_zero()) {
                found.push((&periods * period + heap, &periods * saltus + value));
                periods += 1u8;
            }
        }
        found
    }

    /// Options of one heap that have the `wanted` value, and whether there may be more.
    fn moves(&self, rules: &Rules, heap: &Int, wanted: &Int, context: &Context) -> Result<(Vec<Sum>, bool)> {
        if *heap < self.shape.settled.max(LISTED_IN_FULL).into() {
            let options = options(rules, std::slice::from_ref(heap), Player::Left, context)?.into_iter();
            return Ok((options.map(|option| option.to).filter(|to| self.nim_sum(to) == *wanted).collect(), false));
        }
        let may_take = |amount: Int| {
            let mut takes = self.shape.takes[Player::Left].iter();
            takes.any(|take| amount >= take.first.into() && (take.last == ENDLESS || amount <= take.last.into()))
        };
        let lefts = self.heaps_with(wanted.clone()..wanted + 1u8).into_iter().map(|(left, _)| left);
        let mut found = Vec::from_iter(lefts.filter(|left| may_take(heap - left)).map(|left| heaps([left])));
        let Some(blocks) = self.blocks(context)? else { return Ok((found, false)) };
        for triple in triples(&blocks, &(self.value(heap) / blocks.size), &(wanted / blocks.size), context)? {
            let members = |block: &Int| self.heaps_with(block * blocks.size..(block + 1u8) * blocks.size);
            let [firsts, seconds] = [&triple[0], &triple[1]].map(members);
            for split in self.shape.splits.iter().filter(|split| split.parts == 3 || triple[2].is_zero()) {
                if let Some(parts) = self.split(heap, split, [&firsts, &seconds], wanted, context)? {
                    found.push(parts);
                    return Ok((found, true));
                }
            }
        }
        Ok((found, false))
    }

    /// A split of the `wanted` value, with all its parts but the last among these.
    fn split(
        &self,
        heap: &Int,
        split: &Split,
        [firsts, seconds]: [&[(Int, Int)]; 2],
        wanted: &Int,
        context: &Context,
    ) -> Result<Option<Sum>> {
        let (least, no_heap, mut ticker) = (Int::from(split.least_part), [(Int::ZERO, Int::ZERO)], context.ticker());
        for (first, of_first) in firsts.iter().filter(|first| first.0 >= least) {
            for (second, of_second) in if split.parts == 3 { seconds } else { &no_heap } {
                ticker.tick()?;
                let last = heap - split.taken - first - second;
                let is_allowed = last >= least && (split.parts == 2 || *second >= least);
                if is_allowed && self.value(&last) ^ of_first ^ of_second == *wanted {
                    let mut parts = [first.clone(), last, second.clone()][..split.parts as usize].to_vec();
                    parts.sort_unstable();
                    return Ok(Some(heaps(parts)));
                }
            }
        }
        Ok(None)
    }
}

/// Three blocks for each way in which a heap of the block `own` may reach a value of the block `wanted`.
fn triples(blocks: &Blocks, own: &Int, wanted: &Int, context: &Context) -> Result<impl Iterator<Item = [Int; 3]>> {
    // A part's block is at most a little above the heap's.
    let places = own.bit_len().max(wanted.bit_len()) + 8;
    // For each place from the highest and each way there: the way that it came from, and the digits that it gained.
    let (mut ways, mut steps, mut bytes) = (vec![Way::default()], Vec::<Vec<(u32, [bool; 3])>>::new(), 0);
    for place in (0..places).rev() {
        let mut next = BTreeMap::new();
        for (from, &way) in (0..).zip(&ways) {
            for (way, digits) in blocks.extensions(way, own.bit(place).into(), wanted.bit(place).into()) {
                next.entry(way).or_insert((from, digits.map(|digit| digit == 1)));
            }
        }
        bytes += 48 + 8 * next.len() as u128;
        context.check_memory(bytes).and_then(|()| context.check())?;
        ways = next.keys().copied().collect();
        steps.push(next.into_values().collect());
    }
    // The order of the parts is of no account.
    let sorted = move |&at: &usize| ways[at].kinds.is_sorted_by(|a, b| a >= b);
    Ok((0..steps[places - 1].len()).filter(sorted).map(move |mut at| {
        let mut numerals = [(); 3].map(|()| vec![0u8; places / 8 + 2]);
        for (place, step) in steps.iter().rev().enumerate() {
            let (from, digits) = step[at];
            (0..3).for_each(|part| numerals[part][place / 8] |= u8::from(digits[part]) << (place % 8));
            at = from as usize;
        }
        numerals.map(|numeral| Int::from_le_bytes(&numeral))
    }))
}
