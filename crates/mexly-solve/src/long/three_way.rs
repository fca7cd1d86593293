//! Grundy values of one heap that moves may split in three, as in hexadecimal games.
//!
//! For each total, a set of bits holds the values of the pairs of heaps with that total. A split in three has a value
//! if, for some smallest part, the rest's set holds the xor. Each smallest part that is found brings its whole set along,
//! and the search for the next value goes on from there, so a heap goes round its parts only a few times.

use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Rules, Ruleset, ThreeWaySplit};

use super::splitting::{Splitting, options};
use crate::table::bits;

/// Nanoseconds for a table, for each square of its length.
const WORK_PER_SQUARE: u128 = 8;

pub(crate) struct ThreeWay {
    /// The rules without their splits in three, which list the options of the heaps below `horizon`.
    others: Rules,
    horizon: usize,
    /// Those options for every later heap.
    pattern: Splitting,
    /// What the splits in three take.
    amounts: Vec<usize>,
    least_part: usize,
}

/// The values so far.
#[derive(Default)]
pub(crate) struct ThreeWayRun {
    pub values: Vec<u32>,
    /// For each total, the values of its splits in two. Each set is as long as was needed then.
    pairs: Vec<Box<[u64]>>,
    pair_bytes: usize,
    /// No value has a bit that this lacks.
    all_bits: u32,
}

impl ThreeWay {
    /// `None` unless the rules have this shape for every heap, as far as can be shown.
    pub fn recognise(rules: &Rules, context: &Context) -> Result<Option<Self>> {
        if !Splitting::may_fit(rules) || rules.moves.iter().all(|rule| rule.result.len() != 3) {
            return Ok(None);
        }
        let mut others = rules.clone();
        let in_three = others.moves.extract_if(.., |rule| rule.result.len() == 3).map(|rule| rule.three_way_splits());
        let splits = Vec::from_iter(in_three).into_iter().collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        let Some(&ThreeWaySplit { least_part, .. }) = splits.first() else { return Ok(None) };
        let Some((pattern, horizon)) = Splitting::pattern(&others, context)? else { return Ok(None) };
        let goes_on = |heap: usize| matches!(rules.ending(&[Int::from(heap)], context), Ok(None));
        let fits =
            splits.iter().all(|split| split.least_part == least_part) && goes_on(horizon) && goes_on(horizon + 1);
        let amounts = splits.iter().map(|split| split.taken as usize).collect();
        Ok(fits.then_some(Self { others, horizon, pattern, amounts, least_part: least_part as usize }))
    }

    pub fn work(heaps: usize) -> u128 {
        (heaps as u128).pow(2).saturating_mul(WORK_PER_SQUARE)
    }

    /// Appends the next heap's value, unless the rules fail there or do not make the heap smaller.
    pub fn advance(&self, run: &mut ThreeWayRun, context: &Context) -> Result<Option<u32>> {
        let (heap, values) = (run.values.len(), &run.values);
        let mut reached = vec![0; (run.all_bits as usize + 1).next_power_of_two().div_ceil(64)];
        let mut mark = |smaller: usize, larger: usize| {
            // An option that leaves one heap has 0 as its other part, whose value is 0.
            bits::set(&mut reached, (values[smaller] ^ values[larger]) as usize);
        };
        let mut amounts = &self.amounts[..];
        if heap < self.horizon {
            let Some(listed) = options(&self.others, heap, context)? else { return Ok(None) };
            listed.into_iter().for_each(|(smaller, larger)| mark(smaller, larger));
            amounts = if self.others.ending(&[Int::from(heap)], context)?.is_some() { &[] } else { amounts };
        } else {
            self.pattern.parts_left(heap).for_each(|(smaller, larger)| mark(smaller, larger));
        }
        let rests = Vec::from_iter(amounts.iter().filter_map(|&taken| heap.checked_sub(taken)));
        let end = rests.iter().max().map_or(0, |rest| rest + 1);
        for total in run.pairs.len()..end {
            let mut set = vec![0; reached.len()].into_boxed_slice();
            (self.least_part..=total / 2)
                .for_each(|part| bits::set(&mut set, (values[part] ^ values[total - part]) as usize));
            run.pair_bytes += 32 + size_of_val(&*set);
            context.check_memory(run.pair_bytes as u128)?;
            run.pairs.push(set);
        }

        let smallest = self.least_part..end.div_ceil(3);
        let (mut value, mut from) = (bits::first_gap(&reached, 0), smallest.start);
        while value < 64 * reached.len() {
            let reaching = |part: usize| {
                let wanted = value ^ values[part] as usize;
                let mut sets = rests.iter().filter(|&&rest| 3 * part <= rest).map(|rest| &run.pairs[rest - part]);
                sets.find(|set| wanted / 64 < set.len() && bits::get(set, wanted)).map(|set| (part, set))
            };
            let Some((part, set)) = (from..smallest.end).chain(smallest.start..from).find_map(reaching) else { break };
            let own = values[part] as usize;
            for (index, &word) in set.iter().enumerate().filter(|(_, word)| **word != 0) {
                reached[index ^ (own / 64)] |= swap_places(word, own % 64);
            }
            (value, from) = (bits::first_gap(&reached, value), part + 1);
        }
        run.push(value as u32);
        Ok(Some(value as u32))
    }
}

impl ThreeWayRun {
    pub fn push(&mut self, value: u32) {
        self.all_bits |= value;
        self.values.push(value);
    }
}

/// The bit at place i goes to place i xor `shift`.
fn swap_places(word: u64, shift: usize) -> u64 {
    const EVEN: [u64; 6] = [!0 / 3, !0 / 5, !0 / 17, !0 / 257, !0 / 65_537, !0 >> 32];
    (0..6).fold(word, |word, level| {
        let width = shift & 1 << level;
        (word & EVEN[level]) << width | (word & !EVEN[level]) >> width
    })
}
