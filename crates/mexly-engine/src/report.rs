//! Answers in words and in JSON.

use mexly_context::{Context, Player, Result, message};
use mexly_rules::{Play, Ruleset, Sum};
use mexly_solve::search::Remoteness;
use mexly_solve::{Fate, Outcome, WinningMove};
use serde_json::{Value, json};

use crate::{Answer, Basis};

const LONG_POSITION_BYTES: usize = 10_000;
/// Words name this many moves or blocks. JSON has them all.
const MOST_NAMED: usize = 10;

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Theorem => "theorem",
            Self::Proof => "proof",
        }
    }
}

impl Answer {
    /// The answer about `position` in `game`, as lines of text.
    pub fn text(&self, game: &dyn Ruleset, position: &Sum, context: &Context) -> Result<String> {
        let conventions = game.conventions();
        let mut lines = vec![self.headline(game)];
        if let Some(stops) = &self.solution.stops {
            let [left, right] = &stops.0;
            lines.push(format!("Left's final lead is {left} if Left starts, and {right} if Right starts."));
        }
        lines.extend(self.value.iter().map(|value| format!("Value: {value}")));
        lines.extend(self.reduced.iter().map(|reduced| format!("Reduced form: {reduced}")));
        lines.extend(self.remoteness.map(|remoteness| {
            let [left, right] = remoteness.0.map(|own| match own {
                Remoteness::Win(moves) | Remoteness::Loss(moves) => moves.to_string(),
                Remoteness::Draw => "infinite".to_owned(),
                Remoteness::Unknown => "unknown".to_owned(),
            });
            match conventions.partizan {
                true => format!("Remoteness: {left} if Left starts, and {right} if Right starts."),
                false => format!("Remoteness: {left}."),
            }
        }));
        for &player in conventions.players() {
            lines.extend(self.move_lines(player, game, position, context)?);
        }
        lines.extend(self.details.iter().map(|detail| format!("{}: {}", detail.label, detail.value)));
        lines.extend(self.why.iter().map(|why| format!("Why: {why}")));
        if conventions.splits {
            lines.push("These rules split heaps: `+` joins the independent parts.".to_owned());
        }
        lines.push(match self.basis {
            Basis::Search => "Basis: search, from the rules.".to_owned(),
            basis => format!("Basis: {}. {}.", basis.name(), self.method.trim_end_matches('.')),
        });
        lines.extend((!self.explanation.is_empty()).then(|| format!("\n{}", self.explanation.join("\n"))));
        Ok(lines.join("\n"))
    }

    fn headline(&self, game: &dyn Ruleset) -> String {
        let (solution, conventions) = (&self.solution, game.conventions());
        let draw = if conventions.play == Play::Scoring { "tie" } else { "draw" };
        let start = |player: Player| match solution.first[player] {
            Fate::Win => format!("If {0} starts, {0} wins.", player.name()),
            Fate::Lose => format!("If {} starts, {} wins.", player.name(), player.opponent().name()),
            Fate::Draw => format!("If {} starts, it is a {draw}.", player.name()),
            Fate::Unknown => format!("If {} starts, the result is unknown.", player.name()),
        };
        let verdict = match solution.outcome() {
            Some(Outcome::N) => "The player to move wins (N).".to_owned(),
            Some(Outcome::P) => "The player to move loses (P).".to_owned(),
            Some(Outcome::L) => "Left wins, whoever starts (L).".to_owned(),
            Some(Outcome::R) => "Right wins, whoever starts (R).".to_owned(),
            _ if solution.first[Player::Left] != solution.first[Player::Right] => Player::BOTH.map(start).join(" "),
            Some(Outcome::D) => format!("Best play leads to a {draw} (D)."),
            None => "The result is unknown.".to_owned(),
        };
        solution.grundy.iter().fold(verdict, |verdict, value| format!("{verdict} Grundy value {value}."))
    }

