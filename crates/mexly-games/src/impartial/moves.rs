//! Collects a theorem's winning moves: all of them where they are few, and never too many to print.

use hashbrown::HashSet;
use mexly_context::Result;
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::{Position, Sum};
use mexly_solve::{Fate, Solution, WinningMove};

use mexly_engine::{Answer, Basis, Question};

/// The most machine words that the listed positions may fill.
const MOST_WORDS: usize = 1 << 20;
/// Once a move is known, the search for others stops after candidates of this many words in all.
const MOST_EFFORT: usize = 1 << 19;

pub(super) struct Moves<'a> {
    pub question: Question<'a>,
    /// The component of the sum that moves are made in.
    part: usize,
    /// The components moved to so far in that part.
    seen: HashSet<Position>,
    found: Vec<WinningMove>,
    /// What one more candidate in that part, and one more listed move, count as.
    candidate_words: usize,
    move_words: usize,
    effort: usize,
    /// There may be winning moves beyond those found.
    pub incomplete: bool,
}

fn words(position: &[Int]) -> usize {
    position.iter().map(|n| 1 + bit_length(n) / 64).sum()
}

impl<'a> Moves<'a> {
    /// Starts in the first component.
    pub fn new(question: Question<'a>) -> Self {
        let sizes = || question.position.parts.iter().map(|part| words(&part.position));
        let (candidate_words, move_words) = (sizes().next().unwrap_or(0), sizes().sum());
        let (seen, found) = (HashSet::new(), Vec::new());
        Self { question, part: 0, seen, found, candidate_words, move_words, effort: 0, incomplete: false }
    }

    pub fn turn_to(&mut self, part: usize) {
        self.part = part;
        self.candidate_words = words(&self.question.position.parts[part].position);
        self.seen.clear();
    }

    /// To be asked before each candidate in a long loop, which ends if the answer is yes.
    pub fn are_enough(&mut self) -> Result<bool> {
        self.question.context.check()?;
        self.effort += self.candidate_words;
        let enough = self.is_full() || (self.effort > MOST_EFFORT && !self.found.is_empty());
        self.incomplete |= enough;
        Ok(enough)
    }

    fn is_full(&self) -> bool {
        self.found.len() >= Solution::MOST_MOVES || self.found.len() * self.move_words > MOST_WORDS
    }

    pub fn add(&mut self, to: impl IntoIterator<Item = Int>) {
        self.add_with_blocks(to.into_iter().collect(), Vec::new());
    }

    pub fn add_with_blocks(&mut self, to: Position, block: Vec<Sum>) {
        if self.is_full() {
            self.incomplete = true;
        } else if self.seen.insert(to.clone()) {
            self.found.push(WinningMove { to: self.question.position.replacing(self.part, &to.into()), block });
        }
    }

    /// A theorem's answer with these moves. `explain` runs only if the question asks for it.
    pub fn into_answer(mut self, verdict: Verdict, explain: impl FnOnce() -> Result<Vec<String>>) -> Result<Answer> {
        self.found.sort_unstable_by(|a, b| a.to.cmp(&b.to));
        let mut solution = Solution::impartial(Fate::from_win(verdict.wins), verdict.grundy, self.found);
        solution.more_moves = verdict.wins && self.incomplete;
        let explanation = if self.question.explain { explain()? } else { Vec::new() };
        Ok(Answer { why: Some(verdict.why), explanation, ..Answer::new(solution, Basis::Theorem, verdict.theorem) })
    }
}

pub(super) struct Verdict {
    pub wins: bool,
    pub grundy: Option<Int>,
    pub theorem: &'static str,
    pub why: String,
}

impl Verdict {
    /// For a theorem about who wins in normal play, which gives the Grundy value only where it is 0.
    pub fn of_outcome(wins: bool, theorem: &'static str, why: String) -> Self {
        Self { wins, grundy: (!wins).then_some(Int::ZERO), theorem, why }
    }
}
