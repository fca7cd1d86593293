//! Counts the P-positions among sums of several heaps.

use std::collections::BTreeMap;

use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::{Part, Position, Sum};
use mexly_solve::Outcome;

/// A count of sums has at most this many binary digits, about 1.26 million decimal ones.
const MOST_BITS: u128 = 1 << 22;

/// Sums of `count` heaps, each any listed position of a table.
#[derive(Debug, Clone, Copy)]
pub struct Heaps {
    pub count: u64,
    /// Sums that differ only in order count once.
    pub unordered: bool,
}

impl Heaps {
    /// How many such sums can be made from `choices` heaps.
    pub(super) fn sums(self, choices: &Int, context: &Context) -> Result<Int> {
        let (count, digits) = (u128::from(self.count), bit_length(choices) as u128);
        let bits = match u128::try_from(choices) {
            Ok(choices) if self.unordered => count.min(choices) * (digits.max(count.ilog2().into()) + 2),
            _ => count * digits,
        };
        if bits > MOST_BITS || count > MOST_BITS {
            return Err(Error::too_large(format!("a count of sums is limited to {MOST_BITS} heaps and binary digits")));
        }
        self.signed_sums(choices, choices, context)
    }

    /// The sums made from `choices` heaps, where each heap has a sign, the signs total `excess`,
    /// and a sum counts as the product of its heaps' signs.
    fn signed_sums(self, choices: &Int, excess: &Int, context: &Context) -> Result<Int> {
        if !self.unordered {
            return context.check().map(|()| excess.pow(self.count as usize));
        }
        // The coefficients of f = (1 - t)^-positive (1 + t)^-negative, from (1 - t²) f' = (excess + choices t) f.
        let (mut before, mut current) = (Int::ZERO, Int::ONE);
        let mut ticker = context.ticker();
        for k in 0..self.count {
            ticker.tick()?;
            let next = (excess * &current + (choices + k - Int::ONE) * before) / (k + 1);
            (before, current) = (current, next);
        }
        Ok(current)
    }

    /// How many sums have nim-sum 0, given how many heaps have each Grundy value.
    ///
    /// Averaging the signs (-1)^popcount(mask & value) over all masks leaves 1 for value 0 and 0
    /// otherwise. A Walsh-Hadamard transform totals the heaps' signs for every mask at once.
    pub(super) fn losing_by_values(self, by_value: &BTreeMap<u64, Int>, context: &Context) -> Result<Int> {
        let choices: Int = by_value.values().sum();
        // Values are told apart by the leading bits of a basis of their span, so large sparse ones cost no more.
        let mut basis: Vec<u64> = Vec::new();
        for &value in by_value.keys() {
            let rest = basis.iter().fold(value, |rest, &vector| rest.min(rest ^ vector));
            basis.extend((rest != 0).then_some(rest));
        }
        context.check_memory((size_of::<Int>() as u128) << basis.len())?;
        let mut excesses = vec![Int::ZERO; 1 << basis.len()];
        for (value, count) in by_value {
            excesses[basis.iter().fold(0, |index, vector| 2 * index + (value >> vector.ilog2() & 1) as usize)] += count;
        }
        let mut ticker = context.ticker();
        for half in (0..basis.len()).map(|bit| 1 << bit) {
            for block in excesses.chunks_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                for (a, b) in low.iter_mut().zip(high) {
                    ticker.tick()?;
                    (*a, *b) = (&*a + &*b, &*a - &*b);
                }
            }
        }
        excesses.sort_unstable();
        let mut total = Int::ZERO;
        for equal in excesses.chunk_by(PartialEq::eq) {
            total += self.signed_sums(&choices, &equal[0], context)? * equal.len();
        }
        Ok(total >> basis.len())
    }

    /// How many sums are P-positions and how many are unknown, by trying each one.
    pub(super) fn losing_by_search(
        self,
        heaps: &[Position],
        outcome: &mut dyn FnMut(&Sum) -> Result<Option<Outcome>>,
        context: &Context,
    ) -> Result<(Int, u128)> {
        let (mut losing, mut unknown) = (Int::ZERO, 0);
        // A sum is its heaps' indices, increasing, each with a number of copies.
        let mut chosen: Vec<(usize, u64)> = heaps.first().map(|_| (0, self.count)).into_iter().collect();
        for done in 0.. {
            context.advance("sums", done, None)?;
            if chosen.is_empty() {
                break;
            }
            let part = |&(index, copies): &(usize, u64)| Part { position: heaps[index].clone(), copies };
            match outcome(&Sum { parts: chosen.iter().map(part).collect() })? {
                Some(Outcome::P) if self.unordered => losing += Int::ONE,
                Some(Outcome::P) => losing += arrangements(chosen.iter().map(|&(_, copies)| copies), context)?,
                Some(_) => {}
                None => unknown += 1,
            }
            let at_last_heap =
                chosen.pop_if(|&mut (index, _)| index + 1 == heaps.len()).map_or(0, |(_, copies)| copies);
            if let Some((index, copies)) = chosen.pop() {
                chosen.extend((copies > 1).then_some((index, copies - 1)));
                chosen.push((index + 1, at_last_heap + 1));
            }
        }
        Ok((losing, unknown))
    }
}

/// The multinomial coefficient.
fn arrangements(copies: impl Iterator<Item = u64>, context: &Context) -> Result<Int> {
    let mut ticker = context.ticker();
    let mut steps = copies.flat_map(|copies| 1..=copies).zip(1u64..);
    steps.try_fold(Int::ONE, |ways, (copy, placed)| ticker.tick().map(|()| ways * placed / copy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_transform_agrees_with_trying_every_sum() {
        let (mut random, context) = (fastrand::Rng::with_seed(2), Context::default());
        for _ in 0..200 {
            let pool = [0, 1, 2, 3, 5, 6, 1 << 40, (1 << 40) + 3, u64::MAX];
            let values: Vec<u64> = (0..random.usize(0..7)).map(|_| pool[random.usize(..pool.len())]).collect();
            let heaps = Heaps { count: random.u64(1..6), unordered: random.bool() };
            let mut by_value = BTreeMap::new();
            values.iter().for_each(|&value| *by_value.entry(value).or_default() += Int::ONE);
            let positions: Vec<Position> = values.iter().map(|&value| [Int::from(value)][..].into()).collect();
            let mut by_nim_sum = |sum: &Sum| {
                let odd = sum.parts.iter().filter(|part| part.copies % 2 == 1);
                let total = odd.fold(Int::ZERO, |total, part| total ^ &part.position[0]);
                Ok(Some(if total.is_zero() { Outcome::P } else { Outcome::N }))
            };
            let (tried, _) = heaps.losing_by_search(&positions, &mut by_nim_sum, &context).unwrap();
            assert_eq!(heaps.losing_by_values(&by_value, &context).unwrap(), tried, "{heaps:?} {values:?}");
            let (all, _) = heaps.losing_by_search(&positions, &mut |_| Ok(Some(Outcome::P)), &context).unwrap();
            assert_eq!(heaps.sums(&values.len().into(), &context).unwrap(), all);
        }
    }
}
