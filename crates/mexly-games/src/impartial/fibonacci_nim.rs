//! Fibonacci nim: the Zeckendorf strategy, and the Grundy values 0 to 3.

use mexly_context::Result;
use mexly_numbers::Int;

use super::moves::Moves;
use super::valued::{self, Valued};
use super::words::{brief, either};
use super::zeckendorf::{self, parts};
use mexly_engine::{Answer, Question};

pub(super) fn answer(question: Question) -> Result<Option<Answer>> {
    zeckendorf::check_size(question)?;
    let theorem = "The Zeckendorf strategy (Whinihan, 1963), with the small values of Larsson and Rubinstein-Salzedo";
    valued::answer(question, &FibonacciNim, theorem)
}

struct FibonacciNim;

/// A position has `value` if its heap is `tail` plus parts of at least `next`, and its limit is at
/// least `least_limit` and stays more than `slack` below the smallest of those parts.
struct Shape {
    value: u8,
    tail: u8,
    next: u8,
    least_limit: u8,
    slack: u8,
}

const SHAPES: [Shape; 5] = [
    Shape { value: 0, tail: 0, next: 1, least_limit: 0, slack: 0 },
    Shape { value: 1, tail: 1, next: 3, least_limit: 1, slack: 0 },
    Shape { value: 2, tail: 2, next: 5, least_limit: 2, slack: 0 },
    Shape { value: 3, tail: 3, next: 8, least_limit: 3, slack: 1 },
    Shape { value: 3, tail: 4, next: 8, least_limit: 3, slack: 0 },
];

impl Shape {
    /// What the heap holds besides the tail.
    fn body(&self, heap: &Int) -> Option<Int> {
        Some(heap - self.tail).filter(|body| *body >= Int::ZERO)
    }

    fn fits(&self, smallest_part: Option<&Int>, limit: &Int) -> bool {
        *limit >= self.least_limit.into()
            && smallest_part.is_none_or(|part| *part >= self.next.into() && limit + self.slack < *part)
    }
}

fn smallest_part(n: &Int) -> Option<Int> {
    parts(n).next().map(|part| part.value)
}

impl Valued for FibonacciNim {
    fn value(&self, position: &[Int]) -> Result<Option<Int>> {
        let fits = |shape: &&Shape| {
            shape.body(&position[0]).is_some_and(|body| shape.fits(smallest_part(&body).as_ref(), &position[1]))
        };
        Ok(SHAPES.iter().find(fits).map(|shape| shape.value.into()))
    }

    /// What is taken must be less than half the smallest part that stays, so it is the sum of the
    /// smallest few parts of the body.
    fn moves_to(&self, position: &[Int], target: &Int, moves: &mut Moves) -> Result<()> {
        let (heap, limit) = (&position[0], &position[1]);
        for shape in SHAPES.iter().filter(|shape| *target == shape.value.into()) {
            let Some(body) = shape.body(heap) else { continue };
            let mut parts = parts(&body).peekable();
            let mut taken = Int::ZERO;
            while let Some(part) = parts.next() {
                taken += part.value;
                if taken > *limit || moves.are_enough()? {
                    break;
                }
                let next_limit = &taken * 2;
                if shape.fits(parts.peek().map(|part| &part.value), &next_limit) {
                    moves.add([heap - &taken, next_limit]);
                }
            }
        }
        Ok(())
    }

    fn why(&self, position: &[Int], value: Option<&Int>) -> String {
        let Some(part) = smallest_part(&position[0]) else { return "The heap is empty.".into() };
        let reach = either(value == Some(&Int::ZERO), "above", "within");
        let (heap, limit) = (brief(&position[0]), brief(&position[1]));
        format!("The smallest part of the Zeckendorf sum of {heap} is {}, {reach} the limit of {limit}.", brief(&part))
    }

    fn explain(&self, position: &[Int], value: Option<&Int>) -> Result<Vec<String>> {
        if position[0].is_zero() {
            return Ok(vec![self.why(position, value)]);
        }
        let smallest = match value {
            Some(value) if value.is_zero() => "is out of reach".into(),
            Some(value) => format!("can be taken. The three smallest give Grundy value {value}"),
            None => "can be taken. The Grundy value is above 3, where no formula is known".into(),
        };
        Ok(vec![
            format!("Take out the largest Fibonacci number again and again: {}.", zeckendorf::written(&position[0])),
            "No two parts are neighbouring Fibonacci numbers, so each is more than twice the next smaller one.".into(),
            "Whoever takes the smallest part therefore leaves the next part out of the opponent's reach.".into(),
            "Whoever takes less than the smallest part always leaves a new smallest part within reach.".into(),
            format!("Here the smallest part {smallest}."),
        ])
    }
}
