//! Zeckendorf sums with their parts written out, as the Fibonacci games use them.

use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_numbers::fibonacci::{fibonacci, zeckendorf};
use mexly_numbers::integer::bit_length;

use super::words::brief;
use mexly_engine::Question;

/// A sum's parts fill memory in proportion to the square of its digits.
const MOST_DIGITS: usize = 20_000;
const MOST_WRITTEN: usize = 200;

pub(super) struct Part {
    pub index: usize,
    /// F(index).
    pub value: Int,
    /// F(index + 1).
    pub successor: Int,
}

impl Part {
    /// The next Fibonacci number.
    pub fn next(&self) -> Self {
        Self { index: self.index + 1, value: self.successor.clone(), successor: &self.value + &self.successor }
    }
}

pub(super) fn check_size(question: Question) -> Result<()> {
    let numbers = || question.position.parts.iter().flat_map(|part| &part.position);
    // A digit takes more than three bits, so most numbers pass without the power being computed.
    if numbers().any(|n| bit_length(n) > 3 * MOST_DIGITS && *n > Int::from(10).pow(MOST_DIGITS)) {
        let message = format!("this game's theorem is applied to numbers up to 10^{MOST_DIGITS}");
        return Err(Error::too_large(message).help("ask about a smaller position"));
    }
    Ok(())
}

/// The parts of `n`, smallest first.
pub(super) fn parts(n: &Int) -> impl Iterator<Item = Part> + use<> {
    let (mut at, mut value, mut successor) = (1, Int::ONE, Int::ONE);
    zeckendorf(n).into_iter().map(move |index| {
        for _ in at..index {
            value += &successor;
            std::mem::swap(&mut value, &mut successor);
        }
        at = index;
        Part { index, value: value.clone(), successor: successor.clone() }
    })
}

/// The index t >= 2 with F(t) <= `n` < F(t + 1), for a positive `n`.
pub(super) fn index_below(n: &Int) -> usize {
    // F(t) <= phi^(t - 1), and a bit is worth more than 1.4404 factors of phi.
    let mut index = (bit_length(n).saturating_sub(1) * 14_404 / 10_000 + 1).max(2);
    while fibonacci(index + 1) <= *n {
        index += 1;
    }
    index
}

/// Such as `17 = 13 + 3 + 1`. The parts of a long number go by their indices, and the middle of a very
/// long sum is left out.
pub(super) fn written(n: &Int) -> String {
    let indices = zeckendorf(n);
    let in_digits = bit_length(n) <= 64 && indices.len() > 1;
    let part = |&index: &usize| if in_digits { fibonacci(index).to_string() } else { format!("F({index})") };
    let mut parts: Vec<String> = indices.iter().rev().map(part).collect();
    if parts.len() > MOST_WRITTEN {
        parts.splice(MOST_WRITTEN / 2..parts.len() - MOST_WRITTEN / 2, ["...".into()]);
    }
    format!("{} = {}", brief(n), parts.join(" + "))
}
