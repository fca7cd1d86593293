//! Nim, and the match games in which a move takes from 1 to K.

use mexly_context::Result;
use mexly_numbers::Int;
use mexly_rules::Play;

use super::moves::{Moves, Verdict};
use super::range_from_one;
use super::valued::{self, Valued, explain_xor, kinds};
use super::words::{brief, either};
use mexly_engine::{Answer, Question};

pub(super) fn nim(question: Question) -> Result<Option<Answer>> {
    match question.game.conventions().play {
        Play::Misere => misere_nim(question).map(Some),
        _ => valued::answer(question, &Nim, "The theory of Nim (Bouton, 1901)"),
    }
}

pub(super) fn subtraction(question: Question) -> Result<Option<Answer>> {
    let Some(range) = range_from_one(question, "amounts") else { return Ok(None) };
    let Some(last) = &range.last else { return nim(question) };
    let Some(most) = last.constant().filter(|&most| *most >= Int::ONE) else { return Ok(None) };
    let matches = Matches { round: most + Int::ONE };
    match (question.game.conventions().play, question.position.single()) {
        (Play::Misere, Some(position)) => matches.misere(question, &position[0]).map(Some),
        _ => valued::answer(question, &matches, "The remainder rule for taking 1 to K (Bachet, 1612)"),
    }
}

struct Nim;

impl Valued for Nim {
    fn value(&self, position: &[Int]) -> Result<Option<Int>> {
        Ok(Some(position[0].clone()))
    }

    fn moves_to(&self, position: &[Int], target: &Int, moves: &mut Moves) -> Result<()> {
        if *target < position[0] {
            moves.add([target.clone()]);
        }
        Ok(())
    }

    fn why(&self, position: &[Int], _: Option<&Int>) -> String {
        either(position[0].is_zero(), "The heap is empty.", "A single heap can be taken whole.").into()
    }

    fn explain_in_sum(&self, _: &[Int], _: Option<&Int>) -> Option<String> {
        None
    }

    fn explain(&self, _: &[Int], _: Option<&Int>) -> Result<Vec<String>> {
        Ok(vec!["Every smaller heap is an option, so the least value that no option has is the heap's size.".into()])
    }
}

fn misere_nim(question: Question) -> Result<Answer> {
    let kinds = kinds(question.position);
    let unpaired: Vec<&Int> = kinds.iter().filter(|kind| kind.copies % 2 == 1).map(|kind| &kind.position[0]).collect();
    let total = unpaired.iter().fold(Int::ZERO, |total, &heap| total ^ heap);
    let large: u128 = kinds.iter().filter(|kind| kind.position[0] > Int::ONE).map(|kind| kind.copies).sum();
    let wins = total.is_zero() == (large == 0);

    let mut moves = Moves::new(question);
    for kind in &kinds {
        let heap = &kind.position[0];
        let others_are_small = large == u128::from(*heap > Int::ONE);
        let target = heap ^ &total ^ Int::from(u8::from(others_are_small));
        if target < *heap {
            moves.turn_to(kind.part);
            moves.add([target]);
        }
    }
    let why = match large {
        0 => format!("No heap is above 1, and an {} number of tokens is left.", either(wins, "even", "odd")),
        _ => format!("Some heap is above 1, and the heaps xor to {}.", brief(&total)),
    };
    let verdict = Verdict { wins, grundy: None, theorem: "The theory of misere Nim (Bouton, 1901)", why };
    moves.into_answer(verdict, || {
        let ending = "With only heaps of 1, the players take one each in turn, so an odd number of them is lost.";
        let mut lines = vec![ending.to_owned()];
        let one = "Whoever faces exactly one larger heap wins: they cut it to 0 or 1, leaving an odd number.";
        lines.extend((large > 0).then(|| one.into()));
        if large > 1 {
            lines.push("Until then, play as in normal Nim: a position with one larger heap never has xor 0.".into());
            lines.extend(explain_xor(&unpaired, &total));
        }
        Ok(lines)
    })
}

struct Matches {
    /// K + 1: what a move and its answer can always add up to.
    round: Int,
}

impl Matches {
    fn division(&self, heap: &Int) -> String {
        let remainder = brief(&(heap % &self.round));
        format!("{} leaves remainder {remainder} on division by {}", brief(heap), brief(&self.round))
    }

    fn strategy(&self, lost: &str) -> Vec<String> {
        let (round, most) = (brief(&self.round), brief(&(&self.round - Int::ONE)));
        vec![
            format!("A move takes from 1 to {most}, so it always changes the remainder on division by {round}."),
            format!("A move of k can be answered by {round} - k, which restores the remainder."),
            format!("So whoever leaves {lost}."),
        ]
    }

    fn misere(&self, question: Question, heap: &Int) -> Result<Answer> {
        let wins = heap % &self.round != Int::ONE;
        let mut moves = Moves::new(question);
        if wins {
            self.moves_to(std::slice::from_ref(heap), &Int::ONE, &mut moves)?;
        }
        let rule = format!("{}, and misere play is lost exactly at remainder 1.", self.division(heap));
        let why = if heap.is_zero() { "There is no move, which wins in misere play.".into() } else { rule };
        let theorem = "The remainder rule for taking 1 to K, in misere play";
        let explain = || Ok(self.strategy("remainder 1 can keep it so, until the opponent takes the last one"));
        moves.into_answer(Verdict { wins, grundy: None, theorem, why }, explain)
    }
}

impl Valued for Matches {
    fn value(&self, position: &[Int]) -> Result<Option<Int>> {
        Ok(Some(&position[0] % &self.round))
    }

    fn moves_to(&self, position: &[Int], target: &Int, moves: &mut Moves) -> Result<()> {
        let heap = &position[0];
        if *target < self.round && target < heap {
            moves.add([heap - (heap - target) % &self.round]);
        }
        Ok(())
    }

    fn why(&self, position: &[Int], _: Option<&Int>) -> String {
        format!("{}.", self.division(&position[0]))
    }

    fn explain(&self, _: &[Int], _: Option<&Int>) -> Result<Vec<String>> {
        let mut lines = self.strategy("remainder 0 can keep it so, and takes the last one");
        lines.push("Every smaller remainder can be reached, so the remainder is the Grundy value.".into());
        Ok(lines)
    }
}
