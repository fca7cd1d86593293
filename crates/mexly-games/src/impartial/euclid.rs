//! The two games of Euclid's algorithm.

use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::floor_div_rem;

use super::moves::Moves;
use super::valued::{self, Valued};
use super::words::{brief, either, listed};
use mexly_engine::{Answer, Question};

pub(super) fn cole_davie(question: Question) -> Result<Option<Answer>> {
    let theorem = "The golden-ratio rule (Cole and Davie, 1969), with the values of Cairns, Ho and Lengyel (2011)";
    valued::answer(question, &Euclid { may_empty: true, context: question.context }, theorem)
}

pub(super) fn grossman(question: Question) -> Result<Option<Answer>> {
    let theorem = "The values of Grossman's Euclid (Nivasch, 2006)";
    valued::answer(question, &Euclid { may_empty: false, context: question.context }, theorem)
}

struct Euclid<'a> {
    may_empty: bool,
    context: &'a Context,
}

fn smaller_first(position: &[Int]) -> (&Int, &Int) {
    let (x, y) = (&position[0], &position[1]);
    (x.min(y), x.max(y))
}

/// The continued fraction of `larger / smaller`.
fn quotients(smaller: &Int, larger: &Int) -> impl Iterator<Item = Int> {
    let (mut divisor, mut dividend) = (smaller.clone(), larger.clone());
    std::iter::from_fn(move || {
        let (quotient, remainder) = floor_div_rem(&dividend, &divisor)?;
        dividend = std::mem::replace(&mut divisor, remainder);
        Some(quotient)
    })
}

/// How a continued fraction opens.
struct Opening {
    first: Int,
    /// How many terms, from the first on, are equal.
    run: usize,
    /// The largest i such that the terms before c(i) are equal, and c(i) is at least as large.
    index: usize,
}

impl Euclid<'_> {
    /// `None` if a heap is empty.
    fn opening(&self, smaller: &Int, larger: &Int) -> Result<Option<Opening>> {
        let mut terms = quotients(smaller, larger);
        let Some(first) = terms.next() else { return Ok(None) };
        let mut run = 1;
        for term in terms {
            self.context.check()?;
            if term != first {
                return Ok(Some(Opening { index: run - usize::from(term < first), first, run }));
            }
            run += 1;
        }
        Ok(Some(Opening { first, run, index: run - 1 }))
    }
}

impl Valued for Euclid<'_> {
    /// `None` where Grossman's game has no position.
    fn value(&self, position: &[Int]) -> Result<Option<Int>> {
        let (a, b) = smaller_first(position);
        if !self.may_empty {
            return Ok(floor_div_rem(&(b * b - a * a), &(a * b)).map(|(quotient, _)| quotient));
        }
        Ok(Some(self.opening(a, b)?.map_or(Int::ZERO, |opening| &opening.first - opening.index % 2)))
    }

    fn moves_to(&self, position: &[Int], target: &Int, moves: &mut Moves) -> Result<()> {
        for (reduced, kept) in [(0, 1), (1, 0)] {
            let Some((quotient, remainder)) = floor_div_rem(&position[reduced], &position[kept]) else { continue };
            // Leaving j >= 1 whole multiples gives the value j or j - 1.
            for multiples in [Int::ZERO, target.clone(), target + Int::ONE].into_iter().filter(|j| *j < quotient) {
                let mut option = position.to_vec();
                option[reduced] = &remainder + multiples * &position[kept];
                if self.value(&option)?.as_ref() == Some(target) {
                    moves.add(option);
                }
            }
        }
        Ok(())
    }

    fn why(&self, position: &[Int], value: Option<&Int>) -> String {
        let (a, b) = smaller_first(position);
        if a.is_zero() {
            return "A heap is empty, so play is over.".into();
        }
        if a == b {
            let ending = either(self.may_empty, "one of them can be taken whole", "there is no move");
            return format!("The heaps are equal, so {ending}.");
        }
        let side = either(value == Some(&Int::ZERO), "below", "above");
        format!("{}/{} is {side} the golden ratio.", brief(b), brief(a))
    }

    fn explain(&self, position: &[Int], value: Option<&Int>) -> Result<Vec<String>> {
        let (a, b) = smaller_first(position);
        let (Some(opening), Some(value), true) = (self.opening(a, b)?, value, a != b) else {
            return Ok(vec![self.why(position, value)]);
        };
        let (ratio, value) = (format!("{}/{}", brief(b), brief(a)), brief(value));
        let terms = listed(quotients(a, b).map(|term| brief(&term)), ", ").replacen(',', ";", 1);
        let forced = if opening.first.is_one() { opening.run } else { 0 };
        let player = either(forced % 2 == 0, "the player to move", "the opponent");
        let values = match self.may_empty {
            true => format!(
                "Number the terms from c0. The last one that is at least c0 and has only copies of c0 before it is \
                 c{}. The Grundy value is c0, less 1 if that index is odd: {value}.",
                opening.index
            ),
            false => format!("The Grundy value is floor({ratio} - {}/{}) = {value}.", brief(a), brief(b)),
        };
        Ok(vec![
            format!("Euclid's algorithm gives the continued fraction {ratio} = [{terms}]."),
            "At a quotient of 1 there is only one move.".into(),
            "Whoever first meets a larger quotient wins. They can finish that division themselves, or leave one \
             multiple so that the opponent must; exactly one of the two leaves a lost position."
                .into(),
            format!("The number of ones at the start is {forced}, so that is {player}."),
            "The number is even exactly when the ratio is above the golden ratio, [1; 1, 1, ...] = 1.618...".into(),
            values,
        ])
    }
}