    fn move_lines(&self, mover: Player, game: &dyn Ruleset, from: &Sum, context: &Context) -> Result<Vec<String>> {
        let (moves, conventions) = (&self.solution.moves[mover][..], game.conventions());
        let title = match conventions.players() {
            [_] => "Winning move".to_owned(),
            _ if conventions.play == Play::Scoring => format!("{}'s best move", mover.name()),
            _ => format!("{}'s winning move", mover.name()),
        };
        let words = |winning: &WinningMove| {
            let (to, described) = (written(game, &winning.to, context)?, game.describe_move(from, &winning.to, mover));
            let played = described.map_or(format!("move to {to}"), |words| format!("{words}, leaving {to}"));
            let bracketed = |sum| written(game, sum, context).map(|text| format!("({text})"));
            let mut blocks = winning.block.iter().take(MOST_NAMED).map(bracketed).collect::<Result<Vec<_>>>()?;
            blocks.extend(remainder(winning.block.len(), context));
            Ok(if blocks.is_empty() { played } else { format!("{played}; then block {}", blocks.join(", ")) })
        };
        let mut lines = match moves {
            [] if self.solution.more_moves && self.solution.outcome() == Some(Outcome::N) => {
                return Ok(vec!["There is a winning move, but none was found.".to_owned()]);
            }
            [] => return Ok(Vec::new()),
            [only] => {
                let words = words(only)?;
                // After a picture of a board, a full stop would read as one more cell.
                let stop = if words.ends_with(|last: char| last.is_ascii_digit() || last == ')') { "." } else { "" };
                vec![format!("{title}: {words}{stop}")]
            }
            _ => {
                let named = moves.iter().take(MOST_NAMED).map(words).collect::<Result<Vec<_>>>()?;
                let named = named.into_iter().chain(remainder(moves.len(), context));
                [format!("{title}s:")].into_iter().chain(named.map(|line| format!("  {line}"))).collect()
            }
        };
        lines.extend(self.solution.more_moves.then(|| "There may be others.".to_owned()));
        Ok(lines)
    }

    /// The answer as `solve --json` prints it.
    pub fn json(&self, game: &dyn Ruleset, position: &Sum, context: &Context) -> Result<Value> {
        let (solution, conventions) = (&self.solution, game.conventions());
        let is_scoring = conventions.play == Play::Scoring;
        let per_player = |value: &dyn Fn(Player) -> Result<Value>| match conventions.players() {
            [only] => value(*only),
            _ => Ok(json!({"left": value(Player::Left)?, "right": value(Player::Right)?})),
        };
        let write = |sum: &Sum| written(game, sum, context);
        let positions = |sums: &mut dyn Iterator<Item = &Sum>| sums.map(write).collect::<Result<Value>>();
        let moves = |player| positions(&mut solution.moves[player].iter().map(|winning| &winning.to));
        let winning = |player| match solution.first[player] {
            Fate::Win => positions(&mut solution.winning_moves(player).into_iter()),
            Fate::Unknown => Ok(Value::Null),
            Fate::Lose | Fate::Draw => Ok(json!([])),
        };
        let block = |winning: &WinningMove| Ok((write(&winning.to)?, positions(&mut winning.block.iter())?));
        let blocks = |side: Player| solution.moves[side].iter().map(block).collect::<Result<_>>().map(Value::Object);
        let first = |player| (conventions.players().len() > 1).then(|| solution.first[player].name());
        let stop = |player: Player| solution.stops.as_ref().map(|stops| stops[player].to_string());
        let lengths = self.remoteness.map(|both| both.0.map(|own| own.moves().map(|moves| moves.to_string())));
        let lengths = lengths.map(|both| per_player(&|player| Ok(json!(both[player as usize]))));
        let is_answered = solution.first.0 != [Fate::Unknown; 2] || self.value.is_some() || self.reduced.is_some();
        let mut object = json!({
            "position": game.format_position(position),
            "outcome": solution.outcome().map(|outcome| outcome.to_string()),
            "grundy": solution.grundy.as_ref().map(ToString::to_string),
            "winning_moves": per_player(&winning)?,
            "basis": is_answered.then(|| self.basis.name()),
            "method": is_answered.then_some(&self.method),
            "more_moves": solution.more_moves || solution.more_wins_on_points,
            "block": (conventions.block > 0).then(|| per_player(&blocks)).transpose()?,
            "value": self.value.as_ref().map(ToString::to_string),
            "reduced": self.reduced.as_ref().map(ToString::to_string),
            "left_first": first(Player::Left),
            "right_first": first(Player::Right),
            "left_stop": stop(Player::Left),
            "right_stop": stop(Player::Right),
            "best_moves": is_scoring.then(|| per_player(&moves)).transpose()?,
            "remoteness": lengths.transpose()?,
            "splits": conventions.splits,
            "why": self.why,
            "explanation": (!self.explanation.is_empty()).then_some(&self.explanation),
        });
        self.details.iter().for_each(|detail| object[detail.key] = detail.value.clone().into());
        Ok(object)
    }
}

/// Only a long position is slow to write, so a short answer that was found at the last moment is still given.
fn written(game: &dyn Ruleset, sum: &Sum, context: &Context) -> Result<String> {
    if sum.bytes() > LONG_POSITION_BYTES {
        context.check()?;
    }
    Ok(game.format_position(sum))
}

fn remainder(count: usize, context: &Context) -> Option<String> {
    (count > MOST_NAMED).then(|| context.say(message!("and {} more (see {Json})", count - MOST_NAMED)))
}
