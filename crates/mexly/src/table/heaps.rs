//! Counts the P-positions among sums of several heaps.

use std::collections::BTreeMap;

use mexly_context::{Context, Error, Result, Work};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_numbers::ops::Abs;
use mexly_rules::{Part, Position, Sum};
use mexly_solve::Outcome;

use super::product::{Product, reduced};

/// A count of sums has at most this many binary digits, about 1.26 million decimal ones.
const MOST_BITS: u128 = 1 << 22;
/// The most factors of a binomial coefficient.
const MOST_FACTORS: u128 = 1 << 26;
const WORK_PER_FACTOR: Work = Work(500);

/// Sums of `count` heaps, each any listed position of a table.
#[derive(Debug, Clone, Copy)]
pub struct Heaps {
    pub count: u64,
    /// Sums that differ only in order count once.
    pub unordered: bool,
}

impl Heaps {
    /// How many such sums can be made from `choices` heaps.
    pub(super) fn sums(self, choices: &Int, modulus: Option<&Int>, context: &Context) -> Result<Int> {
        let (count, digits) = (u128::from(self.count), bit_length(choices) as u128);
        let factors = u128::try_from(choices).ok().filter(|_| self.unordered).map_or(count, |all| count.min(all));
        let bits = if self.unordered { factors * (digits.max(count.ilog2().into()) + 2) } else { count * digits };
        if modulus.is_none() && (bits > MOST_BITS || factors > MOST_BITS) {
            return Err(Error::too_large(format!("a count of sums is limited to {MOST_BITS} binary digits"))
                .help("where the game has Grundy values, count modulo a number"));
        } else if self.unordered && factors > MOST_FACTORS {
            let both = "both the heaps in a sum and the listed positions";
            return Err(Error::too_large(format!("{both} are more than {MOST_FACTORS}, too many for unordered sums")));
        }
        self.signed_sums(choices, choices, modulus, context)
    }

    /// The sums made from `choices` heaps, where each heap has a sign, the signs total `excess`,
    /// and a sum counts as the product of its heaps' signs.
    fn signed_sums(self, choices: &Int, excess: &Int, modulus: Option<&Int>, context: &Context) -> Result<Int> {
        if !self.unordered {
            return context.check().map(|()| power(excess, self.count, modulus));
        }
        // With r heaps of the commoner sign and d more than of the other, this is the coefficient of t^count in
        // (1 + t)^d (1 - t²)^-r, up to its sign: the total of C(d, j) C(n + r - 1, n) over j + 2n = count.
        let (d, mut j, mut n) = (excess.clone().abs(), self.count % 2, self.count / 2);
        let r = (choices + &d) / 2u8;
        if r.is_zero() || d < j.into() {
            return Ok(Int::ZERO);
        }
        let (mut term, mut ticker) = (Product::new(modulus), context.ticker_of(WORK_PER_FACTOR));
        let top = &r - 1u8 + n;
        for k in 0..u64::try_from(&r - 1u8).map_or(n, |most| most.min(n)) {
            ticker.tick()?;
            term.scale(&top - k, Int::from(k) + 1u8);
        }
        term.scale(d.pow(j as usize), Int::ONE);
        term.add_to_total();
        while n > 0 && d >= Int::from(j) + 2u8 {
            ticker.tick()?;
            term.scale((&d - j) * (&d - j - 1u8) * n, (&r - 1u8 + n) * (j + 1) * (j + 2));
            term.add_to_total();
            (j, n) = (j + 2, n - 1);
        }
        Ok(if *excess < Int::ZERO && self.count % 2 == 1 { -term.total() } else { term.total() })
    }

    /// How many sums have nim-sum 0, given how many heaps have each Grundy value.
    ///
    /// Averaging the signs (-1)^popcount(mask & value) over all masks leaves 1 for value 0 and 0
    /// otherwise. A Walsh-Hadamard transform totals the heaps' signs for every mask at once.
    pub(super) fn losing_by_values(
        self,
        by_value: &BTreeMap<u64, Int>,
        modulus: Option<&Int>,
        context: &Context,
    ) -> Result<Int> {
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
        // The total is to be divided by a power of 2, which an even modulus would not allow.
        let (mut total, wider) = (Int::ZERO, modulus.map(|modulus| modulus << basis.len()));
        for equal in excesses.chunk_by(PartialEq::eq) {
            total += self.signed_sums(&choices, &equal[0], wider.as_ref(), context)? * equal.len();
        }
        Ok(reduced(total, wider.as_ref()) >> basis.len())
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

fn power(base: &Int, exponent: u64, modulus: Option<&Int>) -> Int {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(Int::ONE, |half, bit| {
        let square = reduced(&half * &half, modulus);
        if exponent >> bit & 1 == 1 { reduced(square * base, modulus) } else { square }
    })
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
            assert_eq!(heaps.losing_by_values(&by_value, None, &context).unwrap(), tried, "{heaps:?} {values:?}");
            let (all, _) = heaps.losing_by_search(&positions, &mut |_| Ok(Some(Outcome::P)), &context).unwrap();
            assert_eq!(heaps.sums(&values.len().into(), None, &context).unwrap(), all);
        }
    }

    #[test]
    fn remainders_agree_with_exact_counts() {
        let (mut random, context) = (fastrand::Rng::with_seed(3), Context::default());
        for _ in 0..300 {
            let by_value = BTreeMap::from_iter((0..6).map(|_| (random.u64(..16), Int::from(random.u8(1..20)))));
            let unordered = random.bool();
            let count = if unordered && random.bool() { u64::MAX >> random.u32(..20) } else { random.u64(1..200) };
            let moduli = [1, 2, 1 << 32, 360_360, 1_000_000_000, 1_000_000_007, random.u64(1..)];
            let (heaps, modulus) = (Heaps { count, unordered }, Int::from(moduli[random.usize(..moduli.len())]));
            let counts = |modulus| {
                let all = heaps.sums(&by_value.values().sum(), modulus, &context);
                [all.unwrap(), heaps.losing_by_values(&by_value, modulus, &context).unwrap()]
            };
            assert_eq!(counts(Some(&modulus)), counts(None).map(|count| count % &modulus), "{heaps:?} {modulus}");
        }
    }
}
