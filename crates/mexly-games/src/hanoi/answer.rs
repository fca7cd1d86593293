//! Picks the theorem or search that fits a position, and puts its verdict into words.

use mexly_context::{Context, Result, message};
use mexly_engine::strategies::offer_position;
use mexly_engine::{Answer, Basis, Detail, Offers, Question, Session, Strategy};
use mexly_numbers::Int;
use mexly_rules::{Ruleset, Sum};
use mexly_solve::{Fate, Solution};

use super::board::{Hanoi, HanoiPosition};
use super::normal;
use super::scoring::Scoring;
use super::verdict::{Bound, HanoiVerdict, LineOfPlay};

/// An explanation shows at most this much of the line of play.
const MOVES_SHOWN: usize = 64;
const NO_LINE: &str = "the shortest winning line was not found; {MoreTime} searches longer";

pub fn by_theorem(question: Question<'_>) -> Result<Option<Answer>> {
    let Some((hanoi, turn)) = read(question) else { return Ok(None) };
    let Some(verdict) = hanoi.by_theorem(&turn, question.context)? else { return Ok(None) };
    let extent = if turn.state == hanoi.start() { "" } else { ", extended to every position" };
    let method = format!("Chappelon, Larsson and Matsuura's theorems on two-player Hanoi{extent}");
    let why = (!turn.state.is_over()).then(|| format!("{}.", hanoi.reason()));
    Ok(Some(Answer { basis: Basis::Theorem, method, why, ..hanoi.answer(&turn, verdict, question) }))
}

/// Needs no theorem, and is far quicker than the plain solver.
pub struct HanoiSearch;

impl Strategy for HanoiSearch {
    fn position<'a>(&'a self, _: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        Ok(vec![offer_position("a search of the pegs", question, by_search)])
    }
}

fn by_search(question: Question<'_>) -> Result<Option<Answer>> {
    let Some((hanoi, turn)) = read(question) else { return Ok(None) };
    let verdict = hanoi.by_search(&turn, question.context)?;
    Ok(Some(Answer { basis: Basis::Search, method: "Hanoi search".into(), ..hanoi.answer(&turn, verdict, question) }))
}

fn read(question: Question<'_>) -> Option<(&Hanoi, HanoiPosition)> {
    Hanoi::of(question.game).zip(HanoiPosition::of(question.position))
}

impl Hanoi {
    /// `None` for any other game.
    pub fn of(ruleset: &dyn Ruleset) -> Option<&Self> {
        (ruleset as &dyn std::any::Any).downcast_ref()
    }

    /// Best play from a position to the end: the winner hurries and the loser delays. `None` if it is endless.
    pub fn best_line(&self, position: &[Int], use_theorems: bool, context: &Context) -> Result<Option<LineOfPlay>> {
        let turn = HanoiPosition::from(position);
        if let Some(scoring) = self.scoring(use_theorems && self.disks >= 3, context) {
            return scoring.line(&turn, scoring.fate(&turn)?);
        }
        let verdict = if use_theorems { self.by_theorem(&turn, context)? } else { None };
        Ok(verdict.map_or_else(|| self.by_search(&turn, context), Ok)?.line)
    }

    fn scoring<'a>(&'a self, by_theorem: bool, context: &'a Context) -> Option<Scoring<'a>> {
        self.weights.as_ref().map(|weights| Scoring { hanoi: self, weights, by_theorem, context })
    }

    pub(super) fn by_theorem(&self, turn: &HanoiPosition, context: &Context) -> Result<Option<HanoiVerdict>> {
        match self.scoring(true, context) {
            Some(scoring) => (self.disks >= 3).then(|| scoring.verdict(turn)).transpose(),
            None if self.misere => Ok(None),
            None if self.pegs == 3 => Ok(Some(normal::three_pegs(self, &turn.state))),
            // On more pegs, the start is a draw with three or more disks. The smaller games are left to the search.
            None if self.disks < 3 || turn.state != self.start() => Ok(None),
            None => Ok(Some(HanoiVerdict { fate: Fate::Draw, winning: Vec::new(), line: None, best_lead: None })),
        }
    }

    pub(super) fn by_search(&self, turn: &HanoiPosition, context: &Context) -> Result<HanoiVerdict> {
        let Some(scoring) = self.scoring(false, context) else { return normal::search(self, &turn.state, context) };
        scoring.verdict(turn)
    }

    fn reason(&self) -> &'static str {
        match self.weights.as_ref().map(|weights| weights.common()) {
            Some(None) => {
                "whoever moves the smallest disk forces every reply, and can repeat a cycle that gains points"
            }
            Some(Some(_)) => "whoever moves the smallest disk makes one move more, and ends the game only if that wins",
            None if self.pegs == 3 => "whoever moves the smallest disk forces every reply, and so completes the tower",
            None => "with a spare peg, each player can always keep the other from completing the tower",
        }
    }

    /// All but its basis and method.
    fn answer(&self, turn: &HanoiPosition, verdict: HanoiVerdict, question: Question<'_>) -> Answer {
        let Question { explain, context, .. } = question;
        let HanoiVerdict { fate, winning, mut line, best_lead } = verdict;
        let moves = winning.into_iter().map(|step| Sum::from(&self.play(turn, step)).into()).collect();
        let mut answer = Answer { solution: Solution::impartial(fate, None, moves), ..Answer::default() };
        let mut detail = |key, label, value: String| answer.details.push(Detail { key, label, value });
        match &mut line {
            Some(line) => {
                detail("length", "Moves to the end, with best play", line.length.to_string());
                line.first().into_iter().for_each(|step| detail("next_move", "Next move", step.to_string()));
                if fate == Fate::Draw {
                    detail("tie", "The game ends level", "true".to_owned());
                }
            }
            None if fate == Fate::Draw => {}
            None => detail("note", "Note", context.say(message!(NO_LINE))),
        }
        if let Some((best, weights)) = best_lead.zip(self.weights.as_ref()) {
            let value = if let Bound::At(lead) = best { weights.value(&lead).to_string() } else { "unbounded".into() };
            detail("best_lead", "Best final lead of the player to move", value);
        }
        if let Some(line) = line.filter(|_| explain) {
            let steps = (1..).zip(line.steps.take(MOVES_SHOWN));
            answer.explanation.extend(steps.map(|(number, step)| format!("Move {number}: {step}.")));
            if line.length > MOVES_SHOWN.into() {
                answer.explanation.push(context.say(message!("{LineOfPlay} prints the rest.")));
            }
        }
        answer
    }
}
