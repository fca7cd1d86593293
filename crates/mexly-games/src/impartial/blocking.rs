//! Blocking Wythoff for k <= 3, where the palaces have closed forms.

use mexly_context::Result;
use mexly_numbers::Int;
use mexly_numbers::ops::Abs;
use mexly_rules::{Position, Sum};
use smallvec::smallvec;

use super::moves::{Moves, Verdict};
use super::pairs::Pairs;
use super::words::{either, listed, pair};
use super::wythoff::{self, Queen};
use super::{integer_parameter, normal_single};
use mexly_engine::{Answer, Question};

pub(super) fn answer(question: Question) -> Result<Option<Answer>> {
    let k = integer_parameter(question, "k").and_then(|k| usize::try_from(k).ok());
    match (k, normal_single(question), Pairs::wythoff(&Int::ONE)) {
        (Some(1), ..) => wythoff::answer(question, Queen::wythoff(&Int::ONE)),
        (Some(k @ (2 | 3)), Some(position), Some(wythoff)) => {
            Palaces { k, wythoff }.answer(question, &position[0], &position[1]).map(Some)
        }
        _ => Ok(None),
    }
}

struct Palaces {
    k: usize,
    wythoff: Pairs,
}

impl Palaces {
    /// The heaps that make a palace with `heap`.
    fn partners(&self, heap: &Int) -> Vec<Int> {
        let below = (heap - Int::ONE) / 2;
        let mut partners = vec![heap * 2 + 1];
        partners.extend((self.k == 3).then(|| heap * 2 + 2));
        partners.push(match heap.trailing_zeros() {
            None => Int::ZERO,
            Some(1..) if self.k == 2 => self.wythoff.partner(&below).1 * 2 + 2,
            Some(_) => below,
        });
        partners
    }

    /// The smaller heaps of the palaces whose heaps differ by `difference`.
    fn on_diagonal(&self, difference: &Int) -> Vec<Int> {
        let mut smaller = vec![if difference.is_zero() { Int::ZERO } else { difference - Int::ONE }];
        let is_even = difference % 2u8 == 0;
        smaller.extend((self.k == 3 && *difference >= 2.into()).then(|| difference - 2));
        smaller.extend((self.k == 2 && is_even).then(|| &self.wythoff.nth(&(difference / 2))[0] * 2 + 2));
        smaller
    }

    /// The palaces among the options of (x, y).
    fn visible_from(&self, x: &Int, y: &Int) -> Vec<Position> {
        let in_column = self.partners(x).into_iter().filter(|to| to < y).map(|to| smallvec![x.clone(), to]);
        let in_row = self.partners(y).into_iter().filter(|to| to < x).map(|to| smallvec![to, y.clone()]);
        let steps = self.on_diagonal(&(x - y).abs()).into_iter().map(|to| x.min(y) - to);
        let diagonal = steps.filter(|step| *step > Int::ZERO).map(|step| smallvec![x - &step, y - &step]);
        let mut palaces: Vec<Position> = in_column.chain(in_row).chain(diagonal).collect();
        palaces.sort_unstable();
        palaces
    }

    fn answer(&self, question: Question, x: &Int, y: &Int) -> Result<Answer> {
        let visible = self.visible_from(x, y);
        let (count, blocks) = (visible.len(), self.k - 1);
        let wins = count > blocks;
        let mut moves = Moves::new(question);
        for palace in visible.iter().filter(|_| wins) {
            let block = self.visible_from(&palace[0], &palace[1]).into_iter().map(Sum::from).collect();
            moves.add_with_blocks(palace.clone(), block);
        }
        let there = if count == 1 { "is 1".into() } else { format!("are {count}") };
        let why = format!("The opponent can forbid {blocks} of the moves to lost positions, and there {there}.");
        let theorem = "The palaces of blocking Wythoff for k = 2 and 3 (Larsson, arXiv:1010.5816)";
        moves.into_answer(Verdict { wins, grundy: None, theorem, why }, || {
            let second_family = either(self.k == 2, "(2*floor(n*phi) + 2, 2*floor(n*phi^2) + 2)", "(n, 2n + 2)");
            let seen = listed(visible.iter().map(|palace| pair(&palace[0], &palace[1])), ", ");
            let won = "One of them stays open. Move there, and forbid every palace that is visible from it.";
            let lost = "The opponent forbids them all, so every move that is left leads out of the palaces.";
            Ok(vec![
                format!("A lost position is called a palace. It has fewer than {} palaces among its options.", self.k),
                format!("The palaces are (0, 0), (n, 2n + 1) and {second_family} for n >= 0, in either order."),
                format!("The palaces visible from {}: {}.", pair(x, y), if count == 0 { "none" } else { &seen }),
                either(wins, won, lost).into(),
            ])
        })
    }
}
