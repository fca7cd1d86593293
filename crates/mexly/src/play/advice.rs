//! Hints, reasons and help.

use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Conventions, Move, Play};
use mexly_solve::Fate;

use super::{Match, Stage, Turn, for_side};
use crate::Answer;

const UNSETTLED: &str = "I could not settle this position. You might";
const BEST: &str = "Your best move is to";
const WINNING: &str = "To win,";
const DRAWING: &str = "No move wins. To hold the draw,";
const LOSING: &str = "No move wins against best play. To make it hard for me,";
/// What a hint says before its move.
pub(super) const HINT_LEADS: [&str; 5] = [UNSETTLED, BEST, WINNING, DRAWING, LOSING];

impl Match<'_> {
    pub(super) fn help(self, stage: Stage) -> Vec<String> {
        let is_native = self.game.rules().is_none();
        let action = match stage {
            Stage::Block => "Name the positions to block, with `;` between them, or say `none`.",
            Stage::Move if is_native => "Type a move in the words that `moves` uses, or just its numbers.",
            Stage::Move => {
                "Type a move, such as `take 3`, `take 2 from both` or `take 4 from the second heap`, or the position to move to."
            }
            Stage::Over => "The game is over.",
        };
        vec![action.to_owned(), "Other words: hint, why, moves, undo, quit.".to_owned()]
    }

    pub(super) fn list_moves(self, turn: &Turn, choices: &[Move], context: &Context) -> Result<Vec<String>> {
        const MOST_LISTED: usize = 40;
        let told = choices.iter().take(MOST_LISTED).map(|choice| context.check().map(|()| self.tell(turn, choice)));
        let mut lines = told.collect::<Result<Vec<_>>>()?;
        lines.extend((choices.len() > MOST_LISTED).then(|| format!("and {} more", choices.len() - MOST_LISTED)));
        Ok(lines)
    }

    pub(super) fn hint(self, turn: &Turn, stage: Stage, choices: Vec<Move>, context: &Context) -> Result<Vec<String>> {
        let chooser = self.chooser(turn, context);
        if stage == Stage::Block {
            // All are named, so that the hint can be typed back.
            let named: Vec<String> = chooser.blocks(choices)?.iter().map(|option| self.show(option)).collect();
            return Ok(vec![format!("Block {}.", if named.is_empty() { "nothing".into() } else { named.join("; ") })]);
        }
        let (best, fate) = chooser.best(choices)?;
        let lead = match fate {
            Fate::Unknown => UNSETTLED,
            _ if self.game.ruleset().conventions().play == Play::Scoring => BEST,
            Fate::Win => WINNING,
            Fate::Draw => DRAWING,
            Fate::Lose => LOSING,
        };
        Ok(vec![self.sentence(lead, &self.tell(turn, &best))])
    }

    pub(super) fn why(self, turn: &Turn, choices: Vec<Move>, context: &Context) -> Result<Vec<String>> {
        if choices.is_empty() {
            return Ok(vec![self.result(turn, context)?]);
        }
        let (mover, other) = if turn.mover == self.person { ("you", "I") } else { ("I", "you") };
        let Conventions { block, play, .. } = self.game.ruleset().conventions();
        if block > 0 {
            let judged = self.chooser(turn, context).judge(choices)?;
            let with =
                |wanted| Vec::from_iter(judged.iter().filter(|(_, fate)| *fate == wanted).map(|(one, _)| &one.to));
            let misere = if play == Play::Misere { ", or when all of them are" } else { "" };
            let rule = "A player wins when more of their options are lost for the opponent than can be blocked";
            let reachable = format!("Such options that {mover} can reach now: {}.", self.show_all(with(Fate::Win)));
            let mut lines = vec![format!("{rule}, which is {block}{misere}."), reachable];
            let unknown = with(Fate::Unknown);
            lines.extend((!unknown.is_empty()).then(|| format!("I could not settle {}.", self.show_all(unknown))));
            return Ok(lines);
        }
        let Answer { solution, value, why, explanation, .. } = self.game.solve(&turn.position, true, context)?;
        let verdict = match (&solution.stops, solution.first[turn.mover]) {
            (Some(stops), _) => match for_side(self.person, &turn.lead + &stops[turn.mover]) {
                lead if lead.is_zero() => "With best play it ends in a tie.".to_owned(),
                lead if lead < Int::ZERO => format!("With best play you end {} behind.", -lead),
                lead => format!("With best play you end {lead} ahead."),
            },
            (_, Fate::Win) => {
                format!("With best play {mover} win: some move leaves a position from which {other} lose.")
            }
            (_, Fate::Lose) => format!("With best play {mover} lose: after every move, {other} can win."),
            (_, Fate::Draw) => "With best play it is a draw: neither of us can force a win.".to_owned(),
            (_, Fate::Unknown) => "I could not settle this position.".to_owned(),
        };
        let grundy = solution.grundy.map(|value| format!("Its Grundy value is {value}; the lost positions have 0."));
        let value = value.map(|value| format!("Its value is {value}."));
        // How the answer was computed is no part of the reason.
        let worked = explanation.into_iter().filter(|line| !line.starts_with("Kernel: "));
        Ok([verdict].into_iter().chain(grundy).chain(value).chain(why).chain(worked).collect())
    }
}
