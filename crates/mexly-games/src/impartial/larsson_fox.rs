//! Two subtraction games with the same three values, which never become periodic.

use mexly_context::Result;
use mexly_numbers::fibonacci::zeckendorf;
use mexly_numbers::{Int, Quadratic};

use super::moves::Moves;
use super::valued::{self, Valued};
use super::words::brief;
use super::zeckendorf::{check_size, written};
use mexly_engine::{Answer, Question};

/// Up to this heap, every amount of the larger set is tried.
const LARGEST_LISTED: u32 = 100_000;

pub(super) fn sparse_set(question: Question) -> Result<Option<Answer>> {
    check_size(question)?;
    let theorem = "The three aperiodic values (Larsson and Fox, arXiv:1503.05751)";
    valued::answer(question, &Ternary { larger_set: false }, theorem)
}

pub(super) fn larger_set(question: Question) -> Result<Option<Answer>> {
    check_size(question)?;
    valued::answer(question, &Ternary { larger_set: true }, "The values of Fox's subtraction set (OEIS A242082)")
}

struct Ternary {
    larger_set: bool,
}

fn grundy(heap: &Int) -> u8 {
    // 1/phi^2 = 2 - phi, so this is the n of the last zero floor(n*phi^2) up to the heap.
    let above = heap + Int::ONE;
    let n = &above * 2 + Quadratic::phi().floor_times(&-above);
    // Zeros are two or three apart, and the values count up from each.
    u8::try_from(heap - Quadratic::phi().floor_times(&n) - n).expect("a zero lies within two below")
}

impl Valued for Ternary {
    fn value(&self, position: &[Int]) -> Result<Option<Int>> {
        Ok(Some(grundy(&position[0]).into()))
    }

    fn moves_to(&self, position: &[Int], target: &Int, moves: &mut Moves) -> Result<()> {
        let (heap, Ok(target @ ..=2)) = (&position[0], u8::try_from(target)) else { return Ok(()) };
        let amounts: Box<dyn Iterator<Item = Int>> = if self.larger_set && *heap <= LARGEST_LISTED.into() {
            Box::new((0u32..).map(|i| Quadratic::phi().floor_times(&i.into()) * 2 + i + 1))
        } else {
            // The larger set holds the sparse one and has its values, so a win needs no other amount.
            moves.incomplete |= self.larger_set;
            let next = |(last, amount): &(Int, Int)| Some((amount.clone(), amount * 3 - last + 1));
            Box::new(std::iter::successors(Some((Int::ZERO, Int::ONE)), next).map(|(_, amount)| amount))
        };
        for option in amounts.take_while(|amount| amount <= heap).map(|amount| heap - amount) {
            if moves.are_enough()? {
                break;
            }
            if grundy(&option) == target {
                moves.add([option]);
            }
        }
        Ok(())
    }

    fn why(&self, position: &[Int], _: Option<&Int>) -> String {
        let heap = brief(&position[0]);
        match grundy(&position[0]) {
            0 => format!("{heap} has the form floor(n*phi^2)."),
            value => format!("{heap} is {value} above the last number of the form floor(n*phi^2)."),
        }
    }

    fn explain(&self, position: &[Int], _: Option<&Int>) -> Result<Vec<String>> {
        let value = grundy(&position[0]);
        let zero = &position[0] - value;
        let mut lines = vec![
            "The lost heaps are floor(n*phi^2) for n >= 0: 0, 2, 5, 7, 10, 13, ...".to_owned(),
            "Apart from 0, they are the heaps whose smallest Zeckendorf part has an odd index: 2, 5, 13, 34, ..."
                .into(),
        ];
        if let Some(index) = zeckendorf(&zero).first() {
            lines.push(format!("The last one up to this heap is {}, which ends in F({index}).", written(&zero)));
        }
        lines.push(format!("The values count up from each lost heap until the next, so this heap has value {value}."));
        Ok(lines)
    }
}
